//! Replaces the system's transcendental functions with those of the `libm` crate.
//!
//! `f32::sin` and its kin call the C library, whose last bits differ between systems and between its versions. Rapier
//! calls them for hinge limits, inertia tensors and convex hulls even with `enhanced-determinism`, and so does
//! gameplay. The linker prefers these definitions to the C library's, so they apply to everything that links this
//! crate: the player, a gameplay library and a test binary.

#![expect(unsafe_code, reason = "each symbol has the signature of the C function that it replaces")]

macro_rules! replace_functions {
    ($($arguments:tt: $($single:ident $double:ident),*;)*) => {
        $($(
            replace_functions!(@define $single f32 $arguments);
            replace_functions!(@define $double f64 $arguments);
        )*)*
    };
    (@define $name:ident $float:ident ($($argument:ident),*)) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $float),*) -> $float {
            libm::$name($($argument),*)
        }
    };
}

replace_functions! {
    (x): sinf sin, cosf cos, tanf tan, asinf asin, acosf acos, atanf atan;
    (x): sinhf sinh, coshf cosh, tanhf tanh, asinhf asinh, acoshf acosh, atanhf atanh;
    (x): expf exp, exp2f exp2, exp10f exp10, expm1f expm1, logf log, log2f log2, log10f log10, log1pf log1p, cbrtf cbrt;
    (x, y): atan2f atan2, powf pow, hypotf hypot;
}

#[repr(C)]
struct SineAndCosine<T>(T, T);

/// The optimizer merges a sine and a cosine into one call: `sincos` with glibc, and `__sincos_stret` on Apple's
/// systems.
macro_rules! replace_merged_functions {
    ($($float:ident: $by_reference:ident $by_value:ident = $sin:ident $cos:ident;)*) => {
        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $by_reference(x: $float, sine: *mut $float, cosine: *mut $float) {
                // SAFETY: the C function requires both pointers to be valid for writes.
                unsafe { (*sine, *cosine) = (libm::$sin(x), libm::$cos(x)) };
            }

            #[unsafe(no_mangle)]
            extern "C" fn $by_value(x: $float) -> SineAndCosine<$float> {
                SineAndCosine(libm::$sin(x), libm::$cos(x))
            }
        )*
    };
}

replace_merged_functions! {
    f32: sincosf __sincosf_stret = sinf cosf;
    f64: sincos __sincos_stret = sin cos;
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn the_standard_library_gives_the_results_of_libm() {
        for x in (1..20_000).map(|index| black_box(index as f32 / 20_000.0)) {
            let (angle, wide) = (x * 100.0, f64::from(x));
            assert_eq!(angle.sin_cos(), (libm::sinf(angle), libm::cosf(angle)));
            assert_eq!([x.acos(), x.log2(), x.exp()], [libm::acosf(x), libm::log2f(x), libm::expf(x)]);
            assert_eq!([x.powf(angle), x.atan2(0.3)], [libm::powf(x, angle), libm::atan2f(x, 0.3)]);
            assert_eq!([wide.sin(), wide.ln(), wide.cbrt()], [libm::sin(wide), libm::log(wide), libm::cbrt(wide)]);
        }
    }
}

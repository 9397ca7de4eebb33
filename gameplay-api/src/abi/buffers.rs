//! FFI-safe equivalents of `&[T]`, `&str` and `&mut Vec<T>`.

use std::ffi::c_void;
use std::marker::PhantomData;

/// An FFI-safe `&[T]`.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Slice<'a, T> {
    data: *const T,
    length: usize,
    lifetime: PhantomData<&'a [T]>,
}

impl<'a, T> From<&'a [T]> for Slice<'a, T> {
    fn from(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), length: items.len(), lifetime: PhantomData }
    }
}

impl<'a, T> Slice<'a, T> {
    /// Returns the borrowed slice.
    pub fn get(&self) -> &'a [T] {
        // SAFETY: `data` and `length` came from a slice that is borrowed for 'a.
        unsafe { std::slice::from_raw_parts(self.data, self.length) }
    }
}

/// An FFI-safe `&str`.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(transparent)]
pub struct Str<'a>(Slice<'a, u8>);

impl<'a> From<&'a str> for Str<'a> {
    fn from(text: &'a str) -> Self {
        Self(text.as_bytes().into())
    }
}

impl<'a> Str<'a> {
    /// Returns the borrowed string.
    pub fn get(self) -> &'a str {
        // SAFETY: the bytes came from a `str`.
        unsafe { std::str::from_utf8_unchecked(self.0.get()) }
    }
}

/// An append-only `&mut Vec<T>`. It grows through a callback into the side that owns the `Vec` and its allocator.
#[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
#[repr(C)]
pub struct Sink<'a, T> {
    vec: *mut c_void,
    extend: unsafe extern "C" fn(*mut c_void, Slice<T>),
    lifetime: PhantomData<&'a mut ()>,
}

impl<'a, T: Copy> From<&'a mut Vec<T>> for Sink<'a, T> {
    fn from(vec: &'a mut Vec<T>) -> Self {
        unsafe extern "C" fn extend_vec<T: Copy>(vec: *mut c_void, items: Slice<T>) {
            // SAFETY: `vec` points to the `Vec<T>` that the sink borrows exclusively.
            unsafe { &mut *vec.cast::<Vec<T>>() }.extend_from_slice(items.get());
        }
        Self { vec: std::ptr::from_mut(vec).cast(), extend: extend_vec::<T>, lifetime: PhantomData }
    }
}

impl<T> Sink<'_, T> {
    /// Appends a copy of `items`.
    pub fn extend(&mut self, items: &[T]) {
        // SAFETY: `from` paired `extend` with a `vec` of the type that it expects.
        unsafe { (self.extend)(self.vec, items.into()) }
    }
}

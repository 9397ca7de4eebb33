//! The macro that generates an FFI-safe trait object.

/// Declares a trait, a `repr(C)` table of its methods, and a handle that pairs an object with that table.
macro_rules! interface {
    ($(#[$doc:meta])* $trait:ident, $table:ident, $handle:ident {
        $($(#[$method_doc:meta])* fn $method:ident($($name:ident: $type:ty),*) $(-> $result:ty)?;)*
    }) => {
        $(#[$doc])*
        pub trait $trait {
            $($(#[$method_doc])* fn $method(&mut self, $($name: $type),*) $(-> $result)?;)*
        }

        #[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
        #[repr(C)]
        struct $table {
            $($method: unsafe extern "C" fn(object: *mut std::ffi::c_void, $($name: $type),*) $(-> $result)?,)*
        }

        #[doc = concat!("Calls a [`", stringify!($trait), "`] on the other side of the ABI.")]
        #[cfg_attr(test, derive(faset_gameplay_macros::AbiType))]
        #[repr(C)]
        pub struct $handle<'a> {
            object: *mut std::ffi::c_void,
            table: &'static $table,
            lifetime: std::marker::PhantomData<&'a mut ()>,
        }

        impl<'a> $handle<'a> {
            /// Borrows `object` so that the other side can call it.
            pub fn new<T: $trait>(object: &'a mut T) -> Self {
                $(unsafe extern "C" fn $method<T: $trait>(
                    object: *mut std::ffi::c_void,
                    $($name: $type),*
                ) $(-> $result)? {
                    // SAFETY: the handle borrows a `T` exclusively, is neither `Send` nor `Sync`, and no method
                    // can reach the handle that called it.
                    unsafe { &mut *object.cast::<T>() }.$method($($name),*)
                })*
                let table = &const { $table { $($method: $method::<T>),* } };
                Self { object: std::ptr::from_mut(object).cast(), table, lifetime: std::marker::PhantomData }
            }

            $($(#[$method_doc])* #[inline] pub fn $method(&self, $($name: $type),*) $(-> $result)? {
                // SAFETY: `new` paired the table with the object, and libraries are never unloaded.
                unsafe { (self.table.$method)(self.object, $($name),*) }
            })*
        }
    };
}

pub(super) use interface;

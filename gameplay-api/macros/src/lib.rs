//! The procedural macros of `faset-gameplay`, which re-exports the attributes.

mod abi_type;
mod derives;
mod expansion;
mod serde_attributes;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, LitStr, parse_macro_input};

/// Declares a struct as a behavior with the given type name. Scenes set its fields, and snapshots save them.
///
/// A field's initial value is `#[default(value)]`, or else its type's `Default`. On a field of type `Entity` or
/// `Option<Entity>`, `value` is an entity id.
#[proc_macro_attribute]
pub fn behavior(name: TokenStream, item: TokenStream) -> TokenStream {
    let name = parse_macro_input!(name as LitStr);
    let item = parse_macro_input!(item as DeriveInput);
    expansion::expand_behavior(&name, item).unwrap_or_else(Error::into_compile_error).into()
}

/// Makes a struct or an enum usable as a field of a behavior.
///
/// A struct's fields accept `#[default(value)]`, as a behavior's do. An enum marks one variant `#[default]`.
/// This implements `Default`, `Serialize` and `Deserialize`, so deriving them is allowed but not needed.
#[proc_macro_attribute]
pub fn data(_: TokenStream, item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as DeriveInput);
    expansion::expand_data(item).unwrap_or_else(Error::into_compile_error).into()
}

/// Declares a struct or an enum as a message that behaviors can send to each other.
#[proc_macro_attribute]
pub fn message(_: TokenStream, item: TokenStream) -> TokenStream {
    expansion::expand_message(parse_macro_input!(item as DeriveInput)).into()
}

/// Describes a type for the ABI version test of `faset-gameplay`. Only that crate's unit tests use it.
#[doc(hidden)]
#[proc_macro_derive(AbiType)]
pub fn derive_abi_type(item: TokenStream) -> TokenStream {
    abi_type::expand_derive(parse_macro_input!(item as DeriveInput)).unwrap_or_else(Error::into_compile_error).into()
}

/// Gives an enum the crate-private constant `VARIANT_COUNT`. Only the ABI version check of `faset-gameplay` uses it.
#[doc(hidden)]
#[proc_macro_derive(VariantCount)]
pub fn derive_variant_count(item: TokenStream) -> TokenStream {
    let syn::ItemEnum { ident, variants, .. } = parse_macro_input!(item as syn::ItemEnum);
    let count = variants.len();
    quote::quote!(impl #ident { pub(crate) const VARIANT_COUNT: usize = #count; }).into()
}

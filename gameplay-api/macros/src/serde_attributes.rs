//! Reads `#[serde(..)]` attributes, and generates the code that lets the runtime check what they do to saved state.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Fields, Meta, Token, parse_quote};

/// The arguments that cannot make a deserialized value differ from the serialized one.
const PLAIN_ARGUMENTS: [&str; 8] =
    ["alias", "crate", "default", "deny_unknown_fields", "rename", "rename_all", "rename_all_fields", "transparent"];

/// Whether `attributes` have `#[serde(name)]` or `#[serde(name = ..)]`.
pub fn has_argument(attributes: &[Attribute], name: &str) -> bool {
    list_arguments(attributes).any(|argument| argument.path().is_ident(name))
}

/// Implements `PlainData` for `item`, or returns nothing if it has an attribute that may lose state.
pub fn implement_plain_data(item: &DeriveInput) -> TokenStream {
    let (fields, variants) = match &item.data {
        Data::Struct(data) => (Vec::from_iter(&data.fields), Vec::new()),
        Data::Enum(data) => {
            (data.variants.iter().flat_map(|variant| &variant.fields).collect(), Vec::from_iter(&data.variants))
        }
        Data::Union(_) => return TokenStream::new(),
    };
    let nested_attributes =
        fields.iter().map(|field| &field.attrs).chain(variants.iter().map(|variant| &variant.attrs));
    if !nested_attributes.chain([&item.attrs]).all(|attributes| are_plain(attributes)) {
        return TokenStream::new();
    }
    let module = quote!(::faset_gameplay::serialization::plain_data);
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#module::PlainData));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let ident = &item.ident;
    // The type of a conditionally compiled field may not exist.
    let checks = fields.iter().map(|field| {
        let (conditions, field_type) =
            (field.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")), &field.ty);
        quote! {
            #(#conditions)*
            if !#module::FieldType::<#field_type>::is_plain(_depth) {
                return false;
            }
        }
    });
    quote! {
        #[automatically_derived]
        impl #impl_generics #module::PlainData for #ident #type_generics #where_clause {
            fn is_plain(_depth: usize) -> bool {
                use #module::NotPlainData as _;
                #(#checks)*
                true
            }
        }
    }
}

/// Makes the skipped fields of `item` serialize during the round-trip check, and returns the functions that do so.
pub fn expose_skipped_fields(item: &mut DeriveInput) -> TokenStream {
    let field_lists: Vec<&mut Fields> = match &mut item.data {
        Data::Struct(data) => vec![&mut data.fields],
        Data::Enum(data) => data.variants.iter_mut().map(|variant| &mut variant.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    // Serde never skips the only field of a newtype conditionally.
    let fields = field_lists.into_iter().filter(|fields| matches!(fields, Fields::Named(_)) || fields.len() > 1);
    let (impl_generics, type_generics, where_clause) = item.generics.split_for_impl();
    let (ident, turbofish) = (&item.ident, type_generics.as_turbofish());
    let module = quote!(::faset_gameplay::serialization::skipped_field);
    let mut functions = Vec::new();
    for field in fields.flatten() {
        let has = |name| has_argument(&field.attrs, name);
        let (skips_both, skips_serializing) = (has("skip"), has("skip_serializing"));
        if !(skips_both || skips_serializing) || ["with", "serialize_with", "skip_serializing_if"].into_iter().any(has)
        {
            continue;
        }
        let is_replaced =
            |argument: &Meta| ["skip", "skip_serializing"].iter().any(|name| argument.path().is_ident(name));
        let mut arguments: Vec<Meta> = list_arguments(&field.attrs).filter(|argument| !is_replaced(argument)).collect();
        if skips_both && !has("skip_deserializing") {
            arguments.push(parse_quote!(skip_deserializing));
        }
        let function = format_ident!("__faset_serialize_skipped_{}", functions.len());
        let [condition, serializer] =
            [quote!(#module::is_omitted), quote!(#ident #turbofish::#function)].map(|path| path.to_string());
        field.attrs.retain(|attribute| !attribute.path().is_ident("serde"));
        field.attrs.push(
            parse_quote!(#[serde(#(#arguments,)* skip_serializing_if = #condition, serialize_with = #serializer)]),
        );
        let field_type = &field.ty;
        functions.push(quote! {
            #[allow(clippy::all, clippy::pedantic)]
            fn #function<__S: ::faset_gameplay::serde::Serializer>(
                value: &#field_type,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                use #module::{ByAddress as _, ByDebug as _, BySerialize as _};
                (&&&#module::SkippedField(value)).serialize_field(serializer)
            }
        });
    }
    if functions.is_empty() {
        return TokenStream::new();
    }
    quote!(impl #impl_generics #ident #type_generics #where_clause { #(#functions)* })
}

fn are_plain(attributes: &[Attribute]) -> bool {
    // A list, as in `rename(serialize = "..")`, applies to one direction.
    let is_plain = |argument: Meta| {
        !matches!(argument, Meta::List(_)) && PLAIN_ARGUMENTS.iter().any(|name| argument.path().is_ident(name))
    };
    let is_conditional = |attribute: &Attribute| {
        attribute.path().is_ident("cfg_attr") && attribute.to_token_stream().to_string().contains("serde")
    };
    list_arguments(attributes).all(is_plain) && !attributes.iter().any(is_conditional)
}

/// Serde's own derive reports the attributes that do not parse.
fn list_arguments(attributes: &[Attribute]) -> impl Iterator<Item = Meta> {
    let serde_attributes = attributes.iter().filter(|attribute| attribute.path().is_ident("serde"));
    serde_attributes
        .flat_map(|attribute| attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated))
        .flatten()
}

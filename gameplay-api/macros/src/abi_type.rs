//! The expansion of `#[derive(AbiType)]`. The trait is in `abi/fingerprint.rs` of `faset-gameplay`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Data, DataEnum, DeriveInput, Error, Fields, ReturnType, Type};

pub fn expand_derive(mut item: DeriveInput) -> syn::Result<TokenStream> {
    // Without `repr`, the compiler chooses the layout and only the type's encoding crosses the ABI.
    let has_layout = item.attrs.iter().any(|attribute| attribute.path().is_ident("repr"));
    let ident = &item.ident;
    let attributes = select_abi_attributes(&item.attrs);
    let mut statements = quote!(definition.add_tokens(stringify!(#attributes #ident)););
    if has_layout {
        statements.extend(quote!(definition.add_layout::<Self>();));
    }
    match &item.data {
        Data::Struct(data) => statements.extend(describe_fields(&data.fields, has_layout)),
        Data::Enum(data) => statements.extend(describe_variants(data)),
        Data::Union(_) => return Err(Error::new(ident.span(), "`AbiType` does not support unions")),
    }

    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(syn::parse_quote!(crate::abi::fingerprint::AbiType));
    }
    let (impl_generics, type_generics, where_clause) = item.generics.split_for_impl();
    Ok(quote! {
        impl #impl_generics crate::abi::fingerprint::AbiType for #ident #type_generics #where_clause {
            fn describe(definition: &mut crate::abi::fingerprint::Definition) {
                #statements
            }
        }
    })
}

/// Describes each variant with its discriminant.
/// `repr` and the field types determine the offsets of a variant's fields.
fn describe_variants(data: &DataEnum) -> TokenStream {
    // An enum with fields cannot be cast to an integer, so a fieldless copy supplies the discriminants.
    let mut tags = TokenStream::new();
    let mut statements = TokenStream::new();
    for variant in &data.variants {
        let ident = &variant.ident;
        let discriminant = variant.discriminant.as_ref().map(|(_, value)| quote!(= #value));
        tags.extend(quote!(#ident #discriminant,));
        let attributes = select_abi_attributes(&variant.attrs);
        statements.extend(quote! {
            definition.add_tokens(stringify!(#attributes #ident));
            definition.add_number("discriminant", Tag::#ident as usize);
        });
        statements.extend(describe_fields(&variant.fields, false));
    }
    quote!(enum Tag { #tags } #statements)
}

fn describe_fields(fields: &Fields, include_offsets: bool) -> TokenStream {
    let mut statements = TokenStream::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        let attributes = select_abi_attributes(&field.attrs);
        let field_type = &field.ty;
        statements.extend(quote!(definition.add_tokens(stringify!(#attributes #member: #field_type));));
        if include_offsets {
            statements.extend(quote!(definition.add_number("offset", ::core::mem::offset_of!(Self, #member));));
        }
        for dependency in list_dependencies(field_type) {
            statements.extend(quote!(definition.add_dependency::<#dependency>();));
        }
    }
    statements
}

/// Returns the parameter and return types if `field_type` is a function pointer, or else `field_type` itself.
fn list_dependencies(field_type: &Type) -> Vec<&Type> {
    let Type::FnPtr(function) = field_type else { return vec![field_type] };
    let mut types: Vec<&Type> = function.inputs.iter().map(|parameter| &parameter.ty).collect();
    if let ReturnType::Type(_, return_type) = &function.output {
        types.push(return_type);
    }
    types
}

/// Returns the `repr` and `serde` attributes, which affect the layout and the encoding.
fn select_abi_attributes(attributes: &[Attribute]) -> TokenStream {
    let affects_abi = |attribute: &&Attribute| attribute.path().is_ident("repr") || attribute.path().is_ident("serde");
    attributes.iter().filter(affects_abi).map(ToTokens::to_token_stream).collect()
}

//! The expansion of `#[behavior]`, `#[data]` and `#[message]`.

use crate::derives::{has_derive, read_preceding_attributes, remove_derive};
use crate::serde_attributes::{expose_skipped_fields, has_argument, implement_plain_data};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Expr, ExprLit, Fields, Lit, LitStr, Member, Meta, parse_quote};

/// The prefix of the built-in components' type names.
const RESERVED_PREFIX: &str = "faset.";
const SERDE_TRAITS: [&str; 2] = ["Serialize", "Deserialize"];

/// A struct field with its attributes parsed.
struct ParsedField {
    member: Member,
    /// Its `#[cfg(..)]` attributes, which the compiler evaluates only after the macro.
    conditions: TokenStream,
    doc: String,
    default_value: TokenStream,
    /// The `id` of `#[default("id")]` on an entity field. The scene loader resolves it.
    default_entity_id: Option<LitStr>,
}

pub fn expand_behavior(name: &LitStr, mut item: DeriveInput) -> syn::Result<TokenStream> {
    if name.value().is_empty() {
        return Err(Error::new(name.span(), "the behavior name is empty; use a name such as \"game.player\""));
    }
    if name.value().starts_with(RESERVED_PREFIX) {
        let message = format!(
            "the prefix {RESERVED_PREFIX:?} is reserved for built-in components; use a name such as \"game.player\""
        );
        return Err(Error::new(name.span(), message));
    }
    let has_named_fields = match &item.data {
        Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => true,
        Data::Struct(data) if data.fields.is_empty() => false,
        _ => return Err(Error::new(item.ident.span(), "a behavior must be a struct with named fields")),
    };
    let fields = parse_fields(&mut item)?;
    let preceding_attributes = read_preceding_attributes();
    let default = implement_default(&mut item, &fields, &preceding_attributes);
    let serde = if has_named_fields {
        implement_serde(&mut item, &preceding_attributes)
    } else {
        implement_serde_as_empty_map(&mut item)
    };
    let ident = &item.ident;
    let doc = extract_doc_comment(&item.attrs);
    let field_infos = fields.iter().map(|ParsedField { member, conditions, doc, default_entity_id, .. }| {
        let name = member.to_token_stream().to_string();
        let name = name.trim_start_matches("r#");
        let entity_id = default_entity_id.as_ref().map_or(quote!(None), |id| quote!(Some(#id)));
        quote!(#conditions ::faset_gameplay::FieldInfo { name: #name, doc: #doc, entity_id: #entity_id })
    });
    Ok(quote! {
        #item #default #serde
        impl ::faset_gameplay::BehaviorType for #ident {
            const NAME: &'static str = #name;
            const DOC: &'static str = #doc;
            const FIELDS: &'static [::faset_gameplay::FieldInfo] = &[#(#field_infos),*];
            const LOCATION: (&'static str, u32) = (::core::file!(), ::core::line!());

            fn is_plain() -> bool {
                use ::faset_gameplay::serialization::plain_data::{FieldType, NotPlainData as _};
                FieldType::<Self>::is_plain(0)
            }
        }
    })
}

pub fn expand_data(mut item: DeriveInput) -> syn::Result<TokenStream> {
    let fields = parse_fields(&mut item)?;
    let preceding_attributes = read_preceding_attributes();
    let default = implement_default(&mut item, &fields, &preceding_attributes);
    let serde = implement_serde(&mut item, &preceding_attributes);
    Ok(quote!(#item #default #serde))
}

pub fn expand_message(mut item: DeriveInput) -> TokenStream {
    add_serde_derives(&mut item, &["Serialize"], &read_preceding_attributes());
    let ident = &item.ident;
    let name = ident.to_string();
    quote! {
        #item
        impl ::faset_gameplay::MessageType for #ident {
            const NAME: &'static str = #name;
        }
    }
}

/// Implements `Default`, unless `item` is an enum without a default variant.
fn implement_default(
    item: &mut DeriveInput,
    fields: &[ParsedField],
    preceding_attributes: &[Attribute],
) -> TokenStream {
    if has_derive(preceding_attributes, "Default") {
        return TokenStream::new();
    }
    if let Data::Enum(data) = &item.data
        && data.variants.iter().any(|variant| variant.attrs.iter().any(is_default_attribute))
        && !has_derive(&item.attrs, "Default")
    {
        item.attrs.insert(0, parse_quote!(#[derive(::core::default::Default)]));
    }
    let Data::Struct(_) = item.data else { return TokenStream::new() };
    // The derive would ignore `#[default(..)]`.
    remove_derive(&mut item.attrs, "Default");
    let mut generics = item.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::core::default::Default));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let ident = &item.ident;
    let initializers = fields
        .iter()
        .map(|ParsedField { member, conditions, default_value, .. }| quote!(#conditions #member: #default_value));
    quote! {
        impl #impl_generics ::core::default::Default for #ident #type_generics #where_clause {
            fn default() -> Self {
                Self { #(#initializers),* }
            }
        }
    }
}

/// Derives `Serialize` and `Deserialize` for `item`, and returns the code for the round-trip check.
fn implement_serde(item: &mut DeriveInput, preceding_attributes: &[Attribute]) -> TokenStream {
    let plain_data = implement_plain_data(item);
    add_serde_derives(item, &SERDE_TRAITS, preceding_attributes);
    // A preceding derive has been expanded, and sees no attribute that is added here.
    if matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Named(_)))
        && !has_derive(preceding_attributes, "Deserialize")
        && !has_argument(&item.attrs, "default")
    {
        item.attrs.push(parse_quote!(#[serde(default)]));
    }
    let skipped_fields = (!has_derive(preceding_attributes, "Serialize")).then(|| expose_skipped_fields(item));
    quote!(#plain_data #skipped_fields)
}

/// Implements `Serialize` and `Deserialize` for a unit or an empty tuple struct, as for a struct with no named fields.
/// The derives would use an empty list, and scenes give fields as an object.
fn implement_serde_as_empty_map(item: &mut DeriveInput) -> TokenStream {
    for trait_name in SERDE_TRAITS {
        remove_derive(&mut item.attrs, trait_name);
    }
    item.attrs.retain(|attribute| !attribute.path().is_ident("serde"));
    let (ident, plain_data) = (&item.ident, implement_plain_data(item));
    quote! {
        #plain_data
        const _: () = {
            use ::core::result::Result;
            use ::faset_gameplay::serde as __serde;

            #[derive(__serde::Serialize, __serde::Deserialize)]
            #[serde(crate = "::faset_gameplay::serde")]
            struct __NoFields {}

            impl __serde::Serialize for #ident {
                fn serialize<__S: __serde::Serializer>(&self, serializer: __S) -> Result<__S::Ok, __S::Error> {
                    __serde::Serialize::serialize(&__NoFields {}, serializer)
                }
            }

            impl<'de> __serde::Deserialize<'de> for #ident {
                fn deserialize<__D: __serde::Deserializer<'de>>(deserializer: __D) -> Result<Self, __D::Error> {
                    <__NoFields as __serde::Deserialize>::deserialize(deserializer).map(|_| Self {})
                }
            }
        };
    }
}

/// Derives those of serde's `trait_names` that the author does not.
fn add_serde_derives(item: &mut DeriveInput, trait_names: &[&str], preceding_attributes: &[Attribute]) {
    let mut pending_names = trait_names.iter().filter(|name| !has_derive(preceding_attributes, name)).peekable();
    if pending_names.peek().is_some() && !has_argument(&item.attrs, "crate") {
        item.attrs.push(parse_quote!(#[serde(crate = "::faset_gameplay::serde")]));
    }
    let missing_traits: Vec<_> =
        pending_names.filter(|name| !has_derive(&item.attrs, name)).map(|name| format_ident!("{name}")).collect();
    item.attrs.insert(0, parse_quote!(#[derive(#(::faset_gameplay::serde::#missing_traits),*)]));
}

/// Parses the fields of a struct and strips their `#[default(..)]` attributes, which the compiler would reject.
fn parse_fields(item: &mut DeriveInput) -> syn::Result<Vec<ParsedField>> {
    let Data::Struct(data) = &mut item.data else { return Ok(Vec::new()) };
    let members: Vec<_> = data.fields.members().collect();
    let mut fields = Vec::new();
    for (field, member) in data.fields.iter_mut().zip(members) {
        let attribute = field.attrs.iter().find(|attribute| is_default_attribute(attribute));
        let expression = attribute.map(Attribute::parse_args::<Expr>).transpose()?;
        field.attrs.retain(|attribute| !is_default_attribute(attribute));
        let is_entity = field.ty.to_token_stream().to_string().split(' ').any(|token| token == "Entity");
        let type_default = quote!(::core::default::Default::default());
        let (default_value, default_entity_id) = match expression {
            Some(Expr::Lit(ExprLit { lit: Lit::Str(id), .. })) if is_entity => (type_default, Some(id)),
            Some(Expr::Lit(ExprLit { lit: Lit::Str(text), .. })) => (quote!(#text.into()), None),
            Some(expression) => (quote!(#expression), None),
            None => (type_default, None),
        };
        let conditions = field.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let conditions = quote!(#(#conditions)*);
        fields.push(ParsedField {
            member,
            conditions,
            doc: extract_doc_comment(&field.attrs),
            default_value,
            default_entity_id,
        });
    }
    Ok(fields)
}

fn is_default_attribute(attribute: &Attribute) -> bool {
    attribute.path().is_ident("default")
}

/// Joins the lines of the doc comment in `attributes` with spaces.
fn extract_doc_comment(attributes: &[Attribute]) -> String {
    let mut lines = Vec::new();
    for attribute in attributes {
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &pair.value
        {
            lines.push(line.value().trim().to_owned());
        }
    }
    lines.join(" ")
}

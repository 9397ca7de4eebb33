//! Finds the traits that the author derives, which the macros must not implement a second time.

use proc_macro2::Span;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

/// The maximum number of `#[` in the source text that are considered as the start of an item's attributes.
const MAX_PRECEDING_ATTRIBUTES: usize = 16;

/// Whether `attributes` derive the trait called `trait_name`.
pub fn has_derive(attributes: &[Attribute], trait_name: &str) -> bool {
    attributes.iter().filter_map(parse_derive).flatten().any(|path| is_named(&path, trait_name))
}

pub fn remove_derive(attributes: &mut [Attribute], trait_name: &str) {
    for attribute in attributes {
        if let Some(mut paths) = parse_derive(attribute)
            && paths.extract_if(.., |path| is_named(path, trait_name)).count() > 0
        {
            *attribute = syn::parse_quote!(#[derive(#(#paths),*)]);
        }
    }
}

/// Returns the attributes that are written before the running macro's.
///
/// The compiler expands and removes a `derive` there before it calls the macro, so only the source file shows it. The
/// list is empty if the file cannot be read.
pub fn read_preceding_attributes() -> Vec<Attribute> {
    let call_site = Span::call_site().unwrap();
    let Some(source) = call_site.local_file().and_then(|path| std::fs::read_to_string(path).ok()) else {
        return Vec::new();
    };
    let mut lines = source.split_inclusive('\n');
    let mut text: String = lines.by_ref().take(call_site.line().saturating_sub(1)).collect();
    text.extend(lines.flat_map(str::chars).take(call_site.column().saturating_sub(1)));

    let is_commented_out = |start: usize| text[..start].rsplit('\n').next().is_some_and(|line| line.contains("//"));
    let starts = text.rmatch_indices("#[").map(|(start, _)| start).filter(|&start| !is_commented_out(start));
    let suffixes = starts.take(MAX_PRECEDING_ATTRIBUTES).map(|start| &text[start..]);
    suffixes.map_while(|suffix| Attribute::parse_outer.parse_str(suffix).ok()).last().unwrap_or_default()
}

fn parse_derive(attribute: &Attribute) -> Option<Vec<Path>> {
    let paths = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()?;
    attribute.path().is_ident("derive").then(|| paths.into_iter().collect())
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|segment| segment.ident == name)
}

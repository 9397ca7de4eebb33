//! Changes values in a JSON text and preserves the comments and formatting of everything else.

use super::{Member, Source, Span};
use faset_gameplay::serialization::Value;

/// The text replacements that turn values in a source into new values.
pub(crate) struct Patch<'a> {
    source: &'a Source,
    replacements: Vec<(Span, String)>,
}

impl<'a> Patch<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, replacements: Vec::new() }
    }

    /// Rewrites only the parts of `old`, the value at `span`, that differ from `new`.
    pub fn update_value(&mut self, span: Span, old: &Value, new: &Value) {
        match (old, new) {
            _ if old == new => {}
            (Value::Map(_), Value::Map(_))
                if let Ok(members) = self.source.scan_members(span.clone())
                    && let Some(last_kept) = members.iter().rposition(|member| new.get(&member.name).is_some()) =>
            {
                self.update_members(&members, last_kept, old, new);
            }
            (Value::List(old), Value::List(new))
                if old.len() == new.len()
                    && let Ok(items) = self.source.scan_items(span.clone()) =>
            {
                for (item, (old, new)) in items.into_iter().zip(old.iter().zip(new)) {
                    self.update_value(item, old, new);
                }
            }
            (Value::List(old), Value::List(new))
                if let Some([prepended]) = new.strip_suffix(&old[..])
                    && let Ok([first, ..]) = self.source.scan_items(span.clone()).as_deref() =>
            {
                self.insert_before(first.start, &format_inline(prepended));
            }
            _ => self.replacements.push((span, format_inline(new))),
        }
    }

    /// Adds a member before `next`. Appending it instead would separate the last member from a comment on its line.
    pub fn insert_member(&mut self, next: &Member, name: &str, value: &Value) {
        self.insert_before(next.key.start, &format_member(name, value));
    }

    /// The patched file, in its original encoding.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.replacements.sort_by_key(|(span, _)| (span.start, span.end));
        self.source.splice(self.replacements)
    }

    /// `members[last_kept]` is the last member that `new` also has.
    fn update_members(&mut self, members: &[Member], last_kept: usize, old: &Value, new: &Value) {
        for (index, (member, (_, old_value))) in members.iter().zip(old.fields()).enumerate() {
            if let Some(new_value) = new.get(&member.name) {
                self.update_value(member.value.clone(), old_value, new_value);
            } else if index < last_kept {
                let rest = &self.source.text[self.find_comma_after(member) + 1..];
                self.remove(member.key.start..self.source.text.len() - rest.trim_ascii_start().len());
            } else {
                // Faset's own reader rejects a trailing comma, so the preceding comma is removed too.
                let comma = self.find_comma_after(&members[index - 1]);
                self.remove(comma..comma + 1);
                let indent_start = self.source.text[..member.key.start].trim_end_matches([' ', '\t']).len();
                self.remove(indent_start..member.value.end);
            }
        }
        for (name, value) in new.fields().filter(|(name, _)| old.get(name).is_none()) {
            self.insert_member(&members[last_kept], name, value);
        }
    }

    fn find_comma_after(&self, member: &Member) -> usize {
        member.value.end + self.source.json[member.value.end..].find(',').expect("another member follows")
    }

    fn remove(&mut self, span: Span) {
        self.replacements.push((span, String::new()));
    }

    /// Inserts `entry` before the entry at `offset`, on its own line if that entry is on its own line.
    fn insert_before(&mut self, offset: usize, entry: &str) {
        let before = &self.source.text[..offset];
        let before_indent = before.trim_end_matches([' ', '\t']);
        let line_break = ["\r\n", "\n", "\r"].into_iter().find(|line_break| before_indent.ends_with(line_break));
        let separator = line_break.map_or(" ", |line_break| &before[before_indent.len() - line_break.len()..]);
        self.replacements.push((offset..offset, format!("{entry},{separator}")));
    }
}

/// Formats a value on one line, with a space after each comma and colon.
fn format_inline(value: &Value) -> String {
    match value {
        Value::List(items) => format!("[{}]", items.iter().map(format_inline).collect::<Vec<_>>().join(", ")),
        Value::Map(_) => {
            let members: Vec<_> = value.fields().map(|(name, value)| format_member(name, value)).collect();
            format!("{{{}}}", members.join(", "))
        }
        scalar => serde_json::to_string(scalar).expect("JSON can represent every scalar"),
    }
}

fn format_member(name: &str, value: &Value) -> String {
    format!("{}: {}", format_inline(&name.into()), format_inline(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::{Value as Json, json};

    fn apply_patch(text: &str, new: &Json) -> String {
        let source = Source::decode(String::new(), text.into()).unwrap();
        let span = source.scan_value(0).unwrap();
        let mut patch = Patch::new(&source);
        patch.update_value(span.clone(), &source.parse_value(span).unwrap(), &Value::of(new));
        String::from_utf8(patch.into_bytes()).unwrap()
    }

    #[test]
    fn comments_survive_the_removal_of_a_neighboring_member() {
        let text = "{\"a\": 1, // first\n \"b\": 2.50, // second\n \"c\": 3}";
        assert_eq!(apply_patch(text, &json!({"b": 2.5})), "{// first\n \"b\": 2.50 // second\n}");
    }

    fn arbitrary_json() -> impl Strategy<Value = Json> {
        (0..3u64).prop_map(Json::from).prop_recursive(3, 16, 4, |inner| {
            let object = prop::collection::vec(("[a-d]", inner.clone()), 0..4).prop_map(Json::from_iter);
            prop_oneof![3 => object, 1 => prop::collection::vec(inner, 0..3).prop_map(Json::from)]
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(1000) })]

        #[test]
        fn patched_text_is_strict_json_for_the_new_value(old in arbitrary_json(), new in arbitrary_json()) {
            for text in [format!("{old}"), format!("{old:#}")] {
                prop_assert_eq!(&serde_json::from_str::<Json>(&apply_patch(&text, &new))?, &new);
            }
        }
    }
}

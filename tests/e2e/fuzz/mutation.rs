//! Random mutations of valid JSON files. Most keep the structure, so that the input gets past the parser.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

#[rustfmt::skip]
const BOUNDARY_NUMBERS: [f64; 24] = [
    0.0, -0.0, 1.0, -1.0, 2.0, 3.0, 0.5, 1e-45, 1e-20, 1e-6, 2e-4, 0.01, std::f64::consts::PI, 33.0, 128.0, 1e3, 1e5,
    1e6, -1e6, 1e9, 1e15, 3e38, -3e38, 1e300,
];
#[rustfmt::skip]
const SYNTAX_TOKENS: [&[u8]; 20] = [
    b"\"", b"\\", b"{", b"}", b"[", b"]", b",", b":", b"/*", b"*/", b"//", b"#", b"\n", b"\r", b"\0", b"\xff",
    b"\xef\xbb\xbf", "é\u{1b}".as_bytes(), b"\\ud800", b"e999",
];

/// One mutation. Each `Index` selects among the candidates that exist when the mutation is applied.
#[derive(Clone, Debug)]
pub enum Mutation {
    /// Replaces a number with one of `BOUNDARY_NUMBERS`.
    ReplaceNumber { target: Index, number: Index },
    /// Replaces a value with another from the corpus, preferably one that has the same key.
    CopyValue { target: Index, source: Index },
    /// Copies an entry into an object from another object that shares a key with it.
    CopyEntry { target: Index, source: Index },
    /// Replaces a value with an edge case of any JSON type.
    ReplaceWithEdgeCase { target: Index, edge_case: Index },
    /// Removes an array item or an object entry.
    Remove { target: Index },
    /// Appends a copy of an array item to its array.
    Duplicate { target: Index },
    /// Replaces `length` bytes of the serialized text with one of `SYNTAX_TOKENS`.
    SpliceBytes { offset: Index, length: usize, token: Index },
}

pub fn generate_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let index_pair = any::<(Index, Index)>;
    let mutation = prop_oneof![
        12 => index_pair().prop_map(|(target, number)| Mutation::ReplaceNumber { target, number }),
        5 => index_pair().prop_map(|(target, source)| Mutation::CopyValue { target, source }),
        5 => index_pair().prop_map(|(target, source)| Mutation::CopyEntry { target, source }),
        2 => index_pair().prop_map(|(target, edge_case)| Mutation::ReplaceWithEdgeCase { target, edge_case }),
        3 => any::<Index>().prop_map(|target| Mutation::Remove { target }),
        1 => any::<Index>().prop_map(|target| Mutation::Duplicate { target }),
        2 => (index_pair(), 0..4usize)
            .prop_map(|((offset, token), length)| Mutation::SpliceBytes { offset, length, token }),
    ];
    prop::collection::vec(mutation, 1..5)
}

/// A copy of a value in a JSON document, with its JSON Pointer.
struct Node {
    pointer: String,
    value: Value,
}

impl Node {
    /// Returns the parent's pointer, and this node's key or index in the parent.
    fn split_pointer(&self) -> (&str, &str) {
        self.pointer.rsplit_once('/').expect("a node is never the root")
    }
}

/// Appends every descendant of `parent` to `nodes`, in post-order.
fn collect_descendants(parent: &Value, parent_pointer: &str, nodes: &mut Vec<Node>) {
    let children: Vec<(String, &Value)> = match parent {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), value)).collect(),
        _ => return,
    };
    for (key, value) in children {
        let pointer = format!("{parent_pointer}/{key}");
        collect_descendants(value, &pointer, nodes);
        nodes.push(Node { pointer, value: value.clone() });
    }
}

fn select_candidate<T>(index: &Index, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let mut candidates = Vec::from_iter(candidates);
    (!candidates.is_empty()).then(|| candidates.swap_remove(index.index(candidates.len())))
}

/// Applies `mutation` to the tree `root`. Returns `None` if it has no candidate.
fn mutate_tree(root: &mut Value, mutation: &Mutation) -> Option<()> {
    let mut nodes = Vec::new();
    collect_descendants(root, "", &mut nodes);
    match mutation {
        Mutation::ReplaceNumber { target, number } => {
            // An unsupported version would only end parsing early.
            let numbers = nodes.iter().filter(|node| node.value.is_number() && !node.pointer.ends_with("version"));
            *root.pointer_mut(&select_candidate(target, numbers)?.pointer)? = json!(number.get(&BOUNDARY_NUMBERS));
        }
        Mutation::CopyValue { target, source } => {
            let target = select_candidate(target, &nodes)?;
            let (_, key) = target.split_pointer();
            let same_key_nodes =
                nodes.iter().filter(|node| node.split_pointer().1 == key && node.value != target.value);
            let source = select_candidate(source, same_key_nodes).or_else(|| select_candidate(source, &nodes))?;
            *root.pointer_mut(&target.pointer)? = source.value.clone();
        }
        Mutation::CopyEntry { target, source } => {
            let target = select_candidate(target, nodes.iter().filter(|node| node.value.is_object()))?;
            let objects = nodes.iter().filter_map(|node| node.value.as_object());
            let similar_objects = objects.filter(|object| object.keys().any(|key| target.value.get(key).is_some()));
            let (key, value) = select_candidate(source, similar_objects.flatten())?;
            root.pointer_mut(&target.pointer)?[key] = value.clone();
        }
        Mutation::ReplaceWithEdgeCase { target, edge_case } => {
            let long_text = "é".repeat(200);
            let edge_cases =
                json!([null, true, "", "inf", "../x", "a/b", "\u{1b}[2J", long_text, [], {}, [[]], -1, u64::MAX]);
            *root.pointer_mut(&select_candidate(target, &nodes)?.pointer)? =
                edge_case.get(edge_cases.as_array()?).clone();
        }
        Mutation::Remove { target } => {
            let (parent_pointer, key) = select_candidate(target, &nodes)?.split_pointer();
            match root.pointer_mut(parent_pointer)? {
                Value::Array(items) => items.remove(key.parse().ok()?),
                parent => parent.as_object_mut()?.shift_remove(key)?,
            };
        }
        Mutation::Duplicate { target } => {
            let array_items = nodes.iter().filter(|node| node.split_pointer().1.parse::<usize>().is_ok());
            let target = select_candidate(target, array_items)?;
            root.pointer_mut(target.split_pointer().0)?.as_array_mut()?.push(target.value.clone());
        }
        Mutation::SpliceBytes { .. } => {}
    }
    Some(())
}

/// Applies `mutations` to `corpus`, and returns the bytes of each resulting value as `serialize` formats it.
pub fn apply_mutations(corpus: &[Value], mutations: &[Mutation], serialize: impl Fn(&Value) -> String) -> Vec<Vec<u8>> {
    let mut root = Value::from(corpus);
    for mutation in mutations {
        mutate_tree(&mut root, mutation);
    }
    let mut texts: Vec<Vec<u8>> = root.as_array().unwrap().iter().map(|value| serialize(value).into()).collect();
    for mutation in mutations {
        let Mutation::SpliceBytes { offset, length, token } = mutation else { continue };
        let byte_positions = texts
            .iter()
            .enumerate()
            .flat_map(|(text_index, text)| (0..text.len()).map(move |start| (text_index, start)));
        if let Some((text_index, start)) = select_candidate(offset, byte_positions) {
            let text = &mut texts[text_index];
            let end = text.len().min(start + length);
            text.splice(start..end, token.get(&SYNTAX_TOKENS).iter().copied());
        }
    }
    texts
}

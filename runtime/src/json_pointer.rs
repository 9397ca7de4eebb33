//! JSON Pointers (RFC 6901) into trace lines.

use crate::limits::TEMPLATE_DEPTH;

const ENTITIES_PREFIX: &str = "/entities/";

/// The JSON Pointer to `field` (such as `position/1`) of an entity in the trace, or to the entity if `field` is empty.
pub fn format_entity_pointer(id: &str, field: &str) -> String {
    format!("{ENTITIES_PREFIX}{}{}{field}", escape_pointer_token(id), if field.is_empty() { "" } else { "/" })
}

/// Escapes `key` as one token of a JSON Pointer.
pub fn escape_pointer_token(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

pub(crate) fn unescape_pointer_token(token: &str) -> String {
    token.replace("~1", "/").replace("~0", "~")
}

/// The first token of `pointer`; `None` for a pointer to the whole line.
pub(crate) fn get_top_level_key(pointer: &str) -> Option<&str> {
    let (_, tokens) = pointer.split_once('/')?;
    tokens.split('/').next()
}

/// Splits a pointer into the unescaped id or path of the entity that it addresses, and the remaining pointer.
pub(crate) fn split_entity(pointer: &str) -> Option<(String, &str)> {
    let tokens = pointer.strip_prefix(ENTITIES_PREFIX)?;
    let (address, rest) = tokens.split_at(tokens.find('/').unwrap_or(tokens.len()));
    Some((unescape_pointer_token(address), rest))
}

/// A pointer that names an entity without escaping the slashes in its id or path.
#[derive(Debug, thiserror::Error)]
#[error("in a JSON Pointer, the entity `{0}` is written `{escaped}`", escaped = escape_pointer_token(.0))]
pub(crate) struct UnescapedEntity(String);

impl UnescapedEntity {
    /// `pointer`, in which it was found, with the entity escaped.
    pub fn escape_in(&self, pointer: &str) -> String {
        format_entity_pointer(&self.0, "") + &pointer[ENTITIES_PREFIX.len() + self.0.len()..]
    }
}

/// Finds an entity that `pointer` would address if its slashes were escaped.
pub(crate) fn find_unescaped_entity(pointer: &str, exists: impl Fn(&str) -> bool) -> Option<UnescapedEntity> {
    let tokens = pointer.strip_prefix(ENTITIES_PREFIX)?;
    let token_ends = tokens.match_indices('/').map(|(offset, _)| offset).chain([tokens.len()]).skip(1);
    let mut candidates = token_ends.take(TEMPLATE_DEPTH + 1).map(|end| &tokens[..end]);
    candidates.find(|address| exists(address)).map(|address| UnescapedEntity(address.to_owned()))
}

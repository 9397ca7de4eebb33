//! The error for a name that does not exist, with a spelling suggestion.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt;

/// The maximum number of characters of the unknown name that are compared and shown.
const MAX_NAME_CHARS: usize = 100;
/// Without a suggestion, the known names are listed if there are at most this many.
const MAX_LISTED_NAMES: usize = 32;
/// Of more known names than this, only those with the longest common prefix are compared.
const MAX_COMPARED_NAMES: usize = 1000;
/// The characters between the words of a name.
const SEPARATORS: [char; 6] = ['_', '-', ' ', '.', '/', ':'];

/// A name that is not among the known names of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    hint: Hint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Hint {
    None,
    Suggestion(String),
    KnownNames(Vec<String>),
}

impl UnknownName {
    /// Compares `name` with `known_names`. `kind` is the noun for the message, such as "entity".
    #[cold]
    pub fn new<'a>(kind: &'static str, name: &str, known_names: impl IntoIterator<Item = &'a str>) -> Self {
        let name: String = name.chars().take(MAX_NAME_CHARS).collect();
        let mut known_names: Vec<&str> = known_names.into_iter().collect();
        if known_names.len() > MAX_COMPARED_NAMES {
            let prefix_length = |known: &str| known.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
            // The keys have few distinct values, so this sort takes nearly linear time.
            known_names.sort_unstable_by_key(|known| Reverse(prefix_length(known)));
            known_names.truncate(MAX_COMPARED_NAMES);
        }
        let hint = match known_names.iter().filter_map(|&known| Some((count_typos(&name, known)?, known))).min() {
            Some((_, nearest)) => Hint::Suggestion(nearest.to_owned()),
            None if (1..=MAX_LISTED_NAMES).contains(&known_names.len()) => {
                Hint::KnownNames(known_names.into_iter().map(str::to_owned).collect())
            }
            None => Hint::None,
        };
        Self { kind, name, hint }
    }

    /// The known name that was probably intended.
    pub fn suggestion(&self) -> Option<&str> {
        if let Hint::Suggestion(name) = &self.hint { Some(name) } else { None }
    }
}

/// Returns the number of typos that turn `known` into `name`, or `None` if `name` is not a misspelling of it.
///
/// Case and word separators do not count. An omitted or added namespace, directory or extension counts as two typos.
fn count_typos(name: &str, known: &str) -> Option<usize> {
    let (name, known) = (name.to_lowercase(), known.to_lowercase());
    if is_qualified_form(&name, &known) || is_qualified_form(&known, &name) {
        return Some(2);
    }
    let [mut name_words, mut known_words] = [&name, &known].map(|text| text.split(SEPARATORS).collect::<VecDeque<_>>());
    // Common words are no evidence of a typo: `faset.sound` is as far from `faset.joint` as `sound` from `joint`.
    while name_words.pop_front_if(|word| known_words.pop_front_if(|other| other == word).is_some()).is_some() {}
    while name_words.pop_back_if(|word| known_words.pop_back_if(|other| other == word).is_some()).is_some() {}
    let [name_rest, known_rest] = [name_words, known_words].map(String::from_iter);

    let max_count = match name_rest.chars().count().max(known_rest.chars().count()) {
        _ if name.chars().count() < 2 => 0,
        // A short word that is omitted or added, as in `faset.rigid_body` for `faset.rigid_body_2d`.
        ..=2 if name_rest.is_empty() || known_rest.is_empty() => 2,
        // A typo in the first letter is rare, and different words often share an ending: `rotation` and `location`.
        _ if name_rest.chars().next() != known_rest.chars().next() => 1,
        ..=6 => 1,
        7..=11 => 2,
        _ => 3,
    };
    Some(strsim::osa_distance(&name_rest, &known_rest)).filter(|&count| count <= max_count)
}

/// Whether `qualified` is `name` after a namespace or a directory, or before an extension.
fn is_qualified_form(qualified: &str, name: &str) -> bool {
    qualified.strip_suffix(name).is_some_and(|prefix| prefix.ends_with(['.', '/']))
        || qualified.rsplit_once('.').is_some_and(|(stem, _)| stem == name)
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "unknown {} `{}`", self.kind, self.name.escape_debug())?;
        match &self.hint {
            Hint::None => Ok(()),
            Hint::Suggestion(name) => write!(formatter, "; did you mean `{}`?", name.escape_debug()),
            Hint::KnownNames(names) => {
                let names: Vec<_> = names.iter().map(|name| name.escape_debug().to_string()).collect();
                write!(formatter, "; expected one of {}", names.join(", "))
            }
        }
    }
}

impl std::error::Error for UnknownName {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_similar_name_is_suggested() {
        let error = UnknownName::new("action", "jupm", ["interact", "jump", "run"]);
        assert_eq!(error.suggestion(), Some("jump"));
        assert_eq!(error.to_string(), "unknown action `jupm`; did you mean `jump`?");
        assert_eq!(UnknownName::new("action", "JUMP", ["interact", "jump"]).suggestion(), Some("jump"));
    }

    #[test]
    fn a_misspelling_gets_a_suggestion() {
        for (name, known) in [
            ("restituion", "restitution"),
            ("ristitusion", "restitution"),
            ("raduis", "radius"),
            ("colour", "color"),
            ("bx", "box"),
            ("kinamatik", "kinematic"),
            ("riction", "friction"),
            ("halfExtents", "half_extents"),
            ("Half-Extent", "half_extents"),
            ("linar_velocty", "linear_velocity"),
            ("faset.rigidbody2d", "faset.rigid_body_2d"),
            ("faset.rigid_body", "faset.rigid_body_2d"),
            ("fast.sprite", "faset.sprite"),
            ("sprite", "faset.sprite"),
            ("box", "pile/box"),
            ("hero", "hero.png"),
            ("X", "x"),
        ] {
            assert_eq!(UnknownName::new("name", name, [known]).suggestion(), Some(known), "{name}");
        }
    }

    #[test]
    fn a_different_word_gets_no_suggestion() {
        for (name, known) in [
            ("rotation", "restitution"),
            ("rotation", "position"),
            ("rotation", "location"),
            ("rotation", "lock_rotation"),
            ("direction", "friction"),
            ("density", "intensity"),
            ("text", "texture"),
            ("scale", "shape"),
            ("surface_velocity", "linear_velocity"),
            ("angular_damping", "linear_damping"),
            ("break_torque", "break_force"),
            ("faset.sound", "faset.joint"),
            ("game.enemy", "game.entry"),
            ("hero.png", "wall.png"),
            ("z", "x"),
        ] {
            assert_eq!(UnknownName::new("name", name, [known]).suggestion(), None, "{name}");
        }
    }

    #[test]
    fn a_tie_does_not_depend_on_the_order_of_known_names() {
        for known_names in [["box1", "box2"], ["box2", "box1"]] {
            assert_eq!(UnknownName::new("entity", "box3", known_names).suggestion(), Some("box1"));
        }
    }

    #[test]
    fn known_names_are_listed_only_if_there_are_few() {
        assert_eq!(UnknownName::new("key", "zzz", ["a", "b"]).to_string(), "unknown key `zzz`; expected one of a, b");
        assert_eq!(UnknownName::new("key", "zzz", ["a"; MAX_LISTED_NAMES + 1]).to_string(), "unknown key `zzz`");
        assert_eq!(UnknownName::new("key", "zzz", []).to_string(), "unknown key `zzz`");
    }

    #[test]
    fn a_suggestion_is_found_among_more_names_than_are_compared() {
        let names: Vec<_> = (0..3 * MAX_COMPARED_NAMES).map(|index| format!("tile-{index}")).collect();
        let known_names = names.iter().map(String::as_str).chain(["player"]);
        assert_eq!(UnknownName::new("entity", "playr", known_names).suggestion(), Some("player"));
    }

    #[test]
    fn the_name_is_escaped_and_truncated() {
        assert_eq!(UnknownName::new("key", "a\nb", []).to_string(), "unknown key `a\\nb`");
        let expected = format!("unknown key `{}`", "é".repeat(MAX_NAME_CHARS));
        assert_eq!(UnknownName::new("key", &"é".repeat(10_000), []).to_string(), expected);
    }
}

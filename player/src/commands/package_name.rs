//! Derives a game's names from its project directory.

use super::shipped_game::GAME_DIRECTORY;
use std::path::Path;

/// Returns the name of `directory`, also when it is given as `.`.
pub fn derive_title(directory: &Path) -> String {
    let directory = directory.canonicalize().unwrap_or_else(|_| directory.to_owned());
    directory.file_name().map_or("Game".into(), |name| name.to_string_lossy().into())
}

/// Converts any `title` to a valid Cargo package name. It ends in `game`, so that it differs from every dependency's.
pub fn derive_package_name(title: &str) -> String {
    let mut words = split_words(title);
    if words.last().is_none_or(|word| word != "game") {
        words.push("game".into());
    }
    words.join("-")
}

/// Converts any `title` to the name of a shipped game's executable, which is beside [`GAME_DIRECTORY`].
pub fn derive_executable_stem(title: &str) -> String {
    Some(split_words(title).join("-"))
        .filter(|stem| !["", GAME_DIRECTORY].contains(&stem.as_str()))
        .unwrap_or("game".into())
}

/// Returns the ASCII words of `title` in lowercase, from the first that starts with a letter.
fn split_words(title: &str) -> Vec<String> {
    title
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .skip_while(|word| word.starts_with(|character: char| character.is_ascii_digit()))
        .map(str::to_ascii_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_title_gives_a_valid_package_name() {
        let names = ["My Game", "2048", "glam", "\"]\n[x] é", "日本"].map(super::derive_package_name);
        assert_eq!(names, ["my-game", "game", "glam-game", "x-game", "game"]);
    }

    #[test]
    fn the_executable_is_named_after_the_title() {
        let stems = ["my-game", "Big Sky", "Faset Game", "日本"].map(super::derive_executable_stem);
        assert_eq!(stems, ["my-game", "big-sky", "game", "game"]);
    }
}

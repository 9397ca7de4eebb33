//! The project file's `include` and `exclude`, which are lists of patterns in the syntax of `.gitignore`.

use anyhow::{Result, ensure};
use faset_gameplay::serialization::UnknownName;
use faset_runtime::scene::{PROJECT_FILE, ProjectFile};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::Path;

const KEYS: [&str; 2] = ["include", "exclude"];

pub(super) struct FilePatterns {
    include: Gitignore,
    exclude: Gitignore,
    /// The patterns of `include`, except negations, each with a matcher of its own.
    include_patterns: Vec<(String, Gitignore)>,
}

impl FilePatterns {
    /// Reads the project file in `root`. Without one, no pattern matches.
    pub fn read(root: &Path) -> Result<Self> {
        let Some(project_file) = ProjectFile::read(root)? else {
            return Ok(Self { include: Gitignore::empty(), exclude: Gitignore::empty(), include_patterns: Vec::new() });
        };
        // Unknown keys are valid in this file, but a misspelled `exclude` would publish private files.
        for key in project_file.keys().filter(|key| !KEYS.contains(key)) {
            if let Some(known_key) = UnknownName::new("key", key, KEYS).suggestion() {
                tracing::warn!("{PROJECT_FILE}: `{key}` is ignored; did you mean `{known_key}`?");
            }
        }
        let (include, patterns) = parse_patterns(&project_file, "include")?;
        let mut include_patterns = Vec::new();
        for pattern in patterns.into_iter().filter(|pattern| !pattern.starts_with('!')) {
            let matcher = GitignoreBuilder::new("").add_line(None, &pattern)?.build()?;
            include_patterns.push((pattern, matcher));
        }
        let (exclude, _) = parse_patterns(&project_file, "exclude")?;
        Ok(Self { include, exclude, include_patterns })
    }

    pub fn is_excluded(&self, path: &str, is_directory: bool) -> bool {
        self.exclude.matched_path_or_any_parents(path, is_directory).is_ignore()
    }

    pub fn is_included(&self, file: &str) -> bool {
        is_match(&self.include, file)
    }

    pub fn has_include_patterns(&self) -> bool {
        !self.include_patterns.is_empty()
    }

    /// Whether a pattern of `include` starts with `path`, without a wildcard.
    pub fn is_named_by_include(&self, path: &Path) -> bool {
        self.iter_matchers_naming(path).next().is_some()
    }

    /// Whether `file` is included by a pattern that starts with `prefix`, without a wildcard.
    pub fn is_included_under(&self, file: &str, prefix: &Path) -> bool {
        self.is_included(file) && self.iter_matchers_naming(prefix).any(|matcher| is_match(matcher, file))
    }

    /// Lists the patterns of `include` that match none of `files`.
    pub fn list_unmatched_includes(&self, files: &[String]) -> Vec<&str> {
        let unmatched =
            self.include_patterns.iter().filter(|(_, matcher)| !files.iter().any(|file| is_match(matcher, file)));
        unmatched.map(|(pattern, _)| pattern.as_str()).collect()
    }

    fn iter_matchers_naming(&self, path: &Path) -> impl Iterator<Item = &Gitignore> {
        let patterns = self.include_patterns.iter();
        patterns
            .filter(move |(pattern, _)| Path::new(pattern.trim_start_matches('/')).starts_with(path))
            .map(|(_, matcher)| matcher)
    }
}

fn is_match(matcher: &Gitignore, file: &str) -> bool {
    matcher.matched_path_or_any_parents(file, false).is_ignore()
}

fn parse_patterns(project_file: &ProjectFile, key: &str) -> Result<(Gitignore, Vec<String>)> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    let patterns = project_file.parse_strings(key, |pattern| {
        // As in the paths of a scene, either separator is accepted.
        let pattern = pattern.replace('\\', "/");
        ensure!(!pattern.split('/').any(|segment| segment == ".."), "a pattern cannot contain `..`");
        let pattern = pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}"));
        builder.add_line(None, &pattern)?;
        Ok(pattern)
    })?;
    Ok((builder.build()?, patterns))
}

//! Reads the settings in a `project.faset.json`.

use super::project::PROJECT_FILE;
use crate::jsonc::{FileError, Format, Member, Source, read_file};
use crate::project_path::normalize_path;
use faset_gameplay::serialization::Value;
use std::fmt::Display;
use std::path::Path;

/// A project file with a valid header. A setting is validated when it is read, because Faset writes keys of its own.
pub struct ProjectFile {
    source: Source,
    members: Vec<Member>,
}

impl ProjectFile {
    /// Reads the project file in `directory`, if there is one.
    pub fn read(directory: &Path) -> Result<Option<Self>, FileError> {
        let path = directory.join(PROJECT_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let name = path.display().to_string();
        let source = Source::decode(name.clone(), read_file(&path, &name)?)?;
        let members = Format::Project.scan_document(&source)?;
        Ok(Some(Self { source, members }))
    }

    /// Its top-level keys.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    /// Applies `parse` to each string of the list at `key`. Its error is reported at that string. A missing key is an
    /// empty list.
    pub fn parse_strings<T, E: Display>(
        &self,
        key: &str,
        mut parse: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, FileError> {
        let Some(member) = self.find_member(key)? else { return Ok(Vec::new()) };
        let Some(items) = &member.items else {
            return Err(self
                .source
                .error_at(member.value.clone(), format_args!("`{key}`: expected a list of strings")));
        };
        let results = items.iter().map(|span| {
            let to_error = |cause: &dyn Display| self.source.error_at(span.clone(), format_args!("`{key}`: {cause}"));
            match self.source.parse_value(span.clone()) {
                Ok(Value::Text(text)) => parse(&text).map_err(|error| to_error(&error)),
                _ => Err(to_error(&"expected a string")),
            }
        });
        results.collect()
    }

    /// Returns the normalized path at `key`, if it is not empty or null, once `validate` has accepted it.
    pub(super) fn parse_path(
        &self,
        key: &str,
        validate: impl FnOnce(&str) -> Result<(), FileError>,
    ) -> Result<Option<String>, FileError> {
        let Some(member) = self.find_member(key)? else { return Ok(None) };
        let to_error = |cause: &str| self.source.error_at(member.value.clone(), format_args!("`{key}`: {cause}"));
        let file = match self.source.parse_value(member.value.clone()) {
            Ok(Value::Null) => return Ok(None),
            Ok(Value::Text(file)) if file.is_empty() => return Ok(None),
            Ok(Value::Text(file)) => normalize_path(&file).map_err(|error| to_error(&error.to_string()))?,
            _ => return Err(to_error("expected the path of a file")),
        };
        validate(&file).map_err(|error| to_error(&error.message()))?;
        Ok(Some(file))
    }

    fn find_member(&self, key: &str) -> Result<Option<&Member>, FileError> {
        let mut matches = self.members.iter().filter(|member| member.name == key);
        match (matches.next(), matches.next()) {
            (_, Some(duplicate)) => {
                Err(self.source.error_at(duplicate.key.clone(), format_args!("`{key}` is given twice")))
            }
            (member, None) => Ok(member),
        }
    }
}

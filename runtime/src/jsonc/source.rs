//! Reads and decodes a file's text.

use super::{ErrorList, FileError, FileErrorKind, Span, SyntaxError, SyntaxErrorKind};
use crate::limits;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use faset_gameplay::serialization::Value;
use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;

/// Reads a regular file that is within the size limit. Errors refer to it as `display_name`.
pub(crate) fn read_file(path: &Path, display_name: &str) -> Result<Vec<u8>, FileError> {
    let to_error = |error| FileError::new(display_name, FileErrorKind::from_read_error(&error));
    let metadata = path.metadata().map_err(to_error)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { FileErrorKind::Directory } else { FileErrorKind::NotRegularFile };
        return Err(FileError::new(display_name, kind));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(FileError::new(display_name, FileErrorKind::TooLarge));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = std::fs::File::open(path).map_err(to_error)?;
    file.take(limits::FILE_BYTES).read_to_end(&mut bytes).map_err(to_error)?;
    Ok(bytes)
}

/// The text of a JSON or JSON Lines file.
#[derive(Debug)]
pub(crate) struct Source {
    /// The file's name in reports.
    pub name: String,
    /// The text as written.
    pub text: String,
    /// `text` with comments and trailing commas replaced by spaces. Byte offsets are the same in both.
    pub json: String,
    pub line_terminator: char,
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Source {
    /// Decodes UTF-8 or UTF-16, with or without a byte order mark.
    pub fn decode(name: String, mut bytes: Vec<u8>) -> Result<Self, FileError> {
        let (encoding, bom_length) = match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
                return Err(FileError::new(&name, FileErrorKind::UnsupportedEncoding));
            }
            _ if let Some(detected) = Encoding::for_bom(&bytes) => detected,
            // JSON starts with an ASCII character, so an adjacent zero byte identifies UTF-16.
            [_, 0, ..] => (UTF_16LE, 0),
            [0, _, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        };
        bytes.drain(..bom_length);
        let (text, is_malformed) = match encoding.decode_without_bom_handling(&bytes) {
            (Cow::Owned(text), is_malformed) => (text, is_malformed),
            (Cow::Borrowed(_), _) => (String::from_utf8(bytes).expect("the decoder borrows only valid UTF-8"), false),
        };
        let mut source = Self { name, encoding, has_bom: bom_length > 0, ..Self::from_text(text) };
        if is_malformed && let Some(offset) = source.text.find(char::REPLACEMENT_CHARACTER) {
            let message = format!("this is not valid {}; save the file as UTF-8", encoding.name());
            return Err(source.error_at(offset..offset, message));
        }
        source.strip_comments().map_err(|error| source.to_file_error(error))?;
        Ok(source)
    }

    /// Parses one JSON value that does not come from a file, such as a console argument.
    pub fn parse_text(text: &str) -> Result<Value, SyntaxError> {
        let mut source = Self::from_text(text.to_owned());
        source.strip_comments()?;
        source.parse_value(0..text.len())
    }

    /// Parses `span`, which must hold exactly one value within the size limit.
    pub fn parse_value(&self, span: Span) -> Result<Value, SyntaxError> {
        if span.len() > limits::VALUE_BYTES {
            return Err(SyntaxError { span, kind: SyntaxErrorKind::ValueTooLong });
        }
        let value = serde_json::from_str(&self.json[span.clone()]);
        value.map_err(|error| SyntaxError::from_parser(&self.json, span.start, &error))
    }

    /// A report with one error at `span`.
    pub fn error_at(&self, span: Span, message: impl Display) -> FileError {
        let mut errors = ErrorList::default();
        errors.push(self, span, message);
        errors.into()
    }

    pub fn to_file_error(&self, error: SyntaxError) -> FileError {
        self.error_at(error.span, error.kind)
    }

    /// The file's bytes in its original encoding, with each span replaced. The spans are sorted and do not overlap.
    pub fn splice(&self, replacements: impl IntoIterator<Item = (Span, String)>) -> Vec<u8> {
        let mut text = String::from(if self.has_bom { "\u{feff}" } else { "" });
        let mut copied_length = 0;
        for (span, replacement) in replacements {
            text.extend([&self.text[copied_length..span.start], &replacement]);
            copied_length = span.end;
        }
        text.push_str(&self.text[copied_length..]);
        if self.encoding == UTF_8 {
            return text.into_bytes();
        }
        let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    fn from_text(text: String) -> Self {
        let line_terminator = if !text.contains('\n') && text.contains('\r') { '\r' } else { '\n' };
        Self { name: String::new(), text, json: String::new(), line_terminator, encoding: UTF_8, has_bom: false }
    }

    /// Computes `json` from `text`.
    fn strip_comments(&mut self) -> Result<(), SyntaxError> {
        // The appended digit is a sentinel: only an unclosed comment blanks it.
        let mut json = [&self.text, "\n0"].concat();
        if self.line_terminator == '\r' {
            json = json.replace('\r', "\n");
        }
        let result = json_strip_comments::strip(&mut json);
        let is_blanked = |offset: &usize| json.as_bytes()[*offset] == b' ';
        if result.is_err() {
            let offset = self.text.rmatch_indices('/').map(|(offset, _)| offset).find(is_blanked);
            return Err(SyntaxError::at_offset(offset.unwrap_or(0), SyntaxErrorKind::StraySlash));
        }
        if json.ends_with(' ') {
            let start = self.text.rfind("*/").filter(is_blanked).unwrap_or(0);
            let offset = self.text[start..].match_indices("/*").map(|(offset, _)| start + offset).find(is_blanked);
            return Err(SyntaxError::at_offset(offset.unwrap_or(start), SyntaxErrorKind::UnclosedComment));
        }
        json.truncate(self.text.len());
        self.json = json;
        Ok(())
    }
}

//! A buffered stream of JSON Lines.

use super::files::format_write_error;
use super::stdout::open_stdout;
use anyhow::{Context, Result};
use faset_runtime::output::{OutputFile, StagedFile};
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const BUFFER_BYTES: usize = 1 << 16;

/// When a [`JsonLinesWriter`] replaces an existing file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overwrite {
    Immediately,
    /// In [`JsonLinesWriter::finish`], so that a failed run leaves the existing file intact.
    OnFinish,
}

/// Whether `path` means standard output.
pub fn is_stdout_path(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

enum Destination {
    Direct(Box<dyn Write>),
    Staged(StagedFile),
}

impl Destination {
    fn as_writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Direct(writer) => writer,
            Self::Staged(file) => file,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.as_writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.as_writer().flush()
    }
}

pub struct JsonLinesWriter {
    writer: BufWriter<Destination>,
    path: PathBuf,
}

impl JsonLinesWriter {
    pub fn from_stdout() -> Self {
        Self::new(Destination::Direct(open_stdout()), "standard output".into())
    }

    pub fn create(output: &OutputFile, overwrite: Overwrite) -> Result<Self> {
        let destination = match overwrite {
            Overwrite::OnFinish if output.path().is_file() => Destination::Staged(output.stage()?),
            Overwrite::OnFinish | Overwrite::Immediately => Destination::Direct(Box::new(output.write(b"")?)),
        };
        Ok(Self::new(destination, output.path().into()))
    }

    fn new(destination: Destination, path: PathBuf) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, destination), path }
    }

    pub fn write_line(&mut self, value: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.writer, value)
            .map_err(io::Error::from)
            .and_then(|()| self.writer.write_all(b"\n"))
            .with_context(|| format_write_error(&self.path))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().with_context(|| format_write_error(&self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let (Destination::Staged(file), _) = self.writer.into_parts() {
            file.commit()?;
        }
        Ok(())
    }
}

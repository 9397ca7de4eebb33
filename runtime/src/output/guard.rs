//! Keeps a run's outputs away from its inputs and from each other.

use super::{OutputError, OutputErrorCause, OutputFile, OutputKind};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The files that one run reads and writes. It is the source of [`OutputFile`]s.
#[derive(Clone, Debug, Default)]
pub struct OutputGuard {
    /// Canonical paths.
    inputs: BTreeSet<PathBuf>,
    outputs: BTreeSet<PathBuf>,
}

impl OutputGuard {
    /// Protects the files at `paths` from every later output. A missing file is ignored.
    pub fn add_inputs(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.inputs.extend(paths.into_iter().filter_map(|path| path.canonicalize().ok()));
    }

    /// Validates an output that is written at once. The same path may be requested again.
    pub fn request(&self, path: &Path, kind: OutputKind) -> Result<OutputFile, OutputError> {
        let output = OutputFile::resolve(path, kind)?;
        if self.inputs.contains(output.target()) {
            return Err(output.to_error(OutputErrorCause::Input));
        }
        if self.outputs.contains(output.target()) {
            return Err(output.to_error(OutputErrorCause::OtherOutput));
        }
        output.check_target()?;
        Ok(output)
    }

    /// Validates an output that is written later or for the whole run, and protects it from other outputs.
    pub fn reserve(&mut self, path: &Path, kind: OutputKind) -> Result<OutputFile, OutputError> {
        let output = self.request(path, kind)?;
        // A device, such as /dev/null, can have several writers.
        if !output.is_device() {
            self.outputs.insert(output.target().to_owned());
        }
        Ok(output)
    }
}

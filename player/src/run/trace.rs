//! `--trace`: writes one line of JSON per new tick.

use crate::cli::PlayMode;
use crate::output::{JsonLinesWriter, Overwrite};
use anyhow::Result;
use faset_runtime::Session;
use faset_runtime::output::OutputFile;

pub(super) struct TraceWriter {
    writer: JsonLinesWriter,
    /// The entities to include, or all of them if this is empty.
    selected_ids: Vec<String>,
}

impl TraceWriter {
    /// Without an `output`, it writes to standard output.
    pub fn create(output: Option<OutputFile>, selected_ids: Vec<String>, mode: PlayMode) -> Result<Self> {
        let overwrite = if mode == PlayMode::Headless { Overwrite::OnFinish } else { Overwrite::Immediately };
        let writer = match output {
            Some(output) => JsonLinesWriter::create(&output, overwrite)?,
            None => JsonLinesWriter::from_stdout(),
        };
        Ok(Self { writer, selected_ids })
    }

    pub fn after_new_tick(&mut self, session: &Session) -> Result<()> {
        self.writer.write_line(&session.world().trace(&self.selected_ids))?;
        // Gameplay may crash in the next tick, and another process may be reading the trace as it grows.
        self.writer.flush()
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

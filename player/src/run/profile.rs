//! `--profile`: writes timing percentiles at the end of a run.

use crate::frame_timings::FrameTimings;
use anyhow::Result;
use faset_runtime::Session;
use faset_runtime::output::OutputFile;
use faset_runtime::world::Summary;
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Duration;

type Summaries<'a> = BTreeMap<&'a str, Summary>;

/// The file's contents.
#[derive(Serialize)]
struct Profile<'a> {
    ticks: u64,
    load_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<Summaries<'a>>,
    phases: Summaries<'a>,
    behaviors: Summaries<'a>,
}

pub(super) struct ProfileWriter {
    output: OutputFile,
    load_time: Duration,
    /// `None` in a run without a window.
    frame_summaries: Option<Summaries<'static>>,
}

impl ProfileWriter {
    pub fn new(output: OutputFile, load_time: Duration) -> Self {
        Self { output, load_time, frame_summaries: None }
    }

    pub fn set_frame_timings(&mut self, timings: &FrameTimings) {
        self.frame_summaries = Some(timings.summaries().collect());
    }

    pub fn finish(self, session: &Session) -> Result<()> {
        let timings = session.world().timings();
        let profile = Profile {
            ticks: session.reached(),
            load_ms: self.load_time.as_secs_f64() * 1e3,
            frames: self.frame_summaries,
            phases: timings.phases().collect(),
            behaviors: timings.behaviors().collect(),
        };
        self.output.write(format!("{}\n", serde_json::to_string_pretty(&profile)?).as_bytes())?;
        Ok(())
    }
}

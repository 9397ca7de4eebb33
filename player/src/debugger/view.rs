//! The read-only state that panels display.

use super::breakpoints::Breakpoints;
use super::camera::DebugCamera;
use super::input::DebugInput;
use super::observer::Observer;
use super::overlays::Overlays;
use super::status::Status;
use super::time_control::TimeControl;
use crate::frame_timings::FrameTimings;
use crate::playback::Playback;
use faset_gameplay::Entity;
use faset_gameplay::glam::Vec3;
use faset_runtime::render_extract::RenderExtractor;
use faset_runtime::{Session, World};

pub struct DebugView<'a> {
    pub playback: &'a Playback,
    pub extractor: &'a RenderExtractor,
    pub frame_timings: &'a FrameTimings,
    /// `None` if nothing is selected, or if the selected entity does not exist at the current tick.
    pub selected_entity: Option<Entity>,
    pub breakpoints: &'a Breakpoints,
    pub camera: &'a DebugCamera,
    pub input: &'a DebugInput,
    pub observer: &'a Observer,
    pub overlays: Overlays,
    pub status: &'a Status,
    pub time_control: &'a TimeControl,
    pub has_mouse_spring: bool,
}

impl<'a> DebugView<'a> {
    pub fn session(&self) -> &'a Session {
        self.playback.session()
    }

    pub fn world(&self) -> &'a World {
        self.playback.world()
    }

    /// Without gravity, the panels omit everything about being grounded.
    pub fn has_gravity(&self) -> bool {
        self.world().simulation().gravity != Vec3::ZERO
    }
}

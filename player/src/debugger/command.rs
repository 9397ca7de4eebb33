//! The actions that panels and shortcuts can request.

use super::breakpoints::BreakpointFlags;
use super::camera::CameraMotion;
use super::mouse_spring::MouseSpring;
use super::overlays::Overlays;
use super::status::MessageTarget;
use super::time_control::TimeCommand;
use faset_gameplay::Entity;
use faset_gameplay::glam::Vec2;
use faset_runtime::World;
use faset_runtime::replay::{Edit, Expectation};
use serde_json::Value;
use std::sync::Arc;

pub enum Command {
    // Time.
    Time(TimeCommand),
    /// Pauses and runs one tick.
    StepForward,
    /// Pauses at the target's tick, and selects its entity if it has one.
    GoTo(MessageTarget),

    // The run and its files.
    /// Validates `edit` and queues it for the next tick. `replaced_edit` is the pending edit of the same field.
    QueueEdit {
        edit: Edit,
        replaced_edit: Option<Edit>,
    },
    CancelEdits,
    /// Records `expectation` for the current tick. `value_text` is the expected value, for the status bar.
    AddExpectation {
        expectation: Box<Expectation>,
        value_text: String,
    },
    WriteToScene {
        field: SceneField,
        value: Value,
    },
    OpenScene {
        file: String,
    },
    DismissSceneError,

    // Inspection.
    /// Selects the entity with a path or an id, or clears the selection.
    Select(Option<Arc<str>>),
    /// Plots a path in the selected entity's trace, such as `position/1`, or hides the plot.
    PlotField(Option<String>),
    ClearGhost,
    SetBreakpointFlags(BreakpointFlags),
    /// Sets and enables the conditional breakpoint, and opens its tab. The text is an `expect` object.
    SetBreakCondition(String),
    SetOverlays(Overlays),
    ToggleOutlines,

    // The viewport.
    SetFollowing(bool),
    /// Replaces the game's camera with a free one that orbits the point at view depth `pivot_depth`.
    DetachCamera {
        pivot_depth: f32,
    },
    MoveCamera(CameraMotion),
    ResetCamera,
    SetMouseSpring(Option<MouseSpring>),
    DragMouseSpring {
        screen_position: Vec2,
    },

    // The window.
    TogglePanels,
    /// Keeps the panels open when the game resumes.
    KeepPanelsOpen,
    ToggleHelp,
    TakeScreenshot,
}

impl Command {
    pub fn select_entity(world: &World, entity: Entity) -> Self {
        Self::Select(world.record(entity).map(|record| record.address().into()))
    }
}

impl From<TimeCommand> for Command {
    fn from(command: TimeCommand) -> Self {
        Self::Time(command)
    }
}

/// A field in the scene file.
pub enum SceneField {
    Component { entity_id: String, component: String, name: String },
    Simulation { name: String },
}

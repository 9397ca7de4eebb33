//! The interface through which `late_update` changes one rendered frame.

use crate::abi::{Request, TransformSpace};
use crate::{Builtin, Entity, Result, Transform, View};
use std::ops::Deref;

/// The context of [`late_update`](crate::Behavior::late_update).
/// It reads the game, and its writes affect only this frame.
pub struct Frame<'a> {
    pub(crate) view: View<'a>,
    pub(crate) delta: f32,
}

impl<'a> Deref for Frame<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl Frame<'_> {
    /// Returns the wall-clock time since the previous frame, in seconds.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// Returns the rendered world transform of `entity`, which is interpolated between the last two ticks.
    #[track_caller]
    pub fn presented(&self, entity: Entity) -> Result<Transform> {
        self.call_host(|transform| self.host.transform(entity, TransformSpace::Presented, transform))
    }

    /// Renders `entity` at the world-space `transform`. Its children move with it.
    #[track_caller]
    pub fn present(&mut self, entity: Entity, transform: Transform) -> Result {
        self.call_host(|()| self.host.set_transform(&self.caller, entity, TransformSpace::Presented, &transform))
    }

    /// Overrides a sprite, circle, text, mesh, camera or light of `entity` for this frame.
    #[track_caller]
    pub fn show(&mut self, entity: Entity, component: impl Builtin) -> Result {
        self.send_command(&Request::Set(entity, component.into()))
    }
}

//! Records which gameplay function is running, so that a crash or a hang can be attributed to it.

use super::types::Instance;
use crate::Entity;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// A function of a behavior type that the guest calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`name` documents the variants")]
pub enum GameplayFunction {
    OnStart = 1,
    FixedUpdate,
    OnCollision,
    OnBreak,
    AfterStep,
    OnMessage,
    LateUpdate,
    OnDestroy,
    Serialize,
    Deserialize,
    RoundTrip,
    Drop,
}

impl GameplayFunction {
    const ALL: [Self; 12] = {
        use GameplayFunction::*;
        [
            OnStart,
            FixedUpdate,
            OnCollision,
            OnBreak,
            AfterStep,
            OnMessage,
            LateUpdate,
            OnDestroy,
            Serialize,
            Deserialize,
            RoundTrip,
            Drop,
        ]
    };

    /// The name for messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::OnStart => "`on_start`",
            Self::FixedUpdate => "`fixed_update`",
            Self::OnCollision => "`on_collision`",
            Self::OnBreak => "`on_break`",
            Self::AfterStep => "`after_step`",
            Self::OnMessage => "`on_message`",
            Self::LateUpdate => "`late_update`",
            Self::OnDestroy => "`on_destroy`",
            Self::Serialize => "`Serialize`",
            Self::Deserialize => "`Default` or `Deserialize`",
            Self::RoundTrip => "`Serialize` or `Deserialize`",
            Self::Drop => "`Drop`",
        }
    }
}

/// The running gameplay function. The host may keep it in memory that outlives the process. All zeros mean none.
#[derive(Debug, Default)]
#[repr(C)]
pub struct CallMarker {
    /// The generation in the upper half, and the index in the lower.
    entity: AtomicU64,
    type_index: AtomicU32,
    /// A [`GameplayFunction`], or 0.
    function: AtomicU32,
}

impl CallMarker {
    /// Returns the running function and its instance, whose entity is [`Entity::NONE`] while a scene is validated.
    pub fn get(&self) -> Option<(Instance, GameplayFunction)> {
        let (entity_bits, discriminant) = (self.entity.load(Relaxed), self.function.load(Relaxed));
        let function = GameplayFunction::ALL.into_iter().find(|&function| function as u32 == discriminant)?;
        let entity = Entity::new(entity_bits as u32, (entity_bits >> 32) as u32);
        Some((Instance { entity, type_index: self.type_index.load(Relaxed) }, function))
    }

    #[inline]
    pub(crate) fn set(&self, Instance { entity, type_index }: Instance, function: GameplayFunction) {
        self.entity.store(u64::from(entity.generation()) << 32 | entity.index() as u64, Relaxed);
        self.type_index.store(type_index, Relaxed);
        self.function.store(function as u32, Relaxed);
    }

    #[inline]
    pub(crate) fn clear(&self) {
        self.function.store(0, Relaxed);
    }
}

#[cfg(test)]
impl super::fingerprint::AbiType for CallMarker {
    fn describe(definition: &mut super::fingerprint::Definition) {
        definition.add_tokens("CallMarker");
        definition.add_layout::<Self>();
        definition.add_number("entity", std::mem::offset_of!(Self, entity));
        definition.add_number("type_index", std::mem::offset_of!(Self, type_index));
        for function in GameplayFunction::ALL {
            definition.add_number(&format!("{function:?}"), function as usize);
        }
    }
}

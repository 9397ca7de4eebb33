//! Why a gameplay call or an edit was rejected.

use crate::input::ActionError;
use crate::jsonc::{FileError, ValueErrors};
use crate::limits::{ENTITIES, MAGNITUDE, MESSAGES_PER_TICK, SPAWNS_PER_TICK};
use crate::plugin::StateError;
use crate::project_path::PathError;
use faset_gameplay::glam::{Quat, Vec3};
use faset_gameplay::serialization::UnknownName;
use faset_gameplay::{Intent, Probe, Transform};
use std::sync::Arc;

pub(super) type Result<T = (), E = WorldError> = std::result::Result<T, E>;

/// Why a gameplay call or an edit was rejected. An `id` is the path or else the id of the entity that the call
/// addressed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum WorldError {
    // Handles and names.
    #[error("the handle is `Entity::NONE`: the field was never set")]
    NullHandle,
    #[error("the handle is stale: {} was destroyed", id.as_ref().map_or("its entity".into(), |id| format!("{id:?}")))]
    StaleHandle { id: Option<Arc<str>> },
    #[error(transparent)]
    UnknownName(Box<UnknownName>),
    #[error(transparent)]
    Action(#[from] ActionError),
    #[error("the part {source_id:?} was destroyed")]
    DestroyedPart { source_id: Box<str> },

    // Components.
    #[error("{id:?} has no rigid body")]
    NoRigidBody { id: Arc<str> },
    #[error("{id:?} has no joint")]
    NoJoint { id: Arc<str> },
    #[error("{id:?} has no {type_name}; use `Game::add` to add one")]
    MissingComponent { id: Arc<str>, type_name: &'static str },
    #[error("on {id:?}: {cause}")]
    UnknownComponent { id: Arc<str>, cause: Box<UnknownName> },
    #[error("{type_name}: {errors}")]
    InvalidComponent { type_name: &'static str, errors: ValueErrors },
    #[error(transparent)]
    InvalidValue(#[from] ValueErrors),
    #[error("{id:?} has a body, whose pose the solver owns: teleport it, or to scale it, `add` a transform and a body")]
    TransformOfBody { id: Arc<str> },
    #[error("{transform:?} for {id:?} is not finite")]
    NonFiniteTransform { id: Arc<str>, transform: Box<Transform> },
    #[error("`Game::set` does not accept `RigidBody`; use an intent or `Game::add`")]
    SetRigidBody,
    #[error("an entity's transform cannot be removed")]
    RemoveTransform,
    #[error("`Frame::show` accepts only visual components; use `Frame::present` to move an entity")]
    ShowNonVisual,

    // Intents and queries.
    #[error("{id:?} {cause}")]
    InvalidIntent { id: Arc<str>, cause: IntentError },
    #[error("the position {0} is not within {MAGNITUDE:e} m of the origin")]
    PositionOutOfRange(Vec3),
    #[error("the orientation {0} is not a rotation")]
    InvalidOrientation(Quat),
    #[error("a 2D body rotates about Z only")]
    OutOfPlaneRotation,
    #[error("the velocity {0} is not finite")]
    NonFiniteVelocity(Vec3),
    #[error("the sizes of {0:?} must be positive and finite")]
    InvalidProbe(Probe),
    #[error("a body cannot be used as a probe until the tick after it is added")]
    PendingProbeBody,
    #[error("the cast's `travel` {0} is not finite; give a displacement in meters")]
    NonFiniteTravel(Vec3),

    // Joints.
    #[error("a joint's body is missing: {0}")]
    MissingJointBody(Box<WorldError>),
    #[error("a joint cannot connect {id:?}, which has no rigid body")]
    JointWithoutBody { id: Arc<str> },
    #[error("a joint cannot connect a body to itself")]
    SelfJoint,

    // Spawning and scenes.
    #[error("an id cannot be empty")]
    EmptyId,
    #[error("an entity already has the id {id:?}")]
    DuplicateId { id: Arc<str> },
    #[error("{id:?} cannot be its own parent")]
    OwnParent { id: Arc<str> },
    #[error("only `Game::spawn` accepts an `Id` or a `Parent`")]
    IdOrParentInAdd,
    #[error(transparent)]
    InvalidPath(#[from] PathError),
    #[error("{}", .0.message())]
    InvalidFile(FileError),
    #[error("the template {path} is {template_dimension}D, and this scene is not")]
    TemplateDimension { path: Box<str>, template_dimension: u8 },
    #[error("the template {path} has no entities")]
    EmptyTemplate { path: Box<str> },

    // Behaviors.
    #[error("{name} is not listed in `export_behaviors!`")]
    UnexportedBehavior { name: Box<str> },
    #[error("{id:?} has no {name}")]
    MissingBehavior { id: Arc<str>, name: Box<str> },
    #[error("{id:?} has already started; send it a message instead")]
    AlreadyStarted { id: Arc<str> },
    #[error("{id:?} starts in the next tick; until then, use `Game::configure`")]
    NotStarted { id: Arc<str> },
    #[error(transparent)]
    BehaviorState(#[from] StateError),
    #[error("the library sent a request that cannot be decoded: {0}")]
    MalformedRequest(Box<str>),

    // Limits.
    #[error("one tick can queue at most {SPAWNS_PER_TICK} spawns and changes")]
    TooManyCommands,
    #[error("a world can hold at most {ENTITIES} entities")]
    TooManyEntities,
    #[error("one tick can send at most {MESSAGES_PER_TICK} messages; check for behaviors that reply to each other")]
    TooManyMessages,
}

impl From<FileError> for WorldError {
    fn from(error: FileError) -> Self {
        Self::InvalidFile(error)
    }
}

impl From<UnknownName> for WorldError {
    fn from(error: UnknownName) -> Self {
        Self::UnknownName(error.into())
    }
}

/// Why a body rejected an intent. The message continues from the entity's id.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages document the variants")]
pub enum IntentError {
    #[error("cannot take {0:?}, which is not finite")]
    NonFinite(Box<Intent>),
    #[error("is static and has no velocity; make it kinematic, or teleport it")]
    StaticVelocity,
    #[error("is not kinematic; set its velocity, or teleport it")]
    NotKinematic,
    #[error("is not dynamic; teleport it")]
    NotDynamic,
    #[error("cannot have a negative friction ({0})")]
    NegativeFriction(f32),
}

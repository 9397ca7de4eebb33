//! Type-erased behaviors and behavior types.

use super::panic::{self, CaughtError};
use crate::abi::{GameplayFunction, TypeInfo};
use crate::serialization::{self, Deserialized, ErrorTarget, RoundTripError, TypeSchema, Value, ValueError};
use crate::{Behavior, Collision, Dimension, Entity, FieldInfo, Frame, Game, Message, Result};
use std::any::{Any, TypeId};

/// A [`Behavior`] callback that takes a [`Game`], with its arguments.
#[derive(Clone, Copy)]
pub(super) enum Callback<'a> {
    Start,
    FixedUpdate,
    Collision(&'a Collision),
    Break(f32),
    AfterStep,
    Message(&'a Message),
    Destroy,
}

impl Callback<'_> {
    #[inline]
    pub fn to_function(self) -> GameplayFunction {
        match self {
            Self::Start => GameplayFunction::OnStart,
            Self::FixedUpdate => GameplayFunction::FixedUpdate,
            Self::Collision(_) => GameplayFunction::OnCollision,
            Self::Break(_) => GameplayFunction::OnBreak,
            Self::AfterStep => GameplayFunction::AfterStep,
            Self::Message(_) => GameplayFunction::OnMessage,
            Self::Destroy => GameplayFunction::OnDestroy,
        }
    }
}

/// The dyn-compatible form of [`Behavior`].
pub(super) trait AnyBehavior: Any {
    fn run_callback(&mut self, callback: Callback, game: &mut Game, me: Entity) -> Result;
    fn run_late_update(&self, frame: &mut Frame, me: Entity) -> Result;
    fn serialize_state(&self, output: &mut Vec<u8>) -> Result;
    fn check_state(&self, max_bytes: usize) -> Result<(), RoundTripError>;
}

impl<B: Behavior> AnyBehavior for B {
    fn run_callback(&mut self, callback: Callback, game: &mut Game, me: Entity) -> Result {
        match callback {
            Callback::Start => self.on_start(game, me),
            Callback::FixedUpdate => self.fixed_update(game, me),
            Callback::Collision(collision) => self.on_collision(game, me, collision),
            Callback::Break(force) => self.on_break(game, me, force),
            Callback::AfterStep => self.after_step(game, me),
            Callback::Message(message) => self.on_message(game, me, message),
            Callback::Destroy => self.on_destroy(game, me),
        }
    }

    fn run_late_update(&self, frame: &mut Frame, me: Entity) -> Result {
        self.late_update(frame, me)
    }

    fn serialize_state(&self, output: &mut Vec<u8>) -> Result {
        serialization::append_named(self, output)
    }

    fn check_state(&self, max_bytes: usize) -> Result<(), RoundTripError> {
        serialization::check_round_trip(self, max_bytes)
    }
}

/// The metadata and constructors of one behavior type.
pub struct Registration {
    name: &'static str,
    doc: &'static str,
    fields: &'static [FieldInfo],
    /// The file and the line of the declaration.
    location: (&'static str, u32),
    is_plain: bool,
    behavior_type_id: TypeId,
    decode_state: fn(&[u8]) -> Result<Box<dyn AnyBehavior>>,
    /// Deserializes a value as the behavior type and serializes it again, which fills in the defaults.
    normalize_fields: fn(&Value, Dimension) -> Result<Deserialized<Value>>,
    derive_schema: fn() -> TypeSchema,
}

impl Registration {
    /// Creates the registration of `B`.
    pub fn of<B: Behavior>() -> Self {
        Self {
            name: B::NAME,
            doc: B::DOC,
            fields: B::FIELDS,
            location: B::LOCATION,
            is_plain: B::is_plain(),
            behavior_type_id: TypeId::of::<B>(),
            decode_state: |state| Ok(Box::new(serialization::decode::<B>(state)?)),
            normalize_fields: |fields, dimension| {
                let Deserialized { value, references, errors } = serialization::deserialize::<B>(fields, dimension);
                let value = value.map(|behavior| serialization::decode(&serialization::encode_named(&behavior)?));
                Ok(Deserialized { value: value.transpose()?, references, errors })
            },
            derive_schema: TypeSchema::of::<B>,
        }
    }

    pub(super) fn behavior_type_id(&self) -> TypeId {
        self.behavior_type_id
    }

    /// Whether every state is known to be restored exactly.
    pub(super) fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Creates an error whose source location is the type's declaration.
    pub(super) fn create_error(&self, message: impl ToString) -> Box<CaughtError> {
        let (file, line) = self.location;
        Box::new(CaughtError { message: message.to_string(), file: file.to_owned(), line })
    }

    pub(super) fn to_type_info(&self) -> TypeInfo {
        let fields = self.fields.iter().map(|field| (field.name.to_owned(), field.doc.to_owned())).collect();
        TypeInfo { name: self.name.to_owned(), doc: self.doc.to_owned(), fields, schema: (self.derive_schema)() }
    }

    pub(super) fn create_behavior(&self, state: &[u8]) -> Result<Box<dyn AnyBehavior>> {
        (self.decode_state)(state)
    }

    /// Validates the fields that a scene gives this behavior, and fills in the defaults.
    pub(super) fn deserialize_fields(&self, encoded_fields: &[u8], dimension: Dimension) -> Deserialized<Value> {
        // Default expressions and custom `Deserialize` implementations are gameplay code, and may panic.
        let result = panic::run_guarded(|| {
            let mut fields = serialization::decode(encoded_fields)?;
            self.add_default_entity_ids(&mut fields);
            Ok((self.normalize_fields)(&fields, dimension))
        });
        result.and_then(|result| result.map_err(|error| self.create_error(error))).unwrap_or_else(|error| {
            let message = format!("cannot initialize the fields: {} at {}:{}", error.message, error.file, error.line);
            let errors = vec![ValueError { path: Vec::new(), target: ErrorTarget::Value, message }];
            Deserialized { value: None, references: Vec::new(), errors }
        })
    }

    /// Adds the id from `#[default("id")]` for each entity field that `fields` omits.
    fn add_default_entity_ids(&self, fields: &mut Value) {
        if !matches!(fields, Value::Map(_)) {
            return;
        }
        for field in self.fields {
            if let Some(id) = field.entity_id
                && fields.get(field.name).is_none()
            {
                fields.set(field.name, id.into());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::behavior;

    /// Follows
    /// a target.
    #[behavior("test.follower")]
    struct Follower {
        /// The entity to follow.
        #[default("hero")]
        target: Entity,
        #[default("fast")]
        r#type: String,
    }

    impl Behavior for Follower {}

    #[behavior("test.panicking_default")]
    struct PanickingDefault {
        #[default("x".parse().expect("not a number"))]
        count: u32,
    }

    impl Behavior for PanickingDefault {}

    fn deserialize_fields<B: Behavior>(entries: Vec<(Value, Value)>) -> Deserialized<Value> {
        Registration::of::<B>().deserialize_fields(&serialization::encode(&Value::Map(entries)), Dimension::Two)
    }

    #[test]
    fn type_info_has_the_names_and_doc_comments() {
        let info = Registration::of::<Follower>().to_type_info();
        assert_eq!((&*info.name, &*info.doc), ("test.follower", "Follows a target."));
        assert_eq!(info.fields, [("target".into(), "The entity to follow.".into()), ("type".into(), String::new())]);
    }

    #[test]
    fn omitted_fields_take_their_defaults() {
        let result = deserialize_fields::<Follower>(Vec::new());
        assert_eq!(result.references[0].id, "hero");
        assert_eq!(result.value.unwrap().get("type"), Some(&"fast".into()));
    }

    #[test]
    fn an_explicit_null_overrides_a_default_entity_id() {
        let result = deserialize_fields::<Follower>(vec![("target".into(), Value::Null)]);
        assert_eq!(result.references, []);
        assert_eq!(result.value.unwrap().get("target"), Some(&Value::Entity(Entity::NONE)));
    }

    #[test]
    fn a_panicking_default_is_an_error() {
        let result = deserialize_fields::<PanickingDefault>(Vec::new());
        assert_eq!(result.value, None);
        assert!(result.errors[0].message.contains("panicked: not a number"), "{:?}", result.errors);
    }
}

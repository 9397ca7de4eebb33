//! The built-in components in the scene format.
//!
//! Each type implements [`ComponentDescriptor`]. The dispatch in this file is generated from the gameplay crate's list
//! of built-in types, so a type without a descriptor is a compile error.

mod descriptor;
mod joint;
mod rigid_body;
mod shorthand;
mod transform;
mod visual;

pub(crate) use descriptor::EntityContext;
pub(super) use descriptor::FieldScope;
pub(super) use shorthand::with_z_in_2d;

use super::validator::Validator;
use crate::jsonc::value_error;
use descriptor::ComponentDescriptor;
use faset_gameplay::serialization::{Deserialized, PathSegment, UnknownName, Value, ValueError};
use faset_gameplay::{Component, Dimension, Entity};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Component types with this prefix are built in. All others are behaviors.
pub(super) const BUILTIN_PREFIX: &str = "faset.";

/// The parts of a [`ComponentDescriptor`] that need no value, for lookup by name.
pub(crate) struct BuiltinType {
    /// The name that [`Component::type_name`] returns.
    pub type_name: &'static str,
    pub(super) required_fields: &'static [&'static str],
    pub(super) read_only_fields: &'static [&'static str],
    pub(super) scene_type: fn(Dimension) -> &'static str,
    pub(super) set_field: fn(&mut Value, &str, &Value, FieldScope),
    pub(super) map_error_path: fn(&Value, &mut Vec<PathSegment>),
    pub(super) json_schema: fn(Dimension) -> serde_json::Value,
    parse: fn(&Value, Dimension) -> Deserialized<Component>,
}

macro_rules! define_dispatch {
    ($($type:ident $name:literal),*) => {
        static BUILTIN_TYPES: &[BuiltinType] = &[$(BuiltinType::new::<faset_gameplay::$type>()),*];

        /// The errors in `component`'s values. A path that starts with `position`, `rotation` or `scale` is in the
        /// entity's transform.
        pub(crate) fn validate_component(component: &Component, entity: EntityContext) -> Vec<ValueError> {
            let mut validator = Validator::default();
            match component {
                $(Component::$type(value) => value.validate(&mut validator, entity),)*
            }
            validator.into_errors()
        }

        /// A component's fields in the scene format. Entity references stay handles.
        pub fn to_scene_fields(component: &Component, dimension: Dimension) -> Value {
            match component {
                $(Component::$type(value) => value.to_fields(dimension),)*
            }
        }

        pub(super) fn get_asset_path(component: &Component) -> Option<&str> {
            match component {
                $(Component::$type(value) => value.asset_path(),)*
            }
        }

        /// A copy of `component` with `map` applied to each entity reference; `None` if its type has none.
        pub(crate) fn map_references(component: &Component, map: &dyn Fn(Entity) -> Entity) -> Option<Component> {
            match component {
                $(Component::$type(value) => value.map_references(map),)*
            }
        }
    };
}

faset_gameplay::with_builtin_components!(define_dispatch);

impl BuiltinType {
    const fn new<T: ComponentDescriptor + Into<Component>>() -> Self {
        Self {
            type_name: T::TYPE_NAME,
            required_fields: T::REQUIRED_FIELDS,
            read_only_fields: T::READ_ONLY_FIELDS,
            scene_type: T::scene_type,
            set_field: T::set_field,
            map_error_path: T::map_error_path,
            json_schema: T::json_schema,
            parse: |fields, dimension| {
                let Deserialized { mut value, references, errors } = T::parse(fields, dimension);
                if let Some(value) = &mut value {
                    value.normalize(dimension);
                }
                Deserialized { value: value.map(T::into), references, errors }
            },
        }
    }

    /// The type of `component`.
    pub(super) fn of(component: &Component) -> &'static Self {
        Self::find(component.type_name()).expect("the table lists every variant of `Component`")
    }

    /// The type with that name in code or in a scene of either dimension.
    pub fn find(name: &str) -> Option<&'static Self> {
        BUILTIN_TYPES.iter().find(|builtin| builtin.type_name == name).or_else(|| Self::find_scene_type(name))
    }

    /// The type with that `type` in a scene of either dimension.
    pub(super) fn find_scene_type(name: &str) -> Option<&'static Self> {
        Self::scene_types().find(|&(scene_type, ..)| scene_type == name).map(|(_, builtin, _)| builtin)
    }

    /// Each built-in `type` that a scene can name, with its descriptor and a dimension in which it is valid.
    pub(super) fn scene_types() -> impl Iterator<Item = (&'static str, &'static Self, Dimension)> {
        BUILTIN_TYPES.iter().flat_map(|builtin| {
            let [name_2d, name_3d] = [Dimension::Two, Dimension::Three].map(builtin.scene_type);
            let only_2d = (name_2d != name_3d).then_some((name_2d, builtin, Dimension::Two));
            only_2d.into_iter().chain([(name_3d, builtin, Dimension::Three)])
        })
    }

    pub fn scene_type_names<'a>() -> impl Iterator<Item = &'a str> {
        Self::scene_types().map(|(name, ..)| name)
    }

    /// Checks that `field` is one of its fields in a scene.
    pub fn require_field(&self, field: &str) -> Result<(), UnknownName> {
        static FIELD_NAMES: LazyLock<BTreeMap<&str, Vec<String>>> = LazyLock::new(|| {
            let list_names = |builtin: &BuiltinType| {
                let schema = (builtin.json_schema)(Dimension::Three);
                schema["properties"].as_object().map_or_default(|fields| fields.keys().cloned().collect())
            };
            BUILTIN_TYPES.iter().map(|builtin| (builtin.type_name, list_names(builtin))).collect()
        });
        let names = FIELD_NAMES[self.type_name].iter().map(String::as_str);
        if names.clone().any(|name| name == field) { Ok(()) } else { Err(UnknownName::new("field", field, names)) }
    }

    /// The errors from deserializing `fields`, without validating the values.
    pub fn find_type_errors(&self, fields: &Value, dimension: Dimension) -> Vec<ValueError> {
        (self.parse)(fields, dimension).errors
    }

    /// Deserializes the `fields` of a component whose `type` is `scene_type`, without validating the values.
    pub(super) fn parse(&self, scene_type: &str, fields: &Value, dimension: Dimension) -> Deserialized<Component> {
        let expected = (self.scene_type)(dimension);
        if scene_type == expected {
            return (self.parse)(fields, dimension);
        }
        let message = format_args!("the scene's `dimension` is {}, which requires {expected}", dimension as u8);
        Deserialized { value: None, references: Vec::new(), errors: vec![value_error([], message)] }
    }
}

//! A validated scene, with its templates expanded.

use super::Simulation;
use super::components::get_asset_path;
use crate::input::Action;
use faset_gameplay::serialization::Value;
use faset_gameplay::{Color, Component, Dimension, Transform};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A validated scene.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Its file's path in the project.
    pub file: String,
    /// The paths of its file and of its templates' files.
    pub files: Vec<String>,
    /// The window title.
    pub name: String,
    /// 2D or 3D.
    pub dimension: Dimension,
    /// The initial simulation settings.
    pub simulation: Simulation,
    /// The seed of the random number generator.
    pub seed: u64,
    /// The clear color.
    pub background: Color,
    /// The four default actions, then those that it declares.
    pub actions: Vec<Action>,
    /// Its entities, in entity order. A parent may come after its child.
    pub entities: Vec<SceneEntity>,
    /// The ids of its instanced entities, by [path](SceneEntity::path).
    pub ids_by_path: FxHashMap<Arc<str>, Arc<str>>,
}

impl Scene {
    /// The id of the entity with the [path](SceneEntity::path) `address`, or else `address` itself.
    pub(crate) fn resolve_address<'a>(&'a self, address: &'a str) -> &'a str {
        self.ids_by_path.get(address).map_or(address, |id| id)
    }

    /// The path of the instanced entity with the id `id`. It takes linear time.
    pub(crate) fn find_path(&self, id: &str) -> Option<&str> {
        self.entities.iter().find(|entity| &*entity.id == id)?.path.as_deref()
    }

    /// The ids and paths of its entities.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().map(|entity| &*entity.id).chain(self.ids_by_path.keys().map(|path| &**path))
    }

    /// The paths of the asset files that its components use.
    pub fn assets(&self) -> BTreeSet<&str> {
        self.entities.iter().flat_map(|entity| &entity.components).filter_map(get_asset_path).collect()
    }
}

/// One entity of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneEntity {
    /// Unique in the scene.
    pub id: Arc<str>,
    /// For an instanced entity, `instance/id`, where `id` is its id in the template.
    pub path: Option<Arc<str>>,
    /// `None` if it is missing or equal to the id.
    pub name: Option<Arc<str>>,
    /// Its parent's id.
    pub parent: Option<Arc<str>>,
    /// Relative to its parent.
    pub transform: Transform,
    /// Its built-in components other than the transform.
    pub components: Vec<Component>,
    /// Its behaviors, in execution order.
    pub behaviors: Vec<SceneBehavior>,
    /// The ids that its components and behaviors refer to. They hold `Entity::placeholder(index)` for each.
    pub references: Vec<Arc<str>>,
    /// The innermost template instance that it belongs to.
    pub instance: Option<Arc<TemplateInstance>>,
}

impl SceneEntity {
    pub(crate) fn find_behavior(&self, name: &str) -> Option<&SceneBehavior> {
        self.behaviors.iter().find(|behavior| &*behavior.name == name)
    }
}

/// One behavior of a scene entity.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneBehavior {
    /// Its type name.
    pub name: Arc<str>,
    /// All its fields, with the library's defaults for those that the scene omits.
    pub state: Value,
    /// The names of the fields that the scene sets.
    pub explicit_fields: Vec<String>,
}

/// The entities of one instance of a template.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateInstance {
    /// The template's path in the project.
    pub file: Arc<str>,
    /// Each entity's id in the template (`instance/id` for a nested instance's), with its id in the scene.
    pub members: Vec<(Arc<str>, Arc<str>)>,
}

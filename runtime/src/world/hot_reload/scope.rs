//! Maps the ids in a changed file to the entities of the world.

use super::file_diff::FileDiff;
use crate::scene::{SceneEntity, TemplateInstance};
use crate::world::membership::SpawnedInstance;
use crate::world::placeholders::resolve_component;
use crate::world::random::StreamKey;
use crate::world::record::Record;
use crate::world::spawner::Origin;
use crate::world::state::State;
use faset_gameplay::{Component, Entity, Transform};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) struct TemplateDiff {
    pub diff: FileDiff,
    /// The instance that has all entities of the new version.
    pub root_instance: Arc<TemplateInstance>,
}

/// The differences in the scene, and in each template that gameplay has instantiated.
pub(super) struct Scopes {
    scene: FileDiff,
    templates: BTreeMap<Arc<str>, TemplateDiff>,
}

impl Scopes {
    pub fn new(scene: FileDiff, templates: BTreeMap<Arc<str>, TemplateDiff>) -> Self {
        Self { scene, templates }
    }

    pub fn for_scene(&self) -> Scope<'_> {
        Scope { diff: &self.scene, origin: Origin::Scene(StreamKey::default()) }
    }

    pub fn for_instance<'a>(&'a self, instance: &'a Arc<SpawnedInstance>) -> Option<Scope<'a>> {
        let TemplateDiff { diff, root_instance } = self.templates.get(&instance.file)?;
        Some(Scope { diff, origin: Origin::Spawned(instance, root_instance) })
    }

    /// The scope that may define `record`, and its id there.
    pub fn for_record<'a>(&'a self, record: &'a Record) -> Option<(Scope<'a>, &'a str)> {
        match record.membership.as_ref().and_then(|membership| membership.spawned.as_ref()) {
            Some(instance) => Some((self.for_instance(instance)?, record.id.strip_prefix(&*instance.id_prefix)?)),
            None => Some((self.for_scene(), &record.id)),
        }
    }
}

/// The entities that were created from one file: the scene's, or those of one spawned instance.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub diff: &'a FileDiff,
    pub origin: Origin<'a>,
}

/// An entity's built-in data as a fresh load would create it.
pub(super) struct Resolved {
    pub transform: Transform,
    pub components: Vec<Component>,
}

impl Scope<'_> {
    /// The entity that was created from the file's entity `id`, unless play has destroyed it.
    pub fn find_member(self, state: &State, id: &str) -> Option<Entity> {
        match self.origin.spawned() {
            Some(instance) => instance.find_member(&state.entities, id),
            None => state.entities.find_by_id(id),
        }
    }

    /// The entity that a reference to `id` means. A template may refer to an entity of the scene.
    pub fn find_reference(self, state: &State, id: &str) -> Option<Entity> {
        self.find_member(state, id).or_else(|| state.entities.find_by_address(&state.scene, id))
    }

    pub fn resolve_references(self, state: &State, source: &SceneEntity) -> Vec<Entity> {
        source.references.iter().map(|id| self.find_reference(state, id).unwrap_or(Entity::NONE)).collect()
    }

    pub fn resolve(self, state: &State, source: &SceneEntity) -> Resolved {
        let references = self.resolve_references(state, source);
        let components = source.components.iter().map(|component| resolve_component(component, &references)).collect();
        let mut resolved = Resolved { transform: source.transform, components };
        if let Some(instance) = self.origin.spawned().filter(|_| source.parent.is_none()) {
            instance.transform_root(&mut resolved.transform, &mut resolved.components);
        }
        resolved
    }

    /// The id that `source`'s entity has in the world.
    pub fn to_world_id(self, source: &SceneEntity) -> String {
        self.origin.spawned().map_or_else(|| source.id.to_string(), |instance| instance.to_world_id(&source.id))
    }

    /// The name of `source`'s entity in a warning.
    pub fn to_address(self, source: &SceneEntity) -> String {
        let path = source.path.as_deref().filter(|_| self.origin.spawned().is_none());
        path.map_or_else(|| self.to_world_id(source), str::to_owned)
    }
}

//! Creates pending entities, and validates and queues the other structural changes.

use super::bodies::Bodies;
use super::command_queue::{Command, CommandQueue};
use super::edition::Edition;
use super::entity_storage::EntityStorage;
use super::error::{Result, WorldError};
use super::membership::{Membership, SpawnedInstance};
use super::placeholders::{resolve_component, resolve_value};
use super::random::StreamKey;
use super::record::{BehaviorSlot, Record};
use super::validation::{validate_component, validate_pose};
use crate::plugin::Library;
use crate::scene::{EntityContext, Scene, SceneEntity, TemplateInstance};
use faset_gameplay::abi::{BundleData, Instance};
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Builtin, ComponentType, Entity, Pose, RigidBody, Transform, serialization};
use std::sync::Arc;

pub(super) struct Spawner<'a> {
    pub entities: &'a mut EntityStorage,
    pub bodies: &'a mut Bodies,
    pub commands: &'a mut CommandQueue,
    pub edition: &'a Edition,
    pub scene: &'a Scene,
    pub tick: u64,
}

/// Where a batch of scene entities comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// The scene, or an edit. The key is the default one unless the entities have no ids.
    Scene(StreamKey),
    /// A template that gameplay instantiated, with the instance that has all its entities.
    Spawned(&'a Arc<SpawnedInstance>, &'a Arc<TemplateInstance>),
}

impl<'a> Origin<'a> {
    pub fn spawned(self) -> Option<&'a Arc<SpawnedInstance>> {
        if let Self::Spawned(spawned, _) = self { Some(spawned) } else { None }
    }

    pub fn create_membership(self, source: &SceneEntity) -> Option<Membership> {
        let instance = match self {
            Self::Scene(_) => source.instance.as_ref()?,
            Self::Spawned(_, root_instance) => source.instance.as_ref().unwrap_or(root_instance),
        };
        Some(Membership { spawned: self.spawned().cloned(), instance: instance.clone() })
    }

    pub fn create_name(self, source: &SceneEntity) -> Option<Arc<str>> {
        self.spawned().map_or_else(|| source.name.clone(), |_| Some(SpawnedInstance::get_member_name(source)))
    }

    /// The key from which the random streams of `source`'s behaviors derive.
    pub fn derive_stream_key(self, source: &SceneEntity) -> StreamKey {
        match self {
            Self::Scene(key) => key.with_name(&source.id),
            Self::Spawned(spawned, _) => spawned.stream_key.with_name(&source.id),
        }
    }
}

/// The arguments of `Game::instantiate`.
pub(super) struct Instantiation<'a> {
    pub id: Option<&'a str>,
    pub path: &'a str,
    pub pose: Pose,
    pub velocity: Vec3,
}

/// The component of type `C` that `bundle` results in: a later one replaces an earlier one.
pub(super) fn find_in_bundle<C: Builtin>(bundle: &BundleData) -> Option<&C> {
    bundle.components.iter().rev().find_map(C::of)
}

/// Identifies the bundles that have the same behaviors.
fn compute_kind(bundle: &BundleData) -> StreamKey {
    bundle.behaviors.iter().fold(StreamKey::default(), |kind, behavior| kind.with_name(&behavior.name))
}

/// The library's shared copy of the type name `name`.
pub(super) fn intern_behavior_name(library: &Library, name: &str) -> Result<Arc<str>> {
    let type_index = library.type_index(name).ok_or_else(|| WorldError::UnexportedBehavior { name: name.into() })?;
    Ok(library.type_name(type_index).clone())
}

impl Spawner<'_> {
    /// Implements `Game::spawn`.
    pub fn spawn_bundle(&mut self, caller: Instance, bundle: BundleData) -> Result<Entity> {
        self.check_capacity(1)?;
        if let Some(parent) = bundle.parent {
            self.entities.require(parent)?;
        }
        let transform = find_in_bundle(&bundle).copied().unwrap_or_default();
        self.validate_bundle(&bundle, &transform, bundle.parent.is_some())?;
        let id = match bundle.id.as_deref() {
            Some(id) => self.entities.check_id_available(id).map(|()| id.into())?,
            None => self.entities.generate_id(),
        };
        let mut record = Record { lineage: self.derive_lineage(caller, compute_kind(&bundle)), ..Record::new(id) };
        let stream_key = self.derive_bundle_key(caller, &bundle);
        for component in bundle.components {
            record.insert_component(component, self.tick + 1);
        }
        for behavior in bundle.behaviors {
            let name = intern_behavior_name(self.edition.library(), &behavior.name)?;
            record.push_behavior(BehaviorSlot::new(name, &behavior.state, stream_key));
        }
        let entity = self.entities.insert(record);
        self.entities.set_parent(entity, bundle.parent);
        self.queue_activation(entity);
        Ok(entity)
    }

    /// Implements `Game::instantiate`, and returns the template's first root.
    pub fn instantiate(&mut self, caller: Instance, arguments: Instantiation) -> Result<Entity> {
        let Instantiation { id, path, pose, velocity } = arguments;
        let template = self.edition.load_template(path)?;
        let (sources, template_dimension) = (&template.scene.entities, template.scene.dimension);
        let pose = validate_pose(pose, self.scene.dimension)?;
        if template_dimension != self.scene.dimension {
            return Err(WorldError::TemplateDimension {
                path: path.into(),
                template_dimension: template_dimension as u8,
            });
        }
        if !velocity.is_finite() {
            return Err(WorldError::NonFiniteVelocity(velocity));
        }
        let first_root = sources.iter().position(|source| source.parent.is_none());
        let first_root = first_root.ok_or_else(|| WorldError::EmptyTemplate { path: path.into() })?;
        self.check_capacity(sources.len())?;
        let id_prefix: Arc<str> = match id {
            Some("") => return Err(WorldError::EmptyId),
            Some(id) => format!("{id}/").into(),
            None => format!("{}/", self.entities.generate_id()).into(),
        };
        for member_id in sources.iter().filter(|_| id.is_some()).map(|source| [&*id_prefix, &source.id].concat()) {
            self.entities.check_id_available(self.scene.resolve_address(&member_id))?;
        }
        let file = template.instance.file.clone();
        let kind = StreamKey::default().with_name(&file);
        let (stream_key, lineage) = (self.derive_spawn_key(caller, kind), self.derive_lineage(caller, kind));
        let spawned = Arc::new(SpawnedInstance { id_prefix, file, pose, velocity, stream_key, lineage });
        let entities = self.create_entities(sources, Origin::Spawned(&spawned, &template.instance))?;
        for &entity in &entities {
            self.queue_activation(entity);
        }
        Ok(entities[first_root])
    }

    /// Creates a pending entity for each of `sources`, or none on an error. The caller activates them.
    pub fn spawn_scene_entities(&mut self, sources: &[SceneEntity], origin: Origin) -> Result<Vec<Entity>> {
        self.check_capacity(0)?;
        self.create_entities(sources, origin)
    }

    pub fn queue_activation(&mut self, entity: Entity) {
        if let Some(body) = self.entities.get(entity).and_then(Record::body) {
            self.bodies.add_pending(entity, body.clone());
        }
        self.commands.push(Command::Activate(entity));
    }

    /// Does nothing for a stale handle, or for an entity that is already queued.
    pub fn queue_destroy(&mut self, entity: Entity) {
        if self.entities.get(entity).is_some_and(|record| !record.is_destroy_queued) {
            self.entities.update(entity, |record| record.is_destroy_queued = true);
            self.commands.push(Command::Destroy(entity));
        }
    }

    /// Queues the destruction of `member` and of the rest of its template instance.
    pub fn queue_destroy_instance(&mut self, member: Entity) {
        if let Some(membership) = self.entities.get(member).and_then(|record| record.membership.clone()) {
            for (_, scene_id) in &membership.instance.members {
                if let Some(entity) = membership.find_member(self.entities, scene_id) {
                    self.queue_destroy(entity);
                }
            }
        }
        self.queue_destroy(member);
    }

    pub fn queue_add(&mut self, caller: Instance, entity: Entity, bundle: BundleData) -> Result {
        self.check_capacity(0)?;
        let record = self.entities.require(entity)?;
        if bundle.id.is_some() || bundle.parent.is_some() {
            return Err(WorldError::IdOrParentInAdd);
        }
        self.validate_bundle(&bundle, find_in_bundle(&bundle).unwrap_or(&record.transform), record.parent.is_some())?;
        if let Some(body) = find_in_bundle::<RigidBody>(&bundle) {
            self.bodies.add_pending(entity, body.clone().into());
        }
        let stream_key = self.derive_bundle_key(caller, &bundle);
        self.commands.push(Command::Add(entity, Box::new(bundle), stream_key));
        Ok(())
    }

    pub fn queue_remove(&mut self, entity: Entity, type_name: &str) -> Result {
        if type_name == Transform::TYPE_NAME {
            return Err(WorldError::RemoveTransform);
        }
        self.entities.require(entity)?;
        self.check_capacity(0)?;
        self.commands.push(Command::Remove(entity, type_name.into()));
        Ok(())
    }

    /// The key for the random streams of `bundle`'s behaviors.
    fn derive_bundle_key(&mut self, caller: Instance, bundle: &BundleData) -> StreamKey {
        if bundle.behaviors.is_empty() {
            StreamKey::default()
        } else {
            self.derive_spawn_key(caller, compute_kind(bundle))
        }
    }

    fn derive_lineage(&self, caller: Instance, kind: StreamKey) -> StreamKey {
        let lineage = self.entities.get(caller.entity).map_or_default(|record| record.lineage);
        lineage.with_name(self.edition.library().type_name(caller.type_index)).with_key(kind)
    }

    fn derive_spawn_key(&mut self, caller: Instance, kind: StreamKey) -> StreamKey {
        let name = self.edition.library().type_name(caller.type_index);
        self.entities.update_random_stream(caller.entity, name, |stream| stream.next_spawn_key(kind))
    }

    fn check_capacity(&self, new_entity_count: usize) -> Result {
        self.commands.check_capacity(new_entity_count)?;
        self.entities.check_capacity(new_entity_count)
    }

    fn validate_bundle(&self, bundle: &BundleData, transform: &Transform, has_parent: bool) -> Result {
        for component in &bundle.components {
            validate_component(component, EntityContext { transform, has_parent, dimension: self.scene.dimension })?;
        }
        for behavior in &bundle.behaviors {
            intern_behavior_name(self.edition.library(), &behavior.name)?;
        }
        Ok(())
    }

    /// Creates all records first and links them second, because an entity may refer to a later one.
    fn create_entities(&mut self, sources: &[SceneEntity], origin: Origin) -> Result<Vec<Entity>> {
        let mut entities = Vec::with_capacity(sources.len());
        for source in sources {
            let record = self.create_record(source, origin);
            entities.push(self.entities.insert(record));
        }
        let result =
            entities.iter().zip(sources).try_for_each(|(&entity, source)| self.link_entity(entity, source, origin));
        if result.is_err() {
            for &entity in &entities {
                self.entities.remove(entity);
            }
        }
        result.map(|()| entities)
    }

    fn create_record(&self, source: &SceneEntity, origin: Origin) -> Record {
        let id = match origin.spawned() {
            Some(spawned) => spawned.to_world_id(&source.id).into(),
            None if source.id.is_empty() => self.entities.generate_id(),
            None => source.id.clone(),
        };
        let mut record = Record {
            path: source.path.clone(),
            name: origin.create_name(source),
            transform: source.transform,
            components: source.components.clone(),
            flipbook_start: self.tick,
            membership: origin.create_membership(source),
            lineage: origin
                .spawned()
                .map_or_else(|| StreamKey::default().with_name(&source.id), |spawned| spawned.lineage),
            ..Record::new(id)
        };
        if let Some(spawned) = origin.spawned() {
            record.path = None;
            // It becomes active at the next tick.
            record.flipbook_start += 1;
            if source.parent.is_none() {
                spawned.transform_root(&mut record.transform, &mut record.components);
            }
        }
        record
    }

    /// Sets the parent, the behaviors and the entity references. An id is looked up in a spawned instance first,
    /// and an empty reference is to no entity.
    fn link_entity(&mut self, entity: Entity, source: &SceneEntity, origin: Origin) -> Result {
        let find = |id: &Arc<str>| {
            let member = origin.spawned().and_then(|spawned| spawned.find_member(self.entities, id));
            member.map_or_else(|| self.entities.require_address(self.scene, id), Ok)
        };
        let parent = source.parent.as_ref().map(find).transpose()?;
        let references = source
            .references
            .iter()
            .map(|id| if id.is_empty() { Ok(Entity::NONE) } else { find(id) })
            .collect::<Result<Vec<_>>>()?;
        if parent == Some(entity) {
            return Err(WorldError::OwnParent { id: source.id.clone() });
        }
        self.entities.set_parent(entity, parent);
        if source.behaviors.is_empty() && references.is_empty() {
            return Ok(());
        }
        let stream_key = origin.derive_stream_key(source);
        self.entities.update(entity, |record| {
            for component in &mut record.components {
                *component = resolve_component(component, &references);
            }
            for behavior in &source.behaviors {
                let state = serialization::encode(&resolve_value(&behavior.state, &references));
                record.push_behavior(BehaviorSlot::new(behavior.name.clone(), &state, stream_key));
            }
        });
        Ok(())
    }
}

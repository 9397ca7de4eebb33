//! The rendered transform of each entity: interpolated between the last two ticks, or overridden by `late_update`.

use crate::world::{Chunk, EntityStorage};
use crate::world::{Presentation, Record, State, World};
use faset_gameplay::glam::{Affine3A, Vec3};
use faset_gameplay::{Component, Entity, Intent, Pose, Transform};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct TransformInterpolator {
    /// The tick at which `previous_entities` and `previous_poses` were captured.
    previous_tick: Option<u64>,
    previous_entities: EntityStorage,
    /// Body poses by entity index. An entry applies only to the entity that it names.
    previous_poses: Vec<(Entity, Pose)>,
    /// The entities that were teleported in the current tick, sorted. They are not interpolated.
    teleported_entities: Vec<Entity>,
    /// The interpolation factor: 0 at the previous tick and 1 at the current tick.
    blend: f32,
    /// The world matrices that `late_update` set for this frame.
    transform_overrides: FxHashMap<Entity, Affine3A>,
    /// The components that `late_update` set for this frame.
    component_overrides: FxHashMap<Entity, Vec<Component>>,
}

impl TransformInterpolator {
    pub fn capture_previous(&mut self, state: &State) {
        self.previous_tick = Some(state.clock.tick());
        self.previous_entities = state.entities.clone();
        self.previous_poses.fill(Default::default());
        state.bodies.physics().for_each_moving_body(false, &mut |entity, pose| {
            if self.previous_poses.len() <= entity.index() {
                self.previous_poses.resize(entity.index() + 1, Default::default());
            }
            self.previous_poses[entity.index()] = (entity, pose);
        });
    }

    /// Clears the overrides. `blend` is ignored unless the captured tick directly precedes the current one.
    pub fn begin_frame(&mut self, world: &World, blend: f32) {
        let report = world.report();
        let is_consecutive = self.previous_tick.is_some_and(|tick| tick + 1 == world.tick()) && !report.scene_changed;
        self.blend = if is_consecutive { blend } else { 1.0 };
        let teleports = report.intents.iter().filter(|submission| matches!(submission.intent, Intent::Teleport(_)));
        self.teleported_entities = teleports.map(|submission| submission.entity).collect();
        self.teleported_entities.sort();
        self.transform_overrides.clear();
        self.component_overrides.clear();
    }

    /// Whether `chunk` changed in the current tick, so that its entities may have interpolated transforms.
    pub fn is_chunk_interpolated(&self, chunk_index: usize, chunk: &Arc<Chunk>) -> bool {
        self.blend < 1.0
            && self.previous_entities.chunks().get(chunk_index).is_some_and(|previous| !Arc::ptr_eq(previous, chunk))
    }

    pub fn entities_with_transform_override(&self) -> impl Iterator<Item = Entity> {
        self.transform_overrides.keys().copied()
    }

    pub fn entities_with_component_override(&self) -> impl Iterator<Item = Entity> {
        self.component_overrides.keys().copied()
    }

    /// The components of `entity`, with each override replacing the component of the same type.
    pub fn components<'a>(&'a self, entity: Entity, record: &'a Record) -> impl Iterator<Item = &'a Component> {
        let overrides = self.component_overrides.get(&entity).map_or(&[][..], Vec::as_slice);
        let is_overridden =
            |component: &Component| overrides.iter().any(|other| other.type_name() == component.type_name());
        record.components.iter().filter(move |component| !is_overridden(component)).chain(overrides)
    }

    /// The world matrix with which `entity` is rendered.
    pub fn world_matrix(&self, state: &State, entity: Entity) -> Affine3A {
        // The product of the local matrices from `entity` up to, but not including, `ancestor`.
        let mut descendant_matrix: Option<Affine3A> = None;
        let mut ancestor = entity;
        while let Some(record) = state.entities.get(ancestor) {
            let (ancestor_matrix, parent) = match self.transform_overrides.get(&ancestor) {
                Some(world_matrix) => (*world_matrix, None),
                None => (self.local_matrix(state, ancestor, record), record.parent),
            };
            let matrix = descendant_matrix.map_or(ancestor_matrix, |descendant| ancestor_matrix * descendant);
            let Some(parent) = parent else { return matrix };
            (descendant_matrix, ancestor) = (Some(matrix), parent);
        }
        descendant_matrix.unwrap_or(Affine3A::IDENTITY)
    }

    #[inline]
    fn local_matrix(&self, state: &State, entity: Entity, record: &Record) -> Affine3A {
        let body_pose = state.bodies.physics().pose(entity);
        let mut pose = body_pose.unwrap_or_else(|| record.transform.pose());
        let mut scale = record.transform.scale;

        if self.blend < 1.0 && self.teleported_entities.binary_search(&entity).is_err() {
            let previous_body_pose =
                self.previous_poses.get(entity.index()).filter(|(owner, _)| *owner == entity).map(|(_, pose)| *pose);
            let previous_pose = if body_pose.is_some() {
                previous_body_pose
            } else if let Some(previous) = self.previous_entities.get(entity)
                && !previous.is_pending
                && previous.transform != record.transform
            {
                // A sprite that is mirrored by negating its scale must not shrink through zero.
                if (previous.transform.scale * scale).cmpgt(Vec3::ZERO).all() {
                    scale = previous.transform.scale.lerp(scale, self.blend);
                }
                Some(previous_body_pose.unwrap_or_else(|| previous.transform.pose()))
            } else {
                None
            };
            if let Some(previous) = previous_pose {
                pose.position = previous.position + (pose.position - previous.position) * self.blend;
                if previous.orientation != pose.orientation {
                    pose.orientation = previous.orientation.lerp(pose.orientation, self.blend);
                }
            }
        }
        Affine3A::from_scale_rotation_translation(scale, pose.orientation, pose.position)
    }
}

impl Presentation for TransformInterpolator {
    fn presented_transform(&self, state: &State, entity: Entity) -> Transform {
        let transform = Transform::from_matrix(self.world_matrix(state, entity));
        // The rotation cannot be recovered from a matrix with a zero scale.
        if transform.is_finite() { transform } else { Transform { rotation: Vec3::ZERO, ..transform } }
    }

    fn override_transform(&mut self, entity: Entity, transform: Transform) {
        self.transform_overrides.insert(entity, transform.matrix());
    }

    fn override_component(&mut self, entity: Entity, component: Component) {
        let overrides = self.component_overrides.entry(entity).or_default();
        overrides.retain(|other| other.type_name() != component.type_name());
        overrides.push(component);
    }
}

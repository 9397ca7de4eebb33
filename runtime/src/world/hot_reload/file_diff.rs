//! The differences between two versions of a scene file, with its templates expanded. No world is involved.

use crate::scene::{Scene, SceneEntity, TemplateInstance};
use crate::world::joints::connected_bodies;
use faset_gameplay::glam::Affine3A;
use faset_gameplay::{Builtin, Entity, Joint};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// One version of a file, with its entities by id.
pub(super) struct IndexedScene {
    scene: Arc<Scene>,
    indices: FxHashMap<Arc<str>, usize>,
}

impl IndexedScene {
    fn new(scene: Arc<Scene>) -> Self {
        let indices = scene.entities.iter().enumerate().map(|(index, entity)| (entity.id.clone(), index)).collect();
        Self { scene, indices }
    }

    pub fn entities(&self) -> &[SceneEntity] {
        &self.scene.entities
    }

    pub fn get(&self, id: &str) -> Option<&SceneEntity> {
        self.indices.get(id).map(|&index| &self.scene.entities[index])
    }

    /// Everything that the local frames of `source`'s joint are computed from.
    fn describe_joint_frames(&self, source: &SceneEntity) -> Option<impl PartialEq> {
        let joint = source.components.iter().find_map(Joint::of)?;
        let ancestors = std::iter::successors(Some(source), |child| self.get(child.parent.as_ref()?));
        let frame = ancestors.fold(Affine3A::IDENTITY, |matrix, ancestor| ancestor.transform.matrix() * matrix);
        let bodies: Vec<_> =
            get_joint_body_ids(source).map(|id| (id.clone(), self.get(id).map(|body| body.transform.pose()))).collect();
        Some((joint.kind, joint.first_anchor, frame, bodies))
    }
}

/// The ids of the bodies that `source`'s joint connects, if it has one.
pub(super) fn get_joint_body_ids(source: &SceneEntity) -> impl Iterator<Item = &Arc<str>> {
    let joint = source.components.iter().find_map(Joint::of);
    let handles = joint.into_iter().flat_map(connected_bodies);
    handles.filter_map(|handle: Entity| source.references.get(handle.as_placeholder()?))
}

/// Each list has indices into the new version's entities, except `removed`.
pub(super) struct FileDiff {
    pub old: IndexedScene,
    pub new: IndexedScene,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
    pub changed: Vec<usize>,
    /// The joints that are new, or whose kind, anchor or bodies have changed or moved.
    pub moved_joints: Vec<usize>,
    /// Whether the sequence of ids differs.
    pub is_reordered: bool,
}

impl FileDiff {
    pub fn new(old: Arc<Scene>, new: Arc<Scene>) -> Self {
        let (old, new) = (IndexedScene::new(old), IndexedScene::new(new));
        let removed = (0..old.entities().len()).filter(|&index| new.get(&old.entities()[index].id).is_none()).collect();
        let (mut added, mut changed, mut moved_joints) = (Vec::new(), Vec::new(), Vec::new());
        let mut instances = InstanceComparer::default();
        for (index, source) in new.entities().iter().enumerate() {
            let old_source = old.get(&source.id);
            match old_source {
                None => added.push(index),
                Some(old) if is_same_entity(old, source) && instances.are_equal(old, source) => {}
                Some(_) => changed.push(index),
            }
            let frames = new.describe_joint_frames(source);
            if frames.is_some() && frames != old_source.and_then(|old_source| old.describe_joint_frames(old_source)) {
                moved_joints.push(index);
            }
        }
        let is_reordered = !old.entities().iter().map(|old| &old.id).eq(new.entities().iter().map(|new| &new.id));
        Self { old, new, removed, added, changed, moved_joints, is_reordered }
    }
}

/// Compares everything but the instance.
fn is_same_entity(old: &SceneEntity, new: &SceneEntity) -> bool {
    let SceneEntity { id: _, instance: _, path, name, parent, transform, components, behaviors, references } = old;
    (path, name, parent, transform) == (&new.path, &new.name, &new.parent, &new.transform)
        && (components, behaviors, references) == (&new.components, &new.behaviors, &new.references)
}

/// Compares each pair of instances once, and not once per member.
#[derive(Default)]
struct InstanceComparer(FxHashMap<[*const TemplateInstance; 2], bool>);

impl InstanceComparer {
    fn are_equal(&mut self, old: &SceneEntity, new: &SceneEntity) -> bool {
        match (&old.instance, &new.instance) {
            (Some(old), Some(new)) => *self.0.entry([old, new].map(Arc::as_ptr)).or_insert_with(|| old == new),
            (old, new) => old == new,
        }
    }
}

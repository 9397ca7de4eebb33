//! Applies a new edition to a running world.
//!
//! Requirement: whatever the author changed is as it would be after a fresh load, and everything else keeps the value
//! that play gave it.
//!
//! Algorithm: `file_diff` compares the old and the new version of the scene, and of each template that gameplay has
//! instantiated. `scope` maps such a file's ids to entities. `entity_changes` applies the differences, with
//! `joint_changes` and `behavior_changes`. Behavior state then migrates to the new library.
//!
//! A reload runs no callback. So it changes built-in components at once, and queues the entities and the behaviors that
//! it adds or removes.

mod behavior_changes;
mod entity_changes;
mod file_diff;
mod joint_changes;
mod scope;
mod warnings;

use super::behaviors::Behaviors;
use super::edition::Edition;
use super::lifecycle::Lifecycle;
use super::membership::SpawnedInstance;
use super::merge::merge_typed;
use super::state::State;
use behavior_changes::migrate_behaviors;
use entity_changes::apply_file_changes;
use file_diff::FileDiff;
use rustc_hash::FxHashSet;
use scope::{Scopes, TemplateDiff};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use warnings::Warnings;

/// Switches to `edition`, and returns a warning for each thing that could not be preserved.
pub(super) fn reload(state: &mut State, behaviors: &mut Behaviors, edition: Arc<Edition>) -> Vec<String> {
    let old_scene = state.scene.clone();
    // If the current scene's file was deleted, play continues in the version that was loaded.
    let new_scene = edition.load_scene(&old_scene.file).unwrap_or_else(|_| old_scene.clone());
    let old_edition = std::mem::replace(&mut state.edition, edition);
    let mut warnings = Warnings::default();

    if new_scene.dimension != old_scene.dimension {
        state.commands.replace_scene_load(new_scene.file.clone(), (*state.carried).clone());
        let scopes = Scopes::new(FileDiff::new(old_scene.clone(), old_scene), BTreeMap::new());
        migrate_behaviors(state, behaviors, old_edition.library(), &scopes, &mut warnings);
        return vec!["the scene's `dimension` changed, so the scene restarts".into()];
    }

    // The report must keep describing the tick, without the intents that the reload submits.
    let report = std::mem::take(&mut state.report);
    state.scene = new_scene.clone();
    let simulation = merge_typed(&old_scene.simulation, &new_scene.simulation, &state.simulation());
    if let Err(error) = state.set_simulation(simulation) {
        warnings.add("simulation", error);
    }
    let instances = collect_spawned_instances(state);
    let scopes = Scopes::new(FileDiff::new(old_scene, new_scene), compare_templates(state, &old_edition, &instances));
    let mut lifecycle = Lifecycle::new(state, behaviors);
    for scope in
        std::iter::once(scopes.for_scene()).chain(instances.iter().filter_map(|instance| scopes.for_instance(instance)))
    {
        apply_file_changes(&mut lifecycle, scope, &mut warnings);
    }
    migrate_behaviors(state, behaviors, old_edition.library(), &scopes, &mut warnings);
    state.report = report;
    warnings.into_lines()
}

/// The instances that gameplay has spawned and that still have a member, in entity order.
fn collect_spawned_instances(state: &State) -> Vec<Arc<SpawnedInstance>> {
    let mut members: Vec<_> = (state.entities.iter())
        .filter(|(_, record)| !record.is_destroy_queued)
        .filter_map(|(_, record)| Some((record.order, record.membership.as_ref()?.spawned.as_ref()?)))
        .collect();
    members.sort_by_key(|&(order, _)| order);
    let mut seen = FxHashSet::default();
    members
        .into_iter()
        .filter(|(_, instance)| seen.insert(Arc::as_ptr(instance)))
        .map(|(_, instance)| instance.clone())
        .collect()
}

/// Compares the template of each of `instances`. One that no longer loads leaves its instances unchanged.
fn compare_templates(
    state: &State,
    old_edition: &Edition,
    instances: &[Arc<SpawnedInstance>],
) -> BTreeMap<Arc<str>, TemplateDiff> {
    let files: BTreeSet<_> = instances.iter().map(|instance| &instance.file).collect();
    let compare = |file: &Arc<str>| {
        let (old, new) = (old_edition.load_template(file).ok()?, state.edition.load_template(file).ok()?);
        let has_same_dimension = [&old, &new].iter().all(|template| template.scene.dimension == state.dimension());
        has_same_dimension.then(|| {
            (file.clone(), TemplateDiff { diff: FileDiff::new(old.scene, new.scene), root_instance: new.instance })
        })
    };
    files.into_iter().filter_map(compare).collect()
}

//! Finds, without running the game, the entities that a replay names and that cannot exist.

use super::Check;
use crate::edit::Edit;
use crate::json_pointer::{find_unescaped_entity, split_entity};
use crate::jsonc::{ErrorList, MAX_ERRORS, Source, Span, key, sanitize_for_terminal, value_error};
use crate::scene::{Scene, has_behaviors};
use faset_gameplay::serialization::{UnknownName, Value};
use std::collections::BTreeSet;

struct EditTarget {
    address: String,
    line: Span,
    /// The line's key that holds the edit.
    edit_key: String,
}

/// Collects the entity addresses in a replay's lines, and then checks them against the scene.
pub(super) struct EntityValidator {
    /// Whether the scene and `spawned_ids` hold every id, because no behavior can spawn an entity.
    are_all_ids_known: bool,
    spawned_ids: BTreeSet<String>,
    edit_targets: Vec<EditTarget>,
    /// The pointers of the `"exists": false` checks, with their lines. Such a check passes for a misspelled id.
    absence_checks: Vec<(String, Span)>,
}

impl EntityValidator {
    pub fn new(scene: &Scene, is_recording: bool) -> Self {
        let are_all_ids_known = !is_recording && scene.entities.iter().all(|entity| entity.behaviors.is_empty());
        Self { are_all_ids_known, spawned_ids: BTreeSet::new(), edit_targets: Vec::new(), absence_checks: Vec::new() }
    }

    pub fn add_edit(&mut self, edit: &Edit, line: &Span) {
        if let Edit::Spawn(entity) = edit {
            let id = edit.spawned_id().filter(|id| !id.is_empty());
            self.are_all_ids_known &= id.is_some() && !has_behaviors(entity);
            self.spawned_ids.extend(id.map(str::to_owned));
        }
        if self.are_all_ids_known
            && let Some(address) = edit.entity()
            && let Some((edit_key, _)) = Value::of(edit).fields().next()
        {
            let (address, edit_key) = (address.to_owned(), edit_key.to_owned());
            self.edit_targets.push(EditTarget { address, line: line.clone(), edit_key });
        }
    }

    pub fn add_check(&mut self, check: &Check, line: &Span) {
        if let Check::Expect(expectation) = check
            && expectation.exists == Some(false)
        {
            self.absence_checks.push((expectation.at.clone(), line.clone()));
        }
    }

    pub fn report_unknown_entities(mut self, scene: &Scene, source: &Source, errors: &mut ErrorList) {
        if !self.are_all_ids_known {
            self.edit_targets.clear();
        }
        if self.absence_checks.is_empty() && self.edit_targets.is_empty() {
            return;
        }
        let known: BTreeSet<&str> = scene.addresses().chain(self.spawned_ids.iter().map(String::as_str)).collect();
        let describe_unknown = |address: &str| UnknownName::new("entity", address, known.iter().copied());

        for target in self.edit_targets.iter().filter(|target| !known.contains(&*target.address)).take(MAX_ERRORS) {
            let error = value_error([&target.edit_key, "entity"].map(key), describe_unknown(&target.address));
            errors.push_value_errors(source, &target.line, &[error]);
        }

        let checks = self.absence_checks.iter();
        let checks = checks.filter_map(|(pointer, line)| Some((split_entity(pointer)?.0, pointer, line)));
        for (address, pointer, line) in checks.filter(|(address, ..)| !known.contains(&**address)).take(MAX_ERRORS) {
            if let Some(unescaped) = find_unescaped_entity(pointer, |address| known.contains(address)) {
                errors.push_value_errors(source, line, &[value_error(["expect", "at"].map(key), unescaped)]);
            } else if self.are_all_ids_known {
                let name = sanitize_for_terminal(&source.name);
                tracing::warn!("{name}: an `expect` cannot fail: {}", describe_unknown(&address));
            }
        }
    }
}

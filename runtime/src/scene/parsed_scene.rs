//! A scene between parsing and validation against a gameplay library.

use super::expansion::expand_scene;
use super::node::{Node, ROOT_SCOPE, SourceKey};
use super::parsed_entity::EntityError;
use super::project::normalize_file;
use super::references::{ExternalReferences, report_parent_cycles, resolve_references};
use super::scene_file::{BATCH_SIZE, SceneFile};
use super::scopes::Scopes;
use super::templates::Templates;
use super::{Project, Scene, SceneEntity, TemplateInstance};
use crate::jsonc::{ErrorList, FileError, MAX_ERRORS};
use crate::plugin::Library;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Scene {
    /// Parses and validates the scene `file` of `project`.
    pub fn load(
        project: &Project,
        file: &str,
        library: &Library,
        external: ExternalReferences,
    ) -> Result<Self, FileError> {
        ParsedScene::read(project, file)?.validate(library, external)
    }
}

/// A parsed scene with its instances expanded. Its errors are held until [`ParsedScene::validate`], which reports all.
#[derive(Debug)]
pub struct ParsedScene {
    /// The scene without its entities.
    settings: Scene,
    nodes: Vec<Node>,
    scopes: Scopes,
    errors: ErrorList,
}

impl ParsedScene {
    /// Parses a scene and its templates. It fails only if `file` cannot be parsed as a scene at all.
    pub fn read(project: &Project, file: &str) -> Result<Self, FileError> {
        let path = normalize_file(file)?;
        Self::from_bytes(project, &path, project.read(&path)?)
    }

    /// As [`ParsedScene::read`], with `bytes` as the content of the normalized `path`.
    pub(super) fn from_bytes(project: &Project, path: &str, bytes: Vec<u8>) -> Result<Self, FileError> {
        let mut errors = ErrorList::default();
        let mut scene = SceneFile::parse(path, project.decode_source(path, bytes)?, None, &mut errors)?;
        let templates = Templates::load(project, &mut scene, &mut errors);
        let (nodes, scopes) = expand_scene(&mut scene, &templates, &mut errors);
        scene.settings.files.extend(templates.paths().cloned());
        Ok(Self { settings: scene.settings, nodes, scopes, errors })
    }

    /// The paths of its file and then of its templates' files.
    pub fn files(&self) -> &[String] {
        &self.settings.files
    }

    /// Each behavior type that it names, sorted, with the ids of the entities that have it.
    pub fn behavior_types(&self) -> Vec<(String, Vec<String>)> {
        let mut ids_by_type: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for node in self.nodes.iter().filter(|node| !node.is_suppressed) {
            for (name, _) in &node.parsed.raw_behaviors {
                ids_by_type.entry(name).or_default().push(node.parsed.entity.id.to_string());
            }
        }
        ids_by_type.into_iter().map(|(name, ids)| (name.to_owned(), ids)).collect()
    }

    /// Validates it against `library`, and returns the scene or every error.
    pub fn validate(mut self, library: &Library, external: ExternalReferences) -> Result<Scene, FileError> {
        self.validate_nodes(library);
        let mut reported = ReportedNodes::default();
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            if !node.is_suppressed && !reported.contains(node) && !self.errors.is_full() {
                let entity_errors = resolve_references(&mut self.nodes, &self.scopes, index, external);
                reported.report_once(&self.nodes[index], &entity_errors, &mut self.errors);
            }
        }
        report_parent_cycles(&self.nodes, &mut self.errors);
        std::mem::take(&mut self.errors).into_result()?;
        Ok(self.into_scene())
    }

    /// Validates the built-in components and deserializes the behaviors.
    fn validate_nodes(&mut self, library: &Library) {
        let dimension = self.settings.dimension;
        let validate_batch = |(batch_index, batch): (usize, &mut [Node])| {
            let (instances, mut invalid_nodes) = (library.create_instances(), Vec::new());
            for (index, node) in batch.iter_mut().enumerate().filter(|(_, node)| !node.is_suppressed) {
                let mut errors = Vec::new();
                node.parsed.validate_components(dimension, &mut errors);
                node.parsed.deserialize_behaviors(library, &instances, dimension, &mut errors);
                if !errors.is_empty() {
                    invalid_nodes.push((batch_index * BATCH_SIZE + index, errors));
                }
                if invalid_nodes.len() >= MAX_ERRORS {
                    break;
                }
            }
            invalid_nodes
        };
        // A small scene does not start the thread pool.
        let invalid_nodes: Vec<_> = if self.nodes.len() > BATCH_SIZE {
            self.nodes.par_chunks_mut(BATCH_SIZE).enumerate().flat_map_iter(validate_batch).collect()
        } else {
            validate_batch((0, &mut self.nodes))
        };
        let mut reported = ReportedNodes::default();
        for (index, entity_errors) in invalid_nodes {
            reported.report_once(&self.nodes[index], &entity_errors, &mut self.errors);
        }
    }

    fn into_scene(self) -> Scene {
        let instances = self.collect_instances();
        let path_prefixes: Vec<_> =
            (0..self.scopes.count()).map(|scope| self.scopes.instance_path(scope).join("/")).collect();
        let to_entity = |Node { parsed, scope, source_id, .. }| SceneEntity {
            path: (scope != ROOT_SCOPE).then(|| format!("{}/{source_id}", path_prefixes[scope]).into()),
            instance: instances[scope].clone(),
            ..parsed.entity
        };
        let mut entities: Vec<_> = self.nodes.into_iter().filter(|node| !node.is_suppressed).map(to_entity).collect();
        entities.shrink_to_fit();
        let ids_by_path =
            entities.iter().filter_map(|entity| Some((entity.path.clone()?, entity.id.clone()))).collect();
        Scene { entities, ids_by_path, ..self.settings }
    }

    /// The members of each scope, by scope index. The root scope has none.
    fn collect_instances(&self) -> Vec<Option<Arc<TemplateInstance>>> {
        let mut members_by_scope = vec![Vec::new(); self.scopes.count()];
        for node in self.nodes.iter().filter(|node| !node.is_suppressed) {
            let (mut address, mut inner_scope) = (node.source_id.clone(), None);
            for scope in self.scopes.ancestors(node.scope).take_while(|&scope| scope != ROOT_SCOPE) {
                if let Some(inner_scope) = inner_scope.replace(scope) {
                    address = format!("{}/{address}", self.scopes.instance_id(inner_scope)).into();
                }
                members_by_scope[scope].push((address.clone(), node.parsed.entity.id.clone()));
            }
        }
        let to_instance = |(scope, mut members): (usize, Vec<_>)| {
            members.shrink_to_fit();
            (!members.is_empty())
                .then(|| Arc::new(TemplateInstance { file: self.scopes.template_file(scope).clone(), members }))
        };
        members_by_scope.into_iter().enumerate().map(to_instance).collect()
    }
}

/// The entities whose errors were reported, so that a template's are not repeated for each of its instances.
#[derive(Default)]
struct ReportedNodes(BTreeSet<SourceKey>);

impl ReportedNodes {
    fn contains(&self, node: &Node) -> bool {
        node.source_key().is_some_and(|source_key| self.0.contains(&source_key))
    }

    fn report_once(&mut self, node: &Node, entity_errors: &[EntityError], errors: &mut ErrorList) {
        if entity_errors.is_empty() || self.contains(node) {
            return;
        }
        for error in entity_errors {
            node.report(error, errors);
        }
        self.0.extend(node.source_key());
    }
}

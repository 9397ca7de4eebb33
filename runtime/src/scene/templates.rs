//! Loads the templates that a scene's instances use, and checks the size of their expansion before it is built.

use super::Project;
use super::instance::Instance;
use super::node::Node;
use super::scene_file::SceneFile;
use crate::jsonc::{ErrorList, FileError, key, value_error};
use crate::limits::{ENTITIES, EXPANDED_BYTES, TEMPLATE_DEPTH};
use crate::project_path::{PathError, normalize_path};
use faset_gameplay::Dimension;
use faset_gameplay::serialization::Value;
use std::collections::BTreeMap;

/// Why an instance cannot be expanded.
#[derive(Clone, Debug, thiserror::Error)]
enum TemplateError {
    #[error(transparent)]
    InvalidPath(#[from] PathError),
    #[error("{}", .0.message())]
    Unreadable(FileError),
    #[error("{0} is not a valid scene")]
    InvalidScene(String),
    #[error("templates form a cycle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    #[error("templates are nested deeper than the limit of {TEMPLATE_DEPTH}")]
    TooDeep,
    #[error("templates expand past the limit of {ENTITIES} entities or {} MiB", EXPANDED_BYTES >> 20)]
    TooLarge,
}

/// The size of a file with its instances expanded.
#[derive(Clone, Copy)]
struct ExpandedSize {
    /// Entities and instances.
    count: usize,
    bytes: usize,
    /// The nesting depth of instances.
    depth: usize,
}

impl ExpandedSize {
    fn of_nodes(nodes: &[Node]) -> Self {
        let estimate_node_bytes = |node: &Node| {
            let behavior_bytes = node.parsed.raw_behaviors.iter().map(|(_, fields)| estimate_bytes(fields));
            node.location.span.len() + behavior_bytes.sum::<usize>()
        };
        Self { count: nodes.len(), bytes: nodes.iter().map(estimate_node_bytes).sum(), depth: 0 }
    }
}

/// The memory that a copy of `value` takes, which can be many times the length of its text.
fn estimate_bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::List(items) => items.iter().map(estimate_bytes).sum(),
            Value::Map(entries) => entries.iter().map(|(key, value)| estimate_bytes(key) + estimate_bytes(value)).sum(),
            _ => 0,
        }
}

struct Template {
    file: SceneFile,
    size: ExpandedSize,
}

/// The templates of one scene.
pub(super) struct Templates<'a> {
    project: &'a Project,
    dimension: Dimension,
    by_path: BTreeMap<String, Result<Template, TemplateError>>,
    /// The paths of the files that are being loaded, outermost first.
    path_stack: Vec<String>,
    /// Once the expansion is too large, every instance is dropped.
    is_over_limit: bool,
}

impl<'a> Templates<'a> {
    /// Loads every template under `scene`. An instance that cannot be expanded is reported and removed.
    pub fn load(project: &'a Project, scene: &mut SceneFile, errors: &mut ErrorList) -> Self {
        let (dimension, by_path, path_stack) = (scene.settings.dimension, BTreeMap::new(), Vec::new());
        let mut templates = Self { project, dimension, by_path, path_stack, is_over_limit: false };
        templates.load_instances(scene, errors);
        templates
    }

    pub fn get(&self, path: &str) -> Option<&SceneFile> {
        Some(&self.by_path.get(path)?.as_ref().ok()?.file)
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.by_path.keys()
    }

    /// Loads the templates of `file`'s instances, and returns the size of its expansion.
    fn load_instances(&mut self, file: &mut SceneFile, errors: &mut ErrorList) -> ExpandedSize {
        self.path_stack.push(file.settings.file.clone());
        let mut total = ExpandedSize::of_nodes(&file.nodes);
        file.instances.retain_mut(|instance| {
            if self.is_over_limit || errors.is_full() {
                return false;
            }
            let result = self.load_instance(instance, errors).and_then(|size| self.accumulate(&mut total, size));
            result.map_err(|error| instance.report(&value_error([key("source")], error), errors)).is_ok()
        });
        self.path_stack.pop();
        if self.is_over_limit {
            file.instances.clear();
            return ExpandedSize::of_nodes(&file.nodes);
        }
        total
    }

    fn accumulate(&mut self, total: &mut ExpandedSize, size: ExpandedSize) -> Result<(), TemplateError> {
        let (count, bytes) = (total.count + size.count, total.bytes + size.bytes);
        if count > ENTITIES || bytes > EXPANDED_BYTES {
            self.is_over_limit = true;
            return Err(TemplateError::TooLarge);
        }
        *total = ExpandedSize { count, bytes, depth: total.depth.max(size.depth) };
        Ok(())
    }

    /// Loads `instance`'s template, normalizes its `source`, and returns the size of its expansion.
    fn load_instance(
        &mut self,
        instance: &mut Instance,
        errors: &mut ErrorList,
    ) -> Result<ExpandedSize, TemplateError> {
        let path = normalize_path(&instance.fields.source)?;
        if let Some(start) = self.path_stack.iter().position(|outer| *outer == path) {
            return Err(TemplateError::Cycle([&self.path_stack[start..], &[path]].concat()));
        }
        if self.path_stack.len() > TEMPLATE_DEPTH {
            return Err(TemplateError::TooDeep);
        }
        if !self.by_path.contains_key(&path) {
            let template = self.load_template(&path, errors);
            self.by_path.insert(path.clone(), template);
        }
        let template_size = self.by_path[&path].as_ref().map_err(TemplateError::clone)?.size;
        if self.path_stack.len() + template_size.depth > TEMPLATE_DEPTH {
            return Err(TemplateError::TooDeep);
        }
        let count = template_size.count + instance.additions.len() + 1;
        // Each member gets a path that starts with the instance's id.
        let path_bytes = count * (instance.fields.id.len() + size_of::<String>());
        let override_bytes: usize = instance.fields.overrides.iter().map(|item| estimate_bytes(&item.value)).sum();
        let own_bytes = instance.location.span.len() + ExpandedSize::of_nodes(&instance.additions).bytes;
        instance.fields.source = path;
        let bytes = template_size.bytes + own_bytes + override_bytes + path_bytes;
        Ok(ExpandedSize { count, bytes, depth: template_size.depth + 1 })
    }

    fn load_template(&mut self, path: &str, errors: &mut ErrorList) -> Result<Template, TemplateError> {
        let bytes = self.project.read(path).map_err(TemplateError::Unreadable)?;
        let source = self.project.decode_source(path, bytes);
        match source.and_then(|source| SceneFile::parse(path, source, Some(self.dimension), errors)) {
            Ok(mut file) => Ok(Template { size: self.load_instances(&mut file, errors), file }),
            Err(error) => {
                errors.push_nested(error);
                Err(TemplateError::InvalidScene(path.to_owned()))
            }
        }
    }
}

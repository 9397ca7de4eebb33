//! Loads scene files into validated, typed [`Scene`]s.
//!
//! Loading has two stages, because the gameplay library to build depends on the behaviors that the scene names:
//!
//! 1. [`ParsedScene::read`] parses the file and its templates (`scene_file`, `templates`) and expands the instances
//!    (`expansion`).
//! 2. [`ParsedScene::validate`] deserializes the behaviors, validates the components (`components`) and resolves the
//!    entity references (`references`).
//!
//! An invalid value is replaced by its default and loading continues, so that one report lists every error.

mod asset_index;
mod components;
mod expansion;
mod fast_path;
mod input;
mod instance;
mod json_schema;
mod node;
mod parsed_entity;
mod parsed_scene;
mod project;
mod project_file;
mod references;
mod scene_file;
mod schema;
mod scopes;
mod set_field;
mod simulation;
mod templates;
#[cfg(test)]
pub(crate) mod tests;
mod types;
mod validator;
mod write_back;

pub use crate::project_path::{PathError, PathErrorKind, normalize_path};
pub use asset_index::{AssetIndex, AssetSource, SIDECAR_SUFFIX, UnknownAssetId};
pub use components::to_scene_fields;
pub(crate) use components::{BuiltinType, EntityContext, map_references, validate_component};
pub(crate) use parsed_entity::{has_behaviors, parse_entity};
pub use parsed_scene::ParsedScene;
pub use project::{PROJECT_FILE, Project};
pub use project_file::ProjectFile;
pub use references::ExternalReferences;
pub use schema::build_schema;
pub(crate) use set_field::{set_behavior_field, set_component_field};
pub use simulation::Simulation;
pub use types::{Scene, SceneBehavior, SceneEntity, TemplateInstance};
pub use write_back::SceneWriter;

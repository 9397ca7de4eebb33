//! Saves one changed value to a scene file, and leaves every other byte unchanged.

use super::components::{BuiltinType, FieldScope};
use super::parsed_entity::{get_component_fields, get_component_type, get_components};
use super::set_field::set_field;
use super::{ExternalReferences, ParsedScene, Project, Scene};
use crate::jsonc::{FileError, FileErrorKind, Format, Member, Patch, Source};
use crate::output::OutputFile;
use crate::plugin::Library;
use faset_gameplay::serialization::Value;
use faset_gameplay::{ComponentType, Transform};

/// Changes the file of `scene`. Each write is atomic, and happens only if the result is a valid scene.
pub struct SceneWriter<'a> {
    /// The project that has the file.
    pub project: &'a Project,
    /// The scene.
    pub scene: &'a Scene,
    /// The library that the result is validated against.
    pub library: &'a Library,
}

impl SceneWriter<'_> {
    /// Sets `field` of an entity's `component`, as an edit would set it.
    pub fn set_field(
        &self,
        entity_id: &str,
        component: &str,
        field: &str,
        value: &serde_json::Value,
    ) -> Result<(), FileError> {
        let source = self.project.read_source(&self.scene.file)?;
        let members = Format::Scene.scan_document(&source)?;
        let entity_spans = Member::find(&members, "entities").and_then(|member| member.items.as_deref());
        let found = entity_spans.into_iter().flatten().find_map(|span| {
            let entity = source.parse_value(span.clone()).ok()?;
            (entity.get("id").and_then(Value::as_str) == Some(entity_id)).then_some((span.clone(), entity))
        });
        let Some((span, old_entity)) = found else {
            return Err(FileError::new(&source.name, FileErrorKind::MissingEntity { id: entity_id.to_owned() }));
        };

        let scene_type =
            BuiltinType::find(component).map_or(component, |builtin| (builtin.scene_type)(self.scene.dimension));
        let mut components = get_components(&old_entity).to_vec();
        let index = match components.iter().position(|component| get_component_type(component) == scene_type) {
            Some(index) => index,
            // Every entity has a transform, even if the file omits it.
            None if scene_type == Transform::TYPE_NAME => {
                components.insert(0, Value::Map(vec![("type".into(), scene_type.into())]));
                0
            }
            None => {
                return Err(source.error_at(span, format_args!("the entity `{entity_id}` has no {scene_type} here")));
            }
        };
        let mut fields = get_component_fields(&components[index]).clone();
        set_field(scene_type, &mut fields, field, &Value::of(value), FieldScope::AllItems);
        components[index].set("fields", fields);
        let mut new_entity = old_entity.clone();
        new_entity.set("components", Value::List(components));

        let mut patch = Patch::new(&source);
        patch.update_value(span, &old_entity, &new_entity);
        self.save_patch(&source, patch)
    }

    /// Sets `field` of the scene's `simulation`.
    pub fn set_simulation_field(&self, field: &str, value: &serde_json::Value) -> Result<(), FileError> {
        let source = self.project.read_source(&self.scene.file)?;
        let members = Format::Scene.scan_document(&source)?;
        let with_field = |mut settings: Value| {
            settings.set(field, Value::of(value));
            settings
        };
        let mut patch = Patch::new(&source);
        if let Some(member) = Member::find(&members, "simulation") {
            let old = source.parse_value(member.value.clone()).map_err(|error| source.to_file_error(error))?;
            patch.update_value(member.value.clone(), &old, &with_field(old.clone()));
        } else {
            let last = members.last().expect("a valid header has members");
            patch.insert_member(last, "simulation", &with_field(Value::Null));
        }
        self.save_patch(&source, patch)
    }

    fn save_patch(&self, source: &Source, patch: Patch) -> Result<(), FileError> {
        let (Self { project, scene, library }, bytes) = (self, patch.into_bytes());
        // The value is valid in the running game, whose other fields may differ from the file's.
        ParsedScene::from_bytes(project, &scene.file, bytes.clone())?
            .validate(library, ExternalReferences::Rejected)?;
        let result =
            OutputFile::for_update(&project.canonicalize(&scene.file)?).and_then(|output| output.write(&bytes));
        result.map(drop).map_err(|error| FileError::new(&source.name, FileErrorKind::from_write_error(error)))
    }
}

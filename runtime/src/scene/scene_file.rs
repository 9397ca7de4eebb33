//! Parses one scene file. A template is parsed once, however many instances it has.

use super::components::with_z_in_2d;
use super::fast_path::FastParser;
use super::input::InputFields;
use super::instance::{Instance, InstanceFields, report_instance_error};
use super::node::{Node, SourceLocation};
use super::parsed_entity::{EntityError, ParsedEntity};
use super::validator::Validator;
use super::{Scene, Simulation};
use crate::jsonc::{
    ErrorList, FileError, Format, MAX_ERRORS, Member, Source, Span, SyntaxError, key, prefix_error, value_error,
};
use crate::limits;
use faset_gameplay::serialization::{self, Deserialized, Value, ValueError};
use faset_gameplay::{Color, Dimension};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::sync::Arc;

const DEFAULT_BACKGROUND: Color = Color::rgb(0.055, 0.065, 0.085);
/// The number of entities in one parallel task. Equal components within a batch share their memory.
pub(super) const BATCH_SIZE: usize = 1024;
/// The error limit is checked after this many batches, so a file that is invalid throughout is rejected early.
const BATCHES_PER_ERROR_CHECK: usize = 16;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SceneFields {
    #[serde(rename = "$schema")]
    schema: IgnoredAny,
    format: IgnoredAny,
    version: IgnoredAny,
    id: Option<String>,
    name: Option<String>,
    dimension: Option<u32>,
    simulation: Option<Simulation>,
    seed: u64,
    background: Option<Color>,
    input: Option<InputFields>,
    entities: IgnoredAny,
    instances: IgnoredAny,
    origin: IgnoredAny,
    source_id: IgnoredAny,
}

/// A scene file whose instances are not expanded.
pub(super) struct SceneFile {
    pub id: String,
    /// The scene without its entities.
    pub settings: Scene,
    pub nodes: Vec<Node>,
    pub instances: Vec<Instance>,
}

impl SceneFile {
    /// Parses the project file `path`. A template is parsed in `outer_dimension`, that of the scene that uses it.
    ///
    /// It fails if the file cannot be parsed as a scene at all, and adds any other error to `errors`.
    pub fn parse(
        path: &str,
        source: Source,
        outer_dimension: Option<Dimension>,
        errors: &mut ErrorList,
    ) -> Result<Self, FileError> {
        let source = Arc::new(source);
        let members = Format::Scene.scan_document(&source)?;
        let mut file = Self::parse_settings(path, &source, &members, outer_dimension, errors)?;
        let dimension = file.settings.dimension;
        let [entity_spans, instance_spans] =
            ["entities", "instances"].map(|name| get_list_items(&source, &members, name, errors));
        file.nodes = parse_nodes(&source, entity_spans, dimension, errors);
        for span in instance_spans {
            if errors.is_full() {
                break;
            }
            let location = SourceLocation { source: source.clone(), span: span.clone() };
            file.instances.extend(parse_instance(location, dimension, errors));
        }
        Ok(file)
    }

    /// Parses every top-level key except `entities` and `instances`.
    fn parse_settings(
        path: &str,
        source: &Source,
        members: &[Member],
        outer_dimension: Option<Dimension>,
        errors: &mut ErrorList,
    ) -> Result<Self, FileError> {
        let mut entries = Vec::with_capacity(members.len());
        for member in members {
            let value = match member.name.as_str() {
                "entities" | "instances" => Value::Null,
                _ => source.parse_value(member.value.clone()).map_err(|error| source.to_file_error(error))?,
            };
            entries.push((member.name.as_str().into(), value));
        }
        let value = Value::Map(entries);
        let locate = |error: &ValueError| source.locate_in_members(members, &error.path, error.target).unwrap_or(0..1);
        let dimension = match value.get("dimension").map(|dimension| (dimension, dimension.as_f64())) {
            None | Some((Value::Null, _)) => outer_dimension.unwrap_or(Dimension::Three),
            Some((_, Some(2.0))) => Dimension::Two,
            Some((_, Some(3.0))) => Dimension::Three,
            // Parsing on with a guessed dimension would report false errors in vectors and bodies.
            Some(_) => {
                let error = value_error([key("dimension")], "expected the number 2 or 3, with no quotes");
                return Err(source.error_at(locate(&error), error));
            }
        };

        let Deserialized { value: fields, errors: mut value_errors, .. } =
            serialization::deserialize::<SceneFields>(&value, dimension);
        let fields = fields.unwrap_or_default();
        let mut simulation = fields.simulation.unwrap_or_default();
        simulation.gravity = with_z_in_2d(simulation.gravity, 0.0, dimension);
        value_errors.extend(simulation.validate().into_iter().map(|error| prefix_error([key("simulation")], error)));
        let background = fields.background.unwrap_or(DEFAULT_BACKGROUND);
        let mut validator = Validator::default();
        validator.require("background", background.to_array(), "finite numbers", f32::is_finite);
        value_errors.extend(validator.into_errors());
        let actions = fields.input.unwrap_or_default().into_actions(&mut value_errors);
        for error in value_errors.iter().take(MAX_ERRORS) {
            errors.push(source, locate(error), error);
        }

        let settings = Scene {
            file: path.to_owned(),
            files: vec![path.to_owned()],
            name: fields.name.unwrap_or_else(|| path.to_owned()),
            dimension: outer_dimension.unwrap_or(dimension),
            simulation,
            seed: fields.seed,
            background,
            actions,
            entities: Vec::new(),
            ids_by_path: Default::default(),
        };
        Ok(Self { id: fields.id.unwrap_or_default(), settings, nodes: Vec::new(), instances: Vec::new() })
    }
}

/// The items of the top-level list `name`, which may be missing or null.
fn get_list_items<'a>(source: &Source, members: &'a [Member], name: &str, errors: &mut ErrorList) -> &'a [Span] {
    let Some(member) = Member::find(members, name) else { return &[] };
    if member.items.is_none() && &source.json[member.value.clone()] != "null" {
        errors.push(source, member.value.clone(), format_args!("`{name}`: expected a list"));
    }
    member.items.as_deref().unwrap_or(&[])
}

fn parse_nodes(source: &Arc<Source>, spans: &[Span], dimension: Dimension, errors: &mut ErrorList) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(spans.len());
    for spans in spans.chunks(BATCHES_PER_ERROR_CHECK * BATCH_SIZE) {
        if errors.is_full() {
            break;
        }
        let parse = |batch: &[Span]| parse_batch(source, batch, dimension);
        // A small scene does not start the thread pool.
        let batches: Vec<_> = if spans.len() > BATCH_SIZE {
            spans.par_chunks(BATCH_SIZE).map(parse).collect()
        } else {
            vec![parse(spans)]
        };
        for result in batches.into_iter().flatten() {
            match result {
                Ok((node, entity_errors)) => {
                    for error in &entity_errors {
                        node.report(error, errors);
                    }
                    nodes.push(node);
                }
                Err(error) => errors.push(source, error.span, error.kind),
            }
        }
    }
    nodes
}

type NodeResult = Result<(Node, Vec<EntityError>), SyntaxError>;

fn parse_batch(source: &Arc<Source>, spans: &[Span], dimension: Dimension) -> Vec<NodeResult> {
    let mut fast_parser = FastParser::default();
    let (mut results, mut invalid_count) = (Vec::with_capacity(spans.len()), 0);
    for span in spans {
        let location = SourceLocation { source: source.clone(), span: span.clone() };
        let result = match fast_parser.try_parse(&source.json[span.clone()], dimension) {
            Some(parsed) => Ok((Node::new(location, parsed), Vec::new())),
            None => parse_node(location, dimension),
        };
        invalid_count += usize::from(!matches!(&result, Ok((_, errors)) if errors.is_empty()));
        results.push(result);
        if invalid_count >= MAX_ERRORS {
            break;
        }
    }
    results
}

fn parse_node(location: SourceLocation, dimension: Dimension) -> NodeResult {
    let value = location.source.parse_value(location.span.clone())?;
    let mut errors = Vec::new();
    let parsed = ParsedEntity::parse(&value, dimension, &mut errors);
    let is_id_missing = value.get("id").is_none_or(|id| *id == Value::Null || id.as_str() == Some(""));
    if is_id_missing && matches!(value, Value::Map(_)) {
        errors.push(EntityError::in_entity(value_error([], "an entity needs an `id`")));
    }
    Ok((Node::new(location, parsed), errors))
}

fn parse_instance(location: SourceLocation, dimension: Dimension, errors: &mut ErrorList) -> Option<Instance> {
    let SourceLocation { source, span } = &location;
    let value = source.parse_value(span.clone()).map_err(|error| errors.push(source, error.span, error.kind)).ok()?;
    let Deserialized { value: fields, errors: mut value_errors, .. } =
        serialization::deserialize::<InstanceFields>(&value, dimension);
    if fields.as_ref().is_some_and(|fields| !(1..=limits::ID_BYTES).contains(&fields.id.len())) {
        value_errors.push(value_error([key("id")], format_args!("expected from 1 to {} bytes", limits::ID_BYTES)));
    }
    let id = value.get("id").and_then(Value::as_str).unwrap_or("");
    for error in &value_errors {
        report_instance_error(&location, id, error, errors);
    }
    let fields = fields?;
    let mut additions = Vec::new();
    if !fields.additions.is_empty() {
        additions = parse_nodes(source, &source.find_member(span.clone(), "additions")?.items?, dimension, errors);
    }
    Some(Instance { location, fields, additions })
}

//! Reads and writes the part of Faset's scene format that the benchmark uses.
//!
//! Any other key is an error, so that a peer never ignores a setting that the player applies.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::{Body, Scene, Shape, Vector, Walker};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneFile {
    format: String,
    version: u32,
    dimension: u8,
    entities: Vec<Entity>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entity {
    id: String,
    components: Vec<Component>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", content = "fields", deny_unknown_fields)]
enum Component {
    #[serde(rename = "faset.transform")]
    Transform { position: Vector },
    #[serde(rename = "faset.rigid_body_2d")]
    Body2d(BodyFields),
    #[serde(rename = "faset.rigid_body_3d")]
    Body3d(BodyFields),
    #[serde(rename = "testbed.walker")]
    Walker { speed: f32, turn_every: u32 },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BodyFields {
    body_type: BodyType,
    shape: ShapeName,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_extents: Option<Vector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f32>,
    friction: f32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    fixed_rotation: bool,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum BodyType {
    Static,
    Dynamic,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShapeName {
    Box,
    Circle,
    Sphere,
}

impl Scene {
    pub fn read_file(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let file: SceneFile = serde_json::from_slice(&fs::read(path)?)?;
            let bodies = file.entities.into_iter().map(Entity::into_body).collect::<Result<_>>()?;
            Ok(Self { dimension: file.dimension, bodies })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write_file(&self, path: &Path) -> Result<()> {
        let entities = self.bodies.iter().map(|body| Entity::from_body(body, self.dimension)).collect();
        let file = SceneFile { format: "faset.scene".into(), version: 1, dimension: self.dimension, entities };
        fs::write(path, serde_json::to_vec(&file)?).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Entity {
    fn from_body(body: &Body, dimension: u8) -> Self {
        let (shape, half_extents, radius) = match body.shape {
            Shape::Box { half_extents } => (ShapeName::Box, Some(half_extents), None),
            Shape::Ball { radius } if dimension == 2 => (ShapeName::Circle, None, Some(radius)),
            Shape::Ball { radius } => (ShapeName::Sphere, None, Some(radius)),
        };
        let fields = BodyFields {
            body_type: if body.dynamic { BodyType::Dynamic } else { BodyType::Static },
            shape,
            half_extents,
            radius,
            friction: body.friction,
            fixed_rotation: body.fixed_rotation,
        };
        let mut components = vec![
            Component::Transform { position: body.position },
            if dimension == 2 { Component::Body2d(fields) } else { Component::Body3d(fields) },
        ];
        if let Some(Walker { speed, turn_every, .. }) = body.walker {
            components.push(Component::Walker { speed, turn_every });
        }
        Self { id: body.id.clone(), components }
    }

    fn into_body(self) -> Result<Body> {
        let Self { id, components } = self;
        let (mut position, mut fields, mut walker) = (Vector::default(), None, None);
        for component in components {
            match component {
                Component::Transform { position: value } => position = value,
                Component::Body2d(value) | Component::Body3d(value) => fields = Some(value),
                Component::Walker { speed, turn_every } => walker = Some(Walker::new(speed, turn_every)),
            }
        }
        let fields = fields.with_context(|| format!("entity {id} has no body"))?;
        let shape = match (fields.shape, fields.half_extents, fields.radius) {
            (ShapeName::Box, Some(half_extents), None) => Shape::Box { half_extents },
            (ShapeName::Circle | ShapeName::Sphere, None, Some(radius)) => Shape::Ball { radius },
            _ => bail!("the size of entity {id} does not match its shape"),
        };
        let BodyFields { body_type, friction, fixed_rotation, .. } = fields;
        Ok(Body { id, position, shape, friction, dynamic: body_type == BodyType::Dynamic, fixed_rotation, walker })
    }
}

//! Random replay lines, with each kind of edit.

use super::{Chooser, Generator};
use faset_runtime::World;
use faset_runtime::replay::{Edit, parse_line};
use faset_tests::{make_body, make_component, make_entity, make_scripted_component};
use serde_json::{Value, json};

/// The edits of one line, which may be invalid for `world`.
pub fn generate_edits(generator: &mut Generator, world: &World) -> Vec<Edit> {
    let line: Value = (0..generator.choose(&[1, 1, 1, 3])).map(|_| generate_entry(generator, world)).collect();
    parse_line(&line.to_string(), world.dimension()).unwrap().0
}

fn generate_entry(generator: &mut Generator, world: &World) -> (&'static str, Value) {
    let new_id = format!("edit{}", generator.choose_index(4));
    let mut addresses: Vec<_> = world.entities().into_iter().map(|(_, record)| record.address()).collect();
    addresses.push(&new_id);
    let (entity, other) = (generator.choose(&addresses), generator.choose(&addresses));
    let (dimension, x, y) = (world.dimension() as u8, generator.choose_number(3), generator.choose_number(3));
    let body_type = generator.choose(&["dynamic", "kinematic", "static"]);
    match generator.choose_index(16) {
        0 => ("input", json!({"jump": x > 0.0, "horizontal": y / 3.0})),
        1 => ("pointer", json!({"world": [x, y, 0]})),
        2 => ("teleport", json!({"entity": entity, "position": [x, y, 0], "rotation": [0, 0, x]})),
        3 => ("impulse", json!({"entity": entity, "value": [x, y, 0], "point": [y, x, 0]})),
        4 => ("velocity", json!({"entity": entity, "value": [x, y, 0]})),
        5 => ("destroy", json!({"entity": entity})),
        6 => ("simulation", json!({"gravity": [x, -9, 0], "physics_substeps": 1 + generator.choose_index(6)})),
        7 => {
            let fields = json!({"body_type": body_type, "enabled": x > -2.0});
            ("spawn", make_body(dimension, &new_id, [x.into(), y.into()], fields, [make_scripted_component()]))
        }
        8 | 9 => {
            let kind = generator.choose(&["fixed", "hinge", "slider", "rope"]);
            let joint = make_component("faset.joint", json!({"kind": kind, "first": entity, "second": other}));
            ("spawn", make_entity(&new_id, [joint]))
        }
        _ => {
            let body = format!("faset.rigid_body_{dimension}d");
            let (component, field, value) = generator.choose(&[
                (&*body, "enabled", json!(x > 0.0)),
                (&body, "body_type", json!(body_type)),
                (&body, "linear_velocity", json!([x, y, 0])),
                (&body, "shape", json!("capsule")),
                (&body, "sensor", json!(x > 0.0)),
                ("faset.transform", "scale", json!([x, x, x])),
                ("faset.transform", "position", json!([x, y, 0])),
                ("faset.joint", "break_force", json!(5)),
                ("test.health", "owner", json!(other)),
            ]);
            ("set", json!({"entity": entity, "component": component, "field": field, "value": value}))
        }
    }
}

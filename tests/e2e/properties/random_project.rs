//! Generates a valid project, and small revisions of it, as an author would save them.
//!
//! Each decision has a name, and depends only on that name's seed. A revision reseeds a few names.

use super::{Chooser, Generator};
use faset_tests::{make_body, make_component, make_entity, make_floor, make_scene, make_scripted_component};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const TEMPLATE_FILE: &str = "part.json";
pub const SECOND_SCENE_FILE: &str = "second.json";
const ENTITY_COUNT: usize = 5;

pub struct RandomProject {
    pub dimension: u8,
    /// Without collisions, a small difference in a pose stays small.
    has_collisions: bool,
    generator: Generator,
    seeds: BTreeMap<String, u64>,
}

impl RandomProject {
    pub fn new(seed: u64, has_collisions: bool) -> Self {
        Self {
            dimension: 2 + (seed % 2) as u8,
            has_collisions,
            generator: Generator::new(seed),
            seeds: BTreeMap::new(),
        }
    }

    /// Changes from 1 to 12 decisions.
    pub fn revise(&mut self) {
        for _ in 0..=self.generator.choose_index(12) {
            let index = self.generator.choose_index(self.seeds.len());
            *self.seeds.values_mut().nth(index).unwrap() += 1;
        }
    }

    /// The start scene first. Each scene has the entity `director`, with a `test.scripted`.
    pub fn build_files(&mut self) -> [(&'static str, Value); 3] {
        let template = make_scene(self.dimension, self.build_entities(TEMPLATE_FILE));
        [
            ("scene.json", self.build_scene("scene.json")),
            (SECOND_SCENE_FILE, self.build_scene(SECOND_SCENE_FILE)),
            (TEMPLATE_FILE, template),
        ]
    }

    fn decide(&mut self, owner: &str, name: &str) -> Generator {
        let seed =
            self.seeds.entry(format!("{owner}/{name}")).or_insert_with(|| self.generator.choose_index(1 << 31) as u64);
        Generator::new(*seed)
    }

    fn decide_vector(&mut self, owner: &str, name: &str, max: usize) -> [f32; 3] {
        let mut generator = self.decide(owner, name);
        std::array::from_fn(|_| generator.choose_number(max))
    }

    fn build_scene(&mut self, file: &str) -> Value {
        let mut entities = vec![make_entity("director", [make_scripted_component()])];
        entities.extend(self.has_collisions.then(|| make_floor(self.dimension)));
        entities.extend(self.build_entities(file));
        if self.has_collisions && self.decide(file, "has_level").one_in(4) {
            entities.extend(self.build_level());
        }
        let mut scene = make_scene(self.dimension, entities);
        scene["simulation"] = json!({"gravity": [0, self.decide(file, "gravity").choose(&[-10, -10, -3]), 0]});
        let mut instances = Vec::new();
        for id in ["left", "right"] {
            let owner = format!("{file}/{id}");
            let scale = self.decide(&owner, "override").choose(&[None, Some(0.5), Some(2.0)]);
            let address = json!({"object": "e0", "component": "faset.transform", "field": "scale"});
            let overrides =
                Vec::from_iter(scale.map(|scale| json!({"address": address, "value": [scale, scale, scale]})));
            let position = self.decide_vector(&owner, "position", 4);
            let instance = json!({"id": id, "source": TEMPLATE_FILE, "position": position, "overrides": overrides});
            instances.extend((!self.decide(&owner, "is_absent").one_in(3)).then_some(instance));
        }
        scene["instances"] = instances.into();
        scene
    }

    /// A row of tiles that merge, and enough separate shapes for physics to load only the nearby ones.
    fn build_level(&self) -> impl Iterator<Item = Value> + use<> {
        let dimension = self.dimension;
        (-150..150).map(move |x| {
            let is_tile = (-8..8).contains(&x);
            let fields = json!({"body_type": "static", "half_extents": ([if is_tile { 0.5 } else { 0.2 }; 3])});
            make_body(dimension, &format!("tile{x}"), [x.into(), 0.5], fields, [])
        })
    }

    /// Entities `e0` to `e4`, of which the first always exists, and joints that form no loop.
    fn build_entities(&mut self, file: &str) -> Vec<Value> {
        let all_ids = (0..ENTITY_COUNT).map(|index| format!("e{index}"));
        let mut ids: Vec<_> =
            all_ids.filter(|id| id == "e0" || !self.decide(&format!("{file}/{id}"), "is_absent").one_in(4)).collect();
        if self.decide(file, "reverses_hierarchy").one_in(2) {
            ids.reverse();
        }
        let (mut entities, mut body_ids) = (Vec::new(), Vec::new());
        for (index, id) in ids.iter().enumerate() {
            let owner = format!("{file}/{id}");
            let has_body = !self.decide(&owner, "has_no_body").one_in(3);
            let mut entity = self.build_entity(&owner, id, has_body, &ids);
            if has_body {
                // A joint on a body that cannot move closes a loop, whose motion depends on the solver's order.
                let can_have_joint = self.has_collisions || entity["components"][1]["fields"]["body_type"] == "dynamic";
                entities.extend(self.build_joint(&format!("{owner}/joint"), id, &body_ids).filter(|_| can_have_joint));
                body_ids.push(id.clone());
            } else {
                entity["parent"] = json!(ids[..index].get(self.decide(&owner, "parent").choose_index(3)));
            }
            entities.push(entity);
        }
        let rotation = self.decide(file, "order").choose_index(entities.len());
        entities.rotate_left(rotation);
        entities
    }

    fn build_entity(&mut self, owner: &str, id: &str, has_body: bool, ids: &[String]) -> Value {
        let shape = self.decide(owner, "shape").choose(&["box", "box", "round", "capsule", "convex"]);
        let scale = self.decide(owner, "scale").choose(&[1.0, 1.0, 0.5, 1.5]);
        let transform = json!({
            "position": self.decide_vector(owner, "position", 3),
            "rotation": [0, 0, self.decide(owner, "rotation").choose_number(1)],
            "scale": [if shape == "box" { 1.0 } else { scale }, scale, scale],
        });
        let mut components = vec![make_component("faset.transform", transform)];
        if has_body {
            components.push(self.build_body(owner, shape));
        }
        let layer = self.decide(owner, "sprite").choose(&[None, Some(1), Some(2)]);
        components.extend(layer.map(|layer| make_component("faset.sprite", json!({"layer": layer}))));
        let owner_id = ids.get(self.decide(owner, "reference").choose_index(ENTITY_COUNT + 1));
        let health = make_component(
            "test.health",
            json!({"points": self.decide(owner, "points").choose_index(3), "owner": owner_id}),
        );
        let scripted = make_component("test.scripted", json!({"count": self.decide(owner, "count").choose_index(3)}));
        let behavior_indices: &[usize] =
            self.decide(owner, "behaviors").choose(&[&[][..], &[0], &[1], &[0, 1], &[1, 0]]);
        components.extend(behavior_indices.iter().map(|&index| [&health, &scripted][index].clone()));
        let mut entity = make_entity(id, components);
        entity["name"] = json!(self.decide(owner, "name").choose(&[None, Some("first"), Some("second")]));
        entity
    }

    fn build_body(&mut self, owner: &str, shape: &str) -> Value {
        let mut fields = match shape {
            "round" => json!({"shape": if self.dimension == 2 { "circle" } else { "sphere" }}),
            "convex" => {
                json!({"shape": shape, "points": [[-0.5, -0.5, 0.5], [0.5, -0.5, 0.5], [0, 0.5, 0], [0, -0.5, -0.5]]})
            }
            _ => json!({"shape": shape}),
        };
        fields["body_type"] = self.decide(owner, "type").choose(&["dynamic", "dynamic", "kinematic", "static"]).into();
        fields["enabled"] = (!self.decide(owner, "is_disabled").one_in(5)).into();
        fields["linear_velocity"] = json!([self.decide(owner, "velocity").choose(&[0, 0, 1, -1]), 0, 0]);
        fields["friction"] = self.decide(owner, "friction").choose(&[0.0, 0.5]).into();
        fields["mass"] = self.decide(owner, "mass").choose(&[1, 2]).into();
        if self.has_collisions {
            let special =
                self.decide(owner, "flag").choose(&["sensor", "one_way", "bullet", "fixed_rotation", "", "", ""]);
            if !special.is_empty() {
                fields[special] = true.into();
            }
        } else {
            fields["mask_bits"] = 0.into();
        }
        make_component(&format!("faset.rigid_body_{}d", self.dimension), fields)
    }

    fn build_joint(&mut self, owner: &str, body_id: &str, earlier_body_ids: &[String]) -> Option<Value> {
        let kind = self.decide(owner, "kind").choose(&["", "", "fixed", "hinge", "hinge", "slider", "rope", "spring"]);
        let second = earlier_body_ids.get(self.decide(owner, "second").choose_index(3));
        let mut fields = json!({"kind": kind, "first": body_id, "second": second});
        match kind {
            "" => return None,
            "hinge" | "slider" => {
                fields["limits"] = json!(self.decide(owner, "limits").choose(&[None, Some([-0.1, 0.5])]))
            }
            // At its default length a rope is just taut, so rounding would decide whether it pulls in the first step.
            "rope" if !self.has_collisions => fields["length"] = 20.into(),
            "spring" => fields["stiffness"] = self.decide(owner, "stiffness").choose(&[10, 50]).into(),
            _ => {}
        }
        let transform = make_component("faset.transform", json!({"position": self.decide_vector(owner, "anchor", 1)}));
        let mut entity = make_entity(&format!("{body_id}-joint"), [transform, make_component("faset.joint", fields)]);
        entity["parent"] = json!(self.decide(owner, "is_child").one_in(2).then_some(body_id));
        Some(entity)
    }
}

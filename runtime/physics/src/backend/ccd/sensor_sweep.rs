//! Correction: reports a begin event and an end event for a sensor that a body enters and leaves within one step.
//!
//! Rapier defect: its narrow phase tests sensors only at the poses between steps, and its CCD sweeps neither kinematic
//! bodies nor ordinary bodies against moving sensors.
//!
//! Regression test: `tests::events::sensor_detects_moving_bodies_at_any_speed`.

use super::super::bodies::{BodyStore, ColliderData, ContactKey, create_sensor_event, to_end_event};
use super::super::math::Vector;
use super::swept_pair::SweptPair;
use crate::collider_properties::ColliderId;
use crate::correction::Correction;
use faset_gameplay::{Collision, Entity};

struct Crossing {
    id: ColliderId,
    other_id: ColliderId,
    point: Vector,
}

#[derive(Default)]
pub struct SensorCrossings(Vec<Crossing>);

impl SensorCrossings {
    /// At least one collider of `pair` is a sensor.
    pub fn test_pair(&mut self, store: &BodyStore, pair: SweptPair) {
        let motion = pair.compute_relative_motion(store);
        let Some(hit) = motion.start.sweep_against(motion.other_start, motion.displacement, 0.0) else { return };
        let point = motion.other_start.pose * hit.witness2;
        let (id, other_id) = (pair.collider.get_id_at(point), pair.other.get_id_at(point));
        // The contact tracker reports an overlap that exists at either end of the step.
        let get_end_shape = |collider: &ColliderData| store.rapier.get_posed_shape(collider.handle);
        if hit.time_of_impact > 0.0
            && !owns_contact(store, pair.collider, other_id)
            && !owns_contact(store, pair.other, id)
            && !get_end_shape(pair.collider).intersects(get_end_shape(pair.other))
            && Correction::SensorSweep.is_enabled()
        {
            self.0.push(Crossing { id, other_id, point });
        }
    }

    pub fn emit_events(mut self, events: &mut Vec<(Entity, Collision)>) {
        // The segments of a chain share one id.
        self.0.sort_by_key(|crossing| (crossing.id, crossing.other_id));
        self.0.dedup_by_key(|crossing| (crossing.id, crossing.other_id));
        for Crossing { id, other_id, point } in self.0 {
            let begin_event = create_sensor_event(ContactKey { other: other_id, collider_index: id.index }, point);
            events.extend([(id.entity, begin_event), (id.entity, to_end_event(begin_event))]);
        }
    }
}

fn owns_contact(store: &BodyStore, collider: &ColliderData, other: ColliderId) -> bool {
    collider.body().is_some_and(|body| {
        let key = ContactKey { other, collider_index: collider.id().index };
        store.bodies[body].active_contacts.find_index(key).is_some()
    })
}

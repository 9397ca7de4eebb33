//! A Box2D or Box3D world with walkers, in the dimension of the module that includes it.
//!
//! Nothing is destroyed before the world is dropped, so every id stored here is valid.

use bench_common::{Body, FIXED_DELTA, GRAVITY, Peer, SUBSTEPS, Snapshot, Walker, is_supporting};

use super::{FIXED_ROTATION, api, create_shape, from_engine, get_manifolds, to_engine};

pub struct World {
    id: api::WorldId,
    dynamic_bodies: Vec<api::BodyId>,
    walkers: Vec<(api::BodyId, api::ShapeId, Walker)>,
    /// Reused, so that the ground check does not allocate.
    contacts: Vec<api::ContactData>,
}

impl World {
    pub fn new(threads: usize) -> Self {
        // SAFETY: the definition starts from the library's default, as it requires.
        let id = unsafe {
            let mut def = api::default_world_def();
            def.gravity = to_engine(GRAVITY);
            // With no task callbacks, the library runs its own scheduler.
            def.workerCount = threads as _;
            api::create_world(&def)
        };
        Self { id, dynamic_bodies: Vec::new(), walkers: Vec::new(), contacts: Vec::new() }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: this is the id's last use.
        unsafe { api::destroy_world(self.id) }
    }
}

impl Peer for World {
    fn add_body(&mut self, body: &Body) {
        // SAFETY: the definitions start from the library's defaults, and the ids are valid.
        let (id, shape) = unsafe {
            let mut def = api::default_body_def();
            def.position = to_engine(body.position);
            if body.dynamic {
                def.type_ = api::DYNAMIC_BODY;
            }
            if body.fixed_rotation {
                def.motionLocks = FIXED_ROTATION;
            }
            let id = api::create_body(self.id, &def);
            let mut shape_def = api::default_shape_def();
            shape_def.density = 1.0;
            (id, create_shape(id, shape_def, body))
        };
        if body.dynamic {
            self.dynamic_bodies.push(id);
        }
        self.walkers.extend(body.walker.map(|walker| (id, shape, walker)));
    }

    fn run_tick(&mut self, tick: u32) {
        // SAFETY: the ids are valid.
        unsafe {
            for (body, shape, walker) in &mut self.walkers {
                let mut velocity = api::velocity(*body);
                velocity.x =
                    walker.compute_velocity_x(tick, is_grounded(*body, *shape, &mut self.contacts), velocity.x);
                api::set_velocity(*body, velocity);
            }
            api::step(self.id, FIXED_DELTA, SUBSTEPS as _);
        }
    }

    fn take_snapshot(&mut self) -> Snapshot {
        // SAFETY: the ids are valid.
        unsafe {
            Snapshot {
                body_count: api::counters(self.id).bodyCount as usize,
                positions: self.dynamic_bodies.iter().map(|&body| from_engine(api::position(body))).collect(),
                awake_count: Some(self.dynamic_bodies.iter().filter(|&&body| api::is_awake(body)).count()),
                grounded_ticks: self.walkers.iter().map(|(_, _, walker)| walker.grounded_ticks).sum(),
            }
        }
    }
}

/// # Safety
/// `body` must be valid.
unsafe fn is_grounded(body: api::BodyId, shape: api::ShapeId, contacts: &mut Vec<api::ContactData>) -> bool {
    contacts.clear();
    // SAFETY: the library writes at most `capacity` contacts, all touching, and returns their count.
    unsafe {
        let capacity = api::contact_capacity(body);
        contacts.reserve(capacity as usize);
        let count = api::contact_data(body, contacts.as_mut_ptr(), capacity);
        contacts.set_len(count as usize);
        contacts.iter().any(|contact| {
            get_manifolds(contact).iter().any(|manifold| {
                let separations = manifold.points[..manifold.pointCount as usize].iter().map(|point| point.separation);
                is_supporting(contact.shapeIdA.index1 == shape.index1, manifold.normal.y, separations)
            })
        })
    }
}

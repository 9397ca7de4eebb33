//! The code that is specific to Box3D.

#[path = "world.rs"]
mod world;

use bench_common::{Body, Shape, Vector};
use boxddd_sys::ffi;
pub use world::World;

/// The functions and types that both libraries have, under common names.
mod api {
    pub use boxddd_sys::ffi::{
        b3Body_GetContactCapacity as contact_capacity, b3Body_GetContactData as contact_data,
        b3Body_GetLinearVelocity as velocity, b3Body_GetPosition as position, b3Body_IsAwake as is_awake,
        b3Body_SetLinearVelocity as set_velocity, b3BodyId as BodyId, b3BodyType_b3_dynamicBody as DYNAMIC_BODY,
        b3ContactData as ContactData, b3CreateBody as create_body, b3CreateWorld as create_world,
        b3DefaultBodyDef as default_body_def, b3DefaultShapeDef as default_shape_def,
        b3DefaultWorldDef as default_world_def, b3DestroyWorld as destroy_world, b3ShapeDef as ShapeDef,
        b3ShapeId as ShapeId, b3World_GetCounters as counters, b3World_Step as step, b3WorldId as WorldId,
    };
}

const FIXED_ROTATION: ffi::b3MotionLocks = ffi::b3MotionLocks {
    angularX: true,
    angularY: true,
    angularZ: true,
    linearX: false,
    linearY: false,
    linearZ: false,
};

fn to_engine([x, y, z]: Vector) -> ffi::b3Vec3 {
    ffi::b3Vec3 { x, y, z }
}

fn from_engine(vector: ffi::b3Vec3) -> Vector {
    [vector.x, vector.y, vector.z]
}

/// # Safety
/// `owner` must be valid.
unsafe fn create_shape(owner: api::BodyId, mut def: api::ShapeDef, body: &Body) -> api::ShapeId {
    def.baseMaterial.friction = body.friction;
    // SAFETY: the caller guarantees that `owner` is valid, and Box3D copies the definition and the geometry.
    unsafe {
        match body.shape {
            Shape::Box { half_extents: [x, y, z] } => {
                // The hull's header is followed by its arrays, so the pointer must cover the whole struct.
                let hull = ffi::b3MakeBoxHull(x, y, z);
                ffi::b3CreateHullShape(owner, &def, (&raw const hull).cast())
            }
            Shape::Ball { radius } => {
                ffi::b3CreateSphereShape(owner, &def, &ffi::b3Sphere { center: to_engine([0.0; 3]), radius })
            }
        }
    }
}

/// # Safety
/// The contact must be a touching one, read since the last step.
unsafe fn get_manifolds(contact: &api::ContactData) -> &[ffi::b3Manifold] {
    // SAFETY: such a contact points to this many manifolds, which last until the next step.
    unsafe { std::slice::from_raw_parts(contact.manifolds, contact.manifoldCount as usize) }
}

//! The code that is specific to Box2D.

#[path = "world.rs"]
mod world;

use bench_common::{Body, Shape, Vector};
use boxdd_sys::ffi;
pub use world::World;

/// The functions and types that both libraries have, under common names.
mod api {
    pub use boxdd_sys::ffi::{
        b2Body_GetContactCapacity as contact_capacity, b2Body_GetContactData as contact_data,
        b2Body_GetLinearVelocity as velocity, b2Body_GetPosition as position, b2Body_IsAwake as is_awake,
        b2Body_SetLinearVelocity as set_velocity, b2BodyId as BodyId, b2BodyType_b2_dynamicBody as DYNAMIC_BODY,
        b2ContactData as ContactData, b2CreateBody as create_body, b2CreateWorld as create_world,
        b2DefaultBodyDef as default_body_def, b2DefaultShapeDef as default_shape_def,
        b2DefaultWorldDef as default_world_def, b2DestroyWorld as destroy_world, b2ShapeDef as ShapeDef,
        b2ShapeId as ShapeId, b2World_GetCounters as counters, b2World_Step as step, b2WorldId as WorldId,
    };
}

const FIXED_ROTATION: ffi::b2MotionLocks = ffi::b2MotionLocks { angularZ: true, linearX: false, linearY: false };

fn to_engine([x, y, _]: Vector) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

fn from_engine(vector: ffi::b2Vec2) -> Vector {
    [vector.x, vector.y, 0.0]
}

/// # Safety
/// `owner` must be valid.
unsafe fn create_shape(owner: api::BodyId, mut def: api::ShapeDef, body: &Body) -> api::ShapeId {
    def.material.friction = body.friction;
    // SAFETY: the caller guarantees that `owner` is valid, and Box2D copies the definition and the geometry.
    unsafe {
        match body.shape {
            Shape::Box { half_extents: [x, y, _] } => ffi::b2CreatePolygonShape(owner, &def, &ffi::b2MakeBox(x, y)),
            Shape::Ball { radius } => {
                ffi::b2CreateCircleShape(owner, &def, &ffi::b2Circle { center: to_engine([0.0; 3]), radius })
            }
        }
    }
}

/// # Safety
/// Always safe. The signature matches Box3D's, whose contacts point into the world.
unsafe fn get_manifolds(contact: &api::ContactData) -> &[ffi::b2Manifold] {
    std::slice::from_ref(&contact.manifold)
}

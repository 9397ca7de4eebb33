//! Every tolerance and threshold that affects a result, each with its unit and its reason.
//!
//! The values suit bodies that measure from about 0.1 m to tens of meters. Changing one changes state hashes.

// General

/// Gameplay code shares these two. A contact supports a body if the cosine between its normal and the up direction
/// exceeds `SUPPORT_DOT` and its separation is at most `SUPPORT_GAP` (m). A contact ends beyond `SUPPORT_GAP`, which is
/// also Rapier's prediction distance.
pub use faset_gameplay::{SUPPORT_DOT, SUPPORT_GAP};
/// Unit: m. Shapes that are closer than this are touching. Rapier's CCD stops a body at about this separation.
pub const LINEAR_SLOP: f32 = 0.005;
/// Unit: m. Faces that are level and adjacent to within this distance form one surface. It absorbs `f32` rounding
/// several kilometers from the origin, and is far below any deliberate step.
pub const COPLANAR_TOLERANCE: f32 = 0.002;
/// Unit: cosine. A direction within about 2.5° of a face normal is that normal, since GJK normals are approximate.
pub const FACE_NORMAL_COSINE: f32 = 0.999;
/// Unit: m/s. It exceeds any gameplay speed, and keeps the state of a diverging body finite.
pub const MAX_LINEAR_SPEED: f32 = 1e6;
/// Unit: m²/s². A larger squared speed is reported as capped. It is below the cap because Rapier's clamp rounds.
pub const CAPPED_SPEED_SQUARED: f32 = 0.999 * MAX_LINEAR_SPEED * MAX_LINEAR_SPEED;

// Static geometry

/// Unit: tiles per axis. A longer merged box would lose contact precision.
pub const MAX_MERGED_TILES: usize = 128;
/// Unit: m. Smaller boxes are not merged, since `COPLANAR_TOLERANCE` would be a large part of their size.
pub const MIN_TILE_SIZE: f32 = 10.0 * COPLANAR_TOLERANCE;
/// Unit: m. Tile boundaries this close are the same grid line. Two such errors stay within `COPLANAR_TOLERANCE`.
pub const TILE_ALIGNMENT_TOLERANCE: f32 = COPLANAR_TOLERANCE / 2.0;
/// Unit: m. How far past an edge a neighbor must extend for the edge to be internal. It exceeds
/// `COPLANAR_TOLERANCE` so that a neighbor that ends at the same edge does not count.
pub const EDGE_PROBE_DISTANCE: f32 = 2.5 * COPLANAR_TOLERANCE;
/// Unit: sine. A contact normal that deviates less from a face normal needs no correction.
pub const MIN_NORMAL_DEVIATION: f32 = 1e-4;
/// Unit: cosine. A contact normal this nearly opposite to a face normal is on the back of the surface.
pub const BACK_FACE_COSINE: f32 = -0.99;
/// Unit: m². It prevents a division by zero when projecting onto a degenerate segment.
pub const MIN_SEGMENT_LENGTH_SQUARED: f32 = 1e-12;

// Streaming

/// Unit: shapes. Up to this count, loading all static shapes into Rapier is cheaper than streaming them.
pub const STREAMING_THRESHOLD: usize = 256;
/// Unit: m. The padding of a body's streaming region, so that the region is recomputed only every few steps.
pub const STREAMING_MARGIN: f32 = 2.0;
/// Unit: m. The padding around a body's predicted motion that must stay loaded, for velocity changes within a step.
pub const PREDICTION_MARGIN: f32 = STREAMING_MARGIN / 4.0;
/// Unit: steps. How far a streaming region extends along the velocity, so that a fast body can also reuse it.
pub const STREAMING_LOOKAHEAD_STEPS: f32 = 4.0;

// Narrow phase

/// Unit: m. From this half extent on, GJK and EPA lose precision on a box, so it is cropped.
pub const LARGE_BOX_HALF_EXTENT: f32 = 4.0;
/// Unit: m. The offset between touching shapes while GJK runs, well clear of its degenerate case at zero separation.
pub const GJK_SEPARATION_OFFSET: f32 = 2.0 * LINEAR_SLOP;
/// Unit: m. The box-on-face fast path needs this clearance from the face's edges and at most this penetration, so that
/// no other axis can be the separating one.
pub const BOX_FACE_MARGIN: f32 = 0.05;

// Contact modifiers

/// Unit: cosine. A one-way collider is solid where its normal is within 60° of its local +Y, so slopes still hold.
pub const ONE_WAY_SOLID_COSINE: f32 = 0.5;
/// Unit: m/s. A body that separates from a one-way collider faster is still passing through it; solver noise is slower.
pub const ONE_WAY_RISING_SPEED: f32 = 0.1;
/// Unit: fraction of the approach speed. An impact with less sliding and rotation than this is symmetric.
pub const SYMMETRIC_IMPACT_TOLERANCE: f32 = 0.02;
/// Unit: m. The largest separation at which Rapier's CCD leaves a body that it has stopped.
pub const CCD_STOP_SEPARATION: f32 = LINEAR_SLOP + COPLANAR_TOLERANCE;

// Continuous collision detection

/// Unit: fraction of the kinetic energy. A smaller gain in one step is rounding error.
pub const ENERGY_TOLERANCE: f32 = 1e-4;
/// Unit: CCD thicknesses per step. Above this speed a soft contact lets a body sink through what it hits.
pub const TOI_MARGIN_SPEED: f32 = 20.0;
/// Unit: fraction of `speed * delta`. A body that moved less in a step was stopped by CCD; the rest allows for
/// rounding.
pub const CCD_STOPPED_FRACTION: f32 = 0.99;

// Contact events

/// Unit: m. A smaller motion cannot change a contact's state noticeably, so the contacts are not rechecked.
pub const CONTACT_CACHE_DISTANCE: f32 = 0.001;
/// Unit: bodies. A body with this many neighbors is in a pile, where per-contact work dominates the step.
pub const PILE_NEIGHBOR_COUNT: u8 = 3;
/// Unit: m. How far a body in a pile moves before it is rechecked, in case it has left the pile.
pub const PILE_CACHE_DISTANCE: f32 = 0.5;
/// Unit: m/s. A pair that approaches faster has not collided yet. Delaying its begin event lets it carry the impulse.
pub const APPROACH_SPEED_THRESHOLD: f32 = 0.05;
/// Unit: m. Manifold points within this of the smallest separation are averaged, so a flat contact reports its center.
pub const FLAT_CONTACT_TOLERANCE: f32 = COPLANAR_TOLERANCE / 2.0;

// Queries

/// Unit: sine. A cast at a shallower angle runs along a surface and does not hit it, despite rounding in its direction.
pub const GRAZING_SINE: f32 = 0.005;
/// Unit: m. A point this close to a surface is on it. It absorbs the rounding of a previous hit point.
pub const SURFACE_TOLERANCE: f32 = 1e-4;

// Handles

/// Unit: slots per arena. Beyond this many unused ones, a group takes another's, which bounds the size of a world copy.
pub const MAX_RESERVED_SLOTS: usize = 1024;

// Meshes

/// Unit: m. A shorter segment of a chain is skipped, as is a triangle whose edges span less than this length squared.
/// Validation requires one face of twice this size.
pub const MIN_FACE_SIZE: f32 = 5e-5;

// Sleep

/// Unit: m/s. A body without contact impulses stays awake above this speed, since nothing would stop it.
pub const FREE_SLEEP_SPEED: f32 = 0.001;
/// Unit: m/s. A body that slides or rolls steadily stays awake above this speed. A settling pile is slower or unsteady.
pub const STEADY_SLEEP_SPEED: f32 = 0.01;
/// Unit: fraction of the speed per second. Motion that changes less is steady, and not braking or jitter.
pub const STEADY_ACCELERATION_RATIO: f32 = 0.5;

// Joints and kinematic targets

/// Unit: 1/s. The damping of a velocity motor. It is so high that only the maximum force limits the motor.
pub const MOTOR_GAIN: f32 = 1e9;
/// Unit: m, or rad. A kinematic body this close to its target is not snapped, which would recompute its contacts.
pub const TARGET_TOLERANCE: f32 = 1e-4;

//! The limits on a project's size. Each is far above real use, and input that exceeds one is rejected early.

/// The maximum size of one file (a scene, a replay, an image or a mesh), in bytes.
pub const FILE_BYTES: u64 = 256 << 20;
/// The maximum source length of one entity, instance or replay line, in bytes.
pub const VALUE_BYTES: usize = 16 << 20;
/// The maximum number of keys in one object of a scene or a replay.
pub const KEYS_IN_OBJECT: usize = 10_000;
/// The maximum number of entities in a world, or in a scene with its templates expanded. Each instance counts as one.
pub const ENTITIES: usize = 1_000_000;
/// The maximum size of a scene with its templates expanded, in bytes.
pub const EXPANDED_BYTES: usize = 1 << 30;
/// The maximum nesting depth of templates.
pub const TEMPLATE_DEPTH: usize = 32;
/// The maximum length of an id or an action name, in bytes.
pub const ID_BYTES: usize = 1024;
/// The maximum number of buttons and axes in a scene.
pub const ACTIONS: usize = 256;
/// The maximum tick in a replay: half a year at 60 Hz.
pub const LAST_TICK: u64 = 1_000_000_000;
/// The maximum width and height of an image, in pixels.
pub const IMAGE_SIDE: u32 = 8192;
/// The maximum number of spawns and component changes that gameplay queues in one tick.
pub const SPAWNS_PER_TICK: usize = 100_000;
/// The maximum number of messages that behaviors send in one tick.
pub const MESSAGES_PER_TICK: usize = 100_000;
/// The maximum number of components on one entity.
pub const COMPONENTS: usize = 256;
/// The maximum number of colliders on one body.
pub const COLLIDERS: usize = 10_000;
/// The maximum number of points in one convex shape.
pub const CONVEX_POINTS: usize = 10_000;
/// The minimum half extent or radius of a collider after scaling, in meters.
pub const LEAST_SIZE: f32 = 1e-4;
/// The maximum size, distance, speed or acceleration that is passed to physics, in meters and seconds.
pub const MAGNITUDE: f32 = 1e6;
/// The valid range of a body's mass, in kilograms.
pub const MASS: std::ops::RangeInclusive<f32> = 1e-12..=1e15;
/// The minimum `fixed_delta`, in seconds.
pub const LEAST_FIXED_DELTA: f64 = 1e-6;
/// The maximum number of errors in one report.
pub const MISTAKES: usize = 100;

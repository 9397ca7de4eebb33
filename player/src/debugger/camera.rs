//! The debugger's camera. It uses the game's view until the user moves it or follows an entity.

use faset_gameplay::glam::{EulerRot, Quat, Vec2, Vec3};
use faset_runtime::render_extract::{Projection, Viewpoint};

/// The zoom factor per wheel notch.
const ZOOM_STEP: f32 = 1.15;
/// The rotation for a drag across the viewport's height, in radians.
const ORBIT_RATE: f32 = 3.0;
const LOOK_RATE: f32 = 1.5;
/// The factor per wheel notch.
const FLY_SPEED_STEP: f32 = 1.3;
/// In m/s.
const MIN_FLY_SPEED: f32 = 0.05;
const MAX_FLY_SPEED: f32 = 2_000.0;
const SCREEN_CENTER: Vec2 = Vec2::splat(0.5);
/// In radians.
const MAX_PITCH: f32 = 1.55;
/// The range of the view height in 2D, and of the pivot depth in 3D, in meters.
const MIN_ZOOM_DISTANCE: f32 = 0.02;
const MAX_ZOOM_DISTANCE: f32 = 20_000.0;

/// A gesture. Positions are in screen coordinates.
#[derive(Clone, Copy)]
pub enum CameraMotion {
    Pan {
        from: Vec2,
        to: Vec2,
    },
    Orbit {
        from: Vec2,
        to: Vec2,
    },
    /// Rotates the camera about its own position.
    Look {
        from: Vec2,
        to: Vec2,
    },
    /// Moves the camera at its fly speed. `displacement` is in its local space, and in seconds.
    Fly {
        displacement: Vec3,
    },
    ChangeFlySpeed {
        notches: f32,
    },
    /// The point at `center` stays there.
    Zoom {
        notches: f32,
        center: Vec2,
    },
}

#[derive(Default)]
pub struct DebugCamera {
    /// `None` while the game's camera is in use.
    free_camera: Option<FreeCamera>,
    is_following: bool,
}

impl DebugCamera {
    pub fn is_detached(&self) -> bool {
        self.free_camera.is_some()
    }

    pub fn is_following(&self) -> bool {
        self.is_following
    }

    pub fn set_following(&mut self, is_following: bool) {
        self.is_following = is_following;
    }

    /// Starts a free camera at `view`, unless there already is one.
    pub fn detach(&mut self, view: Viewpoint, pivot_depth: f32) {
        self.free_camera.get_or_insert_with(|| FreeCamera::new(view, pivot_depth));
    }

    /// Moves the free camera, if there is one. Panning and flying stop following.
    pub fn apply_motion(&mut self, motion: CameraMotion, aspect: f32) {
        let Some(camera) = &mut self.free_camera else { return };
        camera.view.aspect = aspect;
        match motion {
            CameraMotion::Pan { from, to } => {
                self.is_following = false;
                camera.align_point(camera.unproject(from), to);
            }
            CameraMotion::Orbit { from, to } => camera.orbit(from, to),
            CameraMotion::Look { from, to } => {
                self.is_following = false;
                camera.rotate((from - to) * LOOK_RATE);
            }
            CameraMotion::Fly { displacement } => {
                self.is_following = false;
                camera.view.pose.position += camera.view.pose.orientation * displacement * camera.fly_speed;
            }
            CameraMotion::ChangeFlySpeed { notches } => {
                camera.fly_speed =
                    (camera.fly_speed * FLY_SPEED_STEP.powf(notches)).clamp(MIN_FLY_SPEED, MAX_FLY_SPEED);
            }
            CameraMotion::Zoom { notches, center } => camera.zoom(notches, center),
        }
    }

    /// Returns this frame's view. While following, `selected_position` is kept at its center.
    pub fn update(&mut self, game_view: Viewpoint, selected_position: Option<Vec3>) -> Viewpoint {
        // A scene change can switch between 2D and 3D.
        self.free_camera.take_if(|camera| camera.view.is_orthographic() != game_view.is_orthographic());
        let followed_position = selected_position.filter(|_| self.is_following);
        if let Some(position) = followed_position {
            self.detach(game_view, game_view.pose.position.distance(position));
        }
        let Some(camera) = &mut self.free_camera else { return game_view };
        camera.view.aspect = game_view.aspect;
        if let Some(position) = followed_position {
            camera.align_point(position, SCREEN_CENTER);
        }
        camera.view
    }
}

struct FreeCamera {
    view: Viewpoint,
    /// The view depth of the point that the camera orbits. It is 0 in 2D.
    pivot_depth: f32,
    /// In m/s.
    fly_speed: f32,
}

impl FreeCamera {
    fn new(view: Viewpoint, pivot_depth: f32) -> Self {
        let pivot_depth =
            if view.is_orthographic() { 0.0 } else { pivot_depth.clamp(MIN_ZOOM_DISTANCE, MAX_ZOOM_DISTANCE) };
        // The distance to what is in view gives the scale of the scene.
        Self { view, pivot_depth, fly_speed: (pivot_depth / 2.0).clamp(MIN_FLY_SPEED, MAX_FLY_SPEED) }
    }

    /// Returns the world point at the pivot's depth that projects to `screen_position`.
    fn unproject(&self, screen_position: Vec2) -> Vec3 {
        self.view.screen_to_world(screen_position, self.pivot_depth)
    }

    /// Translates the camera so that `point` is at the pivot's depth and projects to `screen_position`.
    fn align_point(&mut self, point: Vec3, screen_position: Vec2) {
        let translation = point - self.unproject(screen_position);
        self.view.pose.position += if self.view.is_orthographic() { translation.with_z(0.0) } else { translation };
    }

    fn orbit(&mut self, from: Vec2, to: Vec2) {
        let pivot = self.unproject(SCREEN_CENTER);
        self.rotate((from - to) * ORBIT_RATE);
        self.align_point(pivot, SCREEN_CENTER);
    }

    /// Adds to the yaw and the pitch. `angles.x` is scaled by the aspect ratio, as screen coordinates are.
    fn rotate(&mut self, angles: Vec2) {
        let (yaw, pitch, _) = self.view.pose.orientation.to_euler(EulerRot::YXZ);
        let pitch = (pitch + angles.y).clamp(-MAX_PITCH, MAX_PITCH);
        self.view.pose.orientation = Quat::from_euler(EulerRot::YXZ, yaw + angles.x * self.view.aspect, pitch, 0.0);
    }

    fn zoom(&mut self, notches: f32, center: Vec2) {
        let point = self.unproject(center);
        let distance = match &mut self.view.projection {
            Projection::Orthographic { height } => height,
            Projection::Perspective { .. } => &mut self.pivot_depth,
        };
        *distance = (*distance / ZOOM_STEP.powf(notches)).clamp(MIN_ZOOM_DISTANCE, MAX_ZOOM_DISTANCE);
        self.align_point(point, center);
    }
}

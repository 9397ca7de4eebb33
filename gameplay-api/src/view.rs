//! The interface through which a callback reads the game, and the calls to the host behind it.

use crate::abi::{HostHandle, Instance, Request, TickContext, TransformSpace};
use crate::guest::Store;
use crate::serialization::{self, Value};
use crate::{
    Behavior, Builtin, Component, Contact, Dimension, Entity, Error, Filter, Hit, Input, JointState, Motion, Pose,
    Probe, Query, Result, Transform,
};
use glam::Vec3;
use serde::de::DeserializeOwned;
use std::any::TypeId;
use std::ops::Deref;

/// The simulation clock, which pauses and rewinds with the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    /// The current tick. It is 0 in the first `on_start`.
    pub tick: u64,
    /// The fixed time step, in seconds.
    pub delta: f32,
    /// The number of physics substeps per tick.
    pub substeps: u32,
    /// The game time at the end of this tick.
    pub seconds: f64,
}

/// Returns the unit vector opposite to `gravity`, or +Y if `gravity` is zero.
pub fn up_against(gravity: Vec3) -> Vec3 {
    (-gravity).normalize_or(Vec3::Y)
}

/// Read-only access to the game. [`Game`](crate::Game) and [`Frame`](crate::Frame) dereference to it.
///
/// A call fails if a handle is stale, or if the entity lacks the requested body or component.
pub struct View<'a> {
    pub(crate) host: &'a HostHandle<'a>,
    pub(crate) context: &'a TickContext,
    pub(crate) store: &'a Store,
    /// The instance whose callback is running.
    pub(crate) caller: Instance,
    /// Set by the default body of an update callback, to the behavior type that did not override it.
    pub(crate) default_callback_type: Option<TypeId>,
}

/// # Global state
impl View<'_> {
    /// Returns the simulation clock.
    pub fn time(&self) -> Time {
        let TickContext { tick, delta, substeps, seconds, .. } = *self.context;
        Time { tick, delta: delta as f32, substeps, seconds }
    }

    /// Returns the clock from the start of the current scene. Unlike [`View::time`], it is the same whether the scene
    /// was launched, loaded or restarted.
    pub fn scene_time(&self) -> Time {
        Time { tick: self.context.scene_tick, seconds: self.context.scene_seconds, ..self.time() }
    }

    /// Returns this tick's input.
    pub fn input(&self) -> Input<'_> {
        Input(self)
    }

    /// Returns whether the scene is 2D or 3D.
    pub fn dimension(&self) -> Dimension {
        self.context.dimension
    }

    /// Returns the gravity, in m/s².
    pub fn gravity(&self) -> Vec3 {
        self.context.gravity
    }

    /// Returns the unit vector opposite to gravity, or +Y if gravity is zero.
    pub fn up(&self) -> Vec3 {
        up_against(self.gravity())
    }

    /// Returns whether physics is [frozen](crate::Game::freeze).
    pub fn is_frozen(&self) -> bool {
        self.context.frozen
    }

    /// Returns the state that the previous scene [passed](crate::Game::load_scene_with) to this one, if there is any.
    #[track_caller]
    pub fn carried<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let state: Value = self.request_value(&Request::Carried)?;
        let result = serialization::deserialize::<Option<T>>(&state, self.dimension());
        // Unknown keys are allowed, so that a scene can read a subset of the fields.
        match result.errors.iter().find(|error| error.target == serialization::ErrorTarget::Value) {
            Some(error) => {
                Err(Error::new(format_args!("the carried state does not match the requested type: {error}")))
            }
            None => Ok(result.value.flatten()),
        }
    }
}

/// # Entities and components
impl<'a> View<'a> {
    /// Returns the entity with `id`, if there is one.
    pub fn try_find(&self, id: &str) -> Option<Entity> {
        Some(self.host.find(id.into())).filter(|&entity| entity != Entity::NONE)
    }

    /// Returns the entity with `id`. `"gate/leaf"` is the entity `leaf` in the template instance `gate`.
    #[track_caller]
    pub fn find(&self, id: &str) -> Result<Entity> {
        let Some(entity) = self.try_find(id) else {
            return Err(Error::new(format_args!("no entity has the id {id:?}")));
        };
        Ok(entity)
    }

    /// Returns the entity of `member`'s template instance whose id in the template file is `source_id`.
    #[track_caller]
    pub fn part(&self, member: Entity, source_id: &str) -> Result<Entity> {
        self.request_value(&Request::Part(member, source_id))
    }

    /// Returns whether `entity` exists: from the call that spawns it to the end of the tick in which it is destroyed.
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.host.is_alive(entity)
    }

    /// Returns whether `entity` was [destroyed](crate::Game::destroy) in this tick, and so will be removed in the next.
    ///
    /// If two bodies touch one coin in the same tick, both get the event. The second can use this to skip the coin.
    pub fn is_doomed(&self, entity: Entity) -> bool {
        self.request_value(&Request::IsDoomed(entity)).unwrap_or(false)
    }

    /// Returns the id of `entity`. A destroyed entity's id is readable until its contact end events are delivered.
    #[track_caller]
    pub fn id(&self, entity: Entity) -> Result<String> {
        self.request_value(&Request::Id(entity))
    }

    /// Returns the name of `entity`, or its id if it has no name.
    #[track_caller]
    pub fn name(&self, entity: Entity) -> Result<String> {
        self.request_value(&Request::Name(entity))
    }

    /// Returns the parent of `entity`.
    #[track_caller]
    pub fn parent(&self, entity: Entity) -> Result<Option<Entity>> {
        self.request_value(&Request::Parent(entity))
    }

    /// Returns the children of `entity`, in entity order.
    #[track_caller]
    pub fn children(&self, entity: Entity) -> Result<Vec<Entity>> {
        self.request_value(&Request::Children(entity))
    }

    /// Returns the transform of `entity` relative to its parent.
    #[track_caller]
    pub fn transform(&self, entity: Entity) -> Result<Transform> {
        self.call_host(|transform| self.host.transform(entity, TransformSpace::Local, transform))
    }

    /// Returns the world-space transform of `entity`.
    #[track_caller]
    pub fn world_transform(&self, entity: Entity) -> Result<Transform> {
        self.call_host(|transform| self.host.transform(entity, TransformSpace::World, transform))
    }

    /// Returns the world-space position of `entity`.
    #[track_caller]
    pub fn position(&self, entity: Entity) -> Result<Vec3> {
        Ok(self.world_transform(entity)?.position)
    }

    /// Returns a copy of the built-in component `C`, if `entity` has one.
    #[track_caller]
    pub fn try_get<C: Builtin>(&self, entity: Entity) -> Result<Option<C>> {
        let component: Option<Component> = self.request_value(&Request::Get(entity, C::TYPE_NAME))?;
        Ok(component.as_ref().and_then(C::of).cloned())
    }

    /// Returns a copy of the built-in component `C`.
    #[track_caller]
    pub fn get<C: Builtin>(&self, entity: Entity) -> Result<C> {
        let Some(component) = self.try_get(entity)? else {
            return Err(self.create_missing_component_error(entity, C::TYPE_NAME));
        };
        Ok(component)
    }

    /// Returns whether `entity` has the behavior `B`.
    pub fn has<B: Behavior>(&self, entity: Entity) -> bool {
        self.store.find_slot_by_type::<B>(entity).is_some()
    }

    /// Borrows the state of another behavior. To change it, [send](crate::Game::send) it a message.
    #[track_caller]
    pub fn behavior<B: Behavior>(&self, entity: Entity) -> Result<impl Deref<Target = B> + use<'a, B>> {
        match self.store.find_slot_by_type::<B>(entity).map(|slot| slot.borrow::<B>()) {
            Some(Some(behavior)) => Ok(behavior),
            Some(None) => {
                Err(Error::new(format_args!("cannot borrow {} during its own callback; use `self`", B::NAME)))
            }
            None => Err(self.create_missing_component_error(entity, B::NAME)),
        }
    }

    /// Returns the entities that have the behavior `B`, in entity order. Those spawned in this tick are not included.
    pub fn entities_with<B: Behavior>(&self) -> Vec<Entity> {
        self.store.list_entities_with::<B>()
    }
}

/// # Bodies and joints
impl View<'_> {
    /// Returns a body's linear velocity in m/s, including the intents submitted so far.
    #[track_caller]
    #[inline]
    pub fn velocity(&self, entity: Entity) -> Result<Vec3> {
        self.call_host(|velocity| self.host.velocity(entity, velocity))
    }

    /// Returns a body's velocities, mass and sleep state.
    #[track_caller]
    pub fn motion(&self, entity: Entity) -> Result<Motion> {
        self.call_host(|motion| self.host.motion(entity, motion))
    }

    /// Returns whether a contact from the last step [supports](Contact::supports) the body.
    ///
    /// It is false before the body's first step, and between a teleport and the next step.
    #[track_caller]
    #[inline]
    pub fn grounded(&self, entity: Entity) -> Result<bool> {
        self.call_host(|grounded| self.host.grounded(entity, grounded))
    }

    /// Returns a body's contacts from the last step, including speculative contacts and sensor overlaps.
    #[track_caller]
    pub fn contacts(&self, entity: Entity) -> Result<Vec<Contact>> {
        self.call_host(|contacts: &mut Vec<_>| self.host.contacts(entity, contacts.into()))
    }

    /// Returns the supporting contact whose normal is closest to up, if the body is grounded.
    #[track_caller]
    pub fn ground(&self, entity: Entity) -> Result<Option<Contact>> {
        let up = self.up();
        let supporting_contacts = self.contacts(entity)?.into_iter().filter(|contact| contact.supports(up));
        Ok(supporting_contacts.min_by(|a, b| b.normal.dot(up).total_cmp(&a.normal.dot(up))))
    }

    /// Returns the state of the joint on `entity` after the last step.
    #[track_caller]
    pub fn joint_state(&self, entity: Entity) -> Result<JointState> {
        self.request_value(&Request::JointState(entity))
    }
}

/// # Spatial queries
impl View<'_> {
    /// Returns the first hit on the segment from `origin` to `origin + displacement`.
    #[track_caller]
    pub fn cast_ray(&self, origin: Vec3, displacement: Vec3, filter: Filter) -> Result<Option<Hit>> {
        self.cast_shape(Probe::Point, origin, displacement, filter)
    }

    /// Returns the first hit of `probe` as it moves from `start` by `displacement`.
    #[track_caller]
    pub fn cast_shape(
        &self,
        probe: Probe,
        start: impl Into<Pose>,
        displacement: Vec3,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        let query = Query { probe, pose: start.into(), travel: displacement, filter };
        Ok(self.run_query(&query, QueryKind::Cast)?.pop())
    }

    /// Returns the colliders that contain `point`, in entity order.
    #[track_caller]
    pub fn overlap_point(&self, point: Vec3, filter: Filter) -> Result<Vec<Hit>> {
        self.overlap_shape(Probe::Point, point, filter)
    }

    /// Returns the colliders that `probe` overlaps at `pose`, in entity order.
    #[track_caller]
    pub fn overlap_shape(&self, probe: Probe, pose: impl Into<Pose>, filter: Filter) -> Result<Vec<Hit>> {
        self.run_query(&Query { probe, pose: pose.into(), travel: Vec3::ZERO, filter }, QueryKind::Overlap)
    }

    /// Returns the entity under the mouse pointer. In order of priority: a visible sprite that is anchored to the
    /// screen, a collider, then a sprite or circle.
    #[track_caller]
    pub fn under_pointer(&self) -> Result<Option<Entity>> {
        self.request_value(&Request::UnderPointer)
    }

    #[track_caller]
    fn run_query(&self, query: &Query, kind: QueryKind) -> Result<Vec<Hit>> {
        self.call_host(|hits: &mut Vec<_>| self.host.query(query, kind == QueryKind::Cast, hits.into()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum QueryKind {
    Cast,
    Overlap,
}

impl View<'_> {
    /// Records that `B` does not override the running update callback, so that the dispatcher stops calling it.
    #[inline]
    pub(crate) fn mark_default_callback<B: Behavior>(&mut self) -> Result {
        self.default_callback_type = Some(TypeId::of::<B>());
        Ok(())
    }

    #[track_caller]
    fn create_missing_component_error(&self, entity: Entity, type_name: &str) -> Error {
        match self.id(entity) {
            Ok(id) => Error::new(format_args!("{id:?} has no {type_name}")),
            Err(stale_handle_error) => stale_handle_error,
        }
    }

    /// Runs `call`, which invokes a host function with an output parameter and returns whether it succeeded.
    #[track_caller]
    #[inline]
    pub(crate) fn call_host<T: Default>(&self, call: impl FnOnce(&mut T) -> bool) -> Result<T> {
        let mut output = T::default();
        if call(&mut output) { Ok(output) } else { Err(self.read_host_error()) }
    }

    #[cold]
    #[track_caller]
    fn read_host_error(&self) -> Error {
        let mut message = Vec::new();
        self.host.last_error((&mut message).into());
        Error::new(String::from_utf8_lossy(&message))
    }

    /// Sends `request` and decodes its response.
    #[track_caller]
    pub(crate) fn request_value<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        serialization::decode(&self.send_request(request)?)
    }

    /// Sends a `request` whose response is empty.
    #[track_caller]
    pub(crate) fn send_command(&self, request: &Request) -> Result {
        self.send_request(request).map(drop)
    }

    /// Sends `request` and ignores a failure, for the API methods that return no `Result`.
    pub(crate) fn send_command_unchecked(&self, request: &Request) {
        let _ = self.send_command(request);
    }

    #[track_caller]
    fn send_request(&self, request: &Request) -> Result<Vec<u8>> {
        let request = serialization::encode(request);
        self.call_host(|response: &mut Vec<u8>| self.host.request(&self.caller, request[..].into(), response.into()))
    }
}

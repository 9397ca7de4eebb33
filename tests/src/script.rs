//! A statically linked behavior whose callbacks run a test's closures.
//!
//! The runtime turns a panic in a callback into a diagnostic, and a callback that never runs asserts nothing. Either
//! would let a broken test pass. So a [`Script`] has one handler per event, records how each handler's calls ended,
//! and is verified when its [`TestSession`](crate::TestSession) is dropped. Select ticks and entities with the script's
//! methods, not with an `if` in a handler, which the verification cannot see.

use faset_gameplay::Registration;
use faset_gameplay::abi::OwnedGuest;
use faset_gameplay::prelude::*;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, Location, catch_unwind, resume_unwind};
use std::rc::Rc;

/// Runs the handlers of the thread's current `Script`. The fields hold whatever state a test needs. Their names are
/// part of the state hash, which tests pin.
#[behavior("test.scripted")]
pub struct Scripted {
    /// An integer.
    pub count: i64,
    /// A float.
    pub number: f32,
    /// An entity reference.
    pub other: Entity,
    /// A list, for a log of events.
    pub seen: Vec<String>,
    /// A map whose iteration order is random.
    pub table: HashMap<String, u32>,
}

/// A behavior with state and no callbacks.
#[behavior("test.health")]
pub struct Health {
    /// An integer with a default.
    #[default(3)]
    pub points: i32,
    /// An optional entity reference.
    pub owner: Option<Entity>,
}

impl Behavior for Health {}

/// A behavior with an empty `fixed_update`, to measure the cost of a callback.
#[behavior("test.empty")]
struct Empty;

impl Behavior for Empty {
    fn fixed_update(&mut self, _: &mut Game, _: Entity) -> Result {
        Ok(())
    }
}

/// The entry point that `export_behaviors!` generates, without its exported symbols, which the linked examples define.
pub(crate) extern "C" fn create_test_guest() -> OwnedGuest {
    faset_gameplay::create_guest(vec![
        Registration::of::<Scripted>(),
        Registration::of::<Health>(),
        Registration::of::<Empty>(),
    ])
}

/// A call of one of [`Behavior`]'s callbacks, with its arguments.
#[derive(Clone, Copy)]
enum Callback<'a> {
    Start,
    FixedUpdate,
    Collision(&'a Collision),
    Break(f32),
    AfterStep,
    Message(&'a Message),
    Destroy,
}

/// Returns `None` for a callback that it does not handle.
type HandlerFunction = Box<dyn Fn(Callback, &mut Scripted, &mut Game, Entity) -> Option<Result>>;

struct Handler {
    function: HandlerFunction,
    /// Where the test added the handler.
    location: &'static Location<'static>,
    tick: Option<u64>,
    entity_id: Option<&'static str>,
    expects_failure: bool,
    has_succeeded: Cell<bool>,
    /// The message of the first error or panic.
    failure: OnceCell<String>,
}

impl Handler {
    fn run_callback(&self, callback: Callback, state: &mut Scripted, game: &mut Game, me: Entity) -> Result {
        if self.tick.is_some_and(|tick| tick != game.time().tick) {
            return Ok(());
        }
        if let Some(entity_id) = self.entity_id
            && game.id(me)? != entity_id
        {
            return Ok(());
        }
        match catch_unwind(AssertUnwindSafe(|| (self.function)(callback, state, game, me))) {
            Ok(None) => Ok(()),
            Ok(Some(Ok(()))) => {
                self.has_succeeded.set(true);
                Ok(())
            }
            Ok(Some(Err(error))) => {
                self.failure.get_or_init(|| error.to_string());
                Err(error)
            }
            Err(payload) => {
                let message = payload.downcast_ref::<String>().map(String::as_str);
                let message = message.or_else(|| payload.downcast_ref::<&str>().copied());
                self.failure.get_or_init(|| message.unwrap_or("panic").to_owned());
                resume_unwind(payload)
            }
        }
    }
}

/// The handlers that every [`Scripted`] behavior runs, in the order in which they were added.
///
/// A handler gets the behavior's state, the game, the behavior's entity and the callback's argument, if there is one.
/// The test fails if a handler never runs, and if it returns an error or panics without [`Self::expect_failure`].
#[derive(Default)]
pub struct Script {
    handlers: Vec<Handler>,
}

thread_local! {
    static CURRENT_SCRIPT: RefCell<Option<Rc<Script>>> = const { RefCell::new(None) };
}

impl Script {
    /// Creates a script with no handlers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a handler for `on_start`.
    #[track_caller]
    pub fn on_start(self, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.add_handler(move |callback, state, game, me| {
            matches!(callback, Callback::Start).then(|| handler(state, game, me))
        })
    }

    /// Adds a handler for every `fixed_update`.
    #[track_caller]
    pub fn on_every_tick(self, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.add_handler(move |callback, state, game, me| {
            matches!(callback, Callback::FixedUpdate).then(|| handler(state, game, me))
        })
    }

    /// Adds a handler for the `fixed_update` of `tick`.
    #[track_caller]
    pub fn on_tick(self, tick: u64, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.on_every_tick(handler).only_at_tick(tick)
    }

    /// Adds a handler for every `after_step`.
    #[track_caller]
    pub fn after_every_step(self, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.add_handler(move |callback, state, game, me| {
            matches!(callback, Callback::AfterStep).then(|| handler(state, game, me))
        })
    }

    /// Adds a handler for the `after_step` of `tick`.
    #[track_caller]
    pub fn after_step(self, tick: u64, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.after_every_step(handler).only_at_tick(tick)
    }

    /// Adds a handler for `on_collision`.
    #[track_caller]
    pub fn on_collision(
        self,
        handler: impl Fn(&mut Scripted, &mut Game, Entity, &Collision) -> Result + 'static,
    ) -> Self {
        self.add_handler(move |callback, state, game, me| match callback {
            Callback::Collision(collision) => Some(handler(state, game, me, collision)),
            _ => None,
        })
    }

    /// Adds a handler for `on_break`.
    #[track_caller]
    pub fn on_break(self, handler: impl Fn(&mut Scripted, &mut Game, Entity, f32) -> Result + 'static) -> Self {
        self.add_handler(move |callback, state, game, me| match callback {
            Callback::Break(force) => Some(handler(state, game, me, force)),
            _ => None,
        })
    }

    /// Adds a handler for `on_message`.
    #[track_caller]
    pub fn on_message(self, handler: impl Fn(&mut Scripted, &mut Game, Entity, &Message) -> Result + 'static) -> Self {
        self.add_handler(move |callback, state, game, me| match callback {
            Callback::Message(message) => Some(handler(state, game, me, message)),
            _ => None,
        })
    }

    /// Adds a handler for `on_destroy`.
    #[track_caller]
    pub fn on_destroy(self, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.add_handler(move |callback, state, game, me| {
            matches!(callback, Callback::Destroy).then(|| handler(state, game, me))
        })
    }

    /// Adds a handler for every callback that can change the game.
    #[track_caller]
    pub fn on_every_callback(self, handler: impl Fn(&mut Scripted, &mut Game, Entity) -> Result + 'static) -> Self {
        self.add_handler(move |_, state, game, me| Some(handler(state, game, me)))
    }

    /// Restricts the last handler to `tick`.
    pub fn only_at_tick(mut self, tick: u64) -> Self {
        self.last_handler_mut().tick = Some(tick);
        self
    }

    /// Restricts the last handler to the entity `entity_id`.
    pub fn only_for(mut self, entity_id: &'static str) -> Self {
        self.last_handler_mut().entity_id = Some(entity_id);
        self
    }

    /// Requires the last handler to return an error or to panic at least once.
    pub fn expect_failure(mut self) -> Self {
        self.last_handler_mut().expects_failure = true;
        self
    }

    /// Makes this the script of every [`Scripted`] behavior on the current thread.
    pub(crate) fn make_current(self) -> Rc<Self> {
        let script = Rc::new(self);
        CURRENT_SCRIPT.set(Some(script.clone()));
        script
    }

    /// Panics unless every handler has run, with the outcome that the test expects.
    pub(crate) fn verify_handlers(&self) {
        for Handler { location, expects_failure, has_succeeded, failure, .. } in &self.handlers {
            match failure.get() {
                Some(message) => assert!(expects_failure, "the handler at {location} failed: {message}"),
                None if !has_succeeded.get() => panic!("the handler at {location} never ran"),
                None => assert!(!expects_failure, "the handler at {location} did not fail as expected"),
            }
        }
    }

    #[track_caller]
    fn add_handler(
        mut self,
        function: impl Fn(Callback, &mut Scripted, &mut Game, Entity) -> Option<Result> + 'static,
    ) -> Self {
        self.handlers.push(Handler {
            function: Box::new(function),
            location: Location::caller(),
            tick: None,
            entity_id: None,
            expects_failure: false,
            has_succeeded: Cell::new(false),
            failure: OnceCell::new(),
        });
        self
    }

    fn last_handler_mut(&mut self) -> &mut Handler {
        self.handlers.last_mut().expect("the script has no handler to modify")
    }
}

impl Scripted {
    fn run_script(&mut self, callback: Callback, game: &mut Game, me: Entity) -> Result {
        let script = CURRENT_SCRIPT.with_borrow(Clone::clone).expect("this thread has started no `TestSession`");
        script.handlers.iter().try_for_each(|handler| handler.run_callback(callback, self, game, me))
    }
}

impl Behavior for Scripted {
    fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
        self.run_script(Callback::Start, game, me)
    }

    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        self.run_script(Callback::FixedUpdate, game, me)
    }

    fn on_collision(&mut self, game: &mut Game, me: Entity, collision: &Collision) -> Result {
        self.run_script(Callback::Collision(collision), game, me)
    }

    fn on_break(&mut self, game: &mut Game, me: Entity, force: f32) -> Result {
        self.run_script(Callback::Break(force), game, me)
    }

    fn after_step(&mut self, game: &mut Game, me: Entity) -> Result {
        self.run_script(Callback::AfterStep, game, me)
    }

    fn on_message(&mut self, game: &mut Game, me: Entity, message: &Message) -> Result {
        self.run_script(Callback::Message(message), game, me)
    }

    fn on_destroy(&mut self, game: &mut Game, me: Entity) -> Result {
        self.run_script(Callback::Destroy, game, me)
    }
}

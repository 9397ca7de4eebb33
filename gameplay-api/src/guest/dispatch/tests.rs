use super::*;
use crate::abi::{ExecutionOrder, Host, LogLevel, Sink, Slice, Str, TransformSpace};
use crate::prelude::*;
use crate::{Intent, Motion, Pointer, Query, Registration, serialization};

/// Records the log lines, diagnostics and profiler spans that it receives. Every read of game state fails.
#[derive(Default)]
struct MockHost {
    /// Each entry starts with the index of the caller's entity.
    events: Vec<String>,
    profiled_types: Vec<u32>,
}

macro_rules! stub_methods {
    ($($method:ident($($type:ty),*) -> $result:ty;)*) => {
        $(fn $method(&mut self, $(_: $type),*) -> $result {
            Default::default()
        })*
    };
}

impl Host for MockHost {
    stub_methods! {
        is_alive(Entity) -> bool;
        find(Str) -> Entity;
        velocity(Entity, &mut Vec3) -> bool;
        grounded(Entity, &mut bool) -> bool;
        motion(Entity, &mut Motion) -> bool;
        contacts(Entity, Sink<Contact>) -> bool;
        transform(Entity, TransformSpace, &mut Transform) -> bool;
        set_transform(&Instance, Entity, TransformSpace, &Transform) -> bool;
        submit(&Instance, Entity, &Intent) -> bool;
        query(&Query, bool, Sink<Hit>) -> bool;
        axis(&Instance, Str, Str, u32) -> f32;
        button(&Instance, Str, Str, u32) -> Button;
        random(&Instance) -> u64;
    }

    fn last_error(&mut self, mut message: Sink<u8>) {
        message.extend(b"host error");
    }

    fn request(&mut self, caller: &Instance, request: Slice<u8>, _: Sink<u8>) -> bool {
        let event = match serialization::decode(request.get()) {
            Ok(Request::Log(LogLevel::Info, line)) => line.to_owned(),
            Ok(Request::Diagnose { message, file: file!(), .. }) => format!("error: {message}"),
            Ok(Request::Send { .. }) => return true,
            other => format!("unexpected request: {other:?}"),
        };
        self.events.push(format!("{} {event}", caller.entity.index()));
        true
    }

    fn record_time(&mut self, type_index: u32, _: u64) {
        self.profiled_types.push(type_index);
    }
}

/// What a [`Logger`] does in `fixed_update`, after it logs.
#[data]
enum Action {
    #[default]
    None,
    SendTo(Entity),
    Panic,
    ReadVelocity,
    BorrowSelf,
    DelegateToEmpty,
}

#[message]
struct Ping(u32);

/// Logs every callback.
#[behavior("test.logger")]
struct Logger {
    action: Action,
}

impl Behavior for Logger {
    fn on_start(&mut self, _: &mut Game, _: Entity) -> Result {
        info!("start");
        Ok(())
    }

    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        info!("update");
        match self.action {
            Action::None => Ok(()),
            Action::SendTo(recipient) => game.send(recipient, Ping(7)),
            Action::Panic => panic!("expected"),
            Action::ReadVelocity => game.velocity(me).map(drop),
            Action::BorrowSelf => game.behavior::<Self>(me).map(drop),
            Action::DelegateToEmpty => Empty.fixed_update(game, me),
        }
    }

    fn on_collision(&mut self, _: &mut Game, _: Entity, collision: &Collision) -> Result {
        info!(other = collision.other.index(), "collision");
        Ok(())
    }

    fn on_break(&mut self, _: &mut Game, _: Entity, force: f32) -> Result {
        info!("break {force}");
        Ok(())
    }

    fn on_message(&mut self, _: &mut Game, _: Entity, message: &Message) -> Result {
        if let Some(Ping(number)) = message.get() {
            info!("ping {number} from {}", message.sender.index());
        }
        Ok(())
    }

    fn late_update(&self, frame: &mut Frame, _: Entity) -> Result {
        info!("frame {}", frame.delta());
        Ok(())
    }

    fn on_destroy(&mut self, _: &mut Game, _: Entity) -> Result {
        info!("destroy");
        Ok(())
    }
}

#[behavior("test.empty")]
struct Empty;

impl Behavior for Empty {}

const LOGGER_TYPE: u32 = 0;
const EMPTY_TYPE: u32 = 1;

fn create_entity(index: u32) -> Entity {
    Entity::new(index, 1)
}

fn insert_behavior(store: &mut Store, entity_index: u32, type_index: u32, behavior: &impl Behavior) {
    let instance = Instance { entity: create_entity(entity_index), type_index };
    let state = serialization::encode_named(behavior).unwrap();
    store.insert_instance(instance, ExecutionOrder(entity_index.into(), type_index), &state).unwrap();
}

/// Creates a store in which entity `i` has a [`Logger`] with `actions[i]`.
fn create_store(actions: impl IntoIterator<Item = Action>) -> Store {
    let mut store = Store::new(vec![Registration::of::<Logger>(), Registration::of::<Empty>()]);
    for (entity_index, action) in (0..).zip(actions) {
        insert_behavior(&mut store, entity_index, LOGGER_TYPE, &Logger { action });
    }
    store
}

fn run_on_mock_host(store: &mut Store, phase: Phase) -> MockHost {
    let context = TickContext {
        tick: 1,
        delta: 0.5,
        substeps: 4,
        seconds: 0.5,
        scene_tick: 0,
        scene_seconds: 0.0,
        gravity: Vec3::NEG_Y,
        pointer: Pointer::default(),
        dimension: Dimension::Two,
        frozen: false,
        is_profiling: true,
    };
    let mut host = MockHost::default();
    run_phase(store, &HostHandle::new(&mut host), &context, &phase);
    host
}

#[test]
fn each_phase_calls_its_callback_on_its_instances() {
    let mut store = create_store([Action::None, Action::None]);
    let mut collect_events = |phase| run_on_mock_host(&mut store, phase).events;
    // Entity 9 has no instance.
    let instances = [1, 9].map(|index| Instance { entity: create_entity(index), type_index: LOGGER_TYPE });
    let deliveries = [CollisionDelivery(create_entity(1), Collision { other: create_entity(0), ..Default::default() })];

    assert_eq!(collect_events(Phase::Start(instances[..].into())), ["1 start"]);
    assert_eq!(collect_events(Phase::FixedUpdate), ["0 update", "1 update"]);
    assert_eq!(collect_events(Phase::Collisions(deliveries[..].into())), ["1 collision other=0"]);
    assert_eq!(collect_events(Phase::Break(create_entity(0), 30.0)), ["0 break 30"]);
    assert_eq!(collect_events(Phase::LateUpdate(0.25)), ["0 frame 0.25", "1 frame 0.25"]);
    assert_eq!(collect_events(Phase::Destroy(instances[..].into())), ["1 destroy"]);
}

#[test]
fn messages_are_delivered_before_the_next_callback() {
    let mut store = create_store([Action::SendTo(create_entity(1)), Action::SendTo(create_entity(1))]);
    let events = run_on_mock_host(&mut store, Phase::FixedUpdate).events;
    assert_eq!(events, ["0 update", "1 ping 7 from 0", "1 update", "1 ping 7 from 1"]);
}

#[test]
fn errors_and_panics_are_reported_and_the_phase_continues() {
    let mut store = create_store([Action::Panic, Action::ReadVelocity, Action::BorrowSelf]);
    let expected = [
        "0 update",
        "0 error: panicked: expected",
        "1 update",
        "1 error: host error",
        "2 update",
        "2 error: cannot borrow test.logger during its own callback; use `self`",
    ];
    assert_eq!(run_on_mock_host(&mut store, Phase::FixedUpdate).events, expected);
    assert_eq!(
        run_on_mock_host(&mut store, Phase::FixedUpdate).events,
        expected,
        "a panic must not disable an instance"
    );
}

#[test]
fn a_default_callback_is_called_in_one_tick_only() {
    let mut store = create_store([Action::None, Action::None]);
    insert_behavior(&mut store, 2, EMPTY_TYPE, &Empty);
    assert_eq!(run_on_mock_host(&mut store, Phase::FixedUpdate).profiled_types, [LOGGER_TYPE, EMPTY_TYPE]);
    assert_eq!(run_on_mock_host(&mut store, Phase::FixedUpdate).profiled_types, [LOGGER_TYPE]);
}

#[test]
fn delegating_to_a_default_callback_does_not_unsubscribe_the_caller() {
    let mut store = create_store([Action::DelegateToEmpty]);
    for _ in 0..2 {
        assert_eq!(run_on_mock_host(&mut store, Phase::FixedUpdate).events, ["0 update"]);
    }
}

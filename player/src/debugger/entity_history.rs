//! The selected entity's position, collisions and plotted value at each tick.
//!
//! Ticks that run while the entity is selected are sampled directly. The others are replayed on a copy of the world, a
//! few per frame. When a change replaces ticks, their old samples become the ghost, for comparison.

use crate::render::DebugDraw;
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Color, Entity};
use faset_runtime::world::format_entity_pointer;
use faset_runtime::{Session, World};
use std::ops::Range;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

/// The time that one frame may spend on replaying ticks.
const FRAME_BUDGET: Duration = Duration::from_millis(4);
/// While paused, the user is waiting for the plot, and a lower frame rate does not slow the game.
const PAUSED_PLOT_FRAME_BUDGET: Duration = Duration::from_millis(25);
/// The number of ticks that the drawn path covers on each side of the current tick.
const PATH_RADIUS_TICKS: usize = 300;
const PATH_COLOR: Color = Color::rgb(1.0, 0.85, 0.3);
const FUTURE_PATH_ALPHA: f32 = 0.35;
const GHOST_COLOR: Color = Color(1.0, 0.4, 0.5, 0.8);
/// In points.
const PATH_POINT_DIAMETER: f32 = 4.0;

/// The default is the sample of a tick at which the entity does not exist.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    position: Option<Vec3>,
    pub plotted_value: Option<f64>,
    pub has_collision_begun: bool,
}

/// Samples by tick. A tick that has not been sampled is `None`.
#[derive(Default)]
pub struct Samples(Vec<Option<Sample>>);

impl Samples {
    pub fn get(&self, tick: usize) -> Option<&Sample> {
        self.0.get(tick)?.as_ref()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter_range(&self, ticks: &Range<u64>) -> impl Iterator<Item = &Sample> {
        self.0.iter().take(ticks.end as usize).skip(ticks.start as usize).flatten()
    }

    fn insert(&mut self, tick: usize, sample: Sample) {
        if self.0.len() <= tick {
            self.0.resize(tick + 1, None);
        }
        self.0[tick] = Some(sample);
    }

    fn find_first_missing(&self, mut ticks: Range<usize>) -> Option<usize> {
        ticks.find(|&tick| self.get(tick).is_none())
    }

    /// The tick and position of each sample on the drawn path around `current_tick`.
    fn iter_path(&self, current_tick: u64) -> impl Iterator<Item = (u64, Vec3)> {
        get_path_range(current_tick, self.0.len()).filter_map(|tick| Some((tick as u64, self.get(tick)?.position?)))
    }
}

#[derive(Default)]
pub struct EntityHistory {
    entity_address: Option<Arc<str>>,
    /// A path in the entity's part of the trace.
    plotted_field: Option<String>,
    samples: Samples,
    ghost: Samples,
    /// Whether no tick has run since the ghost was created, so that newly invalidated samples are of the same old run.
    is_ghost_extendable: bool,
    /// Every earlier tick has a sample.
    first_unsampled_tick: usize,
    /// The copy of the world at the tick that was replayed last.
    replay_world: Option<World>,
}

impl EntityHistory {
    pub fn new(entity_address: Option<Arc<str>>) -> Self {
        Self { entity_address, ..Self::default() }
    }

    pub fn plotted_field(&self) -> Option<&str> {
        self.plotted_field.as_deref()
    }

    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    pub fn ghost(&self) -> &Samples {
        &self.ghost
    }

    pub fn clear_ghost(&mut self) {
        self.ghost.0.clear();
    }

    /// Restarts sampling. The ghost cannot be resampled, so it keeps only its path.
    pub fn set_plotted_field(&mut self, plotted_field: Option<String>) {
        let mut ghost = std::mem::take(&mut self.ghost);
        for sample in ghost.0.iter_mut().flatten() {
            sample.plotted_value = None;
        }
        *self = Self { entity_address: self.entity_address.take(), plotted_field, ghost, ..Self::default() };
    }

    /// Samples the tick that has just run.
    pub fn record_tick(&mut self, world: &World) {
        self.is_ghost_extendable = false;
        self.sample_world(world);
    }

    /// Moves the samples of `tick` and later ticks to the ghost.
    pub fn invalidate_from(&mut self, tick: u64) {
        let tick = tick as usize;
        let (samples, ghost) = (&mut self.samples.0, &mut self.ghost.0);
        if samples.len() > tick + 1 {
            if !self.is_ghost_extendable {
                ghost.clear();
                self.is_ghost_extendable = true;
            }
            ghost.resize(ghost.len().max(samples.len()), None);
            for (ghost_sample, sample) in ghost.iter_mut().zip(&*samples).skip(tick) {
                *ghost_sample = ghost_sample.or(*sample);
            }
        }
        samples.truncate(tick);
        self.first_unsampled_tick = self.first_unsampled_tick.min(tick);
        self.replay_world = None;
    }

    /// Does one frame's replaying of unsampled ticks, starting with those on the drawn path.
    pub fn sample_missing_ticks(&mut self, session: &Session, is_paused: bool) {
        let budget = if is_paused && self.plotted_field.is_some() { PAUSED_PLOT_FRAME_BUDGET } else { FRAME_BUDGET };
        let deadline = Instant::now() + budget;
        if self.entity_address.is_none() || self.sample_visible_path(session, deadline).is_pending() {
            return;
        }
        let tick_count = session.reached() as usize + 1;
        while let Some(tick) = self.samples.find_first_missing(self.first_unsampled_tick..tick_count) {
            self.first_unsampled_tick = tick;
            self.replay_tick(session, tick as u64);
            if Instant::now() >= deadline {
                return;
            }
        }
        self.first_unsampled_tick = tick_count;
        self.replay_world = None;
    }

    /// Replays every unsampled tick on the drawn path, or as many as it can until `deadline`.
    pub fn sample_visible_path(&mut self, session: &Session, deadline: Instant) -> Poll<()> {
        let path_range = get_path_range(session.tick(), session.reached() as usize + 1);
        while self.entity_address.is_some()
            && let Some(tick) = self.samples.find_first_missing(path_range.clone())
        {
            self.replay_tick(session, tick as u64);
            if Instant::now() >= deadline {
                return Poll::Pending;
            }
        }
        Poll::Ready(())
    }

    /// Draws one point per tick around the current tick.
    pub fn draw_path(&self, debug_draw: &mut DebugDraw) {
        let current_tick = debug_draw.world().tick();
        for (_, position) in self.ghost.iter_path(current_tick) {
            debug_draw.draw_point(position, PATH_POINT_DIAMETER, GHOST_COLOR);
        }
        for (tick, position) in self.samples.iter_path(current_tick) {
            let alpha = if tick <= current_tick { 1.0 } else { FUTURE_PATH_ALPHA };
            debug_draw.draw_point(position, PATH_POINT_DIAMETER, PATH_COLOR.with_alpha(alpha));
        }
    }

    fn replay_tick(&mut self, session: &Session, tick: u64) {
        let world = match self.replay_world.take().filter(|world| world.tick() + 1 == tick) {
            Some(mut world) => {
                session.step_copy(&mut world);
                world
            }
            None => session.world_at(tick),
        };
        self.sample_world(&world);
        self.replay_world = Some(world);
    }

    fn sample_world(&mut self, world: &World) {
        let Some(id) = &self.entity_address else { return };
        let sample = world.find(id).map_or_default(|entity| {
            let value = self.plotted_field.as_ref().and_then(|field| world.value_at(&format_entity_pointer(id, field)));
            Sample {
                position: world.world_matrix(entity).map(|matrix| matrix.translation.into()),
                plotted_value: value.and_then(|value| value.as_f64().or(value.as_bool().map(f64::from))),
                has_collision_begun: has_collision_begun(world, entity),
            }
        });
        self.samples.insert(world.tick() as usize, sample);
    }
}

/// Whether a collision of `entity` began in the current tick.
pub fn has_collision_begun(world: &World, entity: Entity) -> bool {
    world.report().events.iter().any(|event| event.collision.began && event.involves(entity))
}

fn get_path_range(current_tick: u64, tick_count: usize) -> Range<usize> {
    let current_tick = current_tick as usize;
    current_tick.saturating_sub(PATH_RADIUS_TICKS)..tick_count.min(current_tick + PATH_RADIUS_TICKS)
}

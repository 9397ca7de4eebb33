//! Checks that an engine simulated a scene as specified, so that its time is comparable.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use bench_common::{FIXED_DELTA, SAMPLE_TICKS, Scene, Snapshot, Vector, list_checkpoints};

/// A walker is blocked if it covers less than this fraction of speed × time. Friction alone costs about 5%.
const MIN_DISTANCE_FRACTION: f64 = 0.9;
const MIN_GROUNDED_FRACTION: f64 = 0.9;
const MIN_AWAKE_FRACTION: f64 = 0.9;
/// Half the size of a body, in meters.
const MAX_FINAL_OFFSET: f64 = 0.5;

pub struct Metrics {
    pub body_count: usize,
    /// The fraction of the dynamic bodies that were awake, averaged over the checkpoints.
    pub awake_fraction: Option<f64>,
    /// The distance between the final positions and the reference engine's. See [`compute_final_offset`].
    pub final_offset: f64,
    /// The number of dynamic bodies that ended below all static geometry.
    pub fallen_count: usize,
    pub walkers: Option<WalkerMetrics>,
}

pub struct WalkerMetrics {
    /// The walkers' mean distance, as a fraction of speed × time.
    pub distance_fraction: f64,
    pub blocked_count: usize,
    /// The fraction of ticks in which the walkers were grounded.
    pub grounded_fraction: f64,
}

impl Metrics {
    /// Fails if the number of snapshots or bodies does not match `ticks` and `scene`.
    pub fn from_snapshots(scene: &Scene, ticks: u32, snapshots: &[Snapshot], reference: &[Snapshot]) -> Result<Self> {
        let body_count = scene.bodies.len();
        let dynamic_count = scene.dynamic_bodies().count();
        let checkpoint_count = list_checkpoints(ticks).count();
        ensure!(
            snapshots.len() == checkpoint_count,
            "expected {checkpoint_count} snapshots, found {}",
            snapshots.len()
        );
        for snapshot in snapshots {
            ensure!(snapshot.body_count == body_count, "expected {body_count} bodies, found {}", snapshot.body_count);
            let position_count = snapshot.positions.len();
            ensure!(position_count == dynamic_count, "expected {dynamic_count} dynamic bodies, found {position_count}");
        }
        let last = &snapshots[snapshots.len() - 1];
        let total_awake: Option<usize> = snapshots.iter().map(|snapshot| snapshot.awake_count).sum();
        let min_y = scene.bodies.iter().map(|body| body.position[1]).fold(f32::INFINITY, f32::min);
        let walkers = WalkerMetrics::from_snapshots(scene, ticks, snapshots);
        // Skip x for walkers: their distance validates it, and the reference engine's walkers may be blocked.
        let axes = if walkers.is_some() { 1..3 } else { 0..3 };
        let reference = reference.last().context("the reference engine returned no snapshot")?;
        Ok(Self {
            body_count: last.body_count,
            awake_fraction: total_awake.map(|count| count as f64 / (dynamic_count * snapshots.len()) as f64),
            final_offset: compute_final_offset(&last.positions, &reference.positions, axes),
            fallen_count: last.positions.iter().filter(|position| position[1] < min_y).count(),
            walkers,
        })
    }

    /// Lists the deviations that make this engine's time unsuitable for comparison.
    pub fn list_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(walkers) = &self.walkers {
            if walkers.blocked_count > 0 {
                warnings.push(format!("{} blocked", walkers.blocked_count));
            }
            if walkers.grounded_fraction < MIN_GROUNDED_FRACTION {
                warnings.push(format!("{:.0}% grounded", 100.0 * walkers.grounded_fraction));
            }
        }
        if let Some(awake) = self.awake_fraction.filter(|&awake| awake < MIN_AWAKE_FRACTION) {
            warnings.push(format!("{:.0}% awake", 100.0 * awake));
        }
        if self.fallen_count > 0 {
            warnings.push(format!("{} fell out", self.fallen_count));
        }
        if self.final_offset > MAX_FINAL_OFFSET {
            warnings.push(format!("{:.1} m final offset", self.final_offset));
        }
        warnings
    }
}

impl WalkerMetrics {
    fn from_snapshots(scene: &Scene, ticks: u32, snapshots: &[Snapshot]) -> Option<Self> {
        let samples = &snapshots[..snapshots.len().min(SAMPLE_TICKS.len())];
        let seconds = list_checkpoints(ticks).take(samples.len()).last()? as f32 * FIXED_DELTA;
        let distance_fractions: Vec<f64> = scene
            .dynamic_bodies()
            .enumerate()
            .filter_map(|(index, body)| {
                let speed = body.walker?.speed.abs();
                let x_positions = || samples.iter().map(|snapshot| snapshot.positions[index][0]);
                let starts = [body.position[0]].into_iter().chain(x_positions());
                let distance: f32 = starts.zip(x_positions()).map(|(from, to)| (to - from).abs()).sum();
                Some(f64::from(distance / (speed * seconds)))
            })
            .collect();
        let (walker_count, grounded_ticks) = (distance_fractions.len() as f64, snapshots.last()?.grounded_ticks as f64);
        (!distance_fractions.is_empty()).then(|| Self {
            distance_fraction: distance_fractions.iter().sum::<f64>() / walker_count,
            blocked_count: distance_fractions.iter().filter(|&&fraction| fraction < MIN_DISTANCE_FRACTION).count(),
            grounded_fraction: grounded_ticks / (walker_count * f64::from(ticks)),
        })
    }
}

/// Returns the mean distance between two engines' sorted coordinates, maximized over `axes`.
///
/// A pile is chaotic, so individual positions are not comparable, but their distribution is.
fn compute_final_offset(positions: &[Vector], reference: &[Vector], axes: Range<usize>) -> f64 {
    let sort_coordinates = |positions: &[Vector], axis: usize| {
        let mut coordinates: Vec<f64> = positions.iter().map(|position| f64::from(position[axis])).collect();
        coordinates.sort_by(f64::total_cmp);
        coordinates
    };
    let compute_axis_offset = |axis| {
        let pairs = sort_coordinates(positions, axis).into_iter().zip(sort_coordinates(reference, axis));
        pairs.map(|(actual, expected)| (actual - expected).abs()).sum::<f64>() / positions.len() as f64
    };
    axes.map(compute_axis_offset).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenes::SceneKind;

    const TICKS: u32 = 240;

    /// Returns the exact snapshots of the tiny scene: the walkers move for two seconds in each direction.
    fn create_exact_snapshots() -> Vec<Snapshot> {
        let scene = SceneKind::Tiny2d.generate_scene();
        let walker_count = scene.dynamic_bodies().count();
        let snapshot = |seconds_out: f32| Snapshot {
            body_count: scene.bodies.len(),
            positions: scene
                .dynamic_bodies()
                .map(|body| [body.position[0] + body.walker.unwrap().speed * seconds_out, body.position[1], 0.0])
                .collect(),
            awake_count: Some(walker_count),
            grounded_ticks: walker_count as u64 * u64::from(TICKS),
        };
        [1.0, 2.0, 1.0, 0.0].map(snapshot).into()
    }

    fn list_warnings_after(modify: impl FnMut(&mut Snapshot)) -> Result<Vec<String>> {
        let mut snapshots = create_exact_snapshots();
        snapshots.iter_mut().for_each(modify);
        let scene = SceneKind::Tiny2d.generate_scene();
        Ok(Metrics::from_snapshots(&scene, TICKS, &snapshots, &create_exact_snapshots())?.list_warnings())
    }

    #[test]
    fn an_exact_run_has_no_warnings() {
        assert!(list_warnings_after(|_| ()).unwrap().is_empty());
    }

    #[test]
    fn a_missing_body_is_an_error() {
        assert!(list_warnings_after(|snapshot| snapshot.body_count -= 1).is_err());
    }

    #[test]
    fn a_stationary_walker_is_blocked_although_its_final_position_is_correct() {
        let start = create_exact_snapshots()[3].positions[0];
        assert_eq!(list_warnings_after(|snapshot| snapshot.positions[0] = start).unwrap(), ["1 blocked"]);
    }

    #[test]
    fn blocked_walkers_in_the_reference_cause_no_warning() {
        let mut reference = create_exact_snapshots();
        reference[3].positions.iter_mut().for_each(|position| position[0] += 2.0);
        let scene = SceneKind::Tiny2d.generate_scene();
        let metrics = Metrics::from_snapshots(&scene, TICKS, &create_exact_snapshots(), &reference).unwrap();
        assert!(metrics.list_warnings().is_empty());
    }

    #[test]
    fn sleeping_and_ungrounded_bodies_cause_warnings() {
        assert_eq!(list_warnings_after(|snapshot| snapshot.awake_count = Some(0)).unwrap(), ["0% awake"]);
        assert_eq!(list_warnings_after(|snapshot| snapshot.grounded_ticks /= 2).unwrap(), ["50% grounded"]);
    }

    #[test]
    fn falling_through_the_floor_causes_warnings() {
        let warnings =
            list_warnings_after(|snapshot| snapshot.positions.iter_mut().for_each(|position| position[1] -= 3.0));
        assert_eq!(warnings.unwrap(), ["5 fell out", "3.0 m final offset"]);
    }
}

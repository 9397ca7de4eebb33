//! Converts input events, which arrive by frame, into action values, which change by tick.

use super::{Action, ActionValue, Binding, InputSource, InputState};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Buffers input events between ticks, so that no press is lost or duplicated at any frame rate.
#[derive(Clone, Debug, Default)]
pub struct ActionMapper {
    held: BTreeSet<InputSource>,
    /// The sources pressed since the last tick. A tap moves its axis for one tick.
    tapped: BTreeSet<InputSource>,
    /// For each button, the number of presses that no tick has consumed. A tick consumes one.
    pending_presses: BTreeMap<Arc<str>, u32>,
    /// Until the first live press, the values that a replay set are left unchanged.
    has_live_input: bool,
}

impl ActionMapper {
    /// Handles a press or a key repeat. Returns whether any of `actions` is bound to `source`.
    pub fn press(&mut self, source: InputSource, actions: &[Action]) -> bool {
        let is_bound = actions.iter().any(|action| action.binding.contains(source));
        if is_bound && !self.held.contains(&source) {
            for action in actions {
                if let Binding::Button(sources) = &action.binding
                    && sources.contains(&source)
                    && !self.is_any_held(sources)
                {
                    *self.pending_presses.entry(action.name.clone()).or_default() += 1;
                }
            }
            self.held.insert(source);
            self.tapped.insert(source);
            self.has_live_input = true;
        }
        is_bound
    }

    /// Handles a release.
    pub fn release(&mut self, source: InputSource) {
        self.held.remove(&source);
    }

    /// Releases every source. A window that loses focus receives no further release events.
    pub fn release_all(&mut self) {
        self.held.clear();
    }

    /// Discards the presses that no tick has consumed. After a seek they would apply to the wrong tick.
    pub fn clear_pending_presses(&mut self) {
        self.tapped.clear();
        self.pending_presses.clear();
    }

    /// Whether there is live input for the next tick: a held source or a pending press.
    pub fn is_active(&self) -> bool {
        !(self.held.is_empty() && self.tapped.is_empty() && self.pending_presses.is_empty())
    }

    /// The action changes for the next tick, in order, relative to the `current` input state.
    ///
    /// While `has_recorded_input` is set, the recording is overridden only if the mapper [is active](Self::is_active).
    pub fn take_changes<'a>(
        &mut self,
        actions: &'a [Action],
        has_recorded_input: bool,
        current: &InputState,
    ) -> Vec<(&'a str, ActionValue)> {
        let mut changes = Vec::new();
        if !self.has_live_input || (has_recorded_input && !self.is_active()) {
            return changes;
        }
        let mut pending_presses = std::mem::take(&mut self.pending_presses);
        for Action { name, binding } in actions {
            match binding {
                Binding::Button(sources) => {
                    let press_count = pending_presses.remove(name).unwrap_or(0);
                    let press: &[bool] = if press_count > 0 { &[false, true] } else { &[] };
                    let ends_held = press_count <= 1 && self.is_any_held(sources);
                    let mut is_held = current.button(name).held;
                    for &next in press.iter().chain([&ends_held]) {
                        if std::mem::replace(&mut is_held, next) != next {
                            changes.push((&**name, ActionValue::Button(next)));
                        }
                    }
                    if press_count > 1 {
                        self.pending_presses.insert(name.clone(), press_count - 1);
                    }
                }
                Binding::Axis { negative, positive } => {
                    let value = f32::from(self.is_any_active(positive)) - f32::from(self.is_any_active(negative));
                    if value != current.axis(name) {
                        changes.push((&**name, ActionValue::Axis(value)));
                    }
                }
            }
        }
        self.tapped.clear();
        changes
    }

    fn is_any_held(&self, sources: &[InputSource]) -> bool {
        sources.iter().any(|source| self.held.contains(source))
    }

    fn is_any_active(&self, sources: &[InputSource]) -> bool {
        self.is_any_held(sources) || sources.iter().any(|source| self.tapped.contains(source))
    }
}

#[cfg(test)]
mod tests {
    use super::InputSource::{A, D, Space, W};
    use super::*;

    /// A mapper and the input state that it drives.
    #[derive(Default)]
    struct Fixture {
        mapper: ActionMapper,
        input: InputState,
        press_count: u32,
    }

    fn create_actions() -> [Action; 2] {
        [
            Action { name: "horizontal".into(), binding: Binding::Axis { negative: vec![A], positive: vec![D] } },
            Action { name: "jump".into(), binding: Binding::Button(vec![Space, W]) },
        ]
    }

    impl Fixture {
        fn press(&mut self, source: InputSource) {
            assert!(self.mapper.press(source, &create_actions()));
        }

        fn tap(&mut self, source: InputSource) {
            self.press(source);
            self.mapper.release(source);
        }

        fn run_tick(&mut self, has_recorded_input: bool) {
            self.input.begin_tick();
            for (name, value) in self.mapper.take_changes(&create_actions(), has_recorded_input, &self.input) {
                self.input.set_action(name, value);
            }
            self.press_count += u32::from(self.input.button("jump").pressed);
        }

        /// The number of jump presses so far, and whether jump is held.
        fn jump_state(&self) -> (u32, bool) {
            (self.press_count, self.input.button("jump").held)
        }
    }

    #[test]
    fn a_hundred_taps_are_a_hundred_presses_at_any_frame_rate() {
        for (rate, tap_ms, period_ms) in [20, 60, 144].into_iter().flat_map(|rate| [(rate, 2, 11), (rate, 70, 150)]) {
            let (mut fixture, mut frame_count, mut tick_count) = (Fixture::default(), 0, 0);
            for now_ms in 0..20_000 {
                match now_ms % period_ms {
                    0 if now_ms < 100 * period_ms => fixture.press(Space),
                    phase if phase == tap_ms => fixture.mapper.release(Space),
                    _ => {}
                }
                if now_ms * rate / 1000 > frame_count {
                    frame_count += 1;
                    while tick_count < frame_count * 60 / rate {
                        tick_count += 1;
                        fixture.run_tick(false);
                    }
                }
            }
            assert_eq!(fixture.jump_state(), (100, false), "taps of {tap_ms} ms at {rate} frames per second");
        }
    }

    #[test]
    fn a_key_held_for_three_ticks_is_pressed_once() {
        let mut fixture = Fixture::default();
        for _ in 0..3 {
            fixture.press(Space);
            fixture.run_tick(false);
            assert_eq!(fixture.jump_state(), (1, true));
        }
    }

    #[test]
    fn a_tap_while_paused_moves_its_axis_for_one_tick() {
        let mut fixture = Fixture::default();
        fixture.tap(A);
        fixture.run_tick(false);
        assert_eq!(fixture.input.axis("horizontal"), -1.0);
        fixture.run_tick(false);
        assert_eq!(fixture.input.axis("horizontal"), 0.0);
    }

    #[test]
    fn losing_focus_releases_a_key_and_its_next_press_counts() {
        let mut fixture = Fixture::default();
        fixture.press(Space);
        fixture.run_tick(false);
        fixture.mapper.release_all();
        fixture.run_tick(false);
        assert_eq!(fixture.jump_state(), (1, false));
        fixture.press(Space);
        fixture.run_tick(false);
        assert_eq!(fixture.jump_state(), (2, true));
    }

    #[test]
    fn two_keys_hold_one_button() {
        let mut fixture = Fixture::default();
        fixture.press(Space);
        fixture.tap(W);
        fixture.run_tick(false);
        fixture.run_tick(false);
        assert_eq!(fixture.jump_state(), (1, true));
    }

    #[test]
    fn recorded_input_applies_until_a_live_press_overrides_it() {
        let mut fixture = Fixture::default();
        fixture.input.set_action("horizontal", ActionValue::Axis(1.0));
        fixture.run_tick(false);
        assert_eq!(fixture.input.axis("horizontal"), 1.0, "without live input, the replay's last value stays");
        fixture.tap(Space);
        fixture.mapper.clear_pending_presses();
        fixture.run_tick(true);
        assert_eq!((fixture.input.axis("horizontal"), fixture.press_count), (1.0, 0));
        fixture.tap(Space);
        fixture.run_tick(true);
        assert_eq!((fixture.input.axis("horizontal"), fixture.press_count), (0.0, 1));
    }
}

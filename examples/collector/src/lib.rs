//! A small game in 2D and 3D: three tokens open the gate to the goal.

mod round;

use faset_gameplay::prelude::*;
use round::{Round, Settings};

/// Declares the player's behavior. The 2D and 3D scenes refer to it by different type names.
macro_rules! declare_collector {
    ($type:ident, $name:literal) => {
        /// Walks, jumps and collects the tokens. The `interact` button restarts the round.
        #[behavior($name)]
        pub struct $type {
            /// The walking speed, in m/s.
            #[default(4.0)]
            pub speed: f32,
            /// The initial upward speed of a jump, in m/s.
            #[default(6.0)]
            pub jump_speed: f32,
            /// The body that blocks the path to the goal.
            #[default("gate")]
            pub gate: Entity,
            /// The entity that the player must reach to win.
            #[default("goal")]
            pub goal: Entity,
            /// The entity that appears after a win.
            #[default("win_marker")]
            pub win_marker: Entity,
            /// The first token.
            #[default("token_1")]
            pub token_1: Entity,
            /// The second token.
            #[default("token_2")]
            pub token_2: Entity,
            /// The third token.
            #[default("token_3")]
            pub token_3: Entity,
            /// The state of the current round.
            pub round: Round,
        }

        impl $type {
            fn to_settings(&self, player: Entity) -> Settings {
                let Self { speed, jump_speed, gate, goal, win_marker, .. } = *self;
                let tokens = [self.token_1, self.token_2, self.token_3];
                Settings { speed, jump_speed, player, gate, goal, win_marker, tokens }
            }
        }

        impl Behavior for $type {
            fn on_start(&mut self, game: &mut Game, me: Entity) -> Result {
                self.round.start_round(game, &self.to_settings(me))
            }

            fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
                self.round.run_tick(game, &self.to_settings(me))
            }
        }
    };
}

declare_collector!(Collector2d, "example.collector_2d");
declare_collector!(Collector3d, "example.collector_3d");

/// Rotates its entity around Y.
#[behavior("example.beacon")]
pub struct Beacon {
    /// The angular speed, in rad/s.
    #[default(1.0)]
    pub speed: f32,
}

impl Behavior for Beacon {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let mut transform = game.transform(me)?;
        transform.rotation.y += self.speed * game.time().delta;
        game.set_transform(me, transform)
    }
}

export_behaviors!(Collector2d, Collector3d, Beacon);

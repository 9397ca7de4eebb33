//! Builds a level from its map.

use crate::art::{self, Theme, Tile};
use crate::level_objects::{Door, Shuttle};
use faset_gameplay::prelude::*;

/// Spawns a level's tiles and objects in `on_start`.
/// A map cell is 1 m square, and the bottom left cell is at the origin.
#[behavior("platformer.level")]
pub struct Level {
    /// The rows, top first. `#` ground, `<` `>` slopes, `=` plank, `@` start, `D` door, `C` checkpoint, `o` coin, `*`
    /// gem, `+` heart, `^` spikes, `J` spring, `x` crate, `s` slime, `b` bat, `P` platform. A bat or a platform moves
    /// along the `-` cells to its right or the `:` cells above it.
    map: Vec<String>,
    /// The tile set of the ground.
    theme: Theme,
    /// The scene that the door loads.
    next: String,
    /// The entity that starts at `@`.
    #[default("hero")]
    hero: Entity,
}

/// The direction of a slope tile, from left to right.
#[derive(PartialEq)]
enum Slope {
    Ascending,
    Descending,
}

impl Behavior for Level {
    fn on_start(&mut self, game: &mut Game, _me: Entity) -> Result {
        let size = self.size();
        for y in 0..size.y as i32 {
            for x in 0..size.x as i32 {
                self.spawn_cell(game, x, y)?;
            }
        }
        let wall_size = vec2(8.0, size.y * 4.0);
        for x in [-wall_size.x / 2.0, size.x + wall_size.x / 2.0] {
            let soil = Sprite { size: wall_size, tiling: wall_size, ..self.theme.create_sprite(Tile::Soil) };
            let body = RigidBody::fixed(Collider::cuboid(wall_size.extend(1.0) / 2.0));
            game.spawn((Transform::at(vec3(x - 0.5, -0.5, 0.0)), soil, body))?;
        }
        Ok(())
    }
}

impl Level {
    /// Returns the width and height in meters.
    pub fn size(&self) -> Vec2 {
        vec2(self.map.iter().map(String::len).max().unwrap_or(0) as f32, self.map.len() as f32)
    }

    fn get_cell(&self, x: i32, y: i32) -> Option<char> {
        let row = self.map.get(self.map.len().checked_sub(usize::try_from(y).ok()? + 1)?)?;
        row.as_bytes().get(usize::try_from(x).ok()?).map(|&byte| byte.into())
    }

    fn spawn_cell(&self, game: &mut Game, x: i32, y: i32) -> Result {
        let position = vec3(x as f32, y as f32, 0.0);
        let mut spawn_template = |name: &str| game.instantiate(&format!("templates/{name}.json"), position, Vec3::ZERO);
        match self.get_cell(x, y).unwrap_or(' ') {
            ' ' | '-' | ':' => Ok(()),
            '#' => self.spawn_ground(game, position, self.get_cell(x, y + 1)),
            '<' => self.spawn_slope(game, position, Slope::Ascending),
            '>' => self.spawn_slope(game, position, Slope::Descending),
            '=' => spawn_plank(game, position),
            '@' => game.teleport(self.hero, position),
            'C' => spawn_template("checkpoint").map(drop),
            'o' => spawn_template("coin").map(drop),
            '*' => spawn_template("gem").map(drop),
            '+' => spawn_template("heart").map(drop),
            '^' => spawn_template("spikes").map(drop),
            'J' => spawn_template("spring").map(drop),
            'x' => spawn_template("crate").map(drop),
            's' => spawn_template("slime").map(drop),
            'D' => {
                let door = spawn_template("door")?;
                game.configure(door, |door: &mut Door| door.scene.clone_from(&self.next))
            }
            symbol @ ('b' | 'P') => {
                let entity = spawn_template(if symbol == 'b' { "bat" } else { "platform" })?;
                game.configure(entity, |shuttle: &mut Shuttle| shuttle.travel = self.measure_track(x, y))
            }
            other => Err(Error::new(format_args!("unknown map symbol {other:?} at x = {x}, y = {y}"))),
        }
    }

    /// Returns the displacement along the `-` or `:` cells that start next to the cell at `x`, `y`.
    fn measure_track(&self, x: i32, y: i32) -> Vec3 {
        let right = (x + 1..).take_while(|&x| self.get_cell(x, y) == Some('-')).count();
        let up = (y + 1..).take_while(|&y| self.get_cell(x, y) == Some(':')).count();
        vec3(right as f32, up as f32, 0.0)
    }

    fn spawn_ground(&self, game: &mut Game, position: Vec3, above: Option<char>) -> Result {
        let tile = match above {
            Some('#') | None => Tile::Soil,
            Some('<' | '>') => Tile::UnderSlope,
            Some(_) => Tile::Surface,
        };
        let sprite = Sprite { flip_x: above == Some('>'), ..self.theme.create_sprite(tile) };
        game.spawn((Transform::at(position), sprite, RigidBody::fixed(Collider::default())))?;
        if above == Some(' ') && game.random() < 0.35 {
            let plant = if game.random() < 0.3 { Tile::RarePlant } else { Tile::Plant };
            game.spawn((Transform::at(position + Vec3::Y), self.theme.create_sprite(plant)))?;
        }
        Ok(())
    }

    fn spawn_slope(&self, game: &mut Game, position: Vec3, slope: Slope) -> Result {
        let is_descending = slope == Slope::Descending;
        let peak = vec3(if is_descending { -0.5 } else { 0.5 }, 0.5, 0.0);
        let points = vec![vec3(-0.5, -0.5, 0.0), vec3(0.5, -0.5, 0.0), peak];
        let sprite = Sprite { flip_x: is_descending, ..self.theme.create_sprite(Tile::Slope) };
        game.spawn((Transform::at(position), sprite, RigidBody::fixed(Collider::new(Shape::Convex { points }))))
            .map(drop)
    }
}

fn spawn_plank(game: &mut Game, position: Vec3) -> Result {
    let collider = Collider { offset: Vec3::Y * 0.375, one_way: true, ..Collider::cuboid(vec3(0.5, 0.125, 0.5)) };
    game.spawn((Transform::at(position), art::PLANK.to_sprite(), RigidBody::fixed(collider))).map(drop)
}

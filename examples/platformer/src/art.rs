//! The cells of the sprite atlas that `art/draw.py` generates. Templates specify their own regions.

use faset_gameplay::prelude::*;

/// A column and a row of the atlas.
#[derive(Clone, Copy)]
pub struct Cell(pub u8, pub u8);

pub const HERO_IDLE_FRAMES: &[Cell] = &[Cell(0, 0)];
pub const HERO_RUN_FRAMES: &[Cell] = &[Cell(1, 0), Cell(2, 0), Cell(3, 0), Cell(2, 0)];
pub const HERO_AIRBORNE_FRAMES: &[Cell] = &[Cell(4, 0)];
pub const FULL_HEART: Cell = Cell(5, 0);
pub const EMPTY_HEART: Cell = Cell(6, 0);
pub const PLANK: Cell = Cell(6, 2);
pub const RAISED_FLAG: Cell = Cell(1, 4);

const ATLAS_COLUMNS: f32 = 8.0;

impl Cell {
    pub fn to_region(self) -> Vec4 {
        vec4(self.0.into(), self.1.into(), 1.0, 1.0) / ATLAS_COLUMNS
    }

    pub fn to_sprite(self) -> Sprite {
        Sprite { texture: "art/atlas.png".into(), region: self.to_region(), ..Sprite::default() }
    }
}

/// The tile set of a level's ground. The discriminant is its row in the atlas.
#[data]
#[derive(Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    Meadow = 2,
    Cave = 3,
}

/// A tile of a theme. The discriminant is its column in the atlas.
#[derive(Clone, Copy)]
pub enum Tile {
    Surface,
    Soil,
    Slope,
    UnderSlope,
    Plant,
    RarePlant,
}

impl Theme {
    pub fn create_sprite(self, tile: Tile) -> Sprite {
        Cell(tile as u8, self as u8).to_sprite()
    }
}

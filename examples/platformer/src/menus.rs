//! The title, pause and ending menus.

use faset_gameplay::prelude::*;

const SELECTED_COLOR: Color = Color::rgb(0.91, 0.31, 0.29);
const UNSELECTED_COLOR: Color = Color::rgb(0.17, 0.13, 0.22);

/// The action of a menu button.
#[data]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Resume,
    Restart,
    Load(String),
    Quit,
}

/// One button of a menu: a sprite that is anchored to the screen.
#[behavior("platformer.choice")]
pub struct Choice {
    /// "resume", "restart", "quit" or {"load": scene}.
    action: Action,
}

/// Selects one of its child buttons with the mouse, or with Up, Down and Space.
#[behavior("platformer.menu")]
pub struct Menu {
    /// The index of the selected child.
    chosen: usize,
    /// The previous tick's `vertical` axis, so that a held key moves the selection only once.
    vertical: f32,
    /// The previous tick's pointer position, so that a stationary mouse does not override the keyboard.
    pointer: Option<Vec2>,
}

impl Behavior for Menu {
    fn fixed_update(&mut self, game: &mut Game, me: Entity) -> Result {
        let (buttons, input) = (game.children(me)?, game.input());
        let (vertical, pointer) = (input.axis("vertical").round(), input.pointer().screen);
        if std::mem::replace(&mut self.vertical, vertical) != vertical {
            self.chosen = self.chosen.saturating_add_signed(-vertical as isize).min(buttons.len().saturating_sub(1));
        }
        let under_pointer = game.under_pointer()?;
        let hovered_index = buttons.iter().position(|&button| Some(button) == under_pointer);
        let is_clicked = hovered_index.is_some() && input.pressed("click");
        if self.pointer.replace(pointer).is_some_and(|previous| previous != pointer) || is_clicked {
            self.chosen = hovered_index.unwrap_or(self.chosen);
        }

        let is_confirmed = is_clicked || input.pressed("jump");
        for (index, button) in buttons.into_iter().enumerate() {
            game.update(button, |sprite: &mut Sprite| {
                sprite.color = if index == self.chosen { SELECTED_COLOR } else { UNSELECTED_COLOR }
            })?;
            if is_confirmed && index == self.chosen {
                activate_button(game, button)?;
            }
        }
        Ok(())
    }
}

impl Behavior for Choice {}

fn activate_button(game: &mut Game, button: Entity) -> Result {
    match &game.behavior::<Choice>(button)?.action {
        Action::Resume => game.freeze(false),
        Action::Restart => game.restart()?,
        Action::Load(scene) => game.load_scene(scene)?,
        Action::Quit => game.quit(),
    }
    Ok(())
}

/// Freezes the game on the `pause` button, and shows a menu while the game is frozen.
#[behavior("platformer.pause")]
pub struct Pause {
    menu: Option<Entity>,
}

impl Behavior for Pause {
    fn fixed_update(&mut self, game: &mut Game, _me: Entity) -> Result {
        let is_paused = game.is_frozen() != game.input().pressed("pause");
        game.freeze(is_paused);
        if is_paused && self.menu.is_none() {
            self.menu = Some(game.instantiate("templates/pause-menu.json", Vec3::ZERO, Vec3::ZERO)?);
        } else if let Some(menu) = self.menu.take_if(|_| !is_paused) {
            game.destroy_instance(menu);
        }
        Ok(())
    }
}

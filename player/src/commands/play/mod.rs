//! The default command: plays a scene in a window, in the console or headless.

mod console;
mod headless;

use super::shipped_game::ShippedGame;
use crate::cli::{PlayArgs, PlayMode};
use crate::exit_status::ExitStatus;
use crate::gameplay_build::GameplayResolver;
use crate::loader::LoadedGame;
use crate::run::Run;
use crate::window::{self, WindowOptions};
use crate::{interrupt, output};
use anyhow::Result;
use serde_json::json;

pub fn play_game(mut args: PlayArgs) -> Result<ExitStatus> {
    let shipped_game = ShippedGame::detect()?;
    let has_debugger = shipped_game.is_none();
    let game = match shipped_game {
        Some(shipped_game) => {
            let resolver = GameplayResolver::from_source(shipped_game.enter(&mut args)?);
            LoadedGame::from_args_with_resolver(&args, resolver)?
        }
        None => LoadedGame::from_args(&args)?,
    };
    if args.validate {
        output::print_json(&json!({"dimension": game.edition.start().dimension as u8, "validated": true}))?;
        return Ok(ExitStatus::Success);
    }
    let run = Run::start(game, &args)?;
    interrupt::install_handler();
    match args.mode() {
        PlayMode::Console => console::run_console(run, &args.select),
        PlayMode::Headless => headless::run_headless(run),
        PlayMode::Window => {
            let options = WindowOptions {
                size: args.window,
                starts_paused: args.paused,
                shows_outlines: args.debug_physics,
                capture_path: args.capture,
                has_debugger,
            };
            window::run_window(run, options)?.finish()
        }
    }
}

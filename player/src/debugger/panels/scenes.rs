//! The Scenes tab.

use super::style::show_hint;
use crate::debugger::command::Command;
use egui_macroquad::egui::Ui;
use faset_runtime::World;

#[derive(Default)]
pub struct ScenesPanel {
    /// The project's scene files. Listing them reads the disk, so it is done on first use and on request.
    scene_files: Option<Vec<String>>,
}

impl ScenesPanel {
    pub fn show(&mut self, ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
        if ui.button("Refresh list").clicked() {
            self.scene_files = None;
        }
        show_hint(ui, "Opening a scene starts a new timeline.");
        for file in self.scene_files.get_or_insert_with(|| world.project().scene_files()) {
            let name = file.trim_end_matches(".json").trim_end_matches(".scene").trim_end_matches("/scene");
            if ui.selectable_label(*file == world.scene().file, name).on_hover_text(&*file).clicked() {
                commands.push(Command::OpenScene { file: file.clone() });
            }
        }
    }
}

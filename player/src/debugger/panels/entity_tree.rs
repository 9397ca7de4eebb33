//! The Entities tab: the hierarchy, or the results of a search. Only the visible rows are laid out.

use super::style::{MUTED_COLOR, TEXT_COLOR, show_hint};
use crate::debugger::command::Command;
use crate::debugger::view::DebugView;
use egui_macroquad::egui::text::LayoutJob;
use egui_macroquad::egui::{Button, ScrollArea, TextEdit, TextFormat, TextStyle, TextWrapMode, Ui, vec2};
use faset_gameplay::Entity;
use faset_runtime::World;
use faset_runtime::render_extract::{EntityLabel, EntityTree, TreeNode, TreeRow};
use std::time::Instant;

/// In points.
const INDENT_WIDTH: f32 = 12.0;
const DETAIL_SPACING: f32 = 6.0;
const MAX_INDENT_DEPTH: u32 = 8;
/// After an update of the rows, changes in the game wait this many times its duration. That bounds the cost of a huge
/// expanded group whose entities change on every tick.
const IDLE_TO_UPDATE_RATIO: u32 = 10;

#[derive(Default)]
pub struct EntityTreePanel {
    query: String,
    tree: EntityTree,
    /// `None` if the user has changed the tree, which must show at once.
    next_update_time: Option<Instant>,
    /// The entity to scroll to in the next frame.
    scroll_target: Option<Entity>,
    /// Whether a row was clicked in the previous frame. That row must not scroll away from under the mouse.
    was_row_clicked: bool,
}

impl EntityTreePanel {
    /// Expands the rows that contain `entity`, and scrolls to it.
    pub fn reveal_entity(&mut self, entity: Entity, world: &World) {
        self.tree.reveal_entity(world, entity);
        self.next_update_time = None;
        self.scroll_target = (!self.was_row_clicked).then_some(entity);
    }

    pub fn show(&mut self, ui: &mut Ui, view: &DebugView, commands: &mut Vec<Command>) {
        self.was_row_clicked = false;
        let search_field =
            ui.add(TextEdit::singleline(&mut self.query).hint_text("Search").desired_width(f32::INFINITY));
        let start_time = Instant::now();
        if search_field.changed() || self.next_update_time.is_none_or(|time| time <= start_time) {
            self.tree.update(view.world(), &self.query);
            self.next_update_time = Some(start_time + start_time.elapsed() * IDLE_TO_UPDATE_RATIO);
        }
        let row_count = self.tree.rows().len();
        if row_count == 0 && !self.query.is_empty() {
            show_hint(ui, "No entity's path, name, template or behavior type matches.");
        }
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        let row_height = ui.spacing().interact_size.y;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(target) = self.scroll_target.take()
            && let Some(index) = self.tree.rows().iter().position(|row| row.node == TreeNode::Entity(target))
        {
            area = area.vertical_scroll_offset((index as f32 * row_height - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, row_height, row_count, |ui, visible_indices| {
            for index in visible_indices {
                let row = self.tree.rows()[index].clone();
                ui.horizontal(|ui| self.show_row(ui, row, view, commands));
            }
        });
    }

    fn show_row(&mut self, ui: &mut Ui, row: TreeRow, view: &DebugView, commands: &mut Vec<Command>) {
        // The entity may have been destroyed since the last update.
        let label = row.label(view.world()).unwrap_or(EntityLabel { title: "…", detail: "" });
        ui.add_space(INDENT_WIDTH * row.depth.min(MAX_INDENT_DEPTH) as f32);
        let mut is_toggled = false;
        if self.tree.is_expandable(&row.node) {
            let icon = if self.tree.is_expanded(&row.node) { "⏷" } else { "⏵" };
            is_toggled = ui.add(Button::new(icon).frame(false).min_size(vec2(INDENT_WIDTH, 0.0))).clicked();
        } else {
            ui.add_space(INDENT_WIDTH);
        }
        let count_text = row.item_count.map(|count| format!("×{count}"));
        let label = EntityLabel { detail: count_text.as_deref().unwrap_or(label.detail), ..label };
        let entity = if let TreeNode::Entity(entity) = row.node { Some(entity) } else { None };
        let is_selected = entity.is_some() && entity == view.selected_entity;
        if ui.selectable_label(is_selected, lay_out_label(ui, label, is_selected)).clicked() {
            match entity {
                Some(entity) => commands.push(Command::select_entity(view.world(), entity)),
                None => is_toggled = true,
            }
            self.was_row_clicked = true;
        }
        if is_toggled {
            self.tree.toggle_node(row.node);
            self.next_update_time = None;
        }
    }
}

fn lay_out_label(ui: &Ui, EntityLabel { title, detail }: EntityLabel, is_selected: bool) -> LayoutJob {
    let detail_color = if is_selected { TEXT_COLOR } else { MUTED_COLOR };
    let mut job = LayoutJob::default();
    job.append(title, 0.0, TextFormat::simple(TextStyle::Body.resolve(ui.style()), TEXT_COLOR));
    job.append(detail, DETAIL_SPACING, TextFormat::simple(TextStyle::Small.resolve(ui.style()), detail_color));
    job
}

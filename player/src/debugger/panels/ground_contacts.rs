//! The inspector's "Why grounded" table: each contact's slope and separation, compared with the support limits.

use super::format::format_number;
use super::style::{ACCENT_COLOR, ERROR_COLOR, SUCCESS_COLOR, show_hint};
use crate::debugger::command::Command;
use egui_macroquad::egui::{Grid, Label, RichText, Sense, Ui};
use faset_gameplay::glam::Vec3;
use faset_gameplay::{Contact, Entity, SUPPORT_DOT, SUPPORT_GAP};
use faset_runtime::World;

const MAX_ROWS: usize = 24;

pub fn show_ground_contacts(ui: &mut Ui, world: &World, entity: Entity, commands: &mut Vec<Command>) {
    let mut contacts = world.contacts(entity);
    if contacts.is_empty() {
        show_hint(
            ui,
            "The body has no contact, so it is not grounded. A new or teleported body has none until its next step.",
        );
        return;
    }
    contacts.sort_by_key(|contact| !contact.supports(world.up()));
    let grid = Grid::new("contacts").min_col_width(0.0).max_col_width(ui.available_width() / 3.0).spacing([8.0, 2.0]);
    grid.show(ui, |ui| {
        for title in ["with".into(), format!("up > {SUPPORT_DOT}"), format!("gap ≤ {SUPPORT_GAP}")] {
            show_hint(ui, title);
        }
        ui.end_row();
        for contact in contacts.iter().take(MAX_ROWS) {
            let label = Label::new(RichText::new(world.display_name(contact.other)).color(ACCENT_COLOR));
            if ui.add(label.truncate().sense(Sense::click())).clicked() {
                commands.push(Command::select_entity(world, contact.other));
            }
            show_support_tests(ui, contact, world.up());
            ui.end_row();
        }
    });
    if contacts.len() > MAX_ROWS {
        show_hint(ui, format!("and {} more", contacts.len() - MAX_ROWS));
    }
}

/// Shows three cells: the slope test, the separation test and the result.
fn show_support_tests(ui: &mut Ui, contact: &Contact, up: Vec3) {
    let mut show_cell = |text: &str, has_passed: bool| {
        ui.colored_label(if has_passed { SUCCESS_COLOR } else { ERROR_COLOR }, text);
    };
    if contact.sensor {
        show_cell("–", false);
        show_cell("–", false);
        show_cell("a sensor", contact.supports(up));
        return;
    }
    // Adding zero converts -0 to 0.
    let up_dot = contact.normal.dot(up) + 0.0;
    let (faces_up, is_near) = (up_dot > SUPPORT_DOT, contact.gap <= SUPPORT_GAP);
    show_cell(&format!("{up_dot:.2}"), faces_up);
    show_cell(&format!("{} m", format_number(contact.gap.into())), is_near);
    let result = match (faces_up, is_near) {
        (true, true) => "supports",
        (true, false) => "too far",
        (false, true) => "too steep",
        (false, false) => "steep, far",
    };
    show_cell(result, contact.supports(up));
}

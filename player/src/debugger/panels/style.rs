//! The panels' colors, spacing and text widgets.

use egui_macroquad::egui::{
    Color32, Context, CursorIcon, FontId, Label, Response, RichText, Sense, TextStyle, Ui, Visuals, vec2,
};

pub const PANEL_COLOR: Color32 = Color32::from_rgb(22, 25, 32);
/// The background of text fields and the timeline.
pub const INSET_COLOR: Color32 = Color32::from_rgb(11, 13, 18);
pub const TEXT_COLOR: Color32 = Color32::from_rgb(214, 219, 228);
pub const MUTED_COLOR: Color32 = Color32::from_rgb(140, 148, 162);
pub const ACCENT_COLOR: Color32 = Color32::from_rgb(110, 175, 255);
pub const SUCCESS_COLOR: Color32 = Color32::from_rgb(110, 220, 130);
pub const WARNING_COLOR: Color32 = Color32::from_rgb(255, 215, 80);
pub const ERROR_COLOR: Color32 = Color32::from_rgb(255, 115, 115);
const BUTTON_COLOR: Color32 = Color32::from_rgb(44, 50, 63);
const SELECTION_COLOR: Color32 = Color32::from_rgb(40, 85, 145);

pub fn apply_style(context: &Context) {
    let mut visuals =
        Visuals { panel_fill: PANEL_COLOR, window_fill: PANEL_COLOR, extreme_bg_color: INSET_COLOR, ..Visuals::dark() };
    visuals.hyperlink_color = ACCENT_COLOR;
    visuals.widgets.noninteractive.fg_stroke.color = TEXT_COLOR;
    visuals.widgets.inactive.fg_stroke.color = TEXT_COLOR;
    visuals.widgets.inactive.weak_bg_fill = BUTTON_COLOR;
    visuals.widgets.inactive.bg_fill = BUTTON_COLOR;
    visuals.selection.bg_fill = SELECTION_COLOR;
    context.set_visuals(visuals);
    context.style_mut(|style| {
        style.spacing.item_spacing = vec2(5.0, 4.0);
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
    });
    context.options_mut(|options| options.zoom_with_keyboard = false);
}

pub fn show_hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).small().color(MUTED_COLOR)).wrap());
}

pub fn show_heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.strong(text);
}

/// Shows clickable text that wraps.
pub fn show_link(ui: &mut Ui, text: impl Into<String>, color: Color32) -> Response {
    let label = Label::new(RichText::new(text).color(color)).wrap().sense(Sense::click());
    ui.add(label).on_hover_cursor(CursorIcon::PointingHand)
}

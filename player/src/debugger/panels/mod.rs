//! The debugger's egui panels and their layout.
//!
//! A panel reads a [`DebugView`] and appends to a list of [`Command`]s. It changes only its own widget state.

mod breakpoints;
mod entity_tree;
mod error_banner;
mod field_editor;
mod field_row;
mod format;
mod ground_contacts;
mod help;
mod inspector;
mod plot;
mod scenes;
mod status_bar;
mod style;
#[cfg(test)]
mod tests;
mod tick_axis;
mod tick_report;
mod timeline;
mod timings;
mod transport;
mod value_layout;
mod view_settings;
mod viewport;

pub use style::apply_style;

use super::command::Command;
use super::view::DebugView;
use crate::render::Viewport;
use egui_macroquad::egui::{CentralPanel, Context, Frame, Memory, ScrollArea, SidePanel, TopBottomPanel, Ui, vec2};
use entity_tree::EntityTreePanel;
use faset_gameplay::Entity;
use faset_runtime::World;
use scenes::ScenesPanel;
use timeline::TimelinePanel;
use viewport::to_pixel;

// Sizes in points.
/// A narrower window has all tabs in the right panel.
const MIN_WIDTH_FOR_TWO_PANELS: f32 = 1000.0;
const MIN_PANEL_WIDTH: f32 = 150.0;
const LEFT_PANEL_WIDTH: f32 = 190.0;
const RIGHT_PANEL_WIDTH: f32 = 310.0;
/// Keeps the panels' resize handles out of the viewport.
const VIEWPORT_MARGIN: f32 = 6.0;
const SCROLL_PER_NOTCH: f32 = 50.0;

/// The variant's name is the tab's title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Entities,
    View,
    Scenes,
    Inspect,
    Tick,
    Break,
    Timings,
}

const TABS: [Tab; 7] = [Tab::Entities, Tab::View, Tab::Scenes, Tab::Inspect, Tab::Tick, Tab::Break, Tab::Timings];
/// The number of leading [`TABS`] that the left panel has.
const LEFT_TAB_COUNT: usize = 3;

pub struct Panels {
    is_open_while_playing: bool,
    is_open_while_paused: bool,
    is_help_open: bool,
    left_tab: Tab,
    right_tab: Tab,
    entity_tree: EntityTreePanel,
    scenes: ScenesPanel,
    timeline: TimelinePanel,
    // The results of the last `show`.
    is_visible: bool,
    is_menu_open: bool,
    has_keyboard_focus: bool,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            is_open_while_playing: false,
            is_open_while_paused: true,
            is_help_open: false,
            left_tab: Tab::Entities,
            right_tab: Tab::Inspect,
            entity_tree: EntityTreePanel::default(),
            scenes: ScenesPanel::default(),
            timeline: TimelinePanel::default(),
            is_visible: false,
            is_menu_open: false,
            has_keyboard_focus: false,
        }
    }
}

impl Panels {
    /// Whether the next [`Self::show`] displays the panels. The status bar is always displayed.
    pub fn is_open(&self, is_paused: bool) -> bool {
        if is_paused { self.is_open_while_paused } else { self.is_open_while_playing }
    }

    /// Whether the last [`Self::show`] displayed the panels.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    pub fn has_keyboard_focus(&self) -> bool {
        self.has_keyboard_focus
    }

    /// Whether a menu is open, which any click closes.
    pub fn is_menu_open(&self) -> bool {
        self.is_menu_open
    }

    /// If the panels are closed while the game plays, the next pause still opens them.
    pub fn toggle_open(&mut self, is_paused: bool) {
        if self.is_open(is_paused) {
            self.is_open_while_playing = false;
            self.is_open_while_paused = !is_paused;
        } else {
            self.keep_open();
        }
    }

    pub fn keep_open(&mut self) {
        self.is_open_while_playing = true;
        self.is_open_while_paused = true;
    }

    pub fn toggle_help(&mut self) {
        self.is_help_open = !self.is_help_open;
    }

    /// Closes the help, and returns whether it or a menu was open. egui closes its menus on Escape by itself.
    pub fn close_popups(&mut self) -> bool {
        std::mem::take(&mut self.is_help_open) || self.is_menu_open
    }

    /// Selects `tab` in the right panel.
    pub fn open_tab(&mut self, tab: Tab) {
        debug_assert!(TABS[LEFT_TAB_COUNT..].contains(&tab));
        self.right_tab = tab;
    }

    pub fn reveal_entity(&mut self, entity: Entity, world: &World) {
        self.entity_tree.reveal_entity(entity, world);
    }

    pub fn reset_for_new_scene(&mut self) {
        self.entity_tree = EntityTreePanel::default();
        self.timeline = TimelinePanel::default();
    }

    /// Lays out one frame in `window`, and appends the commands that the user triggered. Returns the game's viewport:
    /// the largest rectangle with the window's aspect ratio that the panels leave free.
    pub fn show(
        &mut self,
        context: &Context,
        view: &DebugView,
        window: Viewport,
        commands: &mut Vec<Command>,
    ) -> Viewport {
        context.set_pixels_per_point(window.pixels_per_point);
        // The scroll delta that egui receives from miniquad has a platform-dependent unit.
        context.input_mut(|input| input.smooth_scroll_delta = vec2(0.0, view.input.wheel_notches * SCROLL_PER_NOTCH));
        self.is_visible = self.is_open(view.playback.is_paused());

        status_bar::show_status_bar(context, view, self.is_visible, commands);
        if self.is_visible {
            self.show_side_panels(context, view, commands);
            TopBottomPanel::top("timeline").show(context, |ui| self.timeline.show(ui, view, commands));
        }
        error_banner::show_error_banners(context, view.status, commands);
        let free_rect = context.available_rect().shrink(if self.is_visible { VIEWPORT_MARGIN } else { 0.0 });
        let [min, max] = [free_rect.min, free_rect.max].map(|corner| to_pixel(corner, window));
        let viewport = window.fit_into(min, max);
        if self.is_visible {
            let panel = CentralPanel::default().frame(Frame::NONE);
            panel.show(context, |ui| viewport::show_viewport(ui, view, viewport, commands));
        }
        if self.is_help_open {
            help::show_help(context, view.world());
        }

        // Only the mouse starts text input. Otherwise a game's Tab key would focus a widget, and lose the keyboard.
        if !self.has_keyboard_focus && !context.input(|input| input.pointer.any_down() || input.pointer.any_released())
        {
            context.memory_mut(Memory::stop_text_input);
        }
        self.is_menu_open = context.memory(|memory| memory.any_popup_open());
        self.has_keyboard_focus = context.wants_keyboard_input();
        viewport
    }

    fn show_side_panels(&mut self, context: &Context, view: &DebugView, commands: &mut Vec<Command>) {
        let window_width = context.screen_rect().width();
        let width_range = MIN_PANEL_WIDTH..=(window_width / 2.0).max(MIN_PANEL_WIDTH);
        let (left_tabs, right_tabs) =
            TABS.split_at(if window_width < MIN_WIDTH_FOR_TWO_PANELS { 0 } else { LEFT_TAB_COUNT });
        if !left_tabs.is_empty() {
            let panel = SidePanel::left("left").default_width(LEFT_PANEL_WIDTH).width_range(width_range.clone());
            panel.show(context, |ui| {
                show_tab_bar(ui, left_tabs, &mut self.left_tab);
                self.show_tab(ui, self.left_tab, view, commands);
            });
        }
        // Widening the window moves some tabs to the left panel.
        if !right_tabs.contains(&self.right_tab) {
            self.right_tab = Tab::Inspect;
        }
        SidePanel::right("right").default_width(RIGHT_PANEL_WIDTH).width_range(width_range).show(context, |ui| {
            show_tab_bar(ui, right_tabs, &mut self.right_tab);
            self.show_tab(ui, self.right_tab, view, commands);
        });
    }

    fn show_tab(&mut self, ui: &mut Ui, tab: Tab, view: &DebugView, commands: &mut Vec<Command>) {
        let mut show_contents = |ui: &mut Ui| match tab {
            Tab::Entities => self.entity_tree.show(ui, view, commands),
            Tab::View => view_settings::show_view_settings(ui, view, commands),
            Tab::Scenes => self.scenes.show(ui, view.world(), commands),
            Tab::Inspect => inspector::show_inspector(ui, view, commands),
            Tab::Tick => tick_report::show_tick_report(ui, view, commands),
            Tab::Break => breakpoints::show_breakpoints(ui, view, commands),
            Tab::Timings => timings::show_timings(ui, view),
        };
        // The entity tree has its own scroll area, which lays out only the visible rows.
        if tab == Tab::Entities {
            show_contents(ui);
        } else {
            ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, show_contents);
        }
    }
}

fn show_tab_bar(ui: &mut Ui, tabs: &[Tab], selected_tab: &mut Tab) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        // With the smaller padding, all tabs fit in one row.
        ui.spacing_mut().button_padding.x = if tabs.len() == TABS.len() { 3.25 } else { 6.0 };
        for &tab in tabs {
            ui.selectable_value(selected_tab, tab, format!("{tab:?}"));
        }
    });
    ui.separator();
}

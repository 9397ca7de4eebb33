//! Runs the player's window on an X display, and sends it input with `xdotool`.

use crate::directory::TestDirectory;
use crate::process::{ProcessOutput, make_player_command};
use crate::screenshot::Screenshot;
use serde_json::Value;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// At this size the default 2D view has 50 pixels per meter.
const WINDOW_SIZE_FLAG: &str = "--window=800x600";
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Serializes the tests: the display has one keyboard and one mouse, and windows would cover each other.
fn lock_display() -> MutexGuard<'static, ()> {
    static DISPLAY: Mutex<()> = Mutex::new(());
    DISPLAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `xdotool` with space-separated `arguments` and returns its output. A `search` with no match returns "".
pub fn run_xdotool(arguments: &str) -> String {
    let output = ProcessOutput::capture(Command::new("xdotool").args(arguments.split(' ')));
    if !arguments.starts_with("search ") {
        output.assert_success();
    }
    output.stdout.trim().to_owned()
}

/// Polls `condition` until it is true. The panic on timeout names `description`.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "timed out after {TIMEOUT:?} waiting for {description}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// A player with a window. It writes `trace.jsonl`, the recording `run.jsonl` and `stderr.txt`, and is killed on drop.
pub struct Window<'a> {
    directory: &'a TestDirectory,
    process: Child,
    x11_id: String,
    screenshot_count: u32,
    _display_lock: MutexGuard<'static, ()>,
}

impl<'a> Window<'a> {
    /// Runs the scene in `directory` for `tick_count` ticks without input, and returns the last frame and the output.
    pub fn capture_run(directory: &TestDirectory, tick_count: u64, arguments: &[&str]) -> (Screenshot, ProcessOutput) {
        let mut command = make_player_command(directory.path());
        command.args([&format!("--ticks={tick_count}"), "--capture=frame.png"]).args(arguments);
        if !arguments.contains(&"--window") {
            command.arg(WINDOW_SIZE_FLAG);
        }
        let _display_lock = lock_display();
        let output = ProcessOutput::capture(&mut command);
        output.assert_success();
        (Screenshot::load_capture(&directory.path().join("frame.png")), output)
    }

    /// Opens and focuses `scene.json` in `directory`. The scene must have no `name`: the window is found by its title.
    pub fn open(directory: &'a TestDirectory, arguments: &[&str]) -> Self {
        let mut command = make_player_command(directory.path());
        command.args([WINDOW_SIZE_FLAG, "--trace=trace.jsonl", "--record=run.jsonl"]).args(arguments);
        let display_lock = lock_display();
        let stderr = std::fs::File::create(directory.path().join("stderr.txt")).unwrap();
        let process = command.stderr(stderr).spawn().unwrap();
        let mut window =
            Self { directory, process, x11_id: String::new(), screenshot_count: 0, _display_lock: display_lock };
        wait_until("the window to open", || {
            assert_eq!(window.process.try_wait().unwrap(), None, "{}", window.read_log());
            window.x11_id = run_xdotool("search --onlyvisible --name ^scene");
            !window.x11_id.is_empty()
        });
        window.take_focus();
        window.take_screenshot();
        window
    }

    /// Gives the window the keyboard focus.
    pub fn take_focus(&self) {
        run_xdotool(&format!("windowfocus --sync {}", self.x11_id));
    }

    /// Moves the focus to the root window and releases `key` there, so that the player gets no key-up event.
    pub fn release_key_unfocused(&self, key: &str) {
        let root_window = run_xdotool("search --maxdepth 0 --name .*");
        run_xdotool(&format!("mousemove 1000 800 windowfocus {root_window} keyup {key}"));
    }

    /// Runs `xdotool_commands`, and returns a frame that was drawn after the player handled them.
    pub fn send_input(&mut self, xdotool_commands: &str) -> Screenshot {
        run_xdotool(xdotool_commands);
        self.take_screenshot()
    }

    /// Takes a screenshot with F12, which also waits for a frame.
    pub fn take_screenshot(&mut self) -> Screenshot {
        self.screenshot_count += 1;
        let file_name = format!("screenshot-{}.png", self.screenshot_count);
        run_xdotool("key F12");
        self.wait_for_log(&file_name);
        Screenshot::load_window(&self.directory.path().join(file_name))
    }

    /// Waits until the player has drawn at least `frame_count` more frames.
    pub fn wait_for_frames(&mut self, frame_count: u32) {
        for _ in 0..frame_count {
            self.take_screenshot();
        }
    }

    /// Clicks the left button at `pixel`, and waits for the frame after the one that handled the click.
    pub fn click_at(&mut self, pixel: [u32; 2]) {
        self.move_mouse(pixel);
        self.send_input("click 1");
        self.wait_for_frames(1);
    }

    /// Returns the pixel that now shows the point (`x`, `y`) of the default 2D view.
    pub fn locate_point(&mut self, [x, y]: [f32; 2]) -> [u32; 2] {
        self.take_screenshot().get_pixel_position(x, y)
    }

    /// Clicks the point (`x`, `y`) of the default 2D view.
    pub fn click_point(&mut self, point: [f32; 2]) {
        let pixel = self.locate_point(point);
        self.click_at(pixel);
    }

    /// Drags the mouse between two pixels, and leaves the left button down.
    pub fn drag_mouse(&mut self, from: [u32; 2], to: [u32; 2]) {
        self.move_mouse(from);
        self.send_input("mousedown 1");
        self.move_mouse(to);
    }

    /// Steps a paused game with the N key, and returns the frame after that.
    pub fn step_ticks(&mut self, tick_count: u32) -> Screenshot {
        self.send_input(&format!("key --delay 2 --repeat {tick_count} n"))
    }

    /// Returns the player's standard error so far.
    pub fn read_log(&self) -> String {
        self.directory.read_file("stderr.txt")
    }

    /// Waits until the player's standard error contains `fragment`.
    #[track_caller]
    pub fn wait_for_log(&self, fragment: &str) {
        wait_until(&format!("{fragment:?} in the log"), || self.read_log().contains(fragment));
    }

    /// Returns the complete trace lines so far. A tick that is replayed from history adds no line.
    pub fn read_trace(&self) -> Vec<Value> {
        self.directory.read_file("trace.jsonl").lines().map_while(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Returns the last complete trace line.
    pub fn read_last_trace_line(&self) -> Value {
        self.read_trace().pop().unwrap()
    }

    /// Quits with Escape. Asserts the exit code, and that a headless run of the recording ends in the same state.
    #[track_caller]
    pub fn quit_and_verify_recording(mut self, expected_exit_code: i32) {
        run_xdotool("key Escape");
        wait_until("the player to exit", || self.process.try_wait().unwrap().is_some());
        assert_eq!(self.process.wait().unwrap().code(), Some(expected_exit_code), "{}", self.read_log());
        let output = self.directory.run_player(&["--headless", "--replay=run.jsonl"]);
        assert_eq!(output.exit_code, Some(expected_exit_code), "{}", output.stderr);
        let (summary, last_line) = (output.parse_summary(), self.read_last_trace_line());
        assert_eq!((&summary["ticks"], &summary["hash"]), (&last_line["tick"], &last_line["hash"]));
    }

    /// Moves the mouse to a pixel of the window.
    pub fn move_mouse(&mut self, [x, y]: [u32; 2]) {
        self.send_input(&format!("mousemove --window {} {x} {y}", self.x11_id));
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        // Errors are ignored, because the player may have exited and the test may be unwinding.
        let _ = self.process.kill();
        let _ = self.process.wait();
        // Release whatever a failed test left pressed.
        let _ = Command::new("xdotool").args("mouseup 1 mouseup 3 keyup d s space ctrl BackSpace".split(' ')).status();
    }
}

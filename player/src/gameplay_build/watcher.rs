//! Rebuilds a game's [`Edition`] whenever its files change.

use super::error::GameplayError;
use super::reload::resolve_missing_source;
use super::source::GameplaySource;
use crate::file_scan::{FileStamps, list_watched_entries};
use faset_runtime::{Edition, Library};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// With very many files, the pause between polls grows to this multiple of the time that one takes.
const IDLE_FACTOR: u32 = 10;
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How long changed files must stay unchanged before they are read. A linker pauses between writes for longer than an
/// editor does.
const SOURCE_DEBOUNCE: Duration = Duration::from_micros(12_500);
const LIBRARY_DEBOUNCE: Duration = Duration::from_millis(150);

pub enum WatchEvent {
    BuildStarted,
    /// An edition with the latest scenes and the latest successful build. If a later one failed, `Failed` follows.
    Ready(Arc<Edition>),
    /// The build failed, or the library or a scene was rejected.
    Failed(anyhow::Error),
}

/// Polls a game's files and rebuilds it on a background thread, which exits when this is dropped.
pub struct FileWatcher {
    events: Receiver<WatchEvent>,
    /// Dropping the sender disconnects the channel, which stops the thread.
    _shutdown_sender: Sender<()>,
}

impl FileWatcher {
    pub fn start(source: GameplaySource, edition: Arc<Edition>) -> Self {
        let (event_sender, events) = mpsc::channel();
        let (shutdown_sender, shutdown_receiver) = mpsc::channel();
        let mut worker = WatchWorker::new(source, edition, event_sender);
        std::thread::spawn(move || {
            // An earlier watcher's build may have failed, or finished too late for it.
            if matches!(&worker.source, GameplaySource::Package(package) if !package.is_latest_build(&worker.library)) {
                worker.update_edition(Changes { code: true, ..Changes::default() });
            }
            let mut interval = POLL_INTERVAL;
            while shutdown_receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let poll_start = Instant::now();
                let stamps = worker.stamps.read_again();
                interval = (poll_start.elapsed() * IDLE_FACTOR).clamp(POLL_INTERVAL, MAX_POLL_INTERVAL);
                worker.handle_stamps(stamps);
            }
        });
        Self { events, _shutdown_sender: shutdown_sender }
    }

    /// Returns the next event without blocking.
    pub fn poll_event(&self) -> Option<WatchEvent> {
        self.events.try_recv().ok()
    }
}

#[derive(Default, PartialEq)]
struct GameStamps {
    code: FileStamps,
    scenes: FileStamps,
    /// While a scene is invalid, the project's other files and its directories. The error may be in a template that has
    /// never loaded, or that does not exist yet.
    scene_candidates: FileStamps,
}

impl GameStamps {
    fn read_again(&self) -> Self {
        Self {
            code: self.code.read_again(),
            scenes: self.scenes.read_again(),
            scene_candidates: self.scene_candidates.read_again(),
        }
    }
}

/// Which of the [`GameStamps`] have changed.
#[derive(Clone, Copy, Default)]
struct Changes {
    code: bool,
    scenes: bool,
    scene_candidates: bool,
}

/// The state of the watcher's thread.
struct WatchWorker {
    source: GameplaySource,
    /// The latest library that loaded. It is newer than the one in `edition` while a scene is invalid.
    library: Library,
    edition: Arc<Edition>,
    stamps: GameStamps,
    /// The error of the latest build.
    build_error: Option<GameplayError>,
    /// The text of the error from the latest attempt to read the scenes.
    scene_error: Option<String>,
    event_sender: Sender<WatchEvent>,
}

impl WatchWorker {
    fn new(source: GameplaySource, edition: Arc<Edition>, event_sender: Sender<WatchEvent>) -> Self {
        let code = match &source {
            GameplaySource::Package(package) => package.get_input_stamps(),
            GameplaySource::Prebuilt(path) => FileStamps::read([path.clone()]),
            GameplaySource::None | GameplaySource::Linked | GameplaySource::Shipped(_) => FileStamps::default(),
        };
        let stamps = GameStamps { code, scenes: FileStamps::read(edition.paths()), ..GameStamps::default() };
        let library = edition.library().clone();
        Self { source, library, edition, stamps, build_error: None, scene_error: None, event_sender }
    }

    /// Updates the edition if `stamps`, which were just read, show a change that is complete.
    fn handle_stamps(&mut self, stamps: GameStamps) {
        if stamps == self.stamps {
            // The game may have loaded another scene or template.
            self.stamps.scenes.insert_missing(self.edition.paths());
            return;
        }
        let changes = Changes {
            code: stamps.code != self.stamps.code,
            scenes: stamps.scenes != self.stamps.scenes,
            scene_candidates: stamps.scene_candidates != self.stamps.scene_candidates,
        };
        let is_library_written = changes.code && matches!(self.source, GameplaySource::Prebuilt(_));
        std::thread::sleep(if is_library_written { LIBRARY_DEBOUNCE } else { SOURCE_DEBOUNCE });
        if stamps.code.is_current() && stamps.scenes.is_current() {
            self.stamps = stamps;
            self.update_edition(changes);
        }
    }

    fn update_edition(&mut self, changes: Changes) {
        let read_start = SystemTime::now();
        let resolution = resolve_missing_source(&mut self.source, &self.edition);
        let is_new_source = matches!(resolution, Ok(true));
        let is_build_needed = changes.code || is_new_source;
        if is_build_needed {
            self.rebuild_library();
        }
        let has_new_library = is_build_needed && self.build_error.is_none();
        // Without any library, the scene's only error would be that its behaviors are unknown.
        let lacks_library = self.build_error.is_some() && self.library.path().is_none();
        let mut has_sent_event = is_build_needed;
        if (has_new_library || changes.scenes || changes.scene_candidates) && !lacks_library {
            let result = resolution.and_then(|_| Ok(self.edition.revise(self.library.clone())?));
            let scene_error = result.as_ref().err().map(|error| format!("{error:#}"));
            // An unrelated file does not repeat the error.
            if has_new_library || changes.scenes || scene_error != self.scene_error {
                has_sent_event = true;
                self.send_scene_result(result);
            }
            self.scene_error = scene_error;
            let candidates = if self.scene_error.is_some() { self.list_scene_candidates() } else { Vec::new() };
            self.stamps.scene_candidates =
                FileStamps::reconstruct(candidates, &self.stamps.scene_candidates, read_start);
        }
        if has_sent_event && let Some(error) = &self.build_error {
            self.send_event(WatchEvent::Failed(error.clone().into()));
        }
    }

    fn rebuild_library(&mut self) {
        self.send_event(WatchEvent::BuildStarted);
        self.build_error = None;
        match self.source.load_library() {
            Ok(library) => self.library = library.unwrap_or_else(|| self.library.clone()),
            Err(error) => self.build_error = Some(error),
        }
        if let GameplaySource::Package(package) = &self.source {
            self.stamps.code = package.get_input_stamps();
        }
    }

    fn send_scene_result(&mut self, result: anyhow::Result<Arc<Edition>>) {
        match result {
            Ok(edition) => {
                self.edition = edition.clone();
                self.send_event(WatchEvent::Ready(edition));
            }
            Err(error) => self.send_event(WatchEvent::Failed(error)),
        }
    }

    /// Manifests are among them, because a scene's first behavior needs a readable Cargo workspace.
    fn list_scene_candidates(&self) -> Vec<PathBuf> {
        let is_candidate = |path: &Path| {
            path.extension().is_some_and(|extension| ["json", "jsonc", "toml"].iter().any(|name| extension == *name))
        };
        self.edition.project().root().map_or_default(|root| list_watched_entries(root, is_candidate))
    }

    fn send_event(&self, event: WatchEvent) {
        // Sending fails only after the `FileWatcher` is dropped, when this thread is about to exit.
        let _ = self.event_sender.send(event);
    }
}

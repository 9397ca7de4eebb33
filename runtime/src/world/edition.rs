//! One version of a game's code and scenes.

use super::error::Result;
use crate::jsonc::FileError;
use crate::plugin::Library;
use crate::project_path::normalize_path;
use crate::scene::{ExternalReferences, Project, Scene, TemplateInstance};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// One build of the gameplay code, with the scene files as they were first read. A reload creates a new edition, and
/// the history keeps the old ones.
pub struct Edition {
    project: Project,
    library: Library,
    start: Arc<Scene>,
    /// Each file is read once, even if it fails, so that running a tick again gives the same result.
    cache: Mutex<FileCache>,
}

type FileCache = BTreeMap<CacheKey, Result<LoadedFile, FileError>>;

/// A file is validated differently as a scene and as a template.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct CacheKey {
    path: String,
    external: ExternalReferences,
}

#[derive(Clone)]
pub(super) struct LoadedFile {
    pub scene: Arc<Scene>,
    /// For a template, the members of an instance that gameplay spawns: all its entities.
    pub instance: Arc<TemplateInstance>,
}

impl LoadedFile {
    fn new(scene: Arc<Scene>, external: ExternalReferences) -> Self {
        let members = match external {
            ExternalReferences::Allowed => {
                scene.entities.iter().map(|entity| (entity.id.clone(), entity.id.clone())).collect()
            }
            ExternalReferences::Rejected => Vec::new(),
        };
        Self { instance: Arc::new(TemplateInstance { file: scene.file.as_str().into(), members }), scene }
    }
}

impl Edition {
    /// An edition that starts with `start`, which must have been validated against `library`.
    pub fn new(project: Project, start: Scene, library: Library) -> Arc<Self> {
        let (start, external) = (Arc::new(start), ExternalReferences::Rejected);
        let key = CacheKey { path: start.file.clone(), external };
        let cache = FileCache::from([(key, Ok(LoadedFile::new(start.clone(), external)))]);
        Arc::new(Self { project, library, start, cache: Mutex::new(cache) })
    }

    /// An edition that starts with the scene file at the path `scene`.
    pub fn load(scene: &Path, library: Library) -> Result<Arc<Self>, FileError> {
        let (project, file) = Project::locate(scene)?;
        let scene = Scene::load(&project, &file, &library, ExternalReferences::Rejected)?;
        Ok(Self::new(project, scene, library))
    }

    /// A new edition with `library`, which rereads every file that this one has loaded and that still exists.
    pub fn revise(&self, library: Library) -> Result<Arc<Self>, FileError> {
        let start = Scene::load(&self.project, &self.start.file, &library, ExternalReferences::Rejected)?;
        let next = Self::new(self.project.clone(), start, library);
        let loaded_keys: Vec<_> =
            self.lock_cache().iter().filter(|(_, result)| result.is_ok()).map(|(key, _)| key.clone()).collect();
        for key in loaded_keys {
            let is_deleted = self.project.to_absolute_path(&key.path).is_some_and(|path| !path.exists());
            if !is_deleted {
                next.load_cached(key)?;
            }
        }
        Ok(next)
    }

    /// The project that its files are in.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The gameplay library.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The scene of tick 0.
    pub fn start(&self) -> &Arc<Scene> {
        &self.start
    }

    /// The scene and template files that it has read or tried to read so far.
    pub fn paths(&self) -> Vec<PathBuf> {
        let cache = self.lock_cache();
        let requested = cache.keys().map(|key| &key.path);
        let included = cache.values().flatten().flat_map(|loaded| &loaded.scene.files);
        let files: BTreeSet<_> = requested.chain(included).collect();
        files.into_iter().filter_map(|file| self.project.to_absolute_path(file)).collect()
    }

    /// The scenes and templates that it has loaded so far.
    pub fn loaded_scenes(&self) -> Vec<Arc<Scene>> {
        self.lock_cache().values().flatten().map(|loaded| loaded.scene.clone()).collect()
    }

    pub(super) fn load_scene(&self, path: &str) -> Result<Arc<Scene>> {
        Ok(self.load_cached(CacheKey { path: normalize_path(path)?, external: ExternalReferences::Rejected })?.scene)
    }

    pub(super) fn load_template(&self, path: &str) -> Result<LoadedFile> {
        Ok(self.load_cached(CacheKey { path: normalize_path(path)?, external: ExternalReferences::Allowed })?)
    }

    fn load_cached(&self, key: CacheKey) -> Result<LoadedFile, FileError> {
        if let Some(result) = self.lock_cache().get(&key) {
            return result.clone();
        }
        // The lock is not held while loading. If two threads load the same file, both use the first result.
        let scene = Scene::load(&self.project, &key.path, &self.library, key.external);
        let result = scene.map(|scene| LoadedFile::new(Arc::new(scene), key.external));
        self.lock_cache().entry(key).or_insert(result).clone()
    }

    fn lock_cache(&self) -> MutexGuard<'_, FileCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

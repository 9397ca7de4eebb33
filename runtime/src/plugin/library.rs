//! One build of a gameplay crate.

use super::instances::BehaviorInstances;
use super::loader::{self, LibraryError, LoadedEntry};
use faset_gameplay::abi::{Entry, OwnedGuest, TypeInfo};
use std::path::Path;
use std::sync::Arc;

/// The behavior types of one build of a gameplay crate. Cloning is cheap, and the code is never unloaded.
#[derive(Clone, Debug)]
pub struct Library {
    entry: Entry,
    types: Arc<[TypeInfo]>,
    names: Arc<[Arc<str>]>,
    path: Option<Arc<Path>>,
}

impl Default for Library {
    /// A library with no behaviors, for scenes that need none.
    fn default() -> Self {
        extern "C" fn create_empty_guest() -> OwnedGuest {
            faset_gameplay::create_guest(Vec::new())
        }
        Self::from_entry(create_empty_guest)
    }
}

impl Library {
    /// Loads a built `cdylib`. The file is copied first, so it may be overwritten afterwards.
    pub fn load(path: &Path) -> Result<Self, LibraryError> {
        Self::from_file(loader::load_copy(path)?)
    }

    /// Loads a built `cdylib` without copying it. The file must not change while this process runs.
    pub fn open_in_place(path: &Path) -> Result<Self, LibraryError> {
        Self::from_file(loader::load_in_place(path)?)
    }

    fn from_file((entry, path): LoadedEntry) -> Result<Self, LibraryError> {
        Ok(Self { path: Some(path.into()), ..Self::linked(entry)? })
    }

    /// Wraps a statically linked crate, given the `behaviors` function that `export_behaviors!` defines in it.
    pub fn linked(behaviors: Entry) -> Result<Self, LibraryError> {
        let library = Self::from_entry(behaviors);
        match library.names.iter().enumerate().find(|(index, name)| library.names[..*index].contains(name)) {
            Some((_, name)) => Err(LibraryError::SameName(name.to_string())),
            None => Ok(library),
        }
    }

    fn from_entry(entry: Entry) -> Self {
        let mut bytes = Vec::new();
        entry().describe((&mut bytes).into());
        let types: Arc<[TypeInfo]> = faset_gameplay::serialization::decode(&bytes).unwrap_or_default();
        Self { entry, names: types.iter().map(|info| info.name.as_str().into()).collect(), types, path: None }
    }

    /// The absolute path of the file that was loaded, or `None` for linked code.
    ///
    /// After [`Library::load`] it names the copy, which exists until this process exits. Another process can pass it
    /// to [`Library::open_in_place`] unchanged; it must not be canonicalized.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The behavior types.
    pub fn types(&self) -> &[TypeInfo] {
        &self.types
    }

    /// The names of [`Library::types`], in the same order.
    pub fn names(&self) -> &Arc<[Arc<str>]> {
        &self.names
    }

    /// The index in [`Library::types`] of the type called `name`.
    pub(crate) fn type_index(&self, name: &str) -> Option<u32> {
        self.names.iter().position(|known| &**known == name).map(|index| index as u32)
    }

    /// The name of a type whose index came from this library.
    pub(crate) fn type_name(&self, type_index: u32) -> &Arc<str> {
        &self.names[type_index as usize]
    }

    pub(crate) fn create_instances(&self) -> BehaviorInstances {
        BehaviorInstances::new((self.entry)())
    }
}

//! Errors in building or loading gameplay code.

use faset_runtime::LibraryError;
use std::sync::Arc;

/// The gameplay code is unusable, regardless of the scene. It is `Clone` so that the watcher can report it again.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GameplayError {
    #[error("cannot run Cargo to build the gameplay crate")]
    CargoProcess(#[source] Arc<std::io::Error>),
    #[error("cannot read Cargo's configuration")]
    CargoConfig(#[source] Arc<cargo_config2::Error>),
    /// Displays a complete report. `diagnostics` has the errors of the compiler and of Cargo.
    #[error("{diagnostics}error: the gameplay crate {package_name} did not build")]
    Compilation { package_name: String, diagnostics: String },
    #[error(transparent)]
    Library(Arc<LibraryError>),
}

impl From<LibraryError> for GameplayError {
    fn from(error: LibraryError) -> Self {
        Self::Library(Arc::new(error))
    }
}

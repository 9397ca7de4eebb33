//! The Cargo profiles in which the player builds a gameplay crate.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The player defines its own profiles, so that a crate needs no settings. Each inherits the package's release profile,
/// so overflow checks and debug assertions, which change what a game does, are the same in all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuildProfile {
    /// Fast ticks and fast rebuilds, with enough debug information for breakpoints and backtraces.
    #[default]
    Play,
    /// Unoptimized, so that a native debugger shows every variable.
    Debug,
    /// Without debug information or the paths of the build machine.
    Ship,
}

const COMMON_SETTINGS: [&str; 2] = ["inherits='release'", "panic='unwind'"];
const FAST_REBUILD_SETTINGS: [&str; 4] = ["incremental=true", "codegen-units=256", "lto='off'", "strip='none'"];

impl BuildProfile {
    /// Makes `cargo`, which runs in `package_directory`, build in this profile.
    pub(super) fn configure_command(
        self,
        cargo: &mut Command,
        package_directory: &Path,
    ) -> Result<(), cargo_config2::Error> {
        let (name, settings) = match self {
            Self::Play => ("faset", [&FAST_REBUILD_SETTINGS[..], &["opt-level=2", "debug='limited'"]].concat()),
            Self::Debug => ("faset-debug", [&FAST_REBUILD_SETTINGS[..], &["opt-level=0", "debug='full'"]].concat()),
            Self::Ship => ("faset-ship", vec!["debug=false", "strip='debuginfo'"]),
        };
        cargo.args(["--profile", name]);
        cargo.args(COMMON_SETTINGS.iter().chain(&settings).map(|setting| format!("--config=profile.{name}.{setting}")));
        if self == Self::Ship {
            cargo.env("CARGO_ENCODED_RUSTFLAGS", encode_remapping_flags(package_directory)?);
        }
        Ok(())
    }
}

/// Returns the user's compiler flags, followed by those that remove the user's directories from panic locations.
///
/// Cargo takes the flags from only one of four sources, so flags added to one could hide the user's or be hidden.
fn encode_remapping_flags(package_directory: &Path) -> Result<String, cargo_config2::Error> {
    let config = cargo_config2::Config::load_with_cwd(package_directory)?;
    let mut flags = match config.build_target_for_config(std::iter::empty::<&str>())?.first() {
        Some(target) => config.rustflags(target)?.unwrap_or_default(),
        None => cargo_config2::Flags::default(),
    };
    // The compiler applies the last prefix that matches.
    let prefixes: [(Option<PathBuf>, &str); 3] = [
        (std::env::home_dir(), "~"),
        (config.cargo_home().map(Path::to_owned), "cargo"),
        (config.rustup_home(), "rustup"),
    ];
    for (directory, replacement) in prefixes {
        // Cargo passes some paths with their symbolic links resolved.
        let canonical_directory = directory.as_ref().and_then(|directory| directory.canonicalize().ok());
        for prefix in directory.into_iter().chain(canonical_directory).filter(|prefix| prefix.parent().is_some()) {
            flags.push(format!("--remap-path-prefix={}={replacement}", prefix.display()));
        }
    }
    flags.encode()
}

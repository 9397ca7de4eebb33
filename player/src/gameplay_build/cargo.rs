//! Runs `cargo rustc` and reads its messages.

use super::error::GameplayError;
use super::profile::BuildProfile;
use crate::terminal::print_message;
use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use std::env::consts::DLL_EXTENSION;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What Cargo reported about the files of a build, which may have failed.
#[derive(Default)]
pub(super) struct BuildReport {
    /// The manifests of the packages that were built from a path, and not from a registry or Git.
    pub manifests: Vec<PathBuf>,
    /// The output directories of the build scripts.
    pub generated_directories: Vec<PathBuf>,
    /// The files that compiler errors point to. They are relative to the workspace, unless they are outside it.
    pub error_files: Vec<PathBuf>,
}

/// Builds the package in `directory` as a dynamic library, and returns the path that Cargo reports. Progress and
/// warnings go to standard error.
pub(super) fn run_build(
    package_name: &str,
    directory: &Path,
    profile: BuildProfile,
    report: &mut BuildReport,
) -> Result<PathBuf, GameplayError> {
    let to_process_error = |error: std::io::Error| GameplayError::CargoProcess(error.into());
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .args(["rustc", "--lib", "--crate-type=cdylib", "--message-format=json", "--package", package_name])
        // This overrides the user's setting, so that relative paths in the dep-info file have a known base.
        .env("CARGO_BUILD_DEP_INFO_BASEDIR", directory)
        .current_dir(directory)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    profile.configure_command(&mut command, directory).map_err(|error| GameplayError::CargoConfig(error.into()))?;
    let mut cargo = command.spawn().map_err(to_process_error)?;
    let stdout = cargo.stdout.take().expect("standard output is piped");
    let stderr = cargo.stderr.take().expect("standard error is piped");
    let stderr_thread = std::thread::spawn(|| forward_progress(BufReader::new(stderr)));

    let mut library_path = None;
    let mut diagnostics = String::new();
    for message in Message::parse_stream(BufReader::new(stdout)).map_while(Result::ok) {
        match message {
            Message::CompilerArtifact(artifact) => {
                if artifact.manifest_path.parent().is_some_and(|parent| parent == directory)
                    && let Some(path) = artifact.filenames.iter().find(|path| path.extension() == Some(DLL_EXTENSION))
                {
                    library_path = Some(PathBuf::from(path));
                }
                if artifact.package_id.repr.starts_with("path+") {
                    report.manifests.push(artifact.manifest_path.into());
                }
            }
            Message::BuildScriptExecuted(script) => report.generated_directories.push(script.out_dir.into()),
            Message::CompilerMessage(ref message) if let Some(text) = &message.message.rendered => {
                if message.message.level == DiagnosticLevel::Warning {
                    print_message(text);
                } else {
                    diagnostics += text;
                    report.error_files.extend(message.message.spans.iter().map(|span| PathBuf::from(&span.file_name)));
                }
            }
            _ => {}
        }
    }
    let status = cargo.wait().map_err(to_process_error)?;
    diagnostics += &stderr_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    match library_path {
        Some(path) if status.success() => Ok(path),
        _ => Err(GameplayError::Compilation { package_name: package_name.to_owned(), diagnostics }),
    }
}

/// Prints the progress lines in Cargo's standard error, and returns the text from its first error onward.
///
/// Cargo reports its own errors, such as an invalid manifest, only as text. The split decides only where a line is
/// shown: the exit status decides whether the build failed.
fn forward_progress(stderr: impl BufRead) -> String {
    let mut errors = String::new();
    for line in stderr.lines().map_while(Result::ok) {
        if line.starts_with("error") || !errors.is_empty() {
            errors += &format!("{line}\n");
        } else if !line.trim_start().starts_with("Finished") {
            print_message(line);
        }
    }
    errors
}

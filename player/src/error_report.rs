//! Formats errors for the terminal and the debugger.

use crate::gameplay_build::GameplayError;
use crate::loader::MissingGameplayError;
use faset_runtime::FileError;

/// Formats `error` with its causes and an `error: ` prefix. Errors that display a complete report, with their own
/// prefixes, get no other.
pub fn format_error(error: &anyhow::Error) -> String {
    // `anyhow::Error::is` would also match a report inside a context, which does need the prefix.
    let outermost: &dyn std::error::Error = error.as_ref();
    let is_complete_report = outermost.is::<FileError>()
        || outermost.is::<MissingGameplayError>()
        || matches!(outermost.downcast_ref(), Some(GameplayError::Compilation { .. }));
    if is_complete_report { format!("{error:#}") } else { format!("error: {error:#}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use faset_runtime::scene::Project;

    #[test]
    fn only_complete_reports_get_no_prefix() {
        let file_error = Project::in_memory([]).read("missing.png").unwrap_err();
        let report = file_error.to_string();
        assert_eq!(format_error(&file_error.clone().into()), report);
        let with_context = anyhow::Error::new(file_error).context("cannot ship");
        assert_eq!(format_error(&with_context), format!("error: cannot ship: {report}"));
        assert_eq!(format_error(&anyhow::anyhow!("errors.json is empty")), "error: errors.json is empty");
    }
}

//! The console's commands and their syntax.

use anyhow::{Context, Result, anyhow, ensure};
use faset_gameplay::serialization::UnknownName;
use faset_runtime::limits;
use faset_runtime::replay::{Expectation, parse_expectation};
use serde_json::{Value, json};

/// The default tick limit of `until`.
const DEFAULT_UNTIL_TICK_COUNT: u64 = 36_000;
const QUIT_NAME: &str = "quit";

#[derive(Debug)]
pub enum Command<'a> {
    Step {
        tick_count: u64,
    },
    Back {
        tick_count: u64,
    },
    Seek {
        tick: u64,
    },
    Get,
    Input {
        action: &'a str,
        value: Value,
    },
    /// `line` is a replay line without its tick. Parsing it requires the scene's dimension.
    Edit {
        line: &'a str,
    },
    Until {
        condition: Box<Expectation>,
        max_tick_count: u64,
    },
    Why {
        pointer: &'a str,
    },
    Reload,
    Resimulate {
        start_tick: u64,
    },
    Save {
        path: &'a str,
    },
    Help,
    Quit,
}

struct Syntax {
    name: &'static str,
    usage: &'static str,
    parse: for<'a> fn(Arguments<'a>) -> Result<Command<'a>>,
}

const SYNTAXES: [Syntax; 13] = [
    Syntax {
        name: "step",
        usage: "step [N]: run N ticks, with their recorded input if they have any",
        parse: |arguments| Ok(Command::Step { tick_count: arguments.parse_ticks_or(1)? }),
    },
    Syntax {
        name: "back",
        usage: "back [N]: go back N ticks",
        parse: |arguments| Ok(Command::Back { tick_count: arguments.parse_ticks_or(1)? }),
    },
    Syntax {
        name: "seek",
        usage: "seek T: go to tick T",
        parse: |arguments| Ok(Command::Seek { tick: arguments.parse_ticks()? }),
    },
    Syntax {
        name: "get",
        usage: "get: print the current tick's trace line",
        parse: |arguments| arguments.require_empty().map(|()| Command::Get),
    },
    Syntax {
        name: "input",
        usage: "input NAME VALUE: set an action from the next tick on; this discards any later recorded ticks",
        parse: parse_input,
    },
    Syntax {
        name: "edit",
        usage: "edit JSON: apply a replay line, without its tick, at the next tick; this discards any later recorded ticks",
        parse: |arguments| Ok(Command::Edit { line: arguments.require_text()? }),
    },
    Syntax {
        name: "until",
        usage: "until JSON [N]: step until this `expect` object holds, for at most N ticks",
        parse: parse_until,
    },
    Syntax {
        name: "why",
        usage: "why POINTER: find the last tick at which that value changed, and what acted on its entity",
        parse: |arguments| Ok(Command::Why { pointer: strip_quotes(arguments.require_text()?) }),
    },
    Syntax {
        name: "reload",
        usage: "reload: rebuild the gameplay crate, reread the scenes and hot-reload both; later input is kept",
        parse: |arguments| arguments.require_empty().map(|()| Command::Reload),
    },
    Syntax {
        name: "resim",
        usage: "resim [T]: rerun the recorded input from tick T to the current tick, with the latest build and scenes",
        parse: |arguments| Ok(Command::Resimulate { start_tick: arguments.parse_ticks_or(0)? }),
    },
    Syntax {
        name: "save",
        usage: "save FILE: write the run up to the current tick as a replay",
        parse: |arguments| Ok(Command::Save { path: strip_quotes(arguments.require_text()?) }),
    },
    Syntax { name: "help", usage: "help: list the commands", parse: |_| Ok(Command::Help) },
    Syntax {
        name: QUIT_NAME,
        usage: "quit: end the run",
        parse: |arguments| arguments.require_empty().map(|()| Command::Quit),
    },
];

/// The usage line of each command.
pub fn list_usages() -> impl Iterator<Item = &'static str> {
    SYNTAXES.iter().map(|syntax| syntax.usage)
}

/// A line of input, split into the command's name and its arguments.
pub struct CommandLine<'a> {
    /// In lower case.
    name: String,
    arguments: &'a str,
}

impl<'a> CommandLine<'a> {
    /// Returns `None` for a blank line. A byte order mark is ignored.
    pub fn split(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        (!name.is_empty()).then(|| Self { name: name.to_lowercase(), arguments: arguments.trim() })
    }

    /// Whether the console ends after this line. `quit` ends it even if its arguments are invalid.
    pub fn is_quit(&self) -> bool {
        self.name == QUIT_NAME
    }

    pub fn parse(&self) -> Result<Command<'a>> {
        let Some(syntax) = SYNTAXES.iter().find(|syntax| syntax.name == self.name) else {
            return Err(anyhow!(UnknownName::new("command", &self.name, SYNTAXES.map(|syntax| syntax.name))));
        };
        (syntax.parse)(Arguments { text: self.arguments, usage: syntax.usage })
    }
}

/// The text after a command's name, with the usage line for error messages.
#[derive(Clone, Copy)]
struct Arguments<'a> {
    text: &'a str,
    usage: &'static str,
}

impl<'a> Arguments<'a> {
    fn format_usage(self) -> String {
        format!("usage: {}", self.usage)
    }

    fn require_empty(self) -> Result<()> {
        ensure!(self.text.is_empty(), self.format_usage());
        Ok(())
    }

    fn require_text(self) -> Result<&'a str> {
        ensure!(!self.text.is_empty(), self.format_usage());
        Ok(self.text)
    }

    fn parse_ticks(self) -> Result<u64> {
        let ticks = self.text.parse().ok().filter(|&ticks| ticks <= limits::LAST_TICK);
        ticks.with_context(|| format!("expected a number of ticks; {}", self.format_usage()))
    }

    fn parse_ticks_or(self, default: u64) -> Result<u64> {
        if self.text.is_empty() { Ok(default) } else { self.parse_ticks() }
    }
}

fn parse_input(arguments: Arguments<'_>) -> Result<Command<'_>> {
    let (action, value) = arguments.text.rsplit_once(char::is_whitespace).with_context(|| arguments.format_usage())?;
    // A value that is not JSON becomes a string, so that the replay parser reports what it expected.
    let value = value.to_lowercase().parse().unwrap_or_else(|_| json!(value));
    Ok(Command::Input { action: action.trim(), value })
}

fn parse_until(arguments: Arguments<'_>) -> Result<Command<'_>> {
    let text = arguments.require_text()?;
    let (condition, limit) = text.split_at(text.rfind('}').map_or(text.len(), |index| index + 1));
    let condition = Box::new(parse_expectation(condition)?);
    let max_tick_count = Arguments { text: limit.trim(), ..arguments }.parse_ticks_or(DEFAULT_UNTIL_TICK_COUNT)?;
    Ok(Command::Until { condition, max_tick_count })
}

fn strip_quotes(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::assert_matches;

    fn parse_line(line: &str) -> Result<Command<'_>> {
        CommandLine::split(line).unwrap().parse()
    }

    #[test]
    fn parses_arguments_and_applies_defaults() {
        assert_matches!(parse_line("\u{feff} STEP\r\n"), Ok(Command::Step { tick_count: 1 }));
        assert_matches!(parse_line("resim"), Ok(Command::Resimulate { start_tick: 0 }));
        assert_matches!(
            parse_line("input fire two TRUE"),
            Ok(Command::Input { action: "fire two", value: Value::Bool(true) })
        );
        assert_matches!(parse_line(r#"save "my run.jsonl""#), Ok(Command::Save { path: "my run.jsonl" }));
        assert_matches!(
            parse_line(r#"until {"at": "/tick", "above": 3} 7"#),
            Ok(Command::Until { max_tick_count: 7, .. })
        );
        assert!(CommandLine::split(" \n").is_none());
    }

    #[test]
    fn invalid_arguments_report_the_usage_of_their_command() {
        for line in ["step -1", "seek", "get 1", "input jump", "edit", "until", "why", "reload now", "save", "quit 0"] {
            let name = CommandLine::split(line).unwrap().name;
            let message = parse_line(line).unwrap_err().to_string();
            assert!(message.contains(&format!("usage: {name}")), "{line}: {message}");
        }
    }
}

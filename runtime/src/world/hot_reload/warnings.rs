//! What a reload could not preserve or apply.

use std::collections::BTreeMap;
use std::fmt::Display;

/// Each warning's text, with the paths or ids of the entities that it applies to.
#[derive(Default)]
pub(super) struct Warnings(BTreeMap<String, Vec<String>>);

impl Warnings {
    pub fn add(&mut self, address: &str, warning: impl Display) {
        self.0.entry(warning.to_string()).or_default().push(address.to_owned());
    }

    pub fn into_lines(self) -> Vec<String> {
        let format_line = |(warning, addresses): (String, Vec<String>)| match addresses.len() {
            1 => format!("{:?}: {warning}", addresses[0]),
            count => format!("{:?} and {} more: {warning}", addresses[0], count - 1),
        };
        self.0.into_iter().map(format_line).collect()
    }
}

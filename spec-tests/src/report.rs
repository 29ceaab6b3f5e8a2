//! The tally of checks.

use std::collections::{BTreeMap, BTreeSet};

/// A document of the specification, and a feature in it.
pub type Section = (&'static str, String);

/// How a check that did not fail ended.
pub enum Outcome {
    Passed,
    /// Lamella lacks a feature, and said so.
    NotSupported(String),
    Skipped(String),
}

/// Counts in the order of [`TITLES`].
type Counts = [usize; 4];
const TITLES: [&str; 4] = ["passed", "failed", "not supported", "skipped"];

#[derive(Default)]
pub struct Report {
    sections: BTreeMap<Section, Counts>,
    total: Counts,
    /// What did not pass and why, by column.
    notes: BTreeMap<(usize, String), Vec<String>>,
}

impl Report {
    /// Counts one check under each section that it exercises.
    pub fn add(
        &mut self,
        name: &str,
        sections: impl IntoIterator<Item = Section>,
        outcome: anyhow::Result<Outcome>,
    ) {
        let (column, why) = match outcome {
            Ok(Outcome::Passed) => (0, None),
            Err(error) => (1, Some(format!("{error:#}"))),
            Ok(Outcome::NotSupported(why)) => (2, Some(why)),
            Ok(Outcome::Skipped(why)) => (3, Some(why)),
        };
        self.total[column] += 1;
        for section in BTreeSet::from_iter(sections) {
            self.sections.entry(section).or_default()[column] += 1;
        }
        if let Some(why) = why {
            self.notes.entry((column, why)).or_default().push(name.to_owned());
        }
    }

    /// Prints the table, and returns whether nothing failed.
    pub fn print(&self) -> bool {
        let line = |document: &str, feature: &str, cells: [String; 4]| {
            let cells =
                cells.iter().zip(TITLES).map(|(cell, title)| format!("  {cell:>0$}", title.len()));
            println!(
                "{}",
                format!("{document:20} {feature:36}{}", cells.collect::<String>()).trim_end()
            );
        };
        line("Specification", "Feature", TITLES.map(str::to_owned));
        let mut above = "";
        for ((document, feature), counts) in &self.sections {
            let cells =
                counts.map(|count| if count > 0 { count.to_string() } else { String::new() });
            line(if above == *document { "" } else { document }, feature, cells);
            above = document;
        }
        println!();
        for ((column, why), names) in self.notes.iter().rev() {
            let more = if names.len() > 3 {
                format!(" and {} more", names.len() - 3)
            } else {
                String::new()
            };
            println!(
                "{}: {}{more}: {why}",
                TITLES[*column],
                names[..names.len().min(3)].join(", ")
            );
        }
        let [passed, failed, unsupported, skipped] = self.total;
        println!(
            "\n{unsupported} not supported\n{passed} passed, {failed} failed, {skipped} skipped"
        );
        failed == 0
    }
}

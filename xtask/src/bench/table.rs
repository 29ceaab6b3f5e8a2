//! Results as Markdown.

use super::case::Case;
use super::corpus::HELD_OUT;
use super::row::{Row, Summary};

const NO_FIGURE: &str = "-";

/// A table of times that is printed a row at a time.
pub struct Table {
    name_width: usize,
    /// The entries after Lamella's.
    others: Vec<&'static str>,
    /// Those of them that are no rivals. Each gets a column for its ratio.
    references: Vec<&'static str>,
}

impl Table {
    /// Prints the title and the header.
    pub fn begin(title: &str, cases: &[Case]) -> Self {
        let name_width = cases.iter().map(|case| case.name.len()).max().unwrap_or(0);
        let mut table = Self { name_width, others: Vec::new(), references: Vec::new() };
        for entry in cases.iter().flat_map(|case| &case.others) {
            if !table.others.contains(&entry.name) {
                table.others.push(entry.name);
                if !entry.is_rival {
                    table.references.push(entry.name);
                }
            }
        }
        let mut titles = table.program_titles();
        titles.push("speed-up".to_owned());
        titles.extend(table.references.iter().map(|name| format!("vs {name}")));
        println!("\n### {title}\n");
        table.print_header("ms", &titles);
        table
    }

    pub fn print_row(&self, row: &Row) {
        let mut cells = vec![Some(milliseconds(row.ours.seconds))];
        for name in &self.others {
            cells.push(row.measure_of(name).map(|measure| milliseconds(measure.seconds)));
        }
        cells.push(row.speed_up().map(|speed_up| times(speed_up.ratio)));
        for name in &self.references {
            cells.push(row.speed_up_over(name).map(times));
        }
        self.print_cells(&row.name, &cells);
    }

    pub fn print_summary(&self, rows: &[Row]) {
        println!();
        print_speed_ups("the quickest peer", rows, |row| Some(row.speed_up()?.ratio));
        for name in &self.references {
            print_speed_ups(name, rows, |row| row.speed_up_over(name));
        }
    }

    /// Prints each program's `bytes`, which are a file's size or a peak of memory.
    pub fn print_bytes(&self, subject: &str, rows: &[Row]) {
        let megabytes = |bytes: u64| format!("{:.2}", bytes as f64 / 1e6);
        let of_smallest = |row: &Row| {
            let smallest = row.rivals().filter_map(|rival| rival.measure.bytes).min()?;
            Some(row.ours.bytes? as f64 / smallest as f64)
        };
        let mut titles = self.program_titles();
        titles.push("of least".to_owned());
        println!("\n{subject}:\n");
        self.print_header("MB", &titles);
        for row in rows {
            let mut cells = vec![row.ours.bytes.map(megabytes)];
            for name in &self.others {
                cells.push(row.measure_of(name).and_then(|measure| measure.bytes).map(megabytes));
            }
            cells.push(of_smallest(row).map(|ratio| format!("{ratio:.3}")));
            self.print_cells(&row.name, &cells);
        }
        if let Some(Summary { geometric_mean, greatest: (name, worst), .. }) =
            Summary::of(rows, of_smallest)
        {
            println!(
                "\n{subject} against the least of the peers': {geometric_mean:.3} geometric mean, {worst:.3} worst ({name})."
            );
        }
    }

    fn program_titles(&self) -> Vec<String> {
        ["lamella"].iter().chain(&self.others).map(ToString::to_string).collect()
    }

    fn print_header(&self, unit: &str, titles: &[String]) {
        let cells: Vec<_> = titles.iter().cloned().map(Some).collect();
        self.print_cells(unit, &cells);
        println!("|{}|{}", "-".repeat(self.name_width + 2), "-----------:|".repeat(titles.len()));
    }

    fn print_cells(&self, name: &str, cells: &[Option<String>]) {
        print!("| {name:width$} |", width = self.name_width);
        for cell in cells {
            print!(" {:>10} |", cell.as_deref().unwrap_or(NO_FIGURE));
        }
        println!();
    }
}

/// Prints the mean and the worst of `ratio`: over all rows and, if some are held out, over each part.
fn print_speed_ups(over: &str, rows: &[Row], ratio: impl Fn(&Row) -> Option<f64>) {
    let (held_out, tuning): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row.name.starts_with(HELD_OUT));
    let mut parts = vec![("all", rows.iter().collect())];
    if !held_out.is_empty() && !tuning.is_empty() {
        parts.push(("tuning", tuning));
        parts.push(("held out", held_out));
    }
    for (part, rows) in parts {
        if let Some(summary) = Summary::of(rows, &ratio) {
            let mean = times(summary.geometric_mean);
            let (name, worst) = summary.least;
            let worst = times(worst);
            println!("- Over {over}, {part}: {mean} geometric mean, {worst} worst ({name}).");
        }
    }
}

fn times(ratio: f64) -> String {
    format!("{ratio:.2}x")
}

/// To three figures or more.
fn milliseconds(seconds: f64) -> String {
    let milliseconds = seconds * 1e3;
    let decimals = match milliseconds {
        ..1.0 => 3,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{milliseconds:.decimals$}")
}

//! Results as Markdown.

use bench_protocol::Measure;

use super::Case;

const FLOOR: &str = "floor";

/// One case's results, Lamella's first. A program that failed has no measure.
pub struct Row {
    pub name: String,
    pub measures: Vec<(&'static str, Option<Measure>)>,
}

impl Row {
    fn seconds(&self, name: &str) -> Option<f64> {
        Some(self.measures.iter().find(|(own, _)| *own == name)?.1?.seconds)
    }

    /// The quickest peer, and how many times Lamella's time it took.
    pub fn lead(&self) -> Option<(&'static str, f64)> {
        let ours = self.measures[0].1?.seconds;
        (self.measures[1..].iter().filter(|(name, _)| *name != FLOOR))
            .filter_map(|&(name, measure)| Some((name, measure?.seconds / ours)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

pub struct Table {
    name_width: usize,
    programs: Vec<&'static str>,
}

impl Table {
    /// Prints the title and the header.
    pub fn begin(title: &str, cases: &[Case]) -> Self {
        let mut programs = Vec::new();
        for entry in cases.iter().flat_map(|case| &case.entries) {
            if !programs.contains(&entry.name) {
                programs.push(entry.name);
            }
        }
        let name_width = cases.iter().map(|case| case.name.len()).max().unwrap_or(0);
        let table = Self { name_width, programs };
        let mut titles: Vec<_> = table.programs.iter().map(ToString::to_string).collect();
        titles.push("speed-up".into());
        titles.extend(table.programs.contains(&FLOOR).then(|| "of floor".into()));
        println!("\n### {title}\n");
        table.line("ms", &titles);
        println!("|{}|{}", "-".repeat(name_width + 2), "---------:|".repeat(titles.len()));
        table
    }

    pub fn print(&self, row: &Row) {
        let times = self.programs.iter().map(|name| row.seconds(name).map(milliseconds));
        let mut cells: Vec<_> = times.collect();
        cells.push(row.lead().map(|(_, ratio)| format!("{ratio:.2}x")));
        if self.programs.contains(&FLOOR) {
            let both = row.seconds(self.programs[0]).zip(row.seconds(FLOOR));
            cells.push(both.map(|(ours, floor)| format!("{:.2}x", ours / floor)));
        }
        let cells: Vec<_> = cells.into_iter().map(|cell| cell.unwrap_or("-".into())).collect();
        self.line(&row.name, &cells);
    }

    /// Prints the summary.
    pub fn end(&self, rows: &[Row]) {
        let ratios: Vec<f64> = rows.iter().filter_map(|row| Some(row.lead()?.1)).collect();
        if ratios.len() > 1 {
            let mean = (ratios.iter().map(|r| r.ln()).sum::<f64>() / ratios.len() as f64).exp();
            let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
            println!(
                "\nSpeed-up over the quickest peer: {mean:.2}x geometric mean, {least:.2}x least."
            );
        }
    }

    fn line(&self, name: &str, cells: &[String]) {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>8} |")).collect();
        println!("| {name:width$} |{cells}", width = self.name_width);
    }
}

/// To three figures or more.
fn milliseconds(seconds: f64) -> String {
    let ms = seconds * 1e3;
    let decimals = [100.0, 10.0, 1.0].into_iter().filter(|&bound| ms < bound).count();
    format!("{ms:.decimals$}")
}

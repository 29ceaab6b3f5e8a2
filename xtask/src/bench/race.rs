//! Timing several programs on the same work, in turns.

use anyhow::{Result, bail, ensure};
use bench_protocol::{Job, Reply};

use super::table::{Row, Table};
use super::{Bench, Program, chart};

/// One row of a table: Lamella's entry first, then those it is compared with.
pub struct Case {
    pub name: String,
    pub entries: Vec<Entry>,
}

/// One program's way to do a case.
pub struct Entry {
    /// The column's title. `floor` is shown but is no rival.
    pub name: &'static str,
    pub program: Program,
    pub job: Job,
    /// Flags that might make a peer quicker. Each is tried in turn, and stays if it does.
    pub tweaks: Vec<&'static str>,
}

impl Entry {
    pub fn new(name: &'static str, program: Program, job: &Job) -> Self {
        Self { name, program, job: job.clone(), tweaks: Vec::new() }
    }

    /// The function `name` of the job's Python module.
    pub fn python(name: &'static str, job: &Job) -> Self {
        Self::new(name, Program::Python(name), job)
    }

    pub fn trying(mut self, tweaks: &[&'static str]) -> Self {
        self.tweaks.extend(tweaks);
        self
    }
}

impl Bench {
    /// Times `cases`, printing each row as it ends. The rows come back for suites that report more.
    pub(super) fn race(&mut self, title: &str, mut cases: Vec<Case>) -> Result<Vec<Row>> {
        cases.retain(|case| self.wants(&case.name));
        for case in &mut cases {
            let peers = &self.options.peers;
            let mut rivals = case.entries.split_off(1);
            rivals.retain(|entry| peers.is_empty() || peers.iter().any(|peer| peer == entry.name));
            case.entries.extend(rivals);
            for entry in &case.entries {
                self.build(entry.program)?;
            }
        }
        if cases.is_empty() || self.options.build_only {
            return Ok(Vec::new());
        }
        let cores = if self.threads == 1 { "core" } else { "cores" };
        let title = format!("{title}, {} {cores}", self.threads);
        let table = Table::begin(&title, &cases);
        let mut rows = Vec::new();
        for case in cases {
            let row = self.run_case(case)?;
            table.print(&row);
            rows.push(row);
        }
        table.end(&rows);
        if let Some(path) = self.options.chart.take() {
            std::fs::write(path, chart::draw(&title, &rows))?;
        }
        Ok(rows)
    }

    fn run_case(&mut self, Case { name, mut entries }: Case) -> Result<Row> {
        let mut replies = entries.iter_mut().map(|e| self.tune(e)).collect::<Result<Vec<_>>>()?;
        for _ in 0..self.options.rounds.get() {
            for (entry, reply) in entries.iter().zip(&mut replies) {
                let Ok(best) = reply else { continue };
                match self.ask(entry.program, &entry.job)? {
                    Ok(measure) if measure.seconds >= best.seconds => {}
                    other => *reply = other,
                }
            }
        }
        let ours = match &replies[0] {
            Ok(measure) => *measure,
            Err(reason) => bail!("{} failed on {name}: {reason}", entries[0].name),
        };
        let mut measures = Vec::new();
        for (entry, reply) in entries.iter().zip(replies) {
            match &reply {
                Ok(theirs) => ensure!(
                    ours.rows.zip(theirs.rows).is_none_or(|(ours, theirs)| ours == theirs),
                    "on {name}, {} gave {:?} rows, not {:?}",
                    entry.name,
                    theirs.rows,
                    ours.rows
                ),
                Err(reason) => eprintln!("{} failed on {name}: {reason}", entry.name),
            }
            if self.options.verbose {
                eprintln!("{} on {name}: {:?}", entry.name, entry.job.flags);
            }
            measures.push((entry.name, reply.ok()));
        }
        Ok(Row { name, measures })
    }

    /// Warms `entry` up and leaves it with its quickest settings.
    fn tune(&mut self, entry: &mut Entry) -> Result<Reply> {
        let mut best = self.ask(entry.program, &entry.job)?;
        if !entry.tweaks.is_empty() {
            // A cold first run would lose to any tweak.
            best = self.ask(entry.program, &entry.job)?;
        }
        for tweak in &entry.tweaks {
            let job = entry.job.with(tweak);
            if let Ok(measure) = self.ask(entry.program, &job)?
                && !best.as_ref().is_ok_and(|best| best.seconds <= measure.seconds)
            {
                (entry.job, best) = (job, Ok(measure));
            }
        }
        Ok(best)
    }
}

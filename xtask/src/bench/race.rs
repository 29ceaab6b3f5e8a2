//! Timing several programs on the same work, in turns.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::Path;

use anyhow::Result;
use bench_protocol::{Job, Reply};

use super::case::{Case, Entry};
use super::chart;
use super::corpus::Input;
use super::options::Options;
use super::program::{Builder, Program, Version};
use super::row::{Outcome, Row};
use super::table::Table;
use super::worker::Worker;

/// A rival that takes this many times as long as another, when both are warm, runs no more rounds.
/// Only the quickest counts, and times do not vary this much.
const OUT_OF_THE_RACE: f64 = 1.6;

/// What a suite works with.
pub struct Bench<'a> {
    pub options: &'a Options,
    pub builder: Builder<'a>,
    threads: usize,
    workers: HashMap<(Program, Version), Worker>,
    /// Where to draw the next table.
    chart: Option<&'a Path>,
    failures: Vec<String>,
}

/// An entry, and its quickest run so far.
struct Runner {
    entry: Entry,
    best: Reply,
}

impl Runner {
    fn seconds(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |measure| measure.seconds)
    }
}

impl<'a> Bench<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            builder: Builder::new(options),
            threads: 1,
            workers: HashMap::new(),
            chart: options.chart.as_deref(),
            failures: Vec::new(),
        }
    }

    /// The number of cores that the current tables use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn use_threads(&mut self, threads: usize) {
        self.threads = threads;
        self.workers.clear();
    }

    /// The cases in which Lamella failed, or disagreed with a peer.
    pub fn failures(&self) -> &[String] {
        &self.failures
    }

    /// A job of this kind on `input`, with the current number of threads.
    pub fn job(&self, kind: &str, input: &Input) -> Job {
        let files = input.files.clone();
        Job { kind: kind.to_owned(), files, threads: self.threads, ..Job::default() }
    }

    /// Has `entry` do its job once.
    pub fn ask(&mut self, entry: &Entry) -> Result<Reply> {
        let worker = match self.workers.entry((entry.program, entry.version)) {
            Occupied(running) => running.into_mut(),
            Vacant(place) => {
                let command = self.builder.command(entry.program, entry.version)?;
                place.insert(Worker::start(&command, self.threads)?)
            }
        };
        worker.ask(&entry.job)
    }

    /// Times `cases`, printing each row as it ends.
    pub fn race(&mut self, title: &str, cases: Vec<Case>) -> Result<()> {
        self.run_table(title, cases)?;
        Ok(())
    }

    /// As [`Self::race`], followed by a table of each measure's `bytes`, which are the `subject`.
    pub fn race_with_bytes(&mut self, title: &str, subject: &str, cases: Vec<Case>) -> Result<()> {
        if let Some((table, rows)) = self.run_table(title, cases)? {
            table.print_bytes(subject, &rows);
        }
        Ok(())
    }

    fn run_table(&mut self, title: &str, cases: Vec<Case>) -> Result<Option<(Table, Vec<Row>)>> {
        let cases = self.choose_and_build(cases)?;
        if cases.is_empty() || self.options.build_only {
            return Ok(None);
        }
        let cores = if self.threads == 1 { "core" } else { "cores" };
        let title = format!("{title}, {} {cores}", self.threads);
        let table = Table::begin(&title, &cases);
        let mut rows = Vec::new();
        for case in cases {
            if let Some(row) = self.run_case(case)? {
                table.print_row(&row);
                rows.push(row);
            }
        }
        table.print_summary(&rows);
        if let Some(path) = self.chart.take()
            && let Some(svg) = chart::draw(&title, &rows)
        {
            std::fs::write(path, svg)?;
        }
        Ok(Some((table, rows)))
    }

    /// Applies the options to `cases`, and builds their programs so that no compiler runs during the race.
    fn choose_and_build(&mut self, mut cases: Vec<Case>) -> Result<Vec<Case>> {
        cases.retain(|case| self.options.wants_case(&case.name));
        for case in &mut cases {
            case.others.retain(|entry| self.options.wants_peer(entry.name));
            if self.options.older.is_some() {
                case.others.push(case.ours.older());
            }
            for entry in case.others.iter().chain([&case.ours]) {
                self.builder.command(entry.program, entry.version)?;
            }
        }
        Ok(cases)
    }

    fn run_case(&mut self, case: Case) -> Result<Option<Row>> {
        let mut ours = self.warm_up(case.ours)?;
        let mut others = Vec::new();
        for entry in case.others {
            others.push(self.warm_up(entry)?);
        }
        for round in 0..self.options.rounds.get() {
            let rivals = others.iter().filter(|runner| runner.entry.is_rival);
            let quickest = rivals.map(Runner::seconds).fold(f64::INFINITY, f64::min);
            self.run_again(&mut ours)?;
            for runner in &mut others {
                let is_warm = round > 0 || !runner.entry.tweaks.is_empty();
                let is_far_behind = runner.seconds() > quickest * OUT_OF_THE_RACE;
                if !(runner.entry.is_rival && is_warm && is_far_behind) {
                    self.run_again(runner)?;
                }
            }
        }
        Ok(self.check_results(case.name, ours, others))
    }

    /// Runs `entry` for the first time, and leaves it with its quickest settings.
    fn warm_up(&mut self, entry: Entry) -> Result<Runner> {
        let best = self.ask(&entry)?;
        let mut runner = Runner { entry, best };
        if !runner.entry.tweaks.is_empty() {
            // A cold first run would lose to any tweak.
            self.run_again(&mut runner)?;
        }
        for tweak in runner.entry.tweaks.clone() {
            let entry = Entry { job: runner.entry.job.with(tweak), ..runner.entry.clone() };
            let tweaked = Runner { best: self.ask(&entry)?, entry };
            if tweaked.seconds() < runner.seconds() {
                runner = tweaked;
            }
        }
        Ok(runner)
    }

    fn run_again(&mut self, runner: &mut Runner) -> Result<()> {
        if runner.best.is_ok() {
            match self.ask(&runner.entry)? {
                Ok(measure) if measure.seconds >= runner.seconds() => {}
                quicker_or_failed => runner.best = quicker_or_failed,
            }
        }
        Ok(())
    }

    /// The row for a case, unless Lamella failed or another program counted other rows.
    fn check_results(&mut self, name: String, ours: Runner, others: Vec<Runner>) -> Option<Row> {
        let ours = match ours.best {
            Ok(measure) => measure,
            Err(reason) => {
                self.failures.push(format!("lamella failed on {name}: {reason}"));
                return None;
            }
        };
        let mut outcomes = Vec::new();
        for Runner { entry, best } in others {
            let measure = match best {
                Ok(measure) => measure,
                Err(reason) => {
                    eprintln!("{} failed on {name}: {reason}", entry.name);
                    continue;
                }
            };
            if let Some(expected) = ours.rows
                && let Some(found) = measure.rows
                && found != expected
            {
                let peer = entry.name;
                self.failures.push(format!("on {name}, {peer} gave {found} rows, not {expected}"));
                return None;
            }
            if self.options.verbose {
                eprintln!("{} on {name}: {:?}", entry.name, entry.job.flags);
            }
            outcomes.push(Outcome { name: entry.name, is_rival: entry.is_rival, measure });
        }
        Some(Row { name, ours, others: outcomes })
    }
}

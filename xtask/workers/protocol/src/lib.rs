//! A worker reads one [`Job`] per line of standard input, as JSON, and answers each with one [`Reply`].
//! It lives as long as the benchmark, so no timing includes start-up or imports.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// Shorter work is repeated for this long.
const REPEAT_FOR: Duration = Duration::from_millis(20);

/// One piece of work to time.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// What to do: a function of a Rust worker, or a module of `xtask/python/jobs`.
    pub kind: String,
    /// The input files.
    pub files: Vec<PathBuf>,
    /// The top-level columns wanted; none means all.
    pub columns: Vec<String>,
    /// How many threads may work. The worker is pinned to as many cores.
    pub threads: usize,
    /// Named switches, such as `keep` or `offsets`.
    pub flags: Vec<String>,
    /// Whatever else this kind of job needs.
    pub args: serde_json::Value,
}

impl Job {
    /// Whether a switch is on.
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// The same job with a switch on.
    pub fn with(&self, flag: &str) -> Self {
        let mut job = self.clone();
        job.flags.push(flag.to_owned());
        job
    }
}

/// What a job took.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Measure {
    /// The time of the quickest run.
    pub seconds: f64,
    /// The rows handled, where known. All who race must agree on it.
    pub rows: Option<u64>,
    /// A size, for jobs that have one: of an output file, or of peak memory.
    pub bytes: Option<u64>,
}

/// A measure, or why there is none.
pub type Reply = Result<Measure, String>;

/// Times `work`, which returns its rows. Of several runs, the quickest counts.
pub fn time(mut work: impl FnMut() -> Result<u64>) -> Result<Measure> {
    let began = Instant::now();
    let mut seconds = f64::INFINITY;
    loop {
        let start = Instant::now();
        let rows = Some(work()?);
        seconds = seconds.min(start.elapsed().as_secs_f64());
        if began.elapsed() > REPEAT_FOR {
            return Ok(Measure { seconds, rows, bytes: None });
        }
    }
}

/// Times `write`, which fills a new file at the job's `out` and returns its rows. Nobody syncs it.
pub fn time_write(job: &Job, mut write: impl FnMut(File) -> Result<u64>) -> Result<Measure> {
    let out = job.args["out"].as_str().unwrap_or_default();
    let measure = time(|| {
        _ = fs::remove_file(out);
        write(File::create_new(out)?)
    })?;
    let bytes = Some(fs::metadata(out)?.len());
    fs::remove_file(out)?;
    Ok(Measure { bytes, ..measure })
}

/// Shares `tasks` among `threads`, each with a state of its own, and sums the rows that `work` returns.
pub fn share<T: Sync, S: Default>(
    tasks: &[T],
    threads: usize,
    work: impl Fn(&T, &mut S) -> Result<u64> + Sync,
) -> Result<u64> {
    let next = AtomicUsize::new(0);
    let run = || -> Result<u64> {
        let mut state = S::default();
        let mut rows = 0;
        while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
            rows += work(task, &mut state)?;
        }
        Ok(rows)
    };
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(tasks.len())).map(|_| scope.spawn(run)).collect();
        let mut rows = run()?;
        for thread in others {
            rows += thread.join().expect("a thread panicked")?;
        }
        Ok(rows)
    })
}

/// Answers jobs until standard input ends.
pub fn serve(run: impl Fn(&Job) -> Result<Measure>) -> Result<()> {
    for line in std::io::stdin().lines() {
        let reply: Reply = run(&serde_json::from_str(&line?)?).map_err(|e| format!("{e:#}"));
        println!("{}", serde_json::to_string(&reply)?);
    }
    Ok(())
}

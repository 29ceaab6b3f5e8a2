//! Building and talking to the processes that are timed.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_protocol::{Job, Reply};

use super::Options;
use crate::shell;

/// Something that answers jobs, or that a job starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    /// A binary of a workspace package, in a default release build.
    Rust { package: &'static str, bin: &'static str },
    /// A package's one binary, built with `target-cpu=native`.
    Native(&'static str),
    /// Lamella's worker with its kernels held to AVX2.
    LamellaAvx2,
    /// `xtask/python/worker.py`, which calls the function of this name in the job's module.
    Python(&'static str),
}

impl Program {
    pub const LAMELLA: Self = Self::Rust { package: "bench-lamella", bin: "bench-lamella" };
    pub const ARROW_RS: Self = Self::Rust { package: "bench-arrow-rs", bin: "bench-arrow-rs" };
    pub const CLI: Self = Self::Rust { package: "lamella-cli", bin: "lamella" };

    /// Builds the executable and returns its path.
    pub fn build(self, options: &Options) -> Result<PathBuf> {
        let mut cargo = shell::cargo();
        cargo.env_remove("RUSTFLAGS");
        let (package, bin, target) = match self {
            Self::Python(_) => return options.python.interpreter(),
            Self::LamellaAvx2 => return Self::LAMELLA.build(options),
            Self::Rust { package, bin } => (package, bin, shell::target()),
            Self::Native(package) => {
                cargo.env("RUSTFLAGS", "-Ctarget-cpu=native");
                (package, package, shell::target().join("native"))
            }
        };
        if !options.no_build {
            cargo.args(["build", "--release", "--package", package, "--bin", bin]);
            shell::run(cargo.arg("--target-dir").arg(&target))?;
        }
        Ok(target.join("release").join(bin))
    }
}

/// A running program, pinned to its cores.
pub struct Worker {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(program: Program, executable: &Path, threads: usize) -> Result<Self> {
        let mut command = pinned(executable, threads)?;
        match program {
            Program::Python(engine) => {
                command.arg(shell::root().join("xtask/python/worker.py")).arg(engine);
                for pool in ["POLARS_MAX_THREADS", "OMP_NUM_THREADS"] {
                    command.env(pool, threads.to_string());
                }
            }
            Program::LamellaAvx2 => drop(command.env("LAMELLA_SIMD", "avx2")),
            _ => {}
        }
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
        Ok(Self { replies: BufReader::new(child.stdout.take().expect("piped")), child })
    }

    pub fn ask(&mut self, job: &Job) -> Result<Reply> {
        let request = serde_json::to_string(job)? + "\n";
        self.child.stdin.as_mut().expect("piped").write_all(request.as_bytes())?;
        let mut reply = String::new();
        ensure!(self.replies.read_line(&mut reply)? > 0, "a worker died during {}", job.kind);
        serde_json::from_str(&reply).with_context(|| format!("a worker said {reply:?}"))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's input, which ends it.
        let _ = self.child.wait();
    }
}

/// A command that runs on the last `threads` cores, which take the fewest interrupts.
pub fn pinned(executable: &Path, threads: usize) -> Result<Command> {
    let cores = core_affinity::get_core_ids().context("cannot list the cores")?;
    ensure!(threads <= cores.len(), "{threads} threads need more than {} cores", cores.len());
    let cores: Vec<_> = cores.iter().rev().take(threads).map(|core| core.id.to_string()).collect();
    let mut command = Command::new("taskset");
    command.arg("--cpu-list").arg(cores.join(",")).arg(executable);
    Ok(command)
}

//! Talking to the processes that are timed.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bench_protocol::{Job, Reply};

/// A running program, pinned to its cores.
pub struct Worker {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(program: &Command, threads: usize) -> Result<Self> {
        let mut command = pinned(program, threads)?;
        for pool_size in ["POLARS_MAX_THREADS", "OMP_NUM_THREADS"] {
            command.env(pool_size, threads.to_string());
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
        let replies = BufReader::new(child.stdout.take().expect("its output is piped"));
        Ok(Self { child, replies })
    }

    pub fn ask(&mut self, job: &Job) -> Result<Reply> {
        let request = serde_json::to_string(job)? + "\n";
        self.child.stdin.as_mut().expect("its input is piped").write_all(request.as_bytes())?;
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

/// `program`, made to run on the last `threads` cores, which take the fewest interrupts.
pub fn pinned(program: &Command, threads: usize) -> Result<Command> {
    let cores = core_affinity::get_core_ids().context("cannot list the cores")?;
    ensure!(threads <= cores.len(), "{threads} threads need more than {} cores", cores.len());
    let cores: Vec<_> = cores.iter().rev().take(threads).map(|core| core.id.to_string()).collect();

    let mut command = Command::new("taskset");
    command.arg("--cpu-list").arg(cores.join(","));
    command.arg(program.get_program()).args(program.get_args());
    command.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Ok(command)
}

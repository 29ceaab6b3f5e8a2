//! Batches turned into text on several threads, and written in order.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::Result;
use arrow_array::RecordBatch;

use crate::terminal;

/// Prints `header`, then what `format` makes of each batch, up to the first error.
pub fn write(
    header: &[u8],
    batches: impl Iterator<Item = Result<RecordBatch>> + Send,
    threads: usize,
    format: impl Fn(&RecordBatch, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    print(header)?;
    // A baton passes from each batch to the next. Whoever fails drops it, which stops all who follow.
    let (start, baton) = mpsc::channel();
    start.send(())?;
    let queue = Mutex::new((batches.fuse(), baton));
    let work = || -> Result<()> {
        let mut text = Vec::new();
        loop {
            let (pass, next) = mpsc::channel();
            let mut queue = queue.lock().expect("another thread panicked");
            let Some(batch) = queue.0.next() else { return Ok(()) };
            let baton = std::mem::replace(&mut queue.1, next);
            drop(queue);

            text.clear();
            let formatted = batch.and_then(|batch| format(&batch, &mut text));
            if baton.recv().is_err() {
                return Ok(());
            }
            formatted?;
            print(&text)?;
            let _ = pass.send(());
        }
    };
    // Each thread holds a batch and its text, so more threads than cores would only cost memory.
    let threads = threads.min(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let own = work();
        others.into_iter().try_for_each(|other| other.join().expect("a thread panicked")).and(own)
    })
}

fn print(text: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if out.is_terminal() {
        out.write_all(terminal::escape_lines(&String::from_utf8_lossy(text)).as_bytes())
    } else {
        out.write_all(text)
    }
}

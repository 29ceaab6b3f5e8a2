//! A host that drives a scan itself: it does every read, and runs the tasks on threads of its own.
//!
//! A query engine does the same with its executor and its object stores.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::thread;

use lamella::host::{FileInfo, FooterOptions, FooterReader, FooterStep, Plan, Step, Task};
use lamella::{Bytes, ColumnChoice, Pool, ScanOptions, col};

const PATH: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

fn main() -> Result<(), Box<dyn Error>> {
    // The footer holds no handle. A host may keep it for later queries.
    let file = read_footer()?;

    let pool = Pool::new(8 << 20);
    let mut options = ScanOptions::default();
    options.columns = ColumnChoice::Named(vec!["species".into(), "flipper_length_mm".into()]);
    options.filter = Some(col("flipper_length_mm").gt(220));
    options.pool = pool.clone();
    let plan = Plan::new(&file, options)?.share();

    let threads: Vec<_> = plan.tasks().map(|task| thread::spawn(|| count_rows(task))).collect();
    let mut rows = 0;
    for thread in threads {
        rows += thread.join().expect("a task does not panic")?;
    }
    println!("{rows} penguins have flippers of over 220 mm");
    println!("{} pages were decoded", plan.metrics().pages_decoded);
    println!("the pool keeps {} bytes for the next query", pool.idle_bytes());
    Ok(())
}

fn read_footer() -> lamella::Result<FileInfo> {
    let size = std::fs::metadata(PATH)?.len();
    let mut reader = FooterReader::new(size, Some(PATH), FooterOptions::default());
    loop {
        match reader.next()? {
            FooterStep::Done(file) => return Ok(file),
            FooterStep::Need(ranges) => {
                for range in ranges {
                    reader.supply(range.clone(), read(range)?)?;
                }
            }
        }
    }
}

fn count_rows(mut task: Task) -> lamella::Result<usize> {
    let mut rows = 0;
    loop {
        match task.next()? {
            Step::Need(ranges) => {
                for range in ranges {
                    task.supply(range.clone(), read(range)?)?;
                }
            }
            Step::Batch(batch) => rows += batch.num_rows(),
            Step::Done => return Ok(rows),
        }
    }
}

/// The host's own I/O. It could as well be a request to an object store.
fn read(range: Range<u64>) -> io::Result<Bytes> {
    let mut file = File::open(PATH)?;
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes.into())
}

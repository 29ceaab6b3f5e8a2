//! Batches turned into text on several threads, and written in order.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use lamella_workers::{map_in_order, thread_count};

use super::rows::TextFormat;
use crate::error::{Error, Result};

/// Text of about this size is still in the processor's cache when it is written.
const SLICE_BYTES: usize = 256 << 10;
/// Below this many rows, setting up a printer for each column costs more than printing.
const FEWEST_SLICE_ROWS: usize = 64;
const MOST_SLICE_ROWS: usize = 16 << 10;

/// Writes the header and all rows to `out`, up to the first error. Each write is of whole lines.
/// `threads` counts the caller's, and 0 means one for each core.
pub fn text(
    schema: &Schema,
    batches: impl Iterator<Item = lamella::Result<RecordBatch>> + Send + 'static,
    format: TextFormat,
    threads: usize,
    out: &mut dyn Write,
) -> Result<()> {
    out.write_all(&format.header(schema))?;

    let slice_rows = Arc::new(AtomicUsize::new(FEWEST_SLICE_ROWS));
    let slices = Slices { batches, rest: None, rows: slice_rows.clone() };
    let spare_buffers = Arc::new(Mutex::new(Vec::<Vec<u8>>::new()));
    let print = {
        let spare_buffers = spare_buffers.clone();
        move |slice: lamella::Result<RecordBatch>| {
            let slice = slice?;
            let spare = spare_buffers.lock().ok().and_then(|mut spare| spare.pop());
            let mut text = spare.unwrap_or_default();
            format.append_rows(&slice, &mut text)?;
            let rows = SLICE_BYTES * slice.num_rows() / text.len().max(1);
            slice_rows.store(rows.clamp(FEWEST_SLICE_ROWS, MOST_SLICE_ROWS), Relaxed);
            Ok::<_, Error>(text)
        }
    };
    // More threads than cores would only cost memory.
    let threads = thread_count(threads).min(thread_count(0));
    for text in map_in_order(slices, threads, 4 * threads - 3, print) {
        let mut text = text?;
        out.write_all(&text)?;
        text.clear();
        if let Ok(mut spare) = spare_buffers.lock() {
            spare.push(text);
        }
    }
    Ok(out.flush()?)
}

/// The batches, cut to as many rows as lately made [`SLICE_BYTES`] of text.
struct Slices<I> {
    batches: I,
    rest: Option<RecordBatch>,
    rows: Arc<AtomicUsize>,
}

impl<I: Iterator<Item = lamella::Result<RecordBatch>>> Iterator for Slices<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = match self.rest.take().map(Ok).or_else(|| self.batches.next())? {
            Ok(batch) => batch,
            error => return Some(error),
        };
        let rows = self.rows.load(Relaxed).min(batch.num_rows());
        if rows < batch.num_rows() {
            self.rest = Some(batch.slice(rows, batch.num_rows() - rows));
        }
        Some(Ok(batch.slice(0, rows)))
    }
}

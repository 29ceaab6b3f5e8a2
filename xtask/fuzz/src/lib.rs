//! What the targets share.

pub mod decoders;

use arrow_array::RecordBatch;
use lamella::{Bytes, OpenOptions, ParquetFile, Scan};

/// A few bytes can rightly stand for billions of nulls, so a run stops after this many rows.
pub const MOST_ROWS: u64 = 5000;

/// Opens `bytes` with low limits, so that any large allocation is one that no limit has seen.
pub fn open(bytes: &[u8]) -> Option<ParquetFile> {
    let options = OpenOptions::default().page_bytes(1 << 20).row_bytes(64 << 10);
    options.open_source(Bytes::copy_from_slice(bytes)).ok()
}

/// A number to choose options by. No bytes are set aside for it, so a finding opens in any tool.
pub fn choices(bytes: &[u8]) -> usize {
    lamella_bloom_filter::hash(bytes) as usize
}

/// Panics unless Arrow finds every array sound. The reader builds some of them unchecked.
pub fn validate(batch: &RecordBatch) {
    for array in batch.columns() {
        assert_eq!(array.len(), batch.num_rows());
        array.to_data().validate_full().unwrap();
    }
}

/// Runs `scan` up to its first error, and validates what comes before.
pub fn drain(scan: Scan) {
    // With checksums on, a changed page would never reach its decoder.
    let scan = scan.verify_checksums(false).threads(1).batch_bytes(1 << 20).limit(MOST_ROWS);
    for batch in scan.batches().into_iter().flatten() {
        match batch {
            Ok(batch) => validate(&batch),
            Err(error) => drop(error.to_string()),
        }
    }
}

//! The rows that match a SQL condition, from parsing it to dropping the last batch.

use std::hint::black_box;

use anyhow::{Context, Result};
use arrow_select::filter::filter_record_batch;
use bench_protocol::{Job, Measure, time};
use lamella::arrow_array::BooleanArray;
use lamella::{Filter, ParquetFile};

pub fn run(job: &Job) -> Result<Measure> {
    let sql = job.args["where"].as_str().context("the job has no condition")?;
    time(|| {
        let filter: Filter = sql.parse()?;
        let mut scan = ParquetFile::open(&job.files[0])?.scan().threads(job.threads);
        if !job.columns.is_empty() {
            scan = scan.columns(&job.columns);
        }
        if !job.has("afterwards") {
            return scan
                .filter(filter)
                .batches()?
                .map(|batch| Ok(black_box(batch?).num_rows() as u64))
                .sum();
        }
        let batches = scan.batches()?;
        let predicate = filter.bind(&batches.schema())?;
        let kept = batches.map(|batch| {
            let batch = batch?;
            let rows = BooleanArray::from(predicate.evaluate(&batch)?);
            Ok(black_box(filter_record_batch(&batch, &rows)?).num_rows() as u64)
        });
        kept.sum()
    })
}

//! Whole files to Arrow batches. The crate has no threads of its own, so this shares out files, row
//! groups or columns as an engine would.

use std::fs::File;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_schema::{DataType, FieldRef, Schema};
use bench_protocol::{Job, Measure, share, time};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::file::reader::ChunkReader;

pub fn run(job: &Job) -> Result<Measure> {
    let threads = if job.files.len() > 1 { 1 } else { job.threads };
    time(|| share(&job.files, job.threads, |path, (): &mut ()| read_path(job, path, threads)))
}

fn read_path(job: &Job, path: &Path, threads: usize) -> Result<u64> {
    if job.has("in-memory") {
        let bytes = Bytes::from(std::fs::read(path)?);
        read(job, threads, || Ok(bytes.clone()))
    } else {
        read(job, threads, || Ok(File::open(path)?))
    }
}

fn read<R: ChunkReader + 'static>(
    job: &Job,
    threads: usize,
    open: impl Fn() -> Result<R> + Sync,
) -> Result<u64> {
    let metadata = metadata(job, &open()?)?;
    let fields = metadata.schema().fields();
    let columns: Vec<usize> = (0..fields.len())
        .filter(|&index| job.columns.is_empty() || job.columns.contains(fields[index].name()))
        .collect();
    let groups: Vec<usize> = (0..metadata.metadata().num_row_groups()).collect();
    let tasks: Vec<(&[usize], &[usize])> = match (threads, job.has("by-column")) {
        (1, _) => vec![(&groups, &columns)],
        (_, false) => groups.chunks(1).map(|group| (group, &columns[..])).collect(),
        (_, true) => {
            columns.chunks(columns.len().div_ceil(16)).map(|some| (&groups[..], some)).collect()
        }
    };
    share(&tasks, threads, |&(groups, some), kept: &mut Vec<RecordBatch>| {
        let mask = ProjectionMask::roots(metadata.parquet_schema(), some.iter().copied());
        let batches = ParquetRecordBatchReaderBuilder::new_with_metadata(open()?, metadata.clone())
            .with_row_groups(groups.to_vec())
            .with_projection(mask)
            .with_batch_size(batch_rows(job))
            .build()?;
        let mut rows = 0;
        for batch in batches {
            let batch = black_box(batch?);
            rows += batch.num_rows() as u64;
            if job.has("keep") {
                kept.push(batch);
            }
        }
        // Of the tasks that share rows by column, only the first counts them.
        Ok(if some[0] == columns[0] { rows } else { 0 })
    })
}

fn batch_rows(job: &Job) -> usize {
    match (job.has("large-batches"), job.has("small-batches")) {
        (true, _) => 65_536,
        (_, true) => 1024,
        _ => 8192,
    }
}

/// The footer, with the job's string layout.
fn metadata(job: &Job, file: &impl ChunkReader) -> Result<ArrowReaderMetadata> {
    use parquet::file::metadata::ParquetStatisticsPolicy::SkipAll;

    let options = ArrowReaderOptions::new()
        .with_skip_arrow_metadata(job.has("no-hint"))
        .with_column_stats_policy(SkipAll)
        .with_encoding_stats_policy(SkipAll)
        .with_size_stats_policy(SkipAll);
    let stored = ArrowReaderMetadata::load(file, options.clone())?;
    let strings = match (job.has("dictionary"), job.has("offsets")) {
        (true, _) => DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into()),
        (_, true) => DataType::Utf8,
        _ => DataType::Utf8View,
    };
    let fields = stored.schema().fields().iter().map(|field| with_strings(field, &strings));
    let schema = Schema::new(fields.collect::<Vec<_>>());
    if schema.fields() == stored.schema().fields() {
        return Ok(stored);
    }
    Ok(ArrowReaderMetadata::try_new(stored.metadata().clone(), options.with_schema(schema.into()))?)
}

fn with_strings(field: &FieldRef, strings: &DataType) -> FieldRef {
    let child = |child| with_strings(child, strings);
    let data_type = match field.data_type() {
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => strings.clone(),
        DataType::List(element) => DataType::List(child(element)),
        DataType::Map(entries, sorted) => DataType::Map(child(entries), *sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(child).collect()),
        _ => return field.clone(),
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

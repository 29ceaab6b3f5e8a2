//! Arrow batches in memory to a file, with `ArrowWriter`'s defaults.

use std::fs::File;

use anyhow::Result;
use bench_protocol::{Job, Measure, time_write};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;

pub fn run(job: &Job) -> Result<Measure> {
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(&job.files[0])?)?;
    let batch_rows = if job.has("large-batches") { 65_536 } else { 8192 };
    let batches = reader.with_batch_size(batch_rows).build()?.collect::<Result<Vec<_>, _>>()?;
    let compression = match job.args["codec"].as_str() {
        Some("zstd:1") => Compression::ZSTD(ZstdLevel::try_new(1)?),
        Some("snappy") => Compression::SNAPPY,
        _ => Compression::UNCOMPRESSED,
    };
    let properties = WriterProperties::builder().set_compression(compression).build();
    time_write(job, |file| {
        let mut writer = ArrowWriter::try_new(file, batches[0].schema(), Some(properties.clone()))?;
        for batch in &batches {
            writer.write(batch)?;
        }
        Ok(writer.close()?.file_metadata().num_rows() as u64)
    })
}

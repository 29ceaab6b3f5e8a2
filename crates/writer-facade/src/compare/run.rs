//! Running the trials of a comparison.

use lamella::{ParquetFile, RecordBatch};
use lamella_column_writer::encodings;
use lamella_compression::Compression;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType;

use super::error::Error;
use super::measure::{Estimate, timed, write};
use super::plan::Plan;
use super::recommend::{best_codec, reason};
use super::report::{AUTO, ColumnTrials, Comparison, Recommendation, Savings, Trial};
use super::sample::{Sample, of_readable};
use super::savings::smallest_sizes;
use crate::options::{ColumnOptions, Options};

/// Writes and reads a sample of `file` in each way that `plan` names.
///
/// Like `lamella rewrite`, it keeps the file's stored types and Bloom filters.
pub fn compare(file: &ParquetFile, plan: &Plan) -> Result<Comparison, Error> {
    let footer = file.footer();
    let options = Options::default().like(footer);
    let mut leaves = planned_leaves(file, plan)?;
    let has_all_columns = leaves.len() == footer.schema().num_columns();
    let mut skipped = Vec::new();
    let read = |leaves: &[usize]| Sample::read(file, leaves, plan.rows);
    let sample = of_readable(file, &mut leaves, &mut skipped, read)?;

    let columns = column_trials(file, &leaves, &sample, &options, plan)?;
    let (mut codecs, sizes): (Vec<_>, Vec<_>) =
        codec_trials(&sample.batches, &options, None, plan)?.into_iter().unzip();
    let no_codec = || crate::error::Error::Option("there is no codec to try".into());
    let best = best_codec(&codecs).ok_or_else(no_codec)?;
    let options = options.compression(plan.codecs[best]);

    let mut savings = None;
    if plan.whole_file {
        let mut readable: Vec<_> = (0..footer.schema().num_columns()).collect();
        let estimate = |leaves: &[usize]| {
            let sample = Sample::read(file, leaves, plan.rows)?;
            let estimate = Estimate::new(file, leaves, sample.row_bytes, &options)?;
            Ok((sample, estimate))
        };
        let (sample, estimate) = of_readable(file, &mut readable, &mut skipped, estimate)?;
        let compatible = timed(&sample.batches, &options)?.column_sizes;
        let smallest = smallest_sizes(&sample, &options, &compatible)?;
        savings = Some(Savings {
            compatible_bytes: estimate.total(),
            smallest_bytes: estimate.total_after(&compatible, &smallest),
        });
        if has_all_columns && readable == leaves {
            for (trial, own_sizes) in codecs.iter_mut().zip(&sizes) {
                trial.estimated_file_bytes = Some(estimate.total_after(&sizes[best], own_sizes));
            }
        }
    }

    Ok(Comparison {
        rows: footer.num_rows(),
        sampled_rows: sample.rows,
        file_bytes: file.source().len(),
        recommended: Recommendation {
            codec: codecs[best].codec.clone(),
            reason: reason(&codecs[best], &codecs),
            estimated_file_bytes: savings.map(|savings| savings.compatible_bytes),
            is_encrypted: is_encrypted(file),
        },
        codecs,
        columns_left_out: leaves.len() - columns.len(),
        columns,
        skipped,
        savings,
    })
}

/// In the order of the file.
fn planned_leaves(file: &ParquetFile, plan: &Plan) -> Result<Vec<usize>, crate::error::Error> {
    let schema = file.footer().schema();
    let count = schema.num_columns();
    let mut leaves = lamella_arrow_mapping::select(schema, &plan.columns)?;
    leaves.extend(&plan.leaves);
    if let Some(&column) = leaves.iter().find(|&&column| column >= count) {
        return Err(lamella_arrow_mapping::Error::NoSuchColumn { column, count }.into());
    }
    if leaves.is_empty() {
        leaves.extend(0..count);
    }
    leaves.sort_unstable();
    leaves.dedup();
    Ok(leaves)
}

/// Tries each encoding on the first columns of `sample`, which are `leaves` in `file`.
fn column_trials(
    file: &ParquetFile,
    leaves: &[usize],
    sample: &Sample,
    options: &Options,
    plan: &Plan,
) -> Result<Vec<ColumnTrials>, Error> {
    let mut all = Vec::new();
    if plan.most_columns == 0 {
        return Ok(all);
    }
    // Single columns are read from a copy of the sample, which is quicker than from the file.
    let copy = write(&sample.batches, &options.clone().compression(Compression::NONE))?;
    for (copied, &column) in copy.footer().schema().columns().zip(leaves).take(plan.most_columns) {
        let batches = copy.scan().leaves([copied.index()]).collect()?;
        let physical_type = copied.physical_type();
        let mut trials = Vec::new();
        for encoding in encodings_to_try(physical_type) {
            let results = codec_trials(&batches, options, encoding, plan)?;
            trials.extend(results.into_iter().map(|(trial, _)| trial));
        }
        let path = file.footer().schema().column(column).path();
        all.push(ColumnTrials {
            column,
            name: path.join("."),
            path: path.into_iter().map(Into::into).collect(),
            physical_type: physical_type.to_string(),
            trials,
        });
    }
    Ok(all)
}

/// `None` leaves the choice to the writer.
fn encodings_to_try(physical_type: PhysicalType) -> Vec<Option<Encoding>> {
    let mut all = vec![None];
    if physical_type != PhysicalType::Boolean {
        all.push(Some(Encoding::RleDictionary));
    }
    all.extend(encodings(physical_type).iter().copied().map(Some));
    all
}

/// A trial of `batches` for each codec, with the size of each column in it.
fn codec_trials(
    batches: &[RecordBatch],
    options: &Options,
    encoding: Option<Encoding>,
    plan: &Plan,
) -> Result<Vec<(Trial, Vec<u64>)>, Error> {
    let mut options = options.clone();
    if let Some(encoding) = encoding {
        // Named for the column, since an encoding for the whole file passes over categories.
        let name = batches.first().ok_or(Error::Empty)?.schema_ref().field(0).name();
        options = options.column(name, ColumnOptions::default().encoding(encoding));
    }
    let mut trials = Vec::with_capacity(plan.codecs.len());
    for &codec in &plan.codecs {
        let timed = timed(batches, &options.clone().compression(codec))?;
        let trial = Trial {
            codec: codec.to_string(),
            encoding: encoding.map_or(AUTO.into(), |encoding| encoding.to_string()),
            bytes: timed.column_sizes.iter().sum(),
            estimated_file_bytes: None,
            write_seconds: timed.write_seconds,
            read_seconds: timed.read_seconds,
        };
        trials.push((trial, timed.column_sizes));
    }
    Ok(trials)
}

fn is_encrypted(file: &ParquetFile) -> bool {
    let footer = file.footer();
    let mut chunks =
        (0..footer.schema().num_columns()).flat_map(|leaf| footer.column_chunk(0, leaf));
    chunks.any(|chunk| chunk.crypto_metadata.is_some())
}

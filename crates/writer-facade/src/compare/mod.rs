//! What each codec and encoding would do for a file, measured on a sample of its rows.

mod recommend;

use std::ops::Range;
use std::time::Instant;

use lamella::{ParquetFile, RecordBatch, Scan};
use lamella_column_writer::encodings;
use lamella_schema::PhysicalType;
use serde::Serialize;

pub use recommend::Recommendation;

use crate::{Compression, Encoding, Options, Writer};

/// What a [`Trial`] names as its encoding where the writer chose.
pub const AUTO: &str = "auto";
/// The sample is this many stretches of rows, spread over the file.
const STRETCHES: u64 = 4;
/// About the most that the sample takes in the file, uncompressed.
const SAMPLE_BYTES: u64 = 4 << 20;

/// What to try.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The most rows to sample. Fewer are taken if they are large.
    pub rows: u64,
    /// The columns to sample, by name. None means all.
    pub columns: Vec<String>,
    /// The most columns to try each encoding on.
    pub most_columns: usize,
    /// The codecs to try.
    pub codecs: Vec<Compression>,
}

impl Default for Plan {
    fn default() -> Self {
        let codecs = ["none", "snappy", "lz4", "zstd:1", "zstd:9", "gzip", "brotli"];
        let codecs = codecs.into_iter().flat_map(str::parse).collect();
        Self { rows: 100_000, columns: Vec::new(), most_columns: 100, codecs }
    }
}

/// The results. Sizes and times are the sample's, on one thread.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The rows of the file.
    pub rows: u64,
    /// The rows of the sample.
    pub sampled_rows: u64,
    /// All sampled columns together, with each codec.
    pub codecs: Vec<Trial>,
    /// Each column alone.
    pub columns: Vec<ColumnTrials>,
    /// How many more columns there are, past [`Plan::most_columns`].
    pub columns_left_out: usize,
    /// What to write the file with.
    pub recommended: Recommendation,
}

/// One column with each encoding and each codec.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnTrials {
    /// Its path, with dots.
    pub name: String,
    /// The names on its path.
    pub path: Vec<String>,
    /// How it would be stored.
    pub physical_type: String,
    /// By encoding, starting with [`AUTO`], and then by codec.
    pub trials: Vec<Trial>,
}

/// One way to write the sample.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    /// Such as `zstd:1`.
    pub codec: String,
    /// [`AUTO`], or the name that the format gives it.
    pub encoding: String,
    /// The size of the pages, with their headers.
    pub bytes: u64,
    /// From Arrow arrays to a file in memory.
    pub write_seconds: f64,
    /// And back.
    pub read_seconds: f64,
}

/// Why there is no comparison.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] lamella::Error),
    #[error(transparent)]
    Write(#[from] crate::Error),
    #[error("there is nothing to compare: the file has no values")]
    Empty,
}

/// Writes and reads a sample of `file` in each way that `plan` names.
pub fn compare(file: &ParquetFile, plan: &Plan) -> Result<Comparison, Error> {
    let footer = file.footer();
    let schema = file.footer().schema();
    let leaves = match plan.columns.as_slice() {
        [] => (0..schema.num_columns()).collect(),
        names => lamella_arrow_mapping::select(schema, names).map_err(crate::Error::from)?,
    };
    let sample = file.scan().leaves(leaves.clone()).row_ranges(stretches(file, &leaves, plan.rows));
    let batches = sample.collect()?;
    // Single columns are then read from this copy, so the file itself is read only once.
    let copy = write(&batches, &Options::default().compression(Compression::NONE))?.0;
    let copy = ParquetFile::from_bytes(copy)?;
    let columns = copy.footer().schema().columns();

    let tried = columns.clone().take(plan.most_columns).map(|column| {
        let batches = copy.scan().leaves([column.index()]).collect()?;
        let physical_type = column.physical_type();
        let dictionary =
            (physical_type != PhysicalType::Boolean).then_some(Encoding::RleDictionary);
        let all = dictionary.iter().chain(encodings(physical_type)).copied().map(Some);
        let each = [None].into_iter().chain(all).map(|encoding| trials(&batches, encoding, plan));
        Ok(ColumnTrials {
            name: column.path().join("."),
            path: column.path().into_iter().map(Into::into).collect(),
            physical_type: physical_type.to_string(),
            trials: each.collect::<Result<Vec<_>, _>>()?.concat(),
        })
    });
    let tried = tried.collect::<Result<Vec<_>, Error>>()?;
    let codecs = trials(&batches, None, plan)?;
    Ok(Comparison {
        rows: footer.num_rows(),
        sampled_rows: copy.footer().num_rows(),
        recommended: Recommendation::new(&codecs, &tried),
        columns_left_out: columns.len() - tried.len(),
        codecs,
        columns: tried,
    })
}

fn stretches(file: &ParquetFile, leaves: &[usize], most: u64) -> Vec<Range<u64>> {
    let footer = file.footer();
    let rows = file.footer().num_rows();
    let chunks = (0..footer.row_groups().len())
        .flat_map(|group| leaves.iter().flat_map(move |&leaf| footer.chunk_location(group, leaf)));
    let bytes = chunks.fold(1, |sum: u64, chunk| sum.saturating_add(chunk.uncompressed_size));
    let fitting = (SAMPLE_BYTES as f64 / bytes as f64 * rows as f64) as u64;
    let len = most.min(fitting).min(rows).div_ceil(STRETCHES).max(1);
    let starts = (0..STRETCHES).map(|stretch| stretch * rows.div_ceil(STRETCHES));
    starts.filter(|&start| start < rows).map(|start| start..rows.min(start + len)).collect()
}

fn trials(
    batches: &[RecordBatch],
    encoding: Option<Encoding>,
    plan: &Plan,
) -> Result<Vec<Trial>, Error> {
    let options = encoding.into_iter().fold(Options::default(), Options::encoding);
    let trial = |&codec: &Compression| {
        let (bytes, write_seconds) = write(batches, &options.clone().compression(codec))?;
        let file = ParquetFile::from_bytes(bytes)?;
        let footer = file.footer();
        let chunks = (0..footer.row_groups().len()).flat_map(|group| {
            (0..footer.schema().num_columns())
                .flat_map(move |column| footer.chunk_location(group, column))
        });
        Ok(Trial {
            codec: codec.to_string(),
            encoding: encoding.map_or(AUTO.into(), |encoding| encoding.to_string()),
            bytes: chunks.map(|chunk| chunk.range.end - chunk.range.start).sum(),
            write_seconds,
            read_seconds: quickest(|| read(file.scan()))?.1,
        })
    };
    plan.codecs.iter().map(trial).collect()
}

fn write(batches: &[RecordBatch], options: &Options) -> Result<(Vec<u8>, f64), Error> {
    let schema = batches.first().ok_or(Error::Empty)?.schema();
    let options = options.clone().threads(1);
    quickest(|| {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, schema.clone(), &options)?;
        batches.iter().try_for_each(|batch| writer.write(batch))?;
        writer.finish()?;
        Ok(bytes)
    })
}

fn read(scan: Scan) -> Result<(), Error> {
    Ok(scan.threads(1).batches()?.try_for_each(|batch| batch.map(drop))?)
}

/// Does `work`, and once more if it is too short for one timing to be trusted.
fn quickest<T>(mut work: impl FnMut() -> Result<T, Error>) -> Result<(T, f64), Error> {
    let mut timed = || {
        let start = Instant::now();
        work().map(|outcome| (outcome, start.elapsed().as_secs_f64()))
    };
    let (outcome, seconds) = timed()?;
    Ok((outcome, if seconds < 0.01 { seconds.min(timed()?.1) } else { seconds }))
}

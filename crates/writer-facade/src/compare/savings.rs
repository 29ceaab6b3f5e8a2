//! What the smaller encodings would save, quickly.

use lamella::{Footer, ParquetFile};
use lamella_page_header::Encoding;

use super::error::Error;
use super::measure::{Estimate, column_sizes, write};
use super::report::Savings;
use super::sample::{SAMPLE_BYTES, Sample, of_readable, stored_size};
use crate::options::Options;

const SAMPLE_ROWS: u64 = 100_000;

/// What `file` would take with its own codecs, with and without the encodings that not every reader
/// knows. Each column's present size is scaled as a sample of up to 8 MiB suggests.
pub fn smaller_encodings(file: &ParquetFile) -> Result<Savings, Error> {
    let footer = file.footer();
    let mut leaves: Vec<_> = (0..footer.schema().num_columns()).collect();
    let value_bytes: u64 = leaves.iter().map(|&leaf| stored_size(file, leaf).uncompressed).sum();
    if value_bytes / footer.num_rows().max(1) > SAMPLE_BYTES as u64 {
        return Err(Error::HugeRows);
    }
    let read = |leaves: &[usize]| Sample::read(file, leaves, SAMPLE_ROWS);
    let sample = of_readable(file, &mut leaves, &mut Vec::new(), read)?;

    let options = Options::default().like(footer);
    let compatible = column_sizes(write(&sample.batches, &options)?.footer());
    let smallest = smallest_sizes(&sample, &options, &compatible)?;
    let like_the_file = leaves.iter().enumerate().map(|(position, &leaf)| {
        if is_compatible(footer, leaf) { compatible[position] } else { smallest[position] }
    });
    let like_the_file: Vec<_> = like_the_file.collect();

    let sizes: Vec<_> = leaves.iter().map(|&leaf| stored_size(file, leaf).compressed).collect();
    let other_bytes = file.source().len().saturating_sub(sizes.iter().sum());
    let present = Estimate { column_sizes: sizes, other_bytes };
    Ok(Savings {
        compatible_bytes: present.total_after(&like_the_file, &compatible),
        smallest_bytes: present.total_after(&like_the_file, &smallest),
    })
}

/// The size of each column of `sample` with any encoding, given its size with `compatible` ones.
pub(super) fn smallest_sizes(
    sample: &Sample,
    options: &Options,
    compatible: &[u64],
) -> Result<Vec<u64>, Error> {
    let sizes = column_sizes(write(&sample.batches, &options.clone().compatible(false))?.footer());
    Ok(sizes.into_iter().zip(compatible).map(|(size, &compatible)| size.min(compatible)).collect())
}

/// Whether no chunk of `column` has an encoding besides PLAIN, a dictionary and those of levels.
fn is_compatible(footer: &Footer, column: usize) -> bool {
    let groups = 0..footer.row_groups().len();
    let chunks = groups.filter_map(|group| footer.column_chunk(group, column).ok()?.meta_data);
    let mut encodings = chunks.flat_map(|chunk| chunk.encodings);
    !encodings.any(|encoding| {
        matches!(
            encoding,
            Encoding::DeltaBinaryPacked
                | Encoding::DeltaLengthByteArray
                | Encoding::DeltaByteArray
                | Encoding::ByteStreamSplit
                | Encoding::Alp
        )
    })
}

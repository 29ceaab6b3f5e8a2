//! A file with no footer gets a new one, from its pages and a file like it.

mod fit;
mod search;
mod walk;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use lamella::{OpenOptions, ParquetFile, Source};
use lamella_column_reader::{Limits, Page, Quirks};
use lamella_file_metadata::{Codec, ColumnChunk, ColumnMetaData, FileMetaData, keys, thrift};
use lamella_page_header::{Content, DataLayout, Framing};

use super::Tail;
use crate::model::{PageList, PageSummary};
use crate::{Error, Inspector, Result};
use fit::Fitter;
use search::{Group, Search, Stop};
use walk::{Ending, Walked, walk};

pub(super) struct Rebuilt {
    /// The row groups that are certain.
    pub file: ParquetFile,
    pub tail: Option<Tail>,
    /// Whether the last column's last row may have gone on in a page that is not there.
    pub last_row_is_open: bool,
}

/// The pages of a file that has no usable footer, numbered through the file.
pub fn loose_pages(source: Arc<dyn Source>) -> Result<PageList> {
    let Walked { pages, end, ending, mut stream, mut input } =
        walk(&source, Quirks::default(), Limits::default())?;
    let pages =
        pages.iter().map(|page| PageSummary::read(page, &mut stream, &mut input, None, true));
    let pages = pages.collect::<Result<Vec<_>>>()?;
    let problem = match ending {
        Ending::Sealed => "the pages are all there, but the footer is not",
        Ending::ChunkEnd | Ending::Cut => "the file is cut off",
        Ending::Damage => "no page header parses",
    };
    Ok(PageList {
        total: pages.len() as u64,
        pages,
        problems: vec![format!("byte {end}: {problem}")],
    })
}

pub(super) fn rebuild(
    source: Arc<dyn Source>,
    like: &ParquetFile,
    group_rows: Option<u64>,
) -> Result<Rebuilt> {
    let like = Inspector::new(like.clone());
    let footer = like.footer();
    let columns = like.footer().schema().num_columns();
    if like.is_encrypted() {
        return Err(Error::EncryptedWithoutFooter);
    }
    let sample = footer.row_groups().iter().position(|group| group.num_rows > 0 && columns > 0);
    let sample = sample.ok_or(Error::EmptyModel)?;
    let chunks = (0..columns).map(|column| like.file().chunk_of(sample, column));
    let chunks = chunks.collect::<lamella::Result<Vec<_>>>()?;
    let codecs: Vec<_> = chunks.iter().map(|chunk| chunk.codec).collect();

    let limits = like.file().chunk_input().limits;
    let mut walked = walk(&source, chunks[0].quirks, limits)?;
    drop_doubtful(&mut walked);
    let mut fitter = Fitter::new(walked, &like, sample, &codecs)?;
    let (groups, stop) = Search::run(&mut fitter, group_rows);
    let Walked { pages, ending, end, .. } = &fitter.walked;

    let used = groups.last().and_then(|group| group.chunks.last()).map_or(0, |chunk| chunk.end);
    let data_end = used.checked_sub(1).map_or(4, |last| pages[last].body().end);
    let cause = match &stop {
        &Stop::Misfit(page) => return Err(Error::Misfit { offset: pages[page].position.offset }),
        Stop::Done if *ending == Ending::Sealed => None,
        Stop::Ambiguous(sizes) => Some(ambiguity(sizes)),
        _ if *ending == Ending::Damage => Some(format!("no page header parses at byte {end}")),
        _ if *ending == Ending::Sealed => {
            Some("a damaged page leaves the next row group's rows uncounted".into())
        }
        Stop::Incomplete => Some("the file is cut off inside a row group".into()),
        Stop::Done => Some("the file is cut off, and more row groups may have followed".into()),
    };
    let ambiguous = matches!(stop, Stop::Ambiguous(_));
    let tail = cause.map(|cause| Tail { bytes: data_end..source.len(), ambiguous, cause });

    // Pages end with their rows in version 2, and wherever the writer indexes them.
    let is_v1 = |page: &Page| {
        matches!(page.layout.content, Content::Data(DataLayout { framing: Framing::V1 { .. }, .. }))
    };
    let last_row_is_open = (used == pages.len() && matches!(ending, Ending::Cut | Ending::Damage))
        && pages.last().is_some_and(is_v1)
        && !fitter.is_flat(columns - 1)
        && like.column_chunk(sample, columns - 1)?.offset_index_offset.is_none();

    let footer = new_footer(&like, &codecs, pages, &groups)?;
    let file = OpenOptions::default()
        .page_bytes(limits.page_bytes)
        .row_bytes(limits.row_bytes)
        .open_source(Spliced { source, data_end, footer })?;
    Ok(Rebuilt { file, tail, last_row_is_open })
}

fn drop_doubtful(walked: &mut Walked) {
    // A write that was torn leaves zeros or old bytes in a page as well as after it.
    if walked.ending == Ending::Damage {
        walked.pages.pop_if(|page| page.layout.crc.is_none() && page.body().end == walked.end);
    }
    // An empty row group may have left an empty dictionary for each column.
    let is_data = |page: &Page| matches!(page.layout.content, Content::Data(_));
    let pages = std::mem::take(&mut walked.pages);
    let is_idle = |at: usize| match pages[at].layout.content {
        Content::Dictionary { values: 0, .. } => !pages.get(at + 1).is_some_and(is_data),
        _ => false,
    };
    walked.pages = (0..pages.len()).filter(|&at| !is_idle(at)).map(|at| pages[at]).collect();
}

fn ambiguity(sizes: &[Option<u64>]) -> String {
    let mut sizes: Vec<_> =
        sizes.iter().map(|rows| rows.map_or("more".into(), |rows| rows.to_string())).collect();
    if sizes.len() > 6 {
        sizes.splice(3..sizes.len() - 2, ["…".into()]);
    }
    let choices = match sizes.split_last() {
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "many numbers of".into(),
    };
    format!(
        "the pages do not show where one column ends and the next begins: the next row group could have {choices} rows"
    )
}

fn new_footer(
    like: &Inspector,
    codecs: &[Codec],
    pages: &[Page],
    groups: &[Group],
) -> Result<Bytes> {
    let footer = like.footer();
    let chunk = |((column, numbers), &codec): ((lamella_schema::Column, &Range<usize>), &Codec)| {
        let pages = &pages[numbers.clone()];
        let entries = |page: &Page| {
            if let Content::Data(data) = page.layout.content { data.entries } else { 0 }
        };
        let sum = |of: &dyn Fn(&Page) -> usize| pages.iter().map(|page| of(page) as i64).sum();
        let meta = ColumnMetaData {
            physical_type: column.physical_type(),
            codec: codec.into(),
            num_values: sum(&entries),
            total_uncompressed_size: sum(&|page| page.header_len + page.layout.len),
            total_compressed_size: sum(&|page| page.header_len + page.layout.stored_len),
            data_page_offset: pages[0].position.offset as i64,
            ..ColumnMetaData::default()
        };
        ColumnChunk { meta_data: Some(meta), ..ColumnChunk::default() }
    };
    let row_groups = groups.iter().map(|group| thrift::RowGroup {
        columns: footer.schema().columns().zip(&group.chunks).zip(codecs).map(chunk).collect(),
        num_rows: group.rows as i64,
        ..thrift::RowGroup::default()
    });
    // The other notes describe the other file's rows.
    let mut notes = footer.key_values();
    notes.retain(|note| {
        [keys::ARROW_SCHEMA, keys::SPARK_VERSION, keys::SPARK_SCHEMA]
            .map(str::as_bytes)
            .contains(&note.key)
    });
    let metadata = FileMetaData {
        version: footer.version(),
        schema: footer.schema().elements().collect(),
        num_rows: groups.iter().map(|group| group.rows as i64).sum(),
        row_groups: row_groups.collect(),
        key_value_metadata: Some(notes),
        created_by: footer.created_by(),
        ..FileMetaData::default()
    };
    let mut bytes = Vec::new();
    metadata.write_footer(&mut bytes)?;
    Ok(bytes.into())
}

/// The start of a file, and then a footer from memory.
struct Spliced {
    source: Arc<dyn Source>,
    data_end: u64,
    footer: Bytes,
}

impl Source for Spliced {
    fn len(&self) -> u64 {
        self.data_end + self.footer.len() as u64
    }

    fn read(&self, Range { start, end }: Range<u64>) -> io::Result<Bytes> {
        let footer = self
            .footer
            .read(start.saturating_sub(self.data_end)..end.saturating_sub(self.data_end))?;
        if start >= self.data_end {
            return Ok(footer);
        }
        let data = self.source.read(start..end.min(self.data_end))?;
        Ok(if footer.is_empty() { data } else { [data, footer].concat().into() })
    }

    fn name(&self) -> Option<&str> {
        self.source.name()
    }
}

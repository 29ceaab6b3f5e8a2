//! From loose pages to a file that opens, and what is left over.

use std::sync::Arc;

use lamella::{OpenOptions, ParquetFile, Source};
use lamella_column_reader::Page;
use lamella_page_header::{Content, Framing};

use super::fit::Fitter;
use super::footer::{Spliced, new_footer};
use super::search::{Search, Stop};
use super::walk::{Ending, FIRST_PAGE, LoosePages, walk};
use crate::pages::data_layout;
use crate::salvage::report::Tail;
use crate::{Error, Inspector, Result};

pub(in crate::salvage) struct Rebuilt {
    /// The row groups that are certain.
    pub file: ParquetFile,
    pub tail: Option<Tail>,
    /// Whether the last column's last row may have gone on in a page that is not there.
    pub last_row_is_open: bool,
}

/// `group_rows` is the number of rows in each row group but the last, if that is known.
pub(in crate::salvage) fn rebuild(
    source: Arc<dyn Source>,
    like: &ParquetFile,
    group_rows: Option<u64>,
) -> Result<Rebuilt> {
    let like = Inspector::new(like.clone());
    if like.is_encrypted() {
        return Err(Error::EncryptedWithoutFooter);
    }
    let columns = like.footer().schema().num_columns();
    let sample = like.footer().row_groups().iter().position(|group| group.num_rows > 0);
    let sample = sample.filter(|_| columns > 0).ok_or(Error::EmptyModel)?;
    let chunks = (0..columns).map(|column| like.file().chunk_of(sample, column));
    let chunks = chunks.collect::<lamella::Result<Vec<_>>>()?;
    let codecs: Vec<_> = chunks.iter().map(|chunk| chunk.codec).collect();

    let limits = like.file().chunk_input().limits;
    let mut loose = walk(&source, chunks[0].quirks, limits)?;
    drop_doubtful(&mut loose);
    let mut fitter = Fitter::new(loose, &like, sample, &codecs)?;
    let (groups, stop) = Search::run(&mut fitter, group_rows);
    let LoosePages { pages, ending, .. } = &fitter.loose;

    let last_chunk = groups.last().and_then(|group| group.chunks.last());
    let used = &pages[..last_chunk.map_or(0, |chunk| chunk.end)];
    let data_end = used.last().map_or(FIRST_PAGE, |page| page.range().end);
    let tail = loss(&stop, &fitter.loose)?.map(|cause| Tail {
        bytes: data_end..source.len(),
        ambiguous: matches!(stop, Stop::Ambiguous(_)),
        cause,
    });

    // Pages end with their rows in version 2, and wherever the writer indexes them.
    let last_row_is_open = used.len() == pages.len()
        && matches!(ending, Ending::Cut | Ending::Damage)
        && pages.last().is_some_and(is_v1)
        && !fitter.is_flat(columns - 1)
        && like.column_chunk(sample, columns - 1)?.offset_index_offset.is_none();

    let footer = new_footer(like.footer(), &codecs, pages, &groups)?;
    let file = OpenOptions::default()
        .page_bytes(limits.page_bytes)
        .row_bytes(limits.row_bytes)
        .open_source(Spliced { source, data_end, footer })?;
    Ok(Rebuilt { file, tail, last_row_is_open })
}

fn is_v1(page: &Page) -> bool {
    data_layout(page).is_some_and(|layout| matches!(layout.framing, Framing::V1 { .. }))
}

/// Leaves out the pages that would only mislead the search.
fn drop_doubtful(loose: &mut LoosePages) {
    // A write that was torn leaves zeros or old bytes in a page as well as after it.
    if loose.ending == Ending::Damage {
        loose.pages.pop_if(|page| page.layout.crc.is_none() && page.range().end == loose.end);
    }
    // An empty row group may have left an empty dictionary for each column.
    let pages = std::mem::take(&mut loose.pages);
    for (position, page) in pages.iter().enumerate() {
        let is_empty = matches!(page.layout.content, Content::Dictionary { values: 0, .. });
        let data_follows = pages.get(position + 1).and_then(data_layout).is_some();
        if !is_empty || data_follows {
            loose.pages.push(*page);
        }
    }
}

/// Why rows may be lost after the last row group that was found.
fn loss(stop: &Stop, loose: &LoosePages) -> Result<Option<String>> {
    let cause = match (stop, loose.ending) {
        (&Stop::Misfit(page), _) => {
            return Err(Error::Misfit { offset: loose.pages[page].position.offset });
        }
        (Stop::Done, Ending::Sealed) => return Ok(None),
        (Stop::Ambiguous(sizes), _) => ambiguity(sizes),
        (_, Ending::Damage) => format!("no page header parses at byte {}", loose.end),
        (_, Ending::Sealed) => "a damaged page leaves the next row group's rows uncounted".into(),
        (Stop::Incomplete, _) => "the file is cut off inside a row group".into(),
        (Stop::Done, _) => "the file is cut off, and more row groups may have followed".into(),
    };
    Ok(Some(cause))
}

fn ambiguity(sizes: &[Option<u64>]) -> String {
    let spell = |rows: &Option<u64>| rows.map_or("more".into(), |rows| rows.to_string());
    let mut sizes: Vec<_> = sizes.iter().map(spell).collect();
    if sizes.len() > 6 {
        sizes.splice(3..sizes.len() - 2, ["…".into()]);
    }
    let choices = match sizes.split_last() {
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "many numbers of".into(),
    };
    format!(
        "the pages do not show where one column ends and the next begins: \
         the next row group could have {choices} rows"
    )
}

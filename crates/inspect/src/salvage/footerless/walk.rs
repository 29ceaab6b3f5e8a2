//! The pages of a file, found from its start by their headers alone.

use std::sync::Arc;

use lamella::Source;
use lamella_bloom_filter::Layout;
use lamella_column_reader::{Chunk, Input, Limits, Page, PageStream, Position, Quirks};
use lamella_file_metadata::{Codec, ColumnChunk, ColumnMetaData, ENCRYPTED_MAGIC, MAGIC, Thrift};
use lamella_page_header::{PageHeader, PageType};
use lamella_page_index::{ColumnIndex, OffsetIndex};
use lamella_thrift_compact::{Empty, Reader, WireType};

use crate::model::{PageList, PageSummary};
use crate::salvage::fetcher::input_of;
use crate::{Error, Result};

pub(super) const FIRST_PAGE: u64 = MAGIC.len() as u64;

/// Pages of which the columns are not known.
pub(super) struct LoosePages {
    pub pages: Vec<Page>,
    /// Where the walk stopped.
    pub end: u64,
    pub ending: Ending,
    pub stream: PageStream,
    pub input: Input,
}

/// What follows the last page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The page index or the footer, which come after all row groups.
    Sealed,
    /// Something that is no part of the same chunk, and then the end of the file.
    ChunkEnd,
    /// The end of the file, perhaps within a page.
    Cut,
    /// Bytes that are nothing known.
    Damage,
}

/// What lies where a page was expected.
enum Filler {
    /// A Bloom filter, or a copy of a chunk's metadata, of this length.
    AfterChunk(u64),
    /// A column index or an offset index, of this length.
    PageIndex(u64),
    /// Nothing that can be stepped over.
    Stop(Ending),
}

/// The pages of a file that has no usable footer, numbered through the file.
pub fn loose_pages(source: Arc<dyn Source>) -> Result<PageList> {
    let LoosePages { pages, end, ending, mut stream, mut input } =
        walk(&source, Quirks::default(), Limits::default())?;
    let summaries = pages.iter().map(|page| PageSummary::loose(page, &mut stream, &mut input));
    let problem = match ending {
        Ending::Sealed => "the pages are all there, but the footer is not",
        Ending::ChunkEnd | Ending::Cut => "the file is cut off",
        Ending::Damage => "no page header parses",
    };
    Ok(PageList {
        pages: summaries.collect::<Result<_>>()?,
        total: pages.len() as u64,
        problems: vec![format!("byte {end}: {problem}")],
        unusable_index: None,
    })
}

pub(super) fn walk(source: &Arc<dyn Source>, quirks: Quirks, limits: Limits) -> Result<LoosePages> {
    check_magic(source.as_ref())?;
    let whole_file = Chunk {
        range: FIRST_PAGE..source.len(),
        codec: Codec::Uncompressed,
        rows: 0,
        entries: 0,
        quirks,
        locations: None,
        cipher: None,
    };
    let mut stream = PageStream::new(whole_file);
    let mut input = input_of(source.clone(), limits);
    let mut pages = Vec::new();
    let mut ending = Ending::Cut;
    // Some writers put a page index after each row group, where it says nothing of the file's end.
    let mut indexes_come_last = true;
    loop {
        let position = stream.position();
        let found = match stream.next_page(&mut input) {
            Ok(None) => break,
            Ok(Some(page)) => {
                indexes_come_last &= ending != Ending::Sealed;
                ending = Ending::Cut;
                pages.push(page);
                continue;
            }
            Err(_) => filler(source.as_ref(), position.offset)?,
        };
        let len = match found {
            Filler::Stop(stop) => {
                if ending == Ending::Cut || stop == Ending::Sealed {
                    ending = stop;
                }
                break;
            }
            Filler::PageIndex(len) if indexes_come_last => {
                ending = Ending::Sealed;
                len
            }
            Filler::PageIndex(len) | Filler::AfterChunk(len) => {
                if ending != Ending::Sealed {
                    ending = Ending::ChunkEnd;
                }
                len
            }
        };
        stream.seek(Position { offset: source.len().min(position.offset + len), ..position });
    }
    Ok(LoosePages { pages, end: stream.position().offset, ending, stream, input })
}

fn check_magic(source: &dyn Source) -> Result<()> {
    use lamella_file_metadata::Error::{Empty, NoMagic};

    // More than the magic is read, so that the error can name another format.
    match source.read(0..source.len().min(64))? {
        head if head.starts_with(&MAGIC) => Ok(()),
        head if head.starts_with(&ENCRYPTED_MAGIC) => Err(Error::EncryptedWithoutFooter),
        head if head.is_empty() => Err(Empty.into()),
        head => Err(NoMagic.given_head(&head).into()),
    }
}

/// Reads more and more from `offset`, until the bytes hold a whole Thrift struct or cannot.
fn filler(source: &dyn Source, offset: u64) -> Result<Filler> {
    let mut wanted = 1 << 10;
    loop {
        let end = source.len().min(offset + wanted);
        let bytes = source.read(offset..end)?;
        if starts_footer(&bytes) == Some(true) {
            return Ok(Filler::Stop(Ending::Sealed));
        }
        match Empty::parse(&bytes) {
            Ok((_, len)) => return Ok(identify(&bytes, len as u64)),
            Err(error) if !error.is_truncated() => return Ok(Filler::Stop(Ending::Damage)),
            Err(_) if end == source.len() => return Ok(Filler::Stop(Ending::Cut)),
            Err(_) => wanted *= 8,
        }
    }
}

/// What the struct of `len` bytes is that `bytes` start with.
fn identify(bytes: &[u8], len: u64) -> Filler {
    if let Ok((header, _)) = PageHeader::parse(bytes) {
        // The page's body is cut off. A dictionary would have begun a new chunk.
        let begins_chunk = header.page_type == PageType::DictionaryPage;
        Filler::Stop(if begins_chunk { Ending::ChunkEnd } else { Ending::Cut })
    } else if let Ok(bloom_filter) = Layout::parse(bytes) {
        Filler::AfterChunk(bloom_filter.bitset().end as u64)
    } else if ColumnIndex::parse(bytes).is_ok() || OffsetIndex::parse(bytes).is_ok() {
        Filler::PageIndex(len)
    } else if ColumnMetaData::parse(bytes).is_ok()
        || ColumnChunk::parse(bytes).is_ok_and(|(chunk, _)| chunk.meta_data.is_some())
    {
        Filler::AfterChunk(len)
    } else {
        Filler::Stop(Ending::Damage)
    }
}

/// Whether these bytes begin with a version and a list of structs, as only a footer does.
fn starts_footer(bytes: &[u8]) -> Option<bool> {
    let mut reader = Reader::new(bytes);
    let mut last_id = 0;
    let version = reader.next_field(&mut last_id).ok()??;
    reader.skip_field(version).ok()?;
    let schema = reader.next_field(&mut last_id).ok()??;
    let has_version = version.id == 1 && version.wire_type == WireType::I32;
    let has_list = schema.id == 2 && schema.wire_type == WireType::List;
    let (_, element_type) = reader.list_header().ok()?;
    Some(has_version && has_list && element_type == WireType::Struct)
}

//! The pages of a file, found from its start by their headers alone.

use std::sync::Arc;

use lamella::Source;
use lamella_bloom_filter::Layout;
use lamella_column_reader::{Chunk, Input, Limits, Page, PageStream, Position, Quirks};
use lamella_file_metadata::{Codec, ColumnChunk, ColumnMetaData, ENCRYPTED_MAGIC, MAGIC, Thrift};
use lamella_page_header::{PageHeader, PageType};
use lamella_page_index::{ColumnIndex, OffsetIndex};
use lamella_thrift_compact::{Empty, Reader, WireType};

use crate::salvage::mend::Fetcher;
use crate::{Error, Result};

pub(super) struct Walked {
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

/// What writers put between pages.
enum Filler {
    /// A Bloom filter, or a copy of a chunk's metadata, of this length.
    AfterChunk(u64),
    PageIndex(u64),
    Stop(Ending),
}

pub(super) fn walk(source: &Arc<dyn Source>, quirks: Quirks, limits: Limits) -> Result<Walked> {
    let start = MAGIC.len() as u64;
    let len = source.len();
    match source.read(0..len.min(64))? {
        head if head.starts_with(&MAGIC) => {}
        head if head.starts_with(&ENCRYPTED_MAGIC) => return Err(Error::EncryptedWithoutFooter),
        _ if len == 0 => return Err(lamella_file_metadata::Error::Empty.into()),
        head => return Err(lamella_file_metadata::Error::NoMagic.given_head(&head).into()),
    }
    let all = Chunk {
        range: start..len,
        codec: Codec::Uncompressed,
        rows: 0,
        entries: 0,
        quirks,
        locations: None,
        cipher: None,
    };
    let mut stream = PageStream::new(all);
    let mut input = Input::new(Arc::new(Fetcher(source.clone())));
    input.limits = limits;
    let mut pages = Vec::new();
    let mut ending = Ending::Cut;
    let mut indexes_end_the_file = true;
    loop {
        let position = stream.position();
        let skipped = match stream.next_page(&mut input) {
            Ok(None) => break,
            Ok(Some(page)) => {
                indexes_end_the_file &= ending != Ending::Sealed;
                ending = Ending::Cut;
                pages.push(page);
                continue;
            }
            Err(_) => match filler(&**source, position.offset)? {
                Filler::AfterChunk(len) => (len, Ending::ChunkEnd),
                Filler::PageIndex(len) => {
                    (len, if indexes_end_the_file { Ending::Sealed } else { Ending::ChunkEnd })
                }
                Filler::Stop(stop) => {
                    ending =
                        if ending == Ending::Cut || stop == Ending::Sealed { stop } else { ending };
                    break;
                }
            },
        };
        ending = if ending == Ending::Sealed { ending } else { skipped.1 };
        stream.seek(Position { offset: len.min(position.offset + skipped.0), ..position });
    }
    Ok(Walked { pages, end: stream.position().offset, ending, stream, input })
}

fn filler(source: &dyn Source, offset: u64) -> Result<Filler> {
    let mut wanted = 1 << 10;
    loop {
        let end = source.len().min(offset + wanted);
        let bytes = source.read(offset..end)?;
        let len = match Empty::parse(&bytes) {
            _ if starts_footer(&bytes) == Some(true) => return Ok(Filler::Stop(Ending::Sealed)),
            Ok((_, len)) => len as u64,
            Err(error) if !error.is_truncated() => return Ok(Filler::Stop(Ending::Damage)),
            Err(_) if end == source.len() => return Ok(Filler::Stop(Ending::Cut)),
            Err(_) => {
                wanted *= 8;
                continue;
            }
        };
        return Ok(if let Ok((header, _)) = PageHeader::parse(&bytes) {
            // Its body is cut off. A dictionary would have begun a new chunk.
            Filler::Stop(if header.page_type == PageType::DictionaryPage {
                Ending::ChunkEnd
            } else {
                Ending::Cut
            })
        } else if let Ok(layout) = Layout::parse(&bytes) {
            Filler::AfterChunk(layout.bitset().end as u64)
        } else if ColumnIndex::parse(&bytes).is_ok() || OffsetIndex::parse(&bytes).is_ok() {
            Filler::PageIndex(len)
        } else if ColumnMetaData::parse(&bytes).is_ok()
            || ColumnChunk::parse(&bytes).is_ok_and(|it| it.0.meta_data.is_some())
        {
            Filler::AfterChunk(len)
        } else {
            Filler::Stop(Ending::Damage)
        });
    }
}

/// Whether these bytes begin with a version and a list of structs, as only a footer does.
fn starts_footer(bytes: &[u8]) -> Option<bool> {
    let mut reader = Reader::new(bytes);
    let mut last_id = 0;
    let version = reader.next_field(&mut last_id).ok()??;
    reader.skip_field(version).ok()?;
    let schema = reader.next_field(&mut last_id).ok()??;
    let fields = [version, schema].map(|field| (field.id, field.wire_type));
    Some(
        fields == [(1, WireType::I32), (2, WireType::List)]
            && reader.list_header().ok()?.1 == WireType::Struct,
    )
}

//! Reading each page, and finding the next after one that is damaged.

use std::ops::Range;

use lamella::{ColumnError, ErrorKind};
use lamella_column_reader::{Page, Position, StoredChunk};
use lamella_file_metadata::Codec;
use lamella_page_header::{Content, PageHeader, Thrift};

use super::checker::ChunkChecker;
use crate::pages::{Dictionary, data_layout, is_dictionary};
use crate::verify::checked::CheckedPage;
use crate::verify::report::Finding;
use crate::verify::tally::Tally;
use crate::{Error, Result};

/// How many bytes are searched for a header at a time.
const SEARCH_WINDOW: u64 = 1 << 20;

impl ChunkChecker<'_> {
    pub(super) fn check_pages(&mut self) {
        let stated_rows = self.stream.chunk().rows;
        let stated_entries = self.stream.chunk().entries;
        let mut rows = 0;
        let mut entries = 0;
        let mut first_damage: Option<String> = None;
        while entries != stated_entries || (rows < stated_rows && first_damage.is_none()) {
            let position = self.stream.position();
            let is_first = rows == 0 && first_damage.is_none();
            let (page, tally) = match self.stream.next_page(self.input) {
                Ok(None) => break,
                Ok(Some(page)) => (Some(page), self.read(&page, is_first)),
                Err(error) => {
                    self.skip_damage(position);
                    (None, Err(error.into()))
                }
            };
            if tally.is_err() {
                self.restart_decoder();
            }
            let bytes = position.offset..self.stream.position().offset;
            let layout = page.as_ref().and_then(data_layout);
            entries += layout.map_or(0, |layout| layout.entries as u64);

            let lacks_dictionary = self.values.dictionary.is_none()
                && layout.is_some_and(|layout| layout.encoding.has_indexes());
            let tally = match (tally, &first_damage) {
                (Ok(tally), _) => {
                    rows += tally.rows;
                    Ok(tally)
                }
                // The dictionary page has its own finding, so the pages that use it get none.
                (Err(_), Some(cause)) if lacks_dictionary => {
                    Err(format!("its dictionary is lost: {cause}"))
                }
                (Err(error), _) => {
                    let mut finding = page_failure(error);
                    finding.page = Some(position.number);
                    finding.bytes = Some(bytes.clone());
                    let message = finding.message.clone();
                    self.checked.note(finding);
                    first_damage.get_or_insert_with(|| message.clone());
                    Err(message)
                }
            };
            self.checked.pages.push(CheckedPage { bytes, page, tally, contradiction: None });
            self.check_last_page();
        }
        self.checked.miscounted = entries != stated_entries;
    }

    /// Decodes `page`. With `is_first`, no entry of the chunk comes before it.
    fn read(&mut self, page: &Page, is_first: bool) -> Result<Tally> {
        if is_dictionary(page) {
            self.values.dictionary = None;
        }
        let body = self.stream.load(page, self.input, &mut self.scratch.workspace)?;
        let buffers = &mut self.scratch.buffers;
        match page.layout.content {
            Content::Dictionary { .. } => {
                let entries = self.decoder.open(page.layout.content, &body)?;
                self.values.set_dictionary(Dictionary::read(entries, &mut buffers.entries)?);
                Ok(Tally::default())
            }
            Content::Data(layout) if layout.entries > 0 => {
                let entries = self.decoder.open(page.layout.content, &body)?;
                let tally = self.values.tally(entries, layout.entries, buffers)?;
                match tally.level_fault(self.claims.column.field, is_first) {
                    Some(fault) => Err(ColumnError::Decode(fault.into()).into()),
                    None => Ok(tally),
                }
            }
            _ => Ok(Tally::default()),
        }
    }

    /// Keeps the next page from building on values from before a damaged one.
    fn restart_decoder(&mut self) {
        let column = self.claims.column;
        self.decoder = StoredChunk::new(column.field, column.is_text(), self.stream.chunk().quirks);
        self.decoder.dictionary_len = self.values.dictionary.as_ref().map(|it| it.len);
    }

    /// Holds the page just read against its header, and against what is claimed of its whole chunk.
    fn check_last_page(&mut self) {
        let Some(CheckedPage { page: Some(page), tally: Ok(tally), .. }) =
            self.checked.pages.last()
        else {
            return;
        };
        let mut findings = Vec::new();
        let stored = page.layout.stored_len;
        let stated = page.layout.len;
        let is_bare = page.codec == Codec::Uncompressed && self.stream.chunk().cipher.is_none();
        if is_bare && stated != stored {
            let message =
                format!("an uncompressed page of {stored} bytes is said to expand to {stated}");
            findings.push(Finding::quirk("page_size", message));
        }
        if (data_layout(page).is_some() || self.stream.chunk().quirks.writes_zero_crc)
            && let Ok(bytes) = self.stream.header(page, self.input)
            && let Ok((header, _)) = &PageHeader::parse(&bytes)
        {
            findings.extend(self.claims.header(page, header, tally));
        }
        if let Some(stated) = &self.claims.meta.statistics {
            findings.extend(self.claims.bounds("the footer", stated, tally));
        }
        findings.extend(self.claims.bloom_filter(tally));

        let count = self.checked.pages.len();
        for finding in findings {
            self.checked.contradict(count - 1..count, finding);
        }
    }

    /// Moves on from a `position` at which no header parses, to the next page or the chunk's end.
    fn skip_damage(&mut self, position: Position) {
        let end = self.stream.chunk().range.end;
        let offset = self.find_page(position.offset + 1..end).unwrap_or(end);
        self.stream.seek(Position { number: position.number + 1, offset });
    }

    /// The first byte of `range` from which headers lead, page by page, exactly to the chunk's end.
    fn find_page(&mut self, range: Range<u64>) -> Option<u64> {
        // Every header starts with its type, whose field is marked by the same byte.
        let first_byte = PageHeader::default().to_bytes()[0];
        let stated_len = self.claims.meta.total_compressed_size as u64;
        let chunk_end = self.stream.chunk().range.start + stated_len;
        let mut searched = range.start;
        while searched < range.end {
            let start = searched;
            let end = range.end.min(start + SEARCH_WINDOW);
            let window = self.entry.inspector.bytes(start..end).ok()?;
            for (offset, &byte) in (start..).zip(&window) {
                if byte != first_byte || offset < searched {
                    continue;
                }
                searched = self.follow_headers(offset, chunk_end);
                if searched == chunk_end && offset < chunk_end {
                    return Some(offset);
                }
            }
            searched = searched.max(end);
        }
        None
    }

    /// Where the pages end that follow one another from `offset`, looking no further than `end`.
    fn follow_headers(&mut self, mut offset: u64, end: u64) -> u64 {
        while offset < end
            && let Ok(page) = self.stream.page_at(Position { number: 0, offset }, self.input)
        {
            offset = page.range().end;
        }
        offset
    }
}

/// The finding on a page that cannot be read.
fn page_failure(error: Error) -> Finding {
    use lamella_page_header::Error::Checksum;

    let Error::Page(error) = error else { return Finding::error("page", error.cause()) };
    let error = lamella::Error::from(error.into_failure().kind);
    let code = match error.kind() {
        _ if error.is_unsupported() || error.is_out_of_memory() => "unreadable",
        ErrorKind::Io(_) => "unreadable",
        ErrorKind::Column(ColumnError::Page(Checksum { .. })) => "checksum",
        ErrorKind::Column(ColumnError::Utf8) => {
            return Finding::error("utf8", "a string is not valid UTF-8");
        }
        _ => "page",
    };
    Finding::error(code, error.to_string())
}

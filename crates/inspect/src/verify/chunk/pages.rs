//! Reading each page, and finding the next after one that is damaged.

use std::ops::Range;

use lamella::ColumnError;
use lamella_column_reader::{Page, Position, StoredPage};
use lamella_file_metadata::Codec;
use lamella_page_header::{Content, PageHeader, Thrift};

use super::{Checker, Piece};
use crate::chunk::{Dictionary, is_indexed};
use crate::verify::Finding;
use crate::verify::tally::Tally;
use crate::{Error, Result};

/// How much is searched for a header at a time.
const SEARCHED: u64 = 1 << 20;

impl Checker<'_> {
    pub(super) fn check_pages(&mut self) {
        let chunk = self.stream.chunk();
        let all_rows = chunk.rows;
        let all_entries = chunk.entries;
        let end = chunk.range.end;
        let mut rows = 0;
        let mut entries = 0;
        let mut damage = None;
        while entries != all_entries || (rows < all_rows && damage.is_none()) {
            let position = self.stream.position();
            let (page, tally) = match self.stream.next_page(self.input) {
                Ok(None) => break,
                Ok(Some(page)) => (Some(page), self.read(&page, rows == 0 && damage.is_none())),
                Err(error) => (None, Err(error.into())),
            };
            if page.is_none() {
                let next = self.find_page(position.offset + 1..end).unwrap_or(end);
                self.stream.seek(Position { number: position.number + 1, offset: next });
            }
            let bytes = position.offset..self.stream.position().offset;
            let data = page.and_then(|page| {
                if let Content::Data(it) = page.layout.content { Some(it) } else { None }
            });
            entries += data.map_or(0, |data| data.entries as u64);
            let lacks_dictionary =
                self.values.dictionary.is_none() && data.is_some_and(|it| is_indexed(it.encoding));
            let tally = tally.map_err(|error| match &damage {
                // That has been said, of the dictionary.
                Some(cause) if lacks_dictionary => format!("its dictionary is lost: {cause}"),
                _ => {
                    let finding = failure(error);
                    damage.get_or_insert(finding.message.clone());
                    let message = finding.message.clone();
                    self.note(Finding {
                        page: Some(position.number),
                        bytes: Some(bytes.clone()),
                        ..finding
                    });
                    message
                }
            });
            rows += tally.as_ref().map_or(0, |tally| tally.rows);
            self.checked.pieces.push(Piece { bytes, page, tally, contradiction: None });
            self.check_header();
        }
        self.checked.miscounted = entries != all_entries;
    }

    fn read(&mut self, page: &Page, is_first: bool) -> Result<Tally> {
        let field = self.values.column;
        let text = self.claims.column.is_text();
        let quirks = self.stream.chunk().quirks;
        let previous = std::mem::take(&mut self.previous);
        if let Content::Dictionary { .. } = page.layout.content {
            self.values.dictionary = None;
        }
        let body = self.stream.load(page, self.input, &mut self.scratch.workspace)?;
        match page.layout.content {
            Content::Dictionary { values, encoding } => {
                let mut decoder = StoredPage::dictionary(&body, values, encoding, field, text)?;
                self.values.set_dictionary(Dictionary::read(
                    &mut decoder,
                    &mut self.scratch.buffers.entries,
                )?);
            }
            Content::Data(layout) if layout.entries > 0 => {
                let dictionary = self.values.dictionary.as_ref().map(|it| it.len);
                let mut decoder =
                    StoredPage::data(&body, &layout, field, text, dictionary, quirks, previous)?;
                let tally =
                    self.values.tally(&mut decoder, layout.entries, &mut self.scratch.buffers)?;
                if quirks.carries_delta_prefix {
                    self.previous = decoder.previous().unwrap_or_default().into();
                }
                let stray = self.claims.levels(&tally).map(|finding| finding.message);
                let inside = (is_first && tally.starts_inside_row)
                    .then(|| "the first entry continues a row that never began".into());
                return stray
                    .or(inside)
                    .map_or(Ok(tally), |cause| Err(ColumnError::Decode(cause.into()).into()));
            }
            _ => self.previous = previous,
        }
        Ok(Tally::default())
    }

    /// Holds the last piece against its header, and against what is claimed of its whole chunk.
    fn check_header(&mut self) {
        let at = self.checked.pieces.len() - 1;
        let Piece { page: Some(page), tally: Ok(tally), .. } = &self.checked.pieces[at] else {
            return;
        };
        let mut findings = Vec::new();
        let is_bare = page.codec == Codec::Uncompressed && self.stream.chunk().cipher.is_none();
        if is_bare && page.layout.len != page.layout.stored_len {
            let stored = page.layout.stored_len;
            let stated = page.layout.len;
            findings.push(Finding::quirk(
                "page_size",
                format!("an uncompressed page of {stored} bytes is said to expand to {stated}"),
            ));
        }
        let is_data = matches!(page.layout.content, Content::Data(_));
        if (is_data || self.stream.chunk().quirks.writes_zero_crc)
            && let Ok(bytes) = self.stream.header(page, self.input)
            && let Ok((header, _)) = &PageHeader::parse(&bytes)
        {
            self.claims.header(page, header, tally, &mut findings);
        }
        if let Some(stated) = &self.claims.meta.statistics {
            findings.extend(self.claims.bounds("the footer", stated, tally));
        }
        findings.extend(self.claims.bloom_filter(tally));
        findings.into_iter().for_each(|finding| self.contradict(at..at + 1, finding));
    }

    /// The first byte of `range` from which headers lead, page by page, exactly to its end.
    fn find_page(&mut self, range: Range<u64>) -> Option<u64> {
        // Every header starts with its type, whose field is marked by the same byte.
        let mark = PageHeader::default().to_bytes()[0];
        let mut next = range.start;
        let end = self.claims.meta.total_compressed_size as u64 + self.stream.chunk().range.start;
        while next < range.end {
            let start = next;
            let window = self.stated.inspector.bytes(next..range.end.min(next + SEARCHED)).ok()?;
            for (offset, _) in (start..).zip(&window).filter(|&(_, &byte)| byte == mark) {
                if offset < next {
                    continue;
                }
                next = offset;
                while next < end
                    && let Ok(page) =
                        self.stream.page_at(Position { number: 0, offset: next }, self.input)
                {
                    next = page.body().end;
                }
                if next == end && offset < end {
                    return Some(offset);
                }
            }
            next = next.max(start + window.len() as u64);
        }
        None
    }
}

fn failure(error: Error) -> Finding {
    let Error::Page(error) = error else { return Finding::error("page", error.cause()) };
    let error = lamella::Error::from(error.into_failure().kind);
    let code = match error.kind() {
        _ if error.is_unsupported() || error.is_out_of_memory() => "unreadable",
        lamella::ErrorKind::Column(ColumnError::Page(lamella_page_header::Error::Checksum {
            ..
        })) => "checksum",
        lamella::ErrorKind::Column(ColumnError::Utf8) => {
            return Finding::error("utf8", "a string is not valid UTF-8");
        }
        lamella::ErrorKind::Io(_) => "unreadable",
        _ => "page",
    };
    Finding::error(code, error.to_string())
}

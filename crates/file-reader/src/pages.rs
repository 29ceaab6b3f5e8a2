//! A column chunk's pages as they are stored.

use std::sync::Arc;

use bytes::Bytes;
use lamella_column_reader::{Decrypt, Input, Page, PageStream, Workspace};
use lamella_page_header::{Content, PageHeader, PageLayout};
use lamella_scan::{Error, Result};

use crate::file::ParquetFile;

/// The pages of one column chunk, from [`ParquetFile::pages`]. It ends after an error.
pub struct Pages {
    chunk: ChunkPlace,
    stream: Option<PageStream>,
    input: Input,
    entries_left: u64,
}

#[derive(Clone, Debug)]
struct ChunkPlace {
    file: ParquetFile,
    row_group: usize,
    column: usize,
    cipher: Option<Arc<dyn Decrypt>>,
}

/// One page: its header, and its body as stored.
#[derive(Clone, Debug)]
pub struct RawPage {
    chunk: ChunkPlace,
    page: Page,
    header: Bytes,
    stored: Bytes,
}

impl ChunkPlace {
    fn locate(&self, error: impl Into<lamella_column_reader::Error>) -> Error {
        let schema = self.file.footer().schema();
        let error = Error::of_column(error.into(), schema).in_column(schema, self.column);
        self.file.info.locate(error, self.row_group)
    }
}

impl ParquetFile {
    /// The pages of the leaf `column` in `row_group`.
    pub fn pages(&self, row_group: usize, column: usize) -> Result<Pages> {
        let chunk = self.chunk_of(row_group, column)?;
        let cipher = chunk.cipher.clone();
        Ok(Pages {
            input: self.chunk_input(),
            entries_left: chunk.entries,
            // The offsets of an empty row group mean nothing.
            stream: (chunk.rows > 0).then(|| PageStream::new(chunk)),
            chunk: ChunkPlace { file: self.clone(), row_group, column, cipher },
        })
    }
}

impl Pages {
    fn read(
        &mut self,
        stream: &mut PageStream,
    ) -> Result<Option<RawPage>, lamella_column_reader::Error> {
        let Some(page) = stream.next_page(&mut self.input)? else { return Ok(None) };
        let header = stream.header(&page, &mut self.input)?;
        let stored = stream.stored(&page, &mut self.input)?;
        if let Content::Data(data) = page.layout.content {
            self.entries_left = self.entries_left.saturating_sub(data.entries as u64);
        }
        Ok(Some(RawPage { chunk: self.chunk.clone(), page, header, stored }))
    }
}

impl Iterator for Pages {
    type Item = Result<RawPage>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut stream = self.stream.take()?;
        let page = self.read(&mut stream).map_err(|error| self.chunk.locate(error)).transpose()?;
        self.stream = (page.is_ok() && self.entries_left > 0).then_some(stream);
        Some(page)
    }
}

impl RawPage {
    /// The page's position in its chunk, counting a dictionary page.
    pub fn number(&self) -> u64 {
        self.page.position.number
    }

    /// Where its header starts in the file.
    pub fn offset(&self) -> u64 {
        self.page.position.offset
    }

    /// Every field of the header.
    pub fn header(&self) -> Result<PageHeader<'_>> {
        Ok(PageHeader::parse(&self.header).map_err(|error| self.locate(error))?.0)
    }

    /// The header as stored, but decrypted.
    pub fn header_bytes(&self) -> &Bytes {
        &self.header
    }

    /// What the header says of the body.
    pub fn layout(&self) -> &PageLayout {
        &self.page.layout
    }

    /// The body as stored.
    pub fn stored(&self) -> &Bytes {
        &self.stored
    }

    /// The body, checked against its CRC, decrypted and decompressed.
    pub fn decompress(&self) -> Result<Bytes> {
        let cipher = self.chunk.cipher.as_deref();
        self.page
            .checked(self.stored.clone(), cipher, true)
            .and_then(|packed| self.page.decompress(packed, &mut Workspace::default()))
            .map_err(|error| self.locate(error))
    }

    fn locate(&self, error: impl Into<lamella_column_reader::Error>) -> Error {
        self.chunk.locate(error.into().in_page(self.page.position))
    }
}

//! The chunk gets its dictionary page and its Bloom filter, and is handed over.

use std::mem::take;

use lamella_bloom_filter::{BloomFilter, hash};
use lamella_page_header::{DictionaryPageHeader, Encoding, PageHeader, PageType};

use super::{ColumnWriter, OpenChunk};
use crate::{Chunk, ChunkSummary, Error, Workspace};

impl ColumnWriter {
    /// Encodes what is left of a chunk with rows. This is the slow half of ending it, which different
    /// columns can do at once. [`take_chunk`](Self::take_chunk) must follow.
    pub fn end_chunk(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        if self.levels.rows > 0 {
            self.end_page(true, workspace)?;
        }
        self.release_null_pages(workspace)?;
        self.dictionary_page.clear();
        let Some(dictionary) = &self.chunk.dictionary else { return Ok(()) };
        let entries = (0..dictionary.len()).map(|index| dictionary.entry(index));
        if self.settings.bloom_filter.is_some() {
            self.chunk.hashes.extend(entries.clone().map(hash));
        }
        if self.is_geometry {
            entries.for_each(|wkb| self.chunk.extent.add(wkb));
        }
        dictionary.encode_entries(dictionary.len(), workspace.body.clear());
        let num_values = dictionary.len() as i32;
        let header = PageHeader {
            page_type: PageType::DictionaryPage,
            dictionary_page_header: Some(DictionaryPageHeader {
                num_values,
                encoding: Encoding::Plain,
                is_sorted: None,
            }),
            ..PageHeader::default()
        };
        self.dictionary_page.push(header, &self.settings, workspace).map(drop)
    }

    /// Hands over the chunk that has ended, and starts the next.
    pub fn take_chunk(&mut self) -> Chunk<'_> {
        let OpenChunk { pages, hashes, extent, .. } = take(&mut self.chunk);
        self.chunk_rows = pages.iter().map(|page| page.rows).sum();
        let summary = ChunkSummary {
            codec: self.settings.compression.codec(),
            order: self.order,
            statistics: self.settings.statistics,
            dictionary_bytes: self.dictionary_page.bytes.len(),
            uncompressed_bytes: self.dictionary_page.uncompressed + self.data_pages.uncompressed,
            pages,
            geospatial: self.is_geometry.then(|| extent.statistics().map(Box::new)).flatten(),
        };
        Chunk {
            dictionary_page: &self.dictionary_page.bytes,
            data_pages: &self.data_pages.bytes,
            bloom_filter: self.settings.bloom_filter.map(|rate| bloom_filter(&hashes, rate)),
            summary,
        }
    }
}

/// Sized as if all were distinct, then shrunk to fit those that are.
fn bloom_filter(hashes: &[u64], rate: f64) -> Vec<u8> {
    let mut filter = BloomFilter::new(hashes.len() as u64, rate);
    let mut bytes = Vec::new();
    hashes.iter().for_each(|&hash| filter.insert_hash(hash));
    filter.shrink_to(rate);
    filter.write(&mut bytes);
    bytes
}

//! The finished pages of the chunk that is being written.

use std::mem::take;

use lamella_bloom_filter::{BloomFilter, hash};
use lamella_compression::Codec;
use lamella_page_header::{DictionaryPageHeader, Encoding, PageHeader, PageType};

use crate::dictionary::Dictionary;
use crate::error::Error;
use crate::pages::{DeferredPage, StoredPages, plain_prefix};
use crate::settings::Settings;
use crate::statistics::{BoundsRule, Extent};
use crate::summary::{Chunk, ChunkSummary, PageSummary};
use crate::workspace::Workspace;

/// Its buffers are kept from one chunk to the next.
#[derive(Debug, Default)]
pub(crate) struct OpenChunk {
    dictionary_page: StoredPages,
    /// Until the chunk has a page, these are still the last chunk's.
    data_pages: StoredPages,
    pages: Vec<PageSummary>,
    /// Leading pages without values, and their levels. They wait until the chunk's encoding is
    /// known, since Spark fails on lists whose dictionary starts after their first page.
    null_pages: Vec<(PageSummary, Vec<u8>)>,
    /// Whether pages are set aside to be compressed by any thread.
    is_deferring: bool,
    deferred: Vec<(PageSummary, DeferredPage)>,
    /// The most that the deferred pages can take in the file.
    deferred_bytes: usize,
    /// Deferred pages that are done with, whose buffers can be used again.
    spare: Vec<DeferredPage>,
    /// For the Bloom filter.
    hashes: Vec<u64>,
    /// `None` unless the column holds geometries and gets statistics.
    extent: Option<Extent>,
}

impl OpenChunk {
    pub fn new(has_extent: bool) -> Self {
        Self { extent: has_extent.then(Extent::default), ..Self::default() }
    }

    /// Whether it has a page whose encoding is settled.
    pub fn has_pages(&self) -> bool {
        !self.pages.is_empty() || !self.deferred.is_empty()
    }

    /// The size of its data pages so far. A deferred page counts as the most that it can come to.
    pub fn size(&self) -> usize {
        let waiting: usize = self.null_pages.iter().map(|(_, levels)| levels.len()).sum();
        self.stored_bytes() + waiting + self.deferred_bytes
    }

    /// The size of the data pages that are as they will lie in the file.
    pub fn stored_bytes(&self) -> usize {
        if self.pages.is_empty() { 0 } else { self.data_pages.bytes.len() }
    }

    pub fn deferred_bytes(&self) -> usize {
        self.deferred_bytes
    }

    /// The size of the hashes that it holds for a Bloom filter.
    pub fn hash_bytes(&self) -> usize {
        size_of_val(self.hashes.as_slice())
    }

    /// Enters `values` in the Bloom filter and the bounding box, if the chunk has those.
    pub fn note_values<'a>(&mut self, values: impl Iterator<Item = &'a [u8]>, settings: &Settings) {
        let has_filter = settings.bloom_filter.is_some();
        if !has_filter && self.extent.is_none() {
            return;
        }
        for value in values {
            if has_filter {
                self.hashes.push(hash(value));
            }
            if let Some(extent) = &mut self.extent {
                extent.add(value);
            }
        }
    }

    /// Keeps a page of nulls, whose body is `levels`, until the encoding is known.
    pub fn hold_null_page(&mut self, page: PageSummary, levels: &[u8]) {
        self.null_pages.push((page, levels.to_vec()));
    }

    /// Stores the pages of nulls that were held.
    pub fn release_null_pages(
        &mut self,
        has_dictionary: bool,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        for (mut page, levels) in take(&mut self.null_pages) {
            let body = &mut workspace.body.clear().bytes;
            body.extend(levels);
            if has_dictionary {
                page.encoding = settings.index_encoding();
                lamella_dictionary::encode(&[], body);
            }
            self.push_page(page, settings, workspace)?;
        }
        Ok(())
    }

    /// Adds the data page whose body is in `workspace`.
    pub fn push_page(
        &mut self,
        mut page: PageSummary,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        if !self.has_pages() {
            self.data_pages.clear();
        }
        let header = page.header();
        if self.is_deferring {
            let mut deferred = self.spare.pop().unwrap_or_else(|| DeferredPage {
                body: Default::default(),
                compression: settings.compression,
                plain_prefix: 0,
                compressed: Vec::new(),
            });
            deferred.plain_prefix = plain_prefix(&header);
            std::mem::swap(&mut deferred.body, &mut workspace.body);
            self.deferred_bytes += deferred.most_stored_bytes();
            self.deferred.push((page, deferred));
        } else {
            page.bytes = self.data_pages.push(header, settings, workspace)?;
            self.pages.push(page);
        }
        Ok(())
    }

    /// Sets aside the pages that follow, unless there is no compression to share out.
    pub fn start_deferring(&mut self, settings: &Settings) {
        self.is_deferring |= settings.compression.codec() != Codec::Uncompressed
            && !self.data_pages.is_incompressible();
    }

    pub fn deferred_pages(&mut self) -> impl Iterator<Item = &mut DeferredPage> {
        self.deferred.iter_mut().map(|(_, page)| page)
    }

    /// Stores the pages that were set aside, which have been compressed by now.
    pub fn stop_deferring(
        &mut self,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.is_deferring = false;
        self.deferred_bytes = 0;
        for (mut page, mut deferred) in self.deferred.drain(..) {
            let header = page.header();
            page.bytes =
                self.data_pages.push_deferred(header, &mut deferred, settings, workspace)?;
            self.pages.push(page);
            self.spare.push(deferred);
        }
        Ok(())
    }

    /// Stores the dictionary page, or notes that there is none.
    pub fn set_dictionary(
        &mut self,
        dictionary: Option<&Dictionary>,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.dictionary_page.clear();
        let Some(dictionary) = dictionary else { return Ok(()) };
        self.note_values(dictionary.entries(), settings);
        dictionary.encode_entries(dictionary.len(), workspace.body.clear());
        let header = PageHeader {
            page_type: PageType::DictionaryPage,
            dictionary_page_header: Some(DictionaryPageHeader {
                num_values: dictionary.len() as i32,
                encoding: settings.entry_encoding(),
                is_sorted: None,
            }),
            ..PageHeader::default()
        };
        self.dictionary_page.push(header, settings, workspace)?;
        Ok(())
    }

    /// The Bloom filter of the values noted so far, with its header.
    pub fn take_bloom_filter(&mut self, settings: &Settings) -> Option<Vec<u8>> {
        let rate = settings.bloom_filter?;
        let hashes = take(&mut self.hashes);
        let distinct = settings.bloom_filter_values.unwrap_or(hashes.len() as u64);
        let mut filter = BloomFilter::new(distinct, rate);
        for hash in hashes {
            filter.insert_hash(hash);
        }
        if settings.bloom_filter_values.is_none() {
            // It was sized as if all the values were distinct.
            filter.shrink_to(rate);
        }
        let mut bytes = Vec::new();
        filter.write(&mut bytes);
        Some(bytes)
    }

    /// How many values are in pages that use no dictionary.
    pub fn direct_values(&self) -> usize {
        let is_direct = |page: &&PageSummary| {
            !matches!(page.encoding, Encoding::RleDictionary | Encoding::PlainDictionary)
        };
        self.pages.iter().filter(is_direct).map(|page| page.values).sum()
    }

    pub fn rows(&self) -> usize {
        self.pages.iter().map(|page| page.rows).sum()
    }

    /// Hands over the pages, and starts the next chunk.
    pub fn take(&mut self, settings: &Settings, bounds_rule: BoundsRule) -> Chunk<'_> {
        if self.pages.is_empty() {
            self.data_pages.clear();
        }
        let summary = ChunkSummary {
            codec: settings.compression.codec(),
            bounds_rule,
            statistics: settings.statistics,
            entry_encoding: settings.entry_encoding(),
            dictionary_bytes: self.dictionary_page.bytes.len(),
            uncompressed_bytes: self.dictionary_page.uncompressed + self.data_pages.uncompressed,
            pages: take(&mut self.pages),
            geospatial: self.extent.as_mut().and_then(|extent| take(extent).statistics()),
        };
        Chunk {
            dictionary_page: &self.dictionary_page.bytes,
            data_pages: &self.data_pages.bytes,
            bloom_filter: None,
            most_distinct: usize::MAX,
            summary,
        }
    }
}

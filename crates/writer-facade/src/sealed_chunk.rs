//! Encrypting a finished chunk, page by page, so that encoding need not know of it.

use lamella_bloom_filter::Layout;
use lamella_column_writer::Chunk;
use lamella_encryption::{ChunkCipher, Module};
use lamella_page_header::{PageHeader, PageType, Thrift, checksum};

use crate::error::Result;
use crate::output::Output;

/// Writes the pages of `chunk`, corrects its summary, and encrypts its Bloom filter in place.
pub(crate) fn write(
    cipher: &ChunkCipher,
    chunk: &mut Chunk<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let mut sealed_header = Vec::new();
    let mut sealed_body = Vec::new();
    let mut data_pages = 0..;
    for mut pages in [chunk.dictionary_page, chunk.data_pages] {
        while !pages.is_empty() {
            let (mut header, header_len) = PageHeader::parse(pages).expect("we wrote it");
            let (body, rest) = pages[header_len..].split_at(header.compressed_page_size as usize);
            pages = rest;
            let is_dictionary = header.page_type == PageType::DictionaryPage;
            let ordinal = if is_dictionary { None } else { data_pages.next() };

            sealed_body.clear();
            let module = ordinal.map_or(Module::DictionaryPage, Module::DataPage);
            cipher.seal(module, body, &mut sealed_body)?;
            header.compressed_page_size = sealed_body.len() as i32;
            header.crc = header.crc.map(|_| checksum(&sealed_body).cast_signed());

            sealed_header.clear();
            let module = ordinal.map_or(Module::DictionaryPageHeader, Module::DataPageHeader);
            cipher.seal(module, &header.to_bytes(), &mut sealed_header)?;
            output.put(&sealed_header)?;
            output.put(&sealed_body)?;

            let page = ordinal.map(|ordinal| ordinal as usize);
            let size = sealed_header.len() + sealed_body.len();
            chunk.summary.resize_page(page, size, sealed_header.len() - header_len);
        }
    }
    if let Some(filter) = &mut chunk.bloom_filter {
        let plain = std::mem::take(filter);
        let layout = Layout::parse(&plain).expect("we wrote it");
        let (header, bitset) = plain.split_at(layout.bitset().start);
        cipher.seal(Module::BloomFilterHeader, header, filter)?;
        cipher.seal(Module::BloomFilterBitset, bitset, filter)?;
    }
    Ok(())
}

//! Encrypting a finished chunk, page by page, so that encoding need not know of it.

use lamella_bloom_filter::Layout;
use lamella_column_writer::Chunk;
use lamella_encryption::{ChunkCipher, Module};
use lamella_page_header::{PageHeader, PageType, Thrift, checksum};

use crate::Result;
use crate::output::Output;

pub(crate) fn write(
    cipher: &ChunkCipher,
    chunk: &mut Chunk<'_>,
    output: &mut Output<'_>,
) -> Result<()> {
    let mut sealed_header = Vec::new();
    let mut sealed_body = Vec::new();
    let mut ordinal = 0;
    for mut pages in [chunk.dictionary_page, chunk.data_pages] {
        while !pages.is_empty() {
            let (mut header, len) = PageHeader::parse(pages).expect("a header of our own");
            let (body, rest) = pages[len..].split_at(header.compressed_page_size as usize);
            let number = (header.page_type != PageType::DictionaryPage).then_some(ordinal);
            sealed_header.clear();
            sealed_body.clear();

            cipher.seal(
                number.map_or(Module::DictionaryPage, Module::DataPage),
                body,
                &mut sealed_body,
            )?;
            header.compressed_page_size = sealed_body.len() as i32;
            header.crc = header.crc.map(|_| checksum(&sealed_body).cast_signed());
            let module = number.map_or(Module::DictionaryPageHeader, Module::DataPageHeader);
            cipher.seal(module, &header.to_bytes(), &mut sealed_header)?;
            output.put(&sealed_header)?;
            output.put(&sealed_body)?;

            let size = sealed_header.len() + sealed_body.len();
            chunk.summary.resize_page(
                number.map(|it| it as usize),
                size,
                sealed_header.len() - len,
            );
            (pages, ordinal) = (rest, ordinal + u64::from(number.is_some()));
        }
    }
    if let Some(filter) = &mut chunk.bloom_filter {
        let plain = std::mem::take(filter);
        let layout = Layout::parse(&plain).expect("a filter of our own");
        let (header, bitset) = plain.split_at(layout.bitset().start);
        cipher.seal(Module::BloomFilterHeader, header, filter)?;
        cipher.seal(Module::BloomFilterBitset, bitset, filter)?;
    }
    Ok(())
}

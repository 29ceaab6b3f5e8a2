/// The CRC-32 that [`PageHeader::crc`](crate::PageHeader::crc) holds, of a page's body as stored: compressed, encrypted.
#[inline]
pub fn checksum(body: &[u8]) -> u32 {
    crc32fast::hash(body)
}

//! Headers as nearly every writer lays them out, read without a branch on each field's id.
//!
//! In a file of small pages, parsing headers in general takes a sixth of the time. Anything that is
//! not laid out exactly as below goes that way all the same.

use lamella_thrift_compact::{Reader, WireType};

use crate::{DataPageHeader, DataPageHeaderV2, DictionaryPageHeader, PageHeader};

/// Field headers: how much the id rises, then the wire type.
const NEXT_I32: u8 = 0x15;
const NEXT_TRUE: u8 = 0x11;
const NEXT_FALSE: u8 = 0x12;
const STRUCT: u8 = 0x0C;
const STOP: u8 = 0;

struct Fields<'a>(&'a [u8]);

/// A page's header, without its statistics, and its length.
#[inline(always)]
pub(crate) fn parse(input: &[u8]) -> Option<(PageHeader<'static>, usize)> {
    let mut fields = Fields(input);
    let mut header = PageHeader {
        page_type: fields.next_i32()?.into(),
        uncompressed_page_size: fields.next_i32()?,
        compressed_page_size: fields.next_i32()?,
        crc: fields.next_i32(),
        ..PageHeader::default()
    };
    let last_id = 3 + u8::from(header.crc.is_some());
    if fields.take((5 - last_id) << 4 | STRUCT) {
        header.data_page_header = Some(DataPageHeader {
            num_values: fields.next_i32()?,
            encoding: fields.next_i32()?.into(),
            definition_level_encoding: fields.next_i32()?.into(),
            repetition_level_encoding: fields.next_i32()?.into(),
            statistics: None,
        });
        fields.skip_statistics(1)?;
    } else if fields.take((8 - last_id) << 4 | STRUCT) {
        let page = header.data_page_header_v2.insert(DataPageHeaderV2 {
            num_values: fields.next_i32()?,
            num_nulls: fields.next_i32()?,
            num_rows: fields.next_i32()?,
            encoding: fields.next_i32()?.into(),
            definition_levels_byte_length: fields.next_i32()?,
            repetition_levels_byte_length: fields.next_i32()?,
            is_compressed: fields.next_bool(),
            statistics: None,
        });
        fields.skip_statistics(if page.is_compressed.is_some() { 1 } else { 2 })?;
    } else if fields.take((7 - last_id) << 4 | STRUCT) {
        let num_values = fields.next_i32()?;
        let encoding = fields.next_i32()?.into();
        let is_sorted = fields.next_bool();
        header.dictionary_page_header =
            Some(DictionaryPageHeader { num_values, encoding, is_sorted });
    } else {
        return None;
    }
    (fields.take(STOP) && fields.take(STOP)).then(|| (header, input.len() - fields.0.len()))
}

impl Fields<'_> {
    /// Steps over `byte`, if it comes next.
    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    /// Steps over the statistics, if they come next, `rise` ids on.
    #[inline(always)]
    fn skip_statistics(&mut self, rise: u8) -> Option<()> {
        if self.take(rise << 4 | STRUCT) {
            let mut reader = Reader::new(self.0);
            reader.skip(WireType::Struct).ok()?;
            self.0 = reader.rest();
        }
        Some(())
    }

    #[inline(always)]
    fn next_bool(&mut self) -> Option<bool> {
        if self.take(NEXT_TRUE) { Some(true) } else { self.take(NEXT_FALSE).then_some(false) }
    }

    #[inline(always)]
    fn next_i32(&mut self) -> Option<i32> {
        let (value, rest) = match *self.0 {
            // Zigzag doubles a number that is not negative.
            [NEXT_I32, small, ref rest @ ..] if small & 0x81 == 0 => ((small / 2).into(), rest),
            [NEXT_I32, ref rest @ ..] => {
                let mut reader = Reader::new(rest);
                (reader.read().ok()?, reader.rest())
            }
            _ => return None,
        };
        self.0 = rest;
        Some(value)
    }
}

//! PLAIN byte arrays, in a page that is whole or that comes in windows.

use bytes::Bytes;
use lamella_plain::byte_array::{Decoder, PREFIX};

use super::heap::Heap;
use super::views::{self, View};
use crate::error::{ErrorKind, Result};
use crate::windows::Windows;

/// The bits that are set in a length if any of its four bytes is not ASCII.
const NOT_ASCII: usize = 0x8080_8080;

pub(crate) struct PlainByteArrays {
    decoder: Decoder<Bytes>,
    rest: Option<Box<Windows>>,
}

impl PlainByteArrays {
    /// The values in `section`, and then in the `rest` of the page.
    pub(crate) fn new(section: Bytes, rest: Option<Box<Windows>>) -> Self {
        Self { decoder: Decoder::new(section), rest }
    }

    /// How much of the page is still compressed.
    pub(crate) fn bytes_to_decompress(&self) -> usize {
        self.rest.as_ref().map_or(0, |rest| rest.remaining())
    }

    /// Fills `out` with views of the next values, which must be UTF-8 if they are `text`.
    pub(super) fn read(&mut self, text: bool, heap: &mut Heap, mut out: &mut [View]) -> Result<()> {
        if self.decoder.input().is_empty() {
            self.next_window()?;
        }
        loop {
            let buffer = heap.attach(self.decoder.input());
            let start = self.decoder.position();
            let (count, length_bits) = find_views(&mut self.decoder, buffer, out);
            let (found, later) = out.split_at_mut(count);
            let region = &self.decoder.input()[start..self.decoder.position()];
            if text {
                check_text(region, found, length_bits)?;
            }
            heap.bound += region.len() - PREFIX * count;
            if later.is_empty() {
                return Ok(());
            }
            out = later;
            self.next_window()?;
        }
    }

    pub(super) fn skip(&mut self, mut count: usize) -> Result<()> {
        loop {
            count -= self.decoder.skip_whole(count);
            if count == 0 {
                return Ok(());
            }
            self.next_window()?;
        }
    }

    /// Goes on to a window that starts with the value which this one cuts off.
    fn next_window(&mut self) -> Result<()> {
        let cut = &self.decoder.input()[self.decoder.position()..];
        let len = cut.first_chunk().map_or(0, |&len| u32::from_le_bytes(len) as usize);
        let missing = len.saturating_add(PREFIX) - cut.len();
        let rest = self.rest.as_mut().filter(|rest| missing <= rest.remaining());
        let window = rest.ok_or(lamella_plain::Error::Truncated)?.next(cut, missing)?;
        self.decoder = Decoder::new(window);
        Ok(())
    }
}

/// Fills `out` for as long as there are whole values. Returns their count and their lengths, ORed.
#[inline(never)]
fn find_views(decoder: &mut Decoder<Bytes>, buffer: u32, out: &mut [View]) -> (usize, usize) {
    let mut length_bits = 0;
    let count = decoder.read_heads(out, |head, at| {
        let view = views::view_of_plain(head, at + PREFIX, buffer);
        length_bits |= views::len(&view);
        view
    });
    let near_end = decoder.read_whole(&mut out[count..], |data, place| {
        length_bits |= place.end - place.start;
        views::view(data, place, buffer)
    });
    (count + near_end, length_bits)
}

/// Checks the `values` that lie in `region`, each after its length.
///
/// A length whose bytes are all ASCII is valid text and ends any character before it. So the region
/// is checked in one piece, which is cut only around the other lengths.
fn check_text(
    region: &[u8],
    values: &[View],
    length_bits: usize,
) -> std::result::Result<(), ErrorKind> {
    let mut piece_start = 0;
    if length_bits & NOT_ASCII != 0 {
        let mut at = 0;
        for len in values.iter().map(views::len) {
            if len & NOT_ASCII != 0 {
                views::check_utf8(&region[piece_start..at])?;
                piece_start = at + PREFIX;
            }
            at += PREFIX + len;
        }
    }
    views::check_utf8(&region[piece_start..])
}

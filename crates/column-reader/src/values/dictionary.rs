use std::sync::OnceLock;

use arrow_array::ArrayRef;
use arrow_buffer::Buffer;
use bytes::Bytes;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType;

use super::decoder::Direct;
use super::heap::Heap;
use super::{Format, views};
use crate::ErrorKind;
use crate::error::Result;
use crate::memory::{Pool, Scratch};

/// A chunk's dictionary, converted to slots and checked once.
#[derive(Debug)]
pub(crate) struct Dictionary {
    pub(crate) len: usize,
    /// Aligned only if they are not the page's own bytes.
    pub(crate) slots: Bytes,
    /// What views point into, as buffer 0, if any does.
    pub(crate) heap: Option<Bytes>,
    /// The length of the longest byte array.
    pub(crate) longest: usize,
    /// The entries as an Arrow array, once asked for.
    pub(crate) array: OnceLock<ArrayRef>,
}

impl Dictionary {
    pub(crate) fn decode(
        body: Bytes,
        len: usize,
        encoding: Encoding,
        format: &Format,
        pool: &Pool,
    ) -> Result<Self> {
        Self::check_encoding(encoding, format.physical)?;
        let least_bits = match format.physical {
            PhysicalType::Boolean => 1,
            PhysicalType::ByteArray => 32,
            _ => format.stored.saturating_mul(8),
        };
        // Only one value is of no bytes.
        if len > (body.len().saturating_mul(8)).checked_div(least_bits).unwrap_or(1) {
            return Err(lamella_plain::Error::Truncated.into());
        }
        let mut heap = None;
        let mut longest = 0;
        let slots = match (format.conversion, format.physical) {
            (Some(conversion), _) => {
                let mut slots = pool.block(len.saturating_mul(format.width))?;
                conversion.apply(
                    &body[..len * format.stored],
                    format.stored,
                    &mut slots,
                    format.width,
                )?;
                slots.into_bytes()
            }
            (None, PhysicalType::Boolean | PhysicalType::ByteArray) => {
                let mut slots = pool.block(len * format.width)?;
                let mut decoder = Direct::plain(format, body.clone());
                decoder.read(format, &mut Heap::new(pool), &mut Scratch::default(), &mut slots)?;
                if format.has_views() {
                    longest = views::measure(bytemuck::cast_slice(&slots)).1;
                    heap = (longest > views::INLINE).then_some(body);
                }
                slots.into_bytes()
            }
            (None, _) => body.slice(..len * format.width),
        };
        Ok(Self { len, slots, heap, longest, array: OnceLock::new() })
    }

    /// Fails unless a dictionary page that is labelled `encoding` holds PLAIN values. Some writers
    /// label it with the encoding of the data pages.
    pub(crate) fn check_encoding(encoding: Encoding, physical: PhysicalType) -> Result<()> {
        match encoding {
            Encoding::Plain | Encoding::PlainDictionary | Encoding::RleDictionary => Ok(()),
            _ => Err(ErrorKind::Encoding(encoding, physical).into()),
        }
    }

    pub(crate) fn buffers(&self) -> Vec<Buffer> {
        self.heap.iter().cloned().map(Buffer::from).collect()
    }

    /// Writes the slot for each of `keys`.
    pub(crate) fn look_up(&self, width: usize, keys: &[u32], out: &mut [u8]) -> Result<()> {
        lamella_kernels::gather(width, &self.slots, keys, out).map_err(
            |lamella_kernels::OutOfRange(index)| {
                lamella_dictionary::Error::OutOfRange { index, entries: self.len }.into()
            },
        )
    }
}

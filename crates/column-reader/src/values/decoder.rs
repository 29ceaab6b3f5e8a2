//! The value section of one page, under any encoding.

use bytemuck::cast_slice_mut;
use bytes::Bytes;
use lamella_delta_encodings as delta;
use lamella_page_header::Encoding;
use lamella_plain as plain;
use lamella_rle_hybrid::{self as hybrid, BitWidth};
use lamella_schema::PhysicalType;

use super::Format;
use super::byte_arrays::PlainByteArrays;
use super::heap::Heap;
use super::views::{self, View};
use crate::ErrorKind;
use crate::error::Result;
use crate::memory::Scratch;

/// A page's values, which are either indexes into the dictionary or the values themselves.
pub(crate) enum Decoder {
    Indexes(lamella_dictionary::Decoder<Bytes>),
    Direct(Direct),
}

pub(crate) enum Direct {
    Fixed(plain::fixed::Decoder<Bytes>),
    Booleans(plain::boolean::Decoder<Bytes>),
    ByteArrays(PlainByteArrays),
    BooleanRuns(hybrid::Decoder<Bytes>),
    Split(lamella_byte_stream_split::Decoder<Bytes>),
    Alp(lamella_alp::Decoder<Bytes>),
    Deltas(Box<delta::binary_packed::Decoder<Bytes>>),
    DeltaLengths(Box<delta::length_byte_array::Decoder<Bytes>>, Bytes),
    DeltaPrefixes(Box<delta::byte_array::Decoder<Bytes>>),
}

impl Decoder {
    /// A decoder of `section`. `previous` is the value before the page's first, if that matters.
    pub(crate) fn new(
        encoding: Encoding,
        format: &Format,
        section: Bytes,
        previous: Vec<u8>,
    ) -> Result<Self> {
        use PhysicalType::{Boolean, ByteArray, Double, FixedLenByteArray, Float, Int32, Int64};
        let direct = match (encoding, format.physical) {
            (Encoding::RleDictionary | Encoding::PlainDictionary, _) => {
                return Ok(Self::Indexes(lamella_dictionary::Decoder::new(section)?));
            }
            // A page of nulls may lack even the encoding's header, and asks for no values.
            _ if section.is_empty() => Direct::plain(format, section),
            (Encoding::Plain, _) => Direct::plain(format, section),
            (Encoding::Rle, Boolean) => {
                let runs = section.slice(section.len().min(size_of::<u32>())..);
                Direct::BooleanRuns(hybrid::Decoder::new(runs, BitWidth::of(1)))
            }
            (Encoding::ByteStreamSplit, physical) if !matches!(physical, Boolean | ByteArray) => {
                Direct::Split(lamella_byte_stream_split::Decoder::new(section, format.stored)?)
            }
            (Encoding::Alp, Float | Double) => Direct::Alp(lamella_alp::Decoder::new(section)?),
            (Encoding::DeltaBinaryPacked, Int32 | Int64) => {
                Direct::Deltas(delta::binary_packed::Decoder::new(section)?.into())
            }
            (Encoding::DeltaLengthByteArray, ByteArray | FixedLenByteArray) => {
                Direct::DeltaLengths(
                    delta::length_byte_array::Decoder::new(section.clone())?.into(),
                    section,
                )
            }
            (Encoding::DeltaByteArray, ByteArray | FixedLenByteArray) => Direct::DeltaPrefixes(
                delta::byte_array::Decoder::new(section)?.with_previous(previous).into(),
            ),
            (encoding, physical) => return Err(ErrorKind::Encoding(encoding, physical).into()),
        };
        Ok(Self::Direct(direct))
    }

    /// The last value that was read or skipped, where the next is built from it.
    pub(crate) fn previous(&self) -> Option<&[u8]> {
        match self {
            Self::Direct(Direct::DeltaPrefixes(decoder)) => Some(decoder.previous()),
            _ => None,
        }
    }

    /// The most that any of the next `count` values takes, beyond its slot and its bytes in the page.
    pub(crate) fn rebuilt_len(&mut self, count: usize) -> usize {
        match self {
            Self::Direct(Direct::DeltaPrefixes(decoder)) => {
                decoder.longest_prefix(count).unwrap_or(usize::MAX)
            }
            _ => 0,
        }
    }

    pub(crate) fn skip(&mut self, count: usize) -> Result<()> {
        match self {
            _ if count == 0 => {}
            Self::Indexes(decoder) => decoder.skip(count)?,
            Self::Direct(Direct::Fixed(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::Booleans(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::ByteArrays(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::BooleanRuns(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::Split(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::Alp(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::Deltas(decoder)) => decoder.skip(count)?,
            Self::Direct(Direct::DeltaLengths(decoder, _)) => decoder.skip(count)?,
            Self::Direct(Direct::DeltaPrefixes(decoder)) => decoder.skip(count)?,
        }
        Ok(())
    }
}

impl Direct {
    pub(crate) fn plain(format: &Format, section: Bytes) -> Self {
        match format.physical {
            PhysicalType::Boolean => Self::Booleans(plain::boolean::Decoder::new(section)),
            PhysicalType::ByteArray => Self::ByteArrays(PlainByteArrays::new(section, None)),
            _ => Self::Fixed(plain::fixed::Decoder::new(section, format.stored)),
        }
    }

    /// The next `count` stored values: the page's own bytes if it has them so, else in `scratch`.
    pub(crate) fn take<'a>(
        &'a mut self,
        count: usize,
        format: &Format,
        heap: &mut Heap,
        lengths: &mut Scratch,
        scratch: &'a mut Scratch,
    ) -> Result<&'a [u8]> {
        if let Self::Fixed(decoder) = self {
            return Ok(decoder.take(count)?);
        }
        let out = scratch.room(count * format.stored)?;
        self.read(format, heap, lengths, out)?;
        Ok(out)
    }

    /// Fills `out` with the next stored values. `lengths` is scratch.
    pub(crate) fn read(
        &mut self,
        format: &Format,
        heap: &mut Heap,
        lengths: &mut Scratch,
        out: &mut [u8],
    ) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        let count = out.len() / format.stored;
        let fixed = |lengths: &[u32]| {
            let all =
                lengths.len() == count && lengths.iter().all(|&len| len as usize == format.stored);
            if all { Ok(()) } else { Err(ErrorKind::ValueLength(format.stored)) }
        };
        match self {
            Self::Fixed(decoder) => decoder.read(out)?,
            Self::Booleans(decoder) => lamella_kernels::bits_to_bytes(decoder.take(count)?, out),
            Self::BooleanRuns(decoder) => decoder.read(out)?,
            Self::Split(decoder) => decoder.read(out)?,
            Self::Alp(decoder) if format.stored == 4 => decoder.read::<f32>(cast_slice_mut(out))?,
            Self::Alp(decoder) => decoder.read::<f64>(cast_slice_mut(out))?,
            Self::Deltas(decoder) if format.stored == 4 => {
                decoder.read::<i32>(cast_slice_mut(out))?
            }
            Self::Deltas(decoder) => decoder.read::<i64>(cast_slice_mut(out))?,
            Self::ByteArrays(decoder) => decoder.read(format.text, heap, cast_slice_mut(out))?,
            Self::DeltaLengths(decoder, section) => {
                let lengths = cast_slice_mut(lengths.room(count * size_of::<u32>())?);
                let place = decoder.read(lengths)?;
                if format.has_views() {
                    heap.bound += place.len();
                    let buffer = heap.attach(section);
                    views::of_joined(
                        section,
                        place,
                        lengths,
                        buffer,
                        format.text,
                        cast_slice_mut(out),
                    )?;
                } else {
                    fixed(lengths)?;
                    out.copy_from_slice(&section[place]);
                }
            }
            Self::DeltaPrefixes(decoder) => {
                let lengths = cast_slice_mut(lengths.room(count * size_of::<u32>())?);
                if format.has_views() {
                    rebuild(decoder, format.text, heap, lengths, cast_slice_mut(out))?;
                } else {
                    let (values, _) = decoder.read(lengths, out)?;
                    fixed(&lengths[..values])?;
                }
            }
        }
        Ok(())
    }
}

/// Joins prefixes and suffixes in the heap, and fills `out` with views of the results.
fn rebuild(
    decoder: &mut delta::byte_array::Decoder<Bytes>,
    text: bool,
    heap: &mut Heap,
    lengths: &mut [u32],
    mut out: &mut [View],
) -> Result<()> {
    while !out.is_empty() {
        let next = decoder.peek_len()?;
        let (buffer, bytes, used) = heap.open(next, (next + 16).saturating_mul(out.len() * 8))?;
        let (values, len) = decoder.read(&mut lengths[..out.len()], &mut bytes[*used..])?;
        let (now, later) = out.split_at_mut(values);
        views::of_joined(bytes, *used..*used + len, lengths, buffer, text, now)?;
        *used += len;
        heap.bound += len;
        out = later;
    }
    Ok(())
}

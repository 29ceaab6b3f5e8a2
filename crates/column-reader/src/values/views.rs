//! Arrow's 16-byte views of byte arrays, built without a branch on the length.
//!
//! ```text
//! up to 12 bytes   | length | the value, then zeros             |
//! longer           | length | first four bytes | buffer | offset |
//! ```

use std::hint::select_unpredictable;
use std::ops::Range;

use arrow_buffer::Buffer;
use bytemuck::pod_read_unaligned;
use fearless_simd::dispatch;
use lamella_kernels::level;

use crate::ErrorKind;

/// A view, as its two halves.
pub(crate) type View = [u64; 2];
/// The size of a view.
pub(crate) const VIEW: usize = size_of::<View>();
/// The longest value that a view holds itself.
pub(crate) const INLINE: usize = 12;

/// For each length up to [`INLINE`], and then for longer values, the bits of a view that hold the
/// length and the value.
const PLAIN_BITS: [View; INLINE + 2] = {
    let mut masks = [[!0, 0]; INLINE + 2];
    let mut len = 0;
    while len <= INLINE {
        let mask = u128::MAX >> (8 * (INLINE - len));
        masks[len] = [mask as u64, (mask >> 64) as u64];
        len += 1;
    }
    masks
};

/// The view of `data[place]`, where `data` is buffer number `buffer` and under 4 GiB.
#[inline(always)]
pub(crate) fn view(data: &[u8], place: Range<usize>, buffer: u32) -> View {
    let start = place.start;
    let len = place.end - place.start;
    let (prefix, rest) = match data.get(start..start + INLINE) {
        Some(head) => halves(head),
        None => padded(&data[start..]),
    };
    let [low, high] = PLAIN_BITS[len.min(INLINE + 1)];
    let location = select_unpredictable(len > INLINE, u64::from(buffer) | (start as u64) << 32, 0);
    [len as u64 | prefix << 32 & low, rest & high | location]
}

/// The view of a PLAIN value that lies at `start`, from its length and the twelve bytes after that.
/// They are laid out as a short value's view is, so only what follows the value has to be cleared.
#[inline(always)]
pub(crate) fn view_of_plain(head: &[u8; VIEW], start: usize, buffer: u32) -> View {
    let [first, second]: View = pod_read_unaligned(head);
    let len = first as u32 as usize;
    let [low, high] = PLAIN_BITS[len.min(INLINE + 1)];
    let location = u64::from(buffer) | (start as u64) << 32;
    [first & low, select_unpredictable(len > INLINE, location, second & high)]
}

/// The first four of twelve bytes, and the other eight.
#[inline(always)]
fn halves(head: &[u8]) -> (u64, u64) {
    (pod_read_unaligned::<u32>(&head[..4]).into(), pod_read_unaligned(&head[4..INLINE]))
}

#[cold]
fn padded(tail: &[u8]) -> (u64, u64) {
    halves(&std::array::from_fn::<_, INLINE, _>(|at| tail.get(at).copied().unwrap_or(0)))
}

#[inline(always)]
pub(crate) fn len(view: &View) -> usize {
    view[0] as u32 as usize
}

/// The buffer and the offset of a value that is longer than [`INLINE`].
#[inline(always)]
pub(crate) fn location(view: &View) -> (usize, usize) {
    (view[1] as u32 as usize, (view[1] >> 32) as usize)
}

#[inline(always)]
pub(crate) fn value<'a>(view: &'a View, buffers: &'a [Buffer]) -> &'a [u8] {
    match (len(view), location(view)) {
        (len @ ..=INLINE, _) => &bytemuck::bytes_of(view)[VIEW - INLINE..][..len],
        (len, (buffer, start)) => &buffers[buffer][start..start + len],
    }
}

/// Arrow views, and the buffers that they point into.
#[derive(Debug)]
pub struct Views<'a> {
    views: &'a [View],
    /// With the views themselves as one more buffer, short and long values need no branch between them.
    sources: Vec<&'a [u8]>,
}

impl<'a> Views<'a> {
    /// Those of one array.
    pub fn new(views: &'a [View], buffers: &'a [Buffer]) -> Self {
        let sources = buffers.iter().map(Buffer::as_slice).chain([bytemuck::cast_slice(views)]);
        Self { views, sources: sources.collect() }
    }

    /// The bytes from the start of a value to the end of what holds it, and the value's length.
    ///
    /// # Panics
    /// If there is no such value.
    #[inline(always)]
    pub fn onward(&self, index: usize) -> (&'a [u8], usize) {
        let view = &self.views[index];
        let own = (self.sources.len() - 1, (index + 1) * VIEW - INLINE);
        let (source, start) = select_unpredictable(len(view) <= INLINE, own, location(view));
        (&self.sources[source][start..], len(view))
    }
}

/// The sum of the values' lengths, and the longest of them.
pub(crate) fn measure(views: &[View]) -> (usize, usize) {
    dispatch!(level(), _ => {
        let mut total = 0;
        let mut longest = 0;
        for view in views {
        total += len(view);
        longest = longest.max(len(view));
        }
        (total, longest)
    })
}

/// The sum of the values' lengths.
pub(crate) fn total_len(views: &[View]) -> usize {
    views.iter().map(len).sum()
}

/// Points views that were made for buffer 0 at `buffer`.
pub(crate) fn rebase(views: &mut [View], buffer: u32) {
    for view in views {
        view[1] |= if len(view) > INLINE { buffer.into() } else { 0 };
    }
}

/// Fills `out` with views of values that lie back to back in `data[place]`.
pub(crate) fn of_joined(
    data: &[u8],
    place: Range<usize>,
    lengths: &[u32],
    buffer: u32,
    text: bool,
    out: &mut [View],
) -> Result<(), ErrorKind> {
    let lengths = &lengths[..out.len()];
    // The same loop twice: where it knows that no value is long, it has half as much to do.
    match lamella_kernels::max(lengths) as usize {
        ..=INLINE => fill(
            data,
            place.start,
            lengths.iter().map(|&len| INLINE.min(len as usize)),
            buffer,
            out,
        ),
        _ => fill(data, place.start, lengths.iter().map(|&len| len as usize), buffer, out),
    }
    if text {
        let joined = &data[place];
        if joined.is_ascii() {
            return Ok(());
        }
        check_utf8(joined)?;
        // A valid whole can still have a character split between two values.
        let continues = |view: &View| (view[0] >> 32) as u8 & 0xC0 == 0x80;
        if out.iter().fold(false, |split, view| split | continues(view)) {
            return Err(ErrorKind::Utf8);
        }
    }
    Ok(())
}

#[inline(never)]
fn fill(
    data: &[u8],
    mut at: usize,
    lengths: impl Iterator<Item = usize>,
    buffer: u32,
    out: &mut [View],
) {
    for (slot, len) in out.iter_mut().zip(lengths) {
        *slot = view(data, at..at + len, buffer);
        at += len;
    }
}

pub(crate) fn check_utf8(bytes: &[u8]) -> Result<(), ErrorKind> {
    simdutf8::basic::from_utf8(bytes).map(drop).map_err(|_| ErrorKind::Utf8)
}

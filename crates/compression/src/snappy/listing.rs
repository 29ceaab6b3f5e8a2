//! Finding the elements of 64 input bytes at a time, with shuffles.
//!
//! Every byte is read as a tag, which gives the place of the element after it. Looking that table up
//! in itself gives the place two elements on, then four, and so on. Five more look-ups then list the
//! places of the real elements.

use fearless_simd::{Simd, prelude::*, u8x64, u16x32};

/// The input bytes that are searched at once.
const SPAN: usize = 64;
/// The most elements in a span, since none is shorter than two bytes.
pub(super) const GROUP: usize = SPAN / 2;
/// The input bytes in which one listing's elements start.
const LISTED: usize = 16 * SPAN;
/// Those bytes, and the span into which the last literal may reach.
pub(super) const INPUT: usize = LISTED + SPAN;
/// The most elements in a listing, and room for a last whole group.
pub(super) const CAPACITY: usize = LISTED / 2 + GROUP;
/// The size that is given to a tag whose element has a longer length field or offset.
const UNUSUAL: u8 = 128;

/// The first three bytes and the place of each element in some input.
#[repr(C, align(64))]
pub(super) struct Listing {
    /// The tag, in both bytes.
    pub tags: [u16; CAPACITY],
    /// The two bytes after the tag.
    pub operands: [u16; CAPACITY],
    /// Where the tag is. One more place follows the last element: its end.
    pub places: [u16; CAPACITY],
    pub len: usize,
    /// Whether the listing ends before an unusual element.
    pub is_cut_short: bool,
}

impl Listing {
    #[inline(always)]
    pub fn new() -> Self {
        Self { tags: [0; _], operands: [0; _], places: [0; _], len: 0, is_cut_short: false }
    }

    /// Lists the elements that start `input`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, input: &[u8; INPUT]) {
        let is_low_byte = u8x64::from_fn(simd, |lane| lane as u8 % 2).simd_eq(0);
        // The place of the span's first element, in every lane.
        let mut first = u8x64::splat(simd, 0);
        let mut len = 0;
        let mut end = 0;
        self.is_cut_short = false;
        for start in (0..LISTED).step_by(SPAN) {
            let tags = u8x64::from_slice(simd, &input[start..][..SPAN]);
            let low = u8x64::from_slice(simd, &input[start + 1..][..SPAN]);
            let high = u8x64::from_slice(simd, &input[start + 2..][..SPAN]);
            let Found { places, last, after_last } = find_elements(simd, tags, first);

            let operands = is_low_byte.select(low.swizzle_dyn(places), high.swizzle_dyn(places));
            let wide_places = (u16x32::from_bytes(places) & 0xFF) + start as u16;
            let at = len % (LISTED / 2);
            u16x32::from_bytes(tags.swizzle_dyn(places)).store_slice(&mut self.tags[at..][..GROUP]);
            u16x32::from_bytes(operands).store_slice(&mut self.operands[at..][..GROUP]);
            wide_places.store_slice(&mut self.places[at..][..GROUP]);

            len += places.simd_lt(last).to_bitmask().count_ones() as usize / 2;
            if after_last[0] >= UNUSUAL {
                self.is_cut_short = true;
                end = start + usize::from(last[0]);
                break;
            }
            len += 1;
            end = start + usize::from(after_last[0]);
            first = after_last - SPAN as u8;
        }
        self.places[len] = end as u16;
        self.len = len;
    }
}

/// The elements that start in one span.
struct Found<S: Simd> {
    /// The place of each, in two lanes. The last one fills the lanes that are left.
    places: u8x64<S>,
    /// The place of the last one, in every lane.
    last: u8x64<S>,
    /// Where the last one ends, in every lane; [`UNUSUAL`] or more if that is not known.
    after_last: u8x64<S>,
}

#[inline(always)]
fn find_elements<S: Simd>(simd: S, tags: u8x64<S>, first: u8x64<S>) -> Found<S> {
    let lanes = u8x64::from_fn(simd, |lane| lane as u8);
    let kinds = tags & 3;
    let sizes = kinds.simd_eq(0).select((tags >> 2) + 2, kinds + 1);
    let is_unusual = kinds.simd_eq(3) | (tags & 0xF3).simd_eq(0xF0);
    let next = lanes + is_unusual.select(u8x64::splat(simd, UNUSUAL), sizes);
    // The span's last element leads to itself, so no jump leaves the span.
    let mut jump = next.simd_lt(SPAN as u8).select(next, lanes);
    let mut places = first;
    // An element's number, in binary, says which jumps reach it.
    for lane_bit in [2, 4, 8, 16, 32] {
        places = (lanes & lane_bit).simd_eq(0).select(places, jump.swizzle_dyn(places));
        jump = jump.swizzle_dyn(jump);
    }
    // Only one look-up lies between a span's first element and the next span's.
    let after_last = next.swizzle_dyn(jump).swizzle_dyn(first);
    Found { places, last: jump.swizzle_dyn(first), after_last }
}

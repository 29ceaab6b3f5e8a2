//! Short elements as a list of moves, for processors that shuffle 64 bytes at once.
//!
//! A batch of elements is [listed](super::listing) first. A running sum of their lengths then says
//! where each one goes, 32 at a time. What is left is one load and one store for each element, none
//! of which waits for the parsing of another.
//!
//! To make literals the same as copies, the batch's input is *staged* in the output, a little beyond
//! where its elements will go. All places are 16-bit, within a *window* of the output:
//!
//! ```text
//! | history | room for the batch's output | staged input |
//! ```

use fearless_simd::{Simd, prelude::*, u8x64, u16x32};

use super::element::{COPY_REACH, LONGEST_COPY, Progress, Result, load};
use super::listing::{CAPACITY, GROUP, INPUT, Listing};

/// A batch ends with the group of elements that takes its output past this.
const BATCH_OUTPUT: usize = 5 << 10;
/// How far past the batch's first output byte its input is staged.
const STAGE_DISTANCE: usize = BATCH_OUTPUT + GROUP * LONGEST_COPY + COPY_REACH;
/// The most of the window that precedes the batch.
const HISTORY: usize = NOT_PLAIN as usize - INPUT - STAGE_DISTANCE;
/// A move from any 16-bit place lies within this, and so needs no check.
const WINDOW: usize = (1 << 16) + LONGEST_COPY;
/// The source of a move that will not do for its element.
const NOT_PLAIN: u16 = u16::MAX;
/// The bytes of a move, whatever its element's length. The next move overwrites the excess.
const NARROW: usize = 16;
const WIDE: usize = 32;
/// An element that is too long for its move costs a mispredicted branch. With more than this many
/// in a batch, wider moves are quicker, or two for each such element.
const FEW_LONG: u32 = 6;
/// Moves are made this many at a time. Those past the last element land beyond its end.
const UNROLLED: usize = 8;
/// An element takes up to two moves.
const MOST_MOVES: usize = 2 * CAPACITY;

/// For each distance up to 64, the shuffle that repeats that many bytes.
static REPEATING: [[u8; LONGEST_COPY]; LONGEST_COPY + 1] = {
    let mut shuffles = [[0; LONGEST_COPY]; LONGEST_COPY + 1];
    let mut cell = LONGEST_COPY;
    while cell < LONGEST_COPY * (LONGEST_COPY + 1) {
        let distance = cell / LONGEST_COPY;
        let byte = cell % LONGEST_COPY;
        shuffles[distance][byte] = (byte % distance) as u8;
        cell += 1;
    }
    shuffles
};

/// The elements of one batch, as moves within a window.
#[repr(C, align(64))]
pub(super) struct Moves {
    listing: Listing,
    /// Where each listed element goes. One more place follows the last element: its end.
    element_targets: [u16; CAPACITY],
    sources: [u16; MOST_MOVES],
    targets: [u16; MOST_MOVES],
    /// Each target less its true source, wrapping. It is 0 for a source outside the window.
    distances: [u16; MOST_MOVES],
    /// How many moves there are.
    len: usize,
    /// About how many elements of a batch have lately been longer than a narrow move.
    over_narrow: u32,
    /// About how many have been longer than a wide one.
    over_wide: u32,
}

impl Moves {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            listing: Listing::new(),
            element_targets: [0; _],
            sources: [0; _],
            targets: [0; _],
            distances: [0; _],
            len: 0,
            over_narrow: 0,
            over_wide: 0,
        }
    }

    /// Whether both sides are far enough from their ends for a batch at `at`.
    #[inline(always)]
    pub fn has_room(input: &[u8], output: &[u8], at: Progress) -> bool {
        input.len() - at.read >= INPUT
            && output.len() - at.written.saturating_sub(HISTORY) >= WINDOW
    }

    /// Decodes one batch.
    #[inline(always)]
    pub fn decode<S: Simd>(
        &mut self,
        simd: S,
        input: &[u8],
        output: &mut [u8],
        at: Progress,
    ) -> Result<Progress> {
        let history = at.written.min(HISTORY);
        let window_start = at.written - history;
        let batch_input = input[at.read..].first_chunk().expect("there is room");
        self.listing.fill(simd, batch_input);
        let staged = (usize::from(self.listing.places[self.listing.len]) + 1)
            .next_multiple_of(64)
            .min(INPUT);
        output[at.written + STAGE_DISTANCE..][..staged].copy_from_slice(&batch_input[..staged]);
        let is_wide = self.over_narrow > FEW_LONG;
        let move_len = if is_wide { WIDE } else { NARROW };
        let elements = if self.over_wide > FEW_LONG {
            self.plan::<S, true>(simd, history, WIDE as u16)
        } else {
            self.plan::<S, false>(simd, history, move_len as u16)
        };

        let progress_at = |element: usize| Progress {
            read: at.read + usize::from(self.listing.places[element]),
            written: window_start + usize::from(self.element_targets[element]),
        };
        let mut done = 0;
        loop {
            let window = output[window_start..].first_chunk_mut().expect("there is room");
            done = match is_wide {
                true => self.make_moves::<S, WIDE>(simd, done, window),
                false => self.make_moves::<S, NARROW>(simd, done, window),
            };
            if done == self.len {
                break;
            }
            let target = self.targets[done];
            let element = self.element_targets[..elements].partition_point(|&it| it < target);
            progress_at(element).after_element(input, output)?;
            done += 1;
        }
        let end = progress_at(elements);
        let is_at_unusual = self.listing.is_cut_short && elements == self.listing.len;
        if is_at_unusual { end.after_element(input, output) } else { Ok(end) }
    }

    /// Works out moves of `move_len` bytes for the listed elements, the first of which goes to `history`
    /// in the window. Returns how many of the elements the batch has room for.
    ///
    /// With `SPLIT`, an element that is too long for one move gets a second.
    #[inline(always)]
    fn plan<S: Simd, const SPLIT: bool>(
        &mut self,
        simd: S,
        history: usize,
        move_len: u16,
    ) -> usize {
        let listing = &self.listing;
        let lanes = u16x32::from_fn(simd, |lane| lane as u16);
        let first_literal = (history + STAGE_DISTANCE + 1) as u16;
        let mut written = history;
        let mut over_narrow = 0;
        let mut over_wide = 0;
        let mut elements = 0;
        let mut moves = 0;
        while elements < listing.len.min(CAPACITY - GROUP) && written - history < BATCH_OUTPUT {
            let group = elements..elements + GROUP;
            let tags = u16x32::from_slice(simd, &listing.tags[group.clone()]) & 0xFF;
            let operands = u16x32::from_slice(simd, &listing.operands[group.clone()]);
            let places = u16x32::from_slice(simd, &listing.places[group.clone()]);
            let is_literal = (tags & 3).simd_eq(0);
            let is_near_copy = (tags & 3).simd_eq(1);
            let lens = is_near_copy.select((tags >> 2 & 7) + 4, (tags >> 2) + 1);
            let offsets = is_near_copy.select(tags << 3 & 0x700 | operands & 0xFF, operands);
            let zero = u16x32::splat(simd, 0);
            let lens = lanes.simd_lt((listing.len - elements) as u16).select(lens, zero);

            let ends = running_sum(lens);
            let targets = ends - lens + written as u16;
            targets.store_slice(&mut self.element_targets[group]);
            let offsets = offsets.simd_le(targets).select(offsets, zero);
            let distances = is_literal.select(targets - places - first_literal, offsets);
            let first_lens = if SPLIT { lens.min(move_len) } else { lens };
            let is_plain = first_lens.simd_le(distances.min(move_len));
            let sources = is_plain.select(targets - distances, u16x32::splat(simd, NOT_PLAIN));
            if SPLIT {
                let second_lens = is_plain.select(lens - first_lens, zero);
                let lens = lens.interleave(second_lens);
                let sources = sources.interleave(sources + move_len);
                let targets = targets.interleave(targets + move_len);
                let distances = distances.interleave(distances);
                let halves = [
                    (lens.0, sources.0, targets.0, distances.0),
                    (lens.1, sources.1, targets.1, distances.1),
                ];
                for (lens, sources, targets, distances) in halves {
                    let is_move = lens.simd_ne(0);
                    sources.compress(is_move).store_slice(&mut self.sources[moves..][..GROUP]);
                    targets.compress(is_move).store_slice(&mut self.targets[moves..][..GROUP]);
                    distances.compress(is_move).store_slice(&mut self.distances[moves..][..GROUP]);
                    moves += is_move.to_bitmask().count_ones() as usize;
                }
            } else {
                sources.store_slice(&mut self.sources[elements..][..GROUP]);
                targets.store_slice(&mut self.targets[elements..][..GROUP]);
                distances.store_slice(&mut self.distances[elements..][..GROUP]);
                moves = (elements + GROUP).min(listing.len);
            }
            over_narrow += lens.simd_gt(NARROW as u16).to_bitmask().count_ones();
            over_wide += lens.simd_gt(WIDE as u16).to_bitmask().count_ones();
            written += usize::from(ends[GROUP - 1]);
            elements += GROUP;
        }
        self.element_targets[elements] = written as u16;
        self.sources[moves..][..UNROLLED].fill(0);
        self.targets[moves..][..UNROLLED].fill(written as u16);
        self.len = moves;
        self.over_narrow = (self.over_narrow + over_narrow) / 2;
        self.over_wide = (self.over_wide + over_wide) / 2;
        elements.min(listing.len)
    }

    /// Makes the moves from `first` on. Returns their end, or an earlier move whose source is outside the window.
    #[inline(always)]
    fn make_moves<S: Simd, const MOVE: usize>(
        &self,
        simd: S,
        first: usize,
        window: &mut [u8; WINDOW],
    ) -> usize {
        let mut start = first;
        while start < self.len.min(MOST_MOVES - UNROLLED) {
            for index in start..start + UNROLLED {
                let source = self.sources[index];
                let target = self.targets[index];
                if source == NOT_PLAIN {
                    unlikely();
                    match self.distances[index] {
                        0 => return index,
                        distance => make_long_move(simd, target, distance, window),
                    }
                } else {
                    let bytes: [u8; MOVE] = load(&window[source.into()..]);
                    window[target.into()..][..MOVE].copy_from_slice(&bytes);
                }
            }
            start += UNROLLED;
        }
        self.len
    }
}

/// Decodes an element that is long, or that overlaps its own source. One shuffle serves for both.
#[inline(always)]
fn make_long_move<S: Simd>(simd: S, target: u16, distance: u16, window: &mut [u8; WINDOW]) {
    let source = usize::from(target.wrapping_sub(distance));
    let shuffle = u8x64::from_slice(simd, &REPEATING[LONGEST_COPY.min(distance.into())]);
    let bytes = u8x64::from_slice(simd, &window[source..][..LONGEST_COPY]);
    bytes.swizzle_dyn(shuffle).store_slice(&mut window[target.into()..][..LONGEST_COPY]);
}

/// Keeps the branch that calls it out of the loop's straight path.
#[cold]
#[inline(always)]
fn unlikely() {}

#[inline(always)]
fn running_sum<S: Simd>(mut sums: u16x32<S>) -> u16x32<S> {
    sums += sums.shift_elements_right::<1>(0);
    sums += sums.shift_elements_right::<2>(0);
    sums += sums.shift_elements_right::<4>(0);
    sums += sums.shift_elements_right::<8>(0);
    sums + sums.shift_elements_right::<16>(0)
}

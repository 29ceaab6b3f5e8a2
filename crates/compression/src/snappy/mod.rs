//! Snappy's raw format.
//!
//! After its uncompressed length, a block is a run of elements, each led by a tag byte:
//!
//! ```text
//! LLLLLL00 [n bytes] bytes   a literal of L + 1 bytes; from L = 60 on, the next L - 59 bytes hold L
//! OOOLLL01 OOOOOOOO          a copy of L + 4 bytes from O bytes back
//! LLLLLL10 <u16>             a copy of L + 1 bytes
//! LLLLLL11 <u32>             the same, from further back
//! ```
//!
//! Columns compress to elements of a few bytes in no predictable order, so the usual decoder spends
//! its time on mispredicted branches and on finding the next tag. Three loops avoid that, and each
//! leaves what it cannot do to the careful one in [`element`]:
//!
//! | Module | For | How |
//! |---|---|---|
//! | [`words`] | Numbers that differ from their neighbours in the low bytes | A word at a time |
//! | [`moves`] | All else, given 64-byte shuffles | Finds elements on vectors, then runs a list of moves |
//! | [`table`] | All else | Reads every byte as a tag on vectors, then follows the real ones |

mod block;
mod element;
mod listing;
mod moves;
mod table;
mod words;

pub(crate) use block::{decode_elements, decompress, is_one_literal};

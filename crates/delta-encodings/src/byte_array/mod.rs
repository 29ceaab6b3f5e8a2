//! `DELTA_BYTE_ARRAY`, or front coding: the length of the prefix that each value shares with the one
//! before as `DELTA_BINARY_PACKED`, then the suffixes as `DELTA_LENGTH_BYTE_ARRAY`.
//!
//! ```
//! use lamella_delta_encodings::byte_array::{Decoder, encode};
//!
//! let mut bytes = Vec::new();
//! encode(["axis", "axle", "babble", "babyhood"].map(str::as_bytes), &mut bytes);
//! assert!(bytes.ends_with(b"axislebabbleyhood"));
//!
//! // Only three of the four values fit.
//! let (mut lengths, mut joined) = ([0; 4], [0; 16]);
//! let (values, size) = Decoder::new(&bytes)?.read(&mut lengths, &mut joined)?;
//! assert_eq!((&lengths[..values], &joined[..size]), (&[4, 4, 6][..], &b"axisaxlebabble"[..]));
//! # Ok::<(), lamella_delta_encodings::Error>(())
//! ```

mod decode;
mod encode;
mod previous;

pub use crate::describe::prefixes_and_suffixes as describe;
pub use decode::Decoder;
pub use encode::encode;

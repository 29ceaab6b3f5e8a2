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
//! let mut lengths = [0; 4];
//! let mut joined = [0; 16];
//! let (values, size) = Decoder::new(&bytes)?.read(&mut lengths, &mut joined)?;
//! assert_eq!(lengths[..values], [4, 4, 6]);
//! assert_eq!(&joined[..size], b"axisaxlebabble");
//! # Ok::<(), lamella_delta_encodings::Error>(())
//! ```

mod decode;
mod describe;
mod encode;
mod previous;

pub use decode::Decoder;
pub use describe::describe;
pub use encode::encode;

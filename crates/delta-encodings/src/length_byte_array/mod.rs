//! `DELTA_LENGTH_BYTE_ARRAY`: all the lengths as `DELTA_BINARY_PACKED`, then all the bytes.
//!
//! ```
//! use lamella_delta_encodings::length_byte_array::{Decoder, encode};
//!
//! let mut bytes = Vec::new();
//! encode(["Hello", "World", "Foobar"], &mut bytes);
//!
//! let mut lengths = [0; 2];
//! let joined = Decoder::new(&bytes)?.read(&mut lengths)?;
//! assert_eq!(lengths, [5, 5]);
//! assert_eq!(&bytes[joined], b"HelloWorld");
//! # Ok::<(), lamella_delta_encodings::Error>(())
//! ```

mod decode;
mod describe;
mod encode;

pub(crate) use decode::ArrayStream;
pub use decode::Decoder;
pub use describe::describe;
pub(crate) use describe::{describe_arrays, describe_lengths};
pub use encode::encode;
pub(crate) use encode::length;

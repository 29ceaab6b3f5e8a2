//! `DELTA_BINARY_PACKED`: integers as bit-packed differences.
//!
//! ```text
//! header   values in a block, miniblocks in a block, count (ULEB128), first value (zigzag)
//! block    least difference (zigzag), a width byte for each miniblock, the miniblocks
//! ```
//!
//! A miniblock holds each difference less the block's least. All arithmetic wraps.

mod blocks;
mod decode;
mod describe;
mod encode;

pub use decode::Decoder;
pub(crate) use decode::IntegerStream;
pub use describe::describe;
pub use encode::encode;

/// The types that are encoded and decoded: integers of 32 and 64 bits.
pub trait Value: bytemuck::Pod + sealed::Sealed {}

impl<T: bytemuck::Pod + sealed::Sealed> Value for T {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for i32 {}
    impl Sealed for u32 {}
    impl Sealed for i64 {}
    impl Sealed for u64 {}
}

//! What is known of a file once its footer has been read.

mod chunks;
#[cfg_attr(not(feature = "encryption"), path = "keyless.rs")]
mod decrypt;
mod indexes;
mod info;
mod int96;
mod modules;
mod open;

pub(crate) use chunks::SizedChunk;
pub use info::FileInfo;
pub use modules::{Index, KeyMaterialReader};
pub use open::{FooterOptions, TAIL_BYTES};

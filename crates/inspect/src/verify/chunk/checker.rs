//! What the checks of one chunk share.

use lamella_column_reader::{Input, PageStream, StoredChunk, Workspace};

use crate::chunk::ChunkEntry;
use crate::verify::checked::CheckedChunk;
use crate::verify::claims::Claims;
use crate::verify::values::{ValueBuffers, ValueChecker};

/// What one thread reuses from chunk to chunk.
#[derive(Default)]
pub(in crate::verify) struct Scratch {
    pub workspace: Workspace,
    pub buffers: ValueBuffers,
}

pub(super) struct ChunkChecker<'a> {
    pub entry: &'a ChunkEntry<'a>,
    pub claims: Claims<'a>,
    pub values: ValueChecker<'a>,
    pub stream: PageStream,
    pub input: &'a mut Input,
    pub scratch: &'a mut Scratch,
    pub checked: &'a mut CheckedChunk,
    pub decoder: StoredChunk<'a>,
}

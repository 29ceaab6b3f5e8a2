//! The way down to `lamella-column-reader`, for tools that walk pages themselves.

use std::sync::Arc;

use lamella_column_reader::{Chunk, Input};

use crate::{ParquetFile, Result};

impl ParquetFile {
    /// Where the pages of the leaf `column` in `row_group` are, and what their writer did to them.
    pub fn chunk_of(&self, row_group: usize, column: usize) -> Result<Chunk> {
        Ok(self.chunk(row_group, column).map_err(|error| self.locate(error, row_group))?.0)
    }

    /// What the pages of such a chunk are read through, with this file's limits.
    pub fn chunk_input(&self) -> Input {
        self.input(Arc::new(self.clone()))
    }
}

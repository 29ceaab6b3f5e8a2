//! What a sort may use.

/// What a [`Sorter`](crate::Sorter) may use.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SorterOptions {
    pub(crate) memory_bytes: usize,
    pub(crate) threads: usize,
    pub(crate) encrypts_spills: bool,
}

impl Default for SorterOptions {
    fn default() -> Self {
        Self { memory_bytes: 256 << 20, threads: 0, encrypts_spills: true }
    }
}

impl SorterOptions {
    /// About the most memory that rows take while they wait. The default is 256 MiB. Further rows
    /// go to files without a name in the system's temporary folder.
    pub fn memory_bytes(self, memory_bytes: usize) -> Self {
        Self { memory_bytes, ..self }
    }

    /// The most threads that work. The default, 0, means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether temporary files are encrypted, with a key that is never stored. They are by default.
    pub fn encrypt_spills(self, encrypts_spills: bool) -> Self {
        Self { encrypts_spills, ..self }
    }
}

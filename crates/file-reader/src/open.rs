//! The ways to open a file.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use lamella_scan::{Error, FileInfo, FooterOptions, Result, Source};

use crate::file::ParquetFile;
use crate::file_source::FileSource;

impl ParquetFile {
    /// Opens the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::default().open(path)
    }

    /// Reads an open file. Its cursor is not used.
    pub fn from_file(file: File) -> Result<Self> {
        Self::new(FileSource::new(file, None)?)
    }

    /// Reads a file that is in memory, or mapped into it.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Self::new(bytes.into())
    }

    /// Reads the file that `source` holds.
    pub fn new(source: impl Source + 'static) -> Result<Self> {
        OpenOptions::default().open_source(source)
    }
}

/// How much a file may ask of a reader. Past a limit, the error names it.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions(pub(crate) FooterOptions);

impl OpenOptions {
    /// The largest footer. The default is 1 GiB.
    pub fn footer_bytes(mut self, bytes: usize) -> Self {
        self.0.footer_bytes = bytes;
        self
    }

    /// The most names in a field's path. The default is 100, and no setting admits more than 200.
    pub fn nesting_depth(mut self, depth: usize) -> Self {
        self.0.nesting_depth = depth;
        self
    }

    /// The largest page, stored or decompressed. The default is the format's own bound, 2 GiB.
    pub fn page_bytes(mut self, bytes: usize) -> Self {
        self.0.limits.page_bytes = bytes;
        self
    }

    /// The largest row of one column, decoded, and the most that the fixed-size parts of a whole
    /// row may take. The default is 2 GiB.
    pub fn row_bytes(mut self, bytes: usize) -> Self {
        self.0.limits.row_bytes = bytes;
        self
    }

    /// The keys of encrypted files.
    #[cfg(feature = "encryption")]
    pub fn decryption(mut self, decryption: lamella_encryption::Decryption) -> Self {
        self.0.decryption = Some(decryption);
        self
    }

    /// Opens the file at `path`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<ParquetFile> {
        let path = path.as_ref();
        match FileSource::open(path) {
            Ok(source) => self.open_source(source),
            Err(error) => Err(Error::from(error).in_file(Some(&path.display().to_string()))),
        }
    }

    /// Opens the file that `source` holds.
    pub fn open_source(&self, source: impl Source + 'static) -> Result<ParquetFile> {
        let source: Arc<dyn Source> = Arc::new(source);
        match self.read_footer(&*source) {
            Ok(info) => Ok(ParquetFile::with_info(info, source)),
            Err(error) => Err(error.with_unopened(source)),
        }
    }

    fn read_footer(&self, source: &dyn Source) -> Result<FileInfo> {
        #[cfg(feature = "encryption")]
        if let Some(path) = source.name() {
            let beside = || Ok(read_key_material(Path::new(path))?);
            return FileInfo::read_with_key_material(source, &self.0, &beside);
        }
        FileInfo::read(source, &self.0)
    }
}

/// The wrapped keys that some writers keep in a file beside the one at `path`.
#[cfg(feature = "encryption")]
fn read_key_material(path: &Path) -> Result<Vec<u8>, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let path = path.with_file_name(lamella_encryption::key_material::file_name(&name));
    std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))
}

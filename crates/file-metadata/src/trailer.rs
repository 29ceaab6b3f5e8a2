//! The eight bytes that end a file, and what it means when they are wrong.

use bytes::Bytes;

use crate::{Error, FileMetaData, Footer, Thrift};

/// Starts and ends a file.
pub const MAGIC: [u8; 4] = *b"PAR1";
/// Starts and ends a file whose footer is encrypted.
pub const ENCRYPTED_MAGIC: [u8; 4] = *b"PARE";
/// The footer's length and the magic.
pub const TRAILER_LEN: usize = 8;

/// How files that get mistaken for Parquet begin.
const LOOKALIKES: [(&[u8], &str); 11] = [
    (b"\x1F\x8B", "a gzip file"),
    (b"\x28\xB5\x2F\xFD", "a Zstandard file"),
    (b"PK\x03\x04", "a zip archive"),
    (b"ARROW1", "an Arrow IPC file"),
    (b"\xFF\xFF\xFF\xFF", "an Arrow IPC stream"),
    (b"ORC", "an ORC file"),
    (b"Obj\x01", "an Avro file"),
    (b"version https://git-lfs", "a Git LFS pointer"),
    (b"<", "HTML or XML"),
    (b"{", "JSON"),
    (b"[", "JSON"),
];

impl Footer {
    /// The length of the footer, which ends [`TRAILER_LEN`] bytes before the file does.
    /// `tail` is the end of the file: at least the trailer, unless the file is shorter.
    pub fn locate(tail: &[u8], file_len: u64) -> Result<usize, Error> {
        let (length, magic) = match tail.last_chunk::<TRAILER_LEN>() {
            _ if file_len == 0 => return Err(Error::Empty),
            Some(&[a, b, c, d, ref magic @ ..]) if [MAGIC, ENCRYPTED_MAGIC].contains(magic) => {
                (u32::from_le_bytes([a, b, c, d]), *magic)
            }
            _ if tail.len() as u64 == file_len => return Err(Error::NoMagic.given_head(tail)),
            _ => return Err(Error::NoMagic),
        };
        if u64::from(length) + (MAGIC.len() + TRAILER_LEN) as u64 > file_len {
            return Err(Error::FooterLength { length: length.into(), file_len });
        }
        let length = length as usize;
        if magic == MAGIC { Ok(length) } else { Err(Error::Encrypted { length }) }
    }

    /// Locates and parses the footer of a whole file in memory.
    pub fn from_file_bytes(file: &Bytes) -> Result<Self, Error> {
        let length = Self::locate(file, file.len() as u64)?;
        let end = file.len() - TRAILER_LEN;
        Self::parse(file.slice(end - length..end))
    }
}

impl Error {
    /// Turns [`Error::NoMagic`] into [`Error::CutOff`] or [`Error::NotParquet`], by the file's
    /// first bytes. 32 of them are enough.
    #[must_use]
    pub fn given_head(self, head: &[u8]) -> Self {
        if self != Self::NoMagic {
            self
        } else if head.starts_with(&MAGIC) || head.starts_with(&ENCRYPTED_MAGIC) {
            Self::CutOff
        } else {
            let lookalike = LOOKALIKES.iter().find(|(start, _)| head.starts_with(start));
            Self::NotParquet { looks_like: lookalike.map(|(_, name)| *name) }
        }
    }
}

impl FileMetaData<'_> {
    /// Appends what ends a file: this metadata, its length and the magic.
    pub fn write_footer(&self, output: &mut Vec<u8>) -> Result<(), Error> {
        let start = output.len();
        self.write(output);
        let length = u32::try_from(output.len() - start).map_err(|_| Error::TooLarge)?;
        output.extend(length.to_le_bytes());
        output.extend(MAGIC);
        Ok(())
    }
}

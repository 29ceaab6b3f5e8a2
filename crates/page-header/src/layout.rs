//! Where the parts of a page lie.

use std::ops::Range;

use lamella_thrift_compact::Thrift;

use crate::{Encoding, Error, PageHeader, PageType, checksum, usual};

/// What a reader needs of a [`PageHeader`], checked.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct PageLayout {
    /// What the body holds.
    pub content: Content,
    /// The body's length in the file.
    pub stored_len: usize,
    /// The body's length once decompressed.
    pub len: usize,
    /// The CRC-32 of the stored body.
    pub crc: Option<u32>,
}

/// What a page's body holds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Content {
    /// The chunk's distinct values.
    Dictionary {
        /// How many there are.
        values: usize,
        /// How they are encoded.
        encoding: Encoding,
    },
    /// Levels and values.
    Data(DataLayout),
    /// An index page or a type from a later specification, which readers step over.
    Other,
}

/// The particulars of a data page of either version.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct DataLayout {
    /// The number of levels: values, nulls and empty lists.
    pub entries: usize,
    /// How the values are encoded.
    pub encoding: Encoding,
    /// How the levels are framed.
    pub framing: Framing,
}

/// How a data page sets its levels apart from its values.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Framing {
    /// Each sequence of levels that the column has gives its own length, and all is compressed.
    V1 {
        /// How the repetition levels are encoded.
        repetition: Encoding,
        /// How the definition levels are encoded.
        definition: Encoding,
    },
    /// The header gives the lengths, and only the values are compressed.
    V2 {
        /// The bytes of repetition levels.
        repetition_len: usize,
        /// The bytes of definition levels.
        definition_len: usize,
        /// Whether the values are compressed in this page.
        compressed: bool,
    },
}

/// The parts of a decompressed data page.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Sections {
    /// The repetition levels, without a length prefix, and their encoding.
    pub repetition: (Range<usize>, Encoding),
    /// The definition levels, likewise.
    pub definition: (Range<usize>, Encoding),
    /// The values.
    pub values: Range<usize>,
}

impl<'a> PageHeader<'a> {
    /// Reads the header that `input` starts with, and says how many bytes it took.
    #[inline]
    pub fn parse(input: &'a [u8]) -> Result<(Self, usize), Error> {
        Ok(<Self as Thrift>::parse(input)?)
    }
}

impl PageLayout {
    /// The layout that the header at the start of `input` gives, and the header's length.
    #[inline]
    pub fn parse(input: &[u8]) -> Result<(Self, usize), Error> {
        match usual::parse(input) {
            Some((header, len)) => Ok((Self::of(&header)?, len)),
            None => {
                PageHeader::parse(input).and_then(|(header, len)| Ok((Self::of(&header)?, len)))
            }
        }
    }

    /// Checks that the counts and lengths of `header` can be true.
    #[inline(always)]
    pub fn of(header: &PageHeader<'_>) -> Result<Self, Error> {
        let count = |field, value: i32| {
            usize::try_from(value).map_err(|_| Error::Negative { field, value })
        };
        let missing = || Error::NoParticulars(header.page_type);
        let content = match header.page_type {
            PageType::DictionaryPage => {
                let page = header.dictionary_page_header.as_ref().ok_or_else(missing)?;
                Content::Dictionary {
                    values: count("num_values", page.num_values)?,
                    encoding: page.encoding,
                }
            }
            PageType::DataPage => {
                let page = header.data_page_header.as_ref().ok_or_else(missing)?;
                let framing = Framing::V1 {
                    repetition: page.repetition_level_encoding,
                    definition: page.definition_level_encoding,
                };
                let entries = count("num_values", page.num_values)?;
                Content::Data(DataLayout { entries, encoding: page.encoding, framing })
            }
            PageType::DataPageV2 => {
                let page = header.data_page_header_v2.as_ref().ok_or_else(missing)?;
                let framing = Framing::V2 {
                    repetition_len: count(
                        "repetition_levels_byte_length",
                        page.repetition_levels_byte_length,
                    )?,
                    definition_len: count(
                        "definition_levels_byte_length",
                        page.definition_levels_byte_length,
                    )?,
                    compressed: page.is_compressed.unwrap_or(true),
                };
                let entries = count("num_values", page.num_values)?;
                Content::Data(DataLayout { entries, encoding: page.encoding, framing })
            }
            _ => Content::Other,
        };
        Ok(Self {
            content,
            stored_len: count("compressed_page_size", header.compressed_page_size)?,
            len: count("uncompressed_page_size", header.uncompressed_page_size)?,
            crc: header.crc.map(i32::cast_unsigned),
        })
    }

    /// Checks the stored `body` against the page's CRC, if it has one.
    #[inline]
    pub fn verify(&self, body: &[u8]) -> Result<(), Error> {
        match self.crc.map(|stated| (stated, checksum(body))) {
            Some((stated, found)) if stated != found => Err(Error::Checksum { stated, found }),
            _ => Ok(()),
        }
    }

    /// How many bytes at the start of the body are never compressed: the levels of a v2 page.
    #[inline]
    pub fn bare_len(&self) -> usize {
        match self.content {
            Content::Data(DataLayout {
                framing: Framing::V2 { repetition_len, definition_len, .. },
                ..
            }) => repetition_len + definition_len,
            _ => 0,
        }
    }

    /// Whether the page says that the rest of its body went through the chunk's codec.
    #[inline]
    pub fn is_compressed(&self) -> bool {
        !matches!(
            self.content,
            Content::Data(DataLayout { framing: Framing::V2 { compressed: false, .. }, .. })
        )
    }
}

impl DataLayout {
    /// Divides the decompressed `body` of a page whose column has these maximum levels.
    #[inline]
    pub fn sections(
        &self,
        body: &[u8],
        max_repetition: u8,
        max_definition: u8,
    ) -> Result<Sections, Error> {
        let (repetition, definition) = match self.framing {
            Framing::V1 { repetition, definition } => {
                let first = self.v1_levels(body, 0, max_repetition, repetition)?;
                let second = self.v1_levels(body, first.end, max_definition, definition)?;
                ((first, repetition), (second, definition))
            }
            // Some writers store bytes even for levels whose maximum is 0.
            Framing::V2 { repetition_len, definition_len, .. } => (
                (0..repetition_len, Encoding::Rle),
                (repetition_len..repetition_len + definition_len, Encoding::Rle),
            ),
        };
        let values = definition.0.end..body.len();
        if values.start > values.end {
            return Err(Error::LevelsOverrun);
        }
        Ok(Sections { repetition, definition, values })
    }

    #[inline]
    fn v1_levels(
        &self,
        body: &[u8],
        at: usize,
        max: u8,
        encoding: Encoding,
    ) -> Result<Range<usize>, Error> {
        let (start, len) = match encoding {
            _ if max == 0 => (at, 0),
            Encoding::Rle => {
                let prefix = body[at..].first_chunk().ok_or(Error::LevelsOverrun)?;
                (at + 4, u32::from_le_bytes(*prefix) as usize)
            }
            Encoding::BitPacked => {
                (at, self.entries.saturating_mul(max.ilog2() as usize + 1).div_ceil(8))
            }
            other => return Err(Error::LevelEncoding(other)),
        };
        (len <= body.len() - start).then(|| start..start + len).ok_or(Error::LevelsOverrun)
    }
}

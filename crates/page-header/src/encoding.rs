lamella_thrift_compact::thrift_enum! {
    /// How values or levels are laid out in a page.
    #[derive(Default)]
    pub enum Encoding {
        /// Values back to back.
        #[default]
        0: Plain as "PLAIN",
        /// The old name for `Plain` on a dictionary page and `RleDictionary` on a data page.
        2: PlainDictionary as "PLAIN_DICTIONARY",
        /// The hybrid of repeats and bit-packed runs, for levels and booleans.
        3: Rle as "RLE",
        /// Deprecated: levels packed from the most significant bit.
        4: BitPacked as "BIT_PACKED",
        /// Bit-packed differences between integers.
        5: DeltaBinaryPacked as "DELTA_BINARY_PACKED",
        /// Delta-coded lengths, then all the bytes.
        6: DeltaLengthByteArray as "DELTA_LENGTH_BYTE_ARRAY",
        /// Prefixes shared with the value before, then suffixes.
        7: DeltaByteArray as "DELTA_BYTE_ARRAY",
        /// Indexes into the chunk's dictionary, in the hybrid encoding.
        8: RleDictionary as "RLE_DICTIONARY",
        /// One stream for each byte of the value.
        9: ByteStreamSplit as "BYTE_STREAM_SPLIT",
        /// Floats as scaled integers, with exceptions.
        10: Alp as "ALP",
    }
}

impl Encoding {
    /// Whether a data page in this encoding holds indexes into the chunk's dictionary.
    #[inline]
    pub fn has_indexes(self) -> bool {
        matches!(self, Self::RleDictionary | Self::PlainDictionary)
    }
}

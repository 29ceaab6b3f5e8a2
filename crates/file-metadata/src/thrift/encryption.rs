use std::borrow::Cow;

use lamella_thrift_compact::{thrift_struct, thrift_union};

thrift_struct! {
    /// What precedes an encrypted footer, in the clear.
    #[derive(Copy, Eq)]
    pub struct FileCryptoMetaData<'a> {
        1: required encryption_algorithm: EncryptionAlgorithm<'a>,
        /// Tells the reader which key the footer has.
        2: optional key_metadata: &'a [u8],
    }

    /// `AesGcmV1` and `AesGcmCtrV1`, which have the same fields.
    #[derive(Copy, Default, Eq)]
    pub struct AesGcm<'a> {
        /// Starts each module's additional authenticated data.
        1: optional aad_prefix: &'a [u8],
        /// Follows the prefix.
        2: optional aad_file_unique: &'a [u8],
        /// There is a prefix, but the reader must know it.
        3: optional supply_aad_prefix: bool,
    }

    /// Says which key a column has.
    #[derive(Default, Eq)]
    pub struct EncryptionWithColumnKey<'a> {
        1: expected path_in_schema: Vec<Cow<'a, str>>,
        2: optional key_metadata: &'a [u8],
    }
}

thrift_union! {
    /// The ciphers of a file.
    #[derive(Copy, Eq)]
    pub union EncryptionAlgorithm<'a> {
        /// GCM throughout.
        1: AesGcmV1(AesGcm<'a>) as "AES_GCM_V1",
        /// CTR for pages, GCM for the rest.
        2: AesGcmCtrV1(AesGcm<'a>) as "AES_GCM_CTR_V1",
    }

    /// The key of an encrypted column.
    #[derive(Eq)]
    pub union ColumnCryptoMetaData<'a> {
        1: FooterKey as "ENCRYPTION_WITH_FOOTER_KEY",
        2: ColumnKey(EncryptionWithColumnKey<'a>) as "ENCRYPTION_WITH_COLUMN_KEY",
    }
}

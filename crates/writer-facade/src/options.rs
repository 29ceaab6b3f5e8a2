//! What can be chosen, for the file and for single columns.

use lamella_arrow_mapping::select;
use lamella_column_writer::{Settings, encodings};
use lamella_schema::{Column, PhysicalType, Schema};

use crate::{Compression, Encoding, Error, PageVersion, Result, SortKey, Statistics};

/// A page and a dictionary must stay under 2 GiB even when they overshoot their limits.
const MOST_BYTES: usize = 512 << 20;

/// How to write a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    all: ColumnOptions,
    columns: Vec<(String, ColumnOptions)>,
    pub(crate) row_group_rows: Option<usize>,
    pub(crate) row_group_bytes: Option<usize>,
    pub(crate) sorted_by: Vec<SortKey>,
    pub(crate) threads: usize,
    #[cfg(feature = "encryption")]
    pub(crate) encryption: Option<lamella_encryption::Encryption>,
}

/// Declares each option once, for both kinds of options.
macro_rules! column_options {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// Where some columns differ from the rest of the file.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct ColumnOptions {
            $($name: Option<$type>,)*
        }

        impl ColumnOptions {
            $($(#[$doc])*
            #[must_use]
            pub fn $name(self, $name: $type) -> Self {
                Self { $name: Some($name), ..self }
            })*

            fn apply(&self, settings: &mut Settings) {
                $(settings.$name = self.$name.map_or(settings.$name, Into::into);)*
            }
        }

        impl Options {
            $($(#[$doc])*
            #[must_use]
            pub fn $name(self, $name: $type) -> Self {
                Self { all: self.all.$name($name), ..self }
            })*
        }
    };
}

column_options! {
    /// The codec and its level. The default is Zstandard at level 1.
    compression: Compression,
    /// An encoding to use instead of the one that a sample favours. Set for the file, it goes to
    /// the columns whose type has it.
    encoding: Encoding,
    /// Whether to use a dictionary always or never. By default a sample decides.
    dictionary: bool,
    /// The size past which a dictionary is given up for the rest of its row group: 1 MiB.
    dictionary_bytes: usize,
    /// Keeps to PLAIN and dictionary encoding, which the oldest readers know.
    compatible: bool,
    /// The most rows in a page: 32,768.
    page_rows: usize,
    /// The most bytes in a page of several rows, before encoding: 512 KiB.
    page_bytes: usize,
    /// The layout of data pages: version 1.
    page_version: PageVersion,
    /// Whether pages have a CRC, as they do by default.
    checksums: bool,
    /// Which statistics to keep: those of chunks and of pages.
    statistics: Statistics,
    /// Puts the bounds of floats in `IEEE_754_TOTAL_ORDER`, which readers from before 2026 ignore
    /// or refuse.
    total_order: bool,
    /// Adds Bloom filters with this false-positive rate, each sized for the values it holds.
    bloom_filter: f64,
}

impl Options {
    /// Options for the column called `name`, or for all those inside it. `a.b` is a field of a
    /// struct. Later calls win where they disagree.
    #[must_use]
    pub fn column(mut self, name: impl Into<String>, options: ColumnOptions) -> Self {
        self.columns.push((name.into(), options));
        self
    }

    /// The most rows in a row group: 1,048,576, or no limit if only the bytes are set.
    #[must_use]
    pub fn row_group_rows(self, rows: usize) -> Self {
        Self { row_group_rows: Some(rows), ..self }
    }

    /// About the most bytes in an encoded row group, and so in memory: 64 MiB or 64 KiB a column,
    /// whichever is more, or no limit if only the rows are set.
    #[must_use]
    pub fn row_group_bytes(self, bytes: usize) -> Self {
        Self { row_group_bytes: Some(bytes), ..self }
    }

    /// Encrypts the file.
    #[cfg(feature = "encryption")]
    #[must_use]
    pub fn encryption(self, encryption: lamella_encryption::Encryption) -> Self {
        Self { encryption: Some(encryption), ..self }
    }

    /// Declares the order that the rows come in. It is checked: the writer does not sort.
    #[must_use]
    pub fn sorted_by(self, keys: impl IntoIterator<Item: Into<SortKey>>) -> Self {
        Self { sorted_by: keys.into_iter().map(Into::into).collect(), ..self }
    }

    /// How many columns are encoded at once. 0, the default, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The most rows and bytes in a row group.
    pub(crate) fn row_group_limits(&self, columns: usize) -> Result<(usize, usize)> {
        match (self.row_group_rows, self.row_group_bytes) {
            (Some(0), _) | (_, Some(0)) => {
                Err(Error::Option("a row group's size cannot be 0".into()))
            }
            (None, None) => Ok((1 << 20, columns.max(1024).saturating_mul(64 << 10))),
            (rows, bytes) => Ok((rows.unwrap_or(usize::MAX), bytes.unwrap_or(usize::MAX))),
        }
    }

    /// The settings of each column.
    pub(crate) fn settings(&self, schema: &Schema) -> Result<Vec<Settings>> {
        let general = |column| {
            let mut settings = Settings::default();
            self.all.apply(&mut settings);
            settings.encoding = settings.encoding.filter(|&encoding| can_store(encoding, column));
            settings
        };
        let mut all: Vec<Settings> = schema.columns().map(general).collect();
        for (name, options) in &self.columns {
            for column in select(schema, &[name])? {
                if options.encoding.is_some() {
                    all[column].dictionary = None;
                }
                if options.dictionary == Some(false) {
                    all[column].encoding.take_if(|encoding| is_dictionary(*encoding));
                }
                options.apply(&mut all[column]);
            }
        }
        schema.columns().zip(all).map(|(column, settings)| checked(column, settings)).collect()
    }
}

fn is_dictionary(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::RleDictionary | Encoding::PlainDictionary)
}

fn can_store(encoding: Encoding, column: Column<'_>) -> bool {
    encodings(column.physical_type()).contains(&encoding)
        || is_dictionary(encoding) && column.physical_type() != PhysicalType::Boolean
}

fn checked(column: Column<'_>, mut settings: Settings) -> Result<Settings> {
    let refuse =
        |reason| Err(Error::Option(format!("column {:?}: {reason}", column.path().join("."))));
    let physical_type = column.physical_type();
    if let Some(encoding) = settings.encoding.filter(|&encoding| !can_store(encoding, column)) {
        let known: Vec<_> = encodings(physical_type).iter().map(Encoding::to_string).collect();
        return refuse(format!(
            "{encoding} cannot store {physical_type}; try {}",
            known.join(", ")
        ));
    }
    if settings.encoding.take_if(|encoding| is_dictionary(*encoding)).is_some() {
        settings.dictionary = Some(true);
    }
    if let Some(encoding) =
        settings.encoding.filter(|&it| settings.compatible && it != Encoding::Plain)
    {
        return refuse(format!("{encoding} is not among the compatible encodings"));
    }
    if let Some(rate) = settings.bloom_filter.filter(|&rate| !(rate > 0.0 && rate < 1.0)) {
        return refuse(format!("a false-positive rate is between 0 and 1, not {rate}"));
    }
    if settings.page_rows == 0 || settings.page_bytes == 0 {
        return refuse("a page's size cannot be 0".into());
    }
    // The format defines no hash of a boolean.
    settings.bloom_filter.take_if(|_| physical_type == PhysicalType::Boolean);
    settings.page_bytes = settings.page_bytes.min(MOST_BYTES);
    settings.dictionary_bytes = settings.dictionary_bytes.min(MOST_BYTES);
    Ok(settings)
}

/// The encoding called `name` in the format, in any case and with `-` or `_`. `dictionary` and
/// `delta` are short for `RLE_DICTIONARY` and `DELTA_BINARY_PACKED`.
pub fn parse_encoding(name: &str) -> Result<Encoding> {
    use Encoding::*;
    let all = [
        Plain,
        RleDictionary,
        Rle,
        DeltaBinaryPacked,
        DeltaLengthByteArray,
        DeltaByteArray,
        ByteStreamSplit,
        Alp,
    ];
    let found = match name.trim().to_ascii_uppercase().replace('-', "_").as_str() {
        "DICTIONARY" | "PLAIN_DICTIONARY" => Some(RleDictionary),
        "DELTA" => Some(DeltaBinaryPacked),
        upper => all.into_iter().find(|encoding| encoding.to_string() == upper),
    };
    found.ok_or_else(|| {
        let names = all.map(|encoding| encoding.to_string().to_ascii_lowercase()).join(", ");
        Error::Option(format!("there is no encoding {name:?}; try {names}"))
    })
}

//! The options that can differ from column to column.

use lamella_column_writer::{PageVersion, Statistics};
use lamella_compression::Compression;
use lamella_page_header::Encoding;

/// Calls the macro `$declare` with the list of options, so that `Options` and `ColumnOptions` get
/// the same setters.
macro_rules! with_column_options {
    ($declare:ident) => {
        $declare! {
            /// The codec and its level. The default is Zstandard at level 1.
            compression: Compression,
            /// An encoding to use instead of the one that a sample favours. Set for the file, it
            /// goes to the columns whose type has it.
            encoding: Encoding,
            /// Whether to use a dictionary always or never. By default a sample decides.
            dictionary: bool,
            /// The size past which a dictionary is given up for the rest of its row group. The
            /// default is 1 MiB, and 32 MiB for categories and for long values that repeat.
            dictionary_bytes: usize,
            /// Whether a sample chooses only between PLAIN and a dictionary, which every reader
            /// knows. That is the default. `false` lets it choose the smallest encoding.
            compatible: bool,
            /// Whether to keep the entries of an unordered Arrow dictionary that no row holds. By
            /// default they are left out, so that a filtered table gives away no dropped value.
            unused_categories: bool,
            /// The most rows in a page: 32,768.
            page_rows: usize,
            /// The most bytes in a page of several rows, before encoding: 1 MiB, or half that in a
            /// file with over 32 columns of text or bytes.
            page_bytes: usize,
            /// The layout of data pages: version 1.
            page_version: PageVersion,
            /// The share of a page, from 0 to 1, that compression must save. A page that shrinks
            /// less is stored as it is. The default is 1/128.
            min_compression_savings: f64,
            /// Whether pages have a CRC, as they do by default.
            checksums: bool,
            /// Which statistics to keep: those of chunks and of pages.
            statistics: Statistics,
            /// Puts the bounds of floats in `IEEE_754_TOTAL_ORDER`, which readers from before 2026
            /// ignore or refuse.
            total_order: bool,
            /// Adds Bloom filters with this false-positive rate.
            bloom_filter: f64,
            /// Sizes each Bloom filter for this many distinct values, and not for those it holds.
            bloom_filter_values: u64,
            /// Lets a timestamp lose the digits that the file's unit has no room for. By default
            /// that is an error.
            truncate_timestamps: bool,
        }
    };
}
pub(super) use with_column_options;

macro_rules! declare_column_options {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// Where some columns differ from the rest of the file.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct ColumnOptions {
            $(pub(super) $name: Option<$type>,)*
        }

        impl ColumnOptions {
            $(
                $(#[$doc])*
                #[must_use]
                pub fn $name(self, $name: $type) -> Self {
                    Self { $name: Some($name), ..self }
                }
            )*

            /// These options, and those of `base` where these say nothing.
            pub(super) fn or(self, base: Self) -> Self {
                Self { $($name: self.$name.or(base.$name),)* }
            }
        }
    };
}
with_column_options!(declare_column_options);

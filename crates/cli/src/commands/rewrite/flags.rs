//! The writer's options as flags.

use anyhow::{Context, Result, bail};
use lamella_writer::{
    ColumnOptions, Compression, Encoding, Options, PageVersion, SortKey, Statistics, parse_encoding,
};

use crate::arguments::{size, split_names};

/// A value for one column, or for all.
type Scoped<T> = (Option<String>, T);

#[derive(clap::Args)]
pub struct Flags {
    /// none, snappy, lz4, zstd, gzip or brotli, the last three with a :LEVEL [default: the input's,
    /// or zstd:1]
    #[arg(long, value_name = "[COLUMN=]CODEC", value_parser = scoped(|text| Ok(text.parse::<Compression>()?)))]
    codec: Vec<Scoped<Compression>>,
    /// plain, dictionary, rle, delta, delta_length_byte_array, delta_byte_array,
    /// byte_stream_split or alp [default: plain or dictionary, by a sample]
    #[arg(long, value_name = "[COLUMN=]ENCODING", value_parser = scoped(|text| Ok(parse_encoding(text)?)))]
    encoding: Vec<Scoped<Encoding>>,
    /// Use a dictionary always (on) or never (off) [default: where a sample favours it]
    #[arg(long, value_name = "[COLUMN=]on|off", value_parser = scoped(switch))]
    dictionary: Vec<Scoped<bool>>,
    /// Let a sample choose the smallest encoding, which some readers in use cannot read
    #[arg(long, overrides_with = "compatible")]
    no_compatible: bool,
    /// Keep to plain and dictionary encoding, which every reader knows [default]
    #[arg(long, overrides_with = "no_compatible")]
    compatible: bool,
    /// Add Bloom filters to these columns, with this false-positive rate [default: 0.01]
    #[arg(long, value_name = "NAMES[=RATE]", value_parser = bloom_filter)]
    bloom_filter: Vec<(String, f64)>,
    /// none, chunk, or page for the page index too [default: page]
    #[arg(long, value_name = "[COLUMN=]LEVEL", value_parser = scoped(statistics))]
    statistics: Vec<Scoped<Statistics>>,
    /// Declare the order that the rows already have, such as "day desc,id nulls first"; it is checked
    #[arg(long, value_name = "KEYS")]
    sorted_by: Option<String>,
    /// The most rows in a row group [default: 1048576]
    #[arg(long, value_name = "N")]
    row_group_rows: Option<usize>,
    /// About the most bytes in a row group [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    row_group_bytes: Option<usize>,
    /// The most rows in a page [default: 32768]
    #[arg(long, value_name = "[COLUMN=]N", value_parser = scoped(|text| Ok(text.parse::<usize>()?)))]
    page_rows: Vec<Scoped<usize>>,
    /// The most bytes in a page, before encoding [default: 1MiB]
    #[arg(long, value_name = "[COLUMN=]SIZE", value_parser = scoped(size))]
    page_bytes: Vec<Scoped<usize>>,
    /// The size past which a dictionary is given up [default: 1MiB, or 32MiB for categories]
    #[arg(long, value_name = "[COLUMN=]SIZE", value_parser = scoped(size))]
    dictionary_bytes: Vec<Scoped<usize>>,
    /// The layout of data pages [default: 1]
    #[arg(long, value_name = "[COLUMN=]1|2", value_parser = scoped(page_version))]
    page_version: Vec<Scoped<PageVersion>>,
    /// Put the bounds of floats in IEEE 754 total order, which older readers ignore or refuse
    #[arg(long)]
    total_order: bool,
    /// Give pages no CRC
    #[arg(long)]
    no_checksums: bool,
}

impl Flags {
    /// Only what was asked for is set, so that the rest can follow the input.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        macro_rules! set_scoped {
            ($($flag:ident => $option:ident),*) => {$(
                for (column, value) in &self.$flag {
                    options = match column {
                        Some(name) => options.column(name, ColumnOptions::default().$option(*value)),
                        None => options.$option(*value),
                    };
                }
            )*};
        }
        set_scoped!(codec => compression, encoding => encoding, dictionary => dictionary);
        set_scoped!(statistics => statistics, dictionary_bytes => dictionary_bytes);
        set_scoped!(page_rows => page_rows, page_bytes => page_bytes, page_version => page_version);
        for (names, rate) in &self.bloom_filter {
            for name in split_names(names) {
                options = options.column(name, ColumnOptions::default().bloom_filter(*rate));
            }
        }
        if self.no_compatible {
            options = options.compatible(false);
        }
        if self.total_order {
            options = options.total_order(true);
        }
        if self.no_checksums {
            options = options.checksums(false);
        }
        if let Some(keys) = &self.sorted_by {
            options = options.sorted_by(sort_keys(keys));
        }
        if let Some(rows) = self.row_group_rows {
            options = options.row_group_rows(rows);
        }
        if let Some(bytes) = self.row_group_bytes {
            options = options.row_group_bytes(bytes);
        }
        options
    }
}

fn scoped<T>(parse: fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<Scoped<T>> + Clone {
    move |text| match text.rsplit_once('=') {
        Some((column, value)) => Ok((Some(column.into()), parse(value.trim())?)),
        None => Ok((None, parse(text.trim())?)),
    }
}

fn switch(text: &str) -> Result<bool> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" => Ok(true),
        "off" | "false" | "no" => Ok(false),
        _ => bail!("write on or off"),
    }
}

fn statistics(text: &str) -> Result<Statistics> {
    match text.to_ascii_lowercase().as_str() {
        "none" | "off" => Ok(Statistics::None),
        "chunk" => Ok(Statistics::Chunk),
        "page" => Ok(Statistics::Page),
        _ => bail!("write none, chunk or page"),
    }
}

fn page_version(text: &str) -> Result<PageVersion> {
    match text.trim_start_matches(['v', 'V']) {
        "1" | "1.0" => Ok(PageVersion::V1),
        "2" | "2.0" => Ok(PageVersion::V2),
        _ => bail!("write 1 or 2"),
    }
}

fn bloom_filter(text: &str) -> Result<(String, f64)> {
    Ok(match text.rsplit_once('=').filter(|_| !text.ends_with('"')) {
        Some((names, rate)) => (names.into(), rate.trim().parse().context("write a rate as 0.01")?),
        None => (text.into(), 0.01),
    })
}

/// The keys in a list such as `day desc, id nulls first`.
pub fn sort_keys(list: &str) -> Vec<SortKey> {
    split_names(list).into_iter().map(sort_key).collect()
}

/// A name, then perhaps SQL's words for its direction and for the place of its nulls.
fn sort_key(text: &str) -> SortKey {
    let text = text.trim();
    let before_nulls = |place| without_last_word(without_last_word(text, place)?, "nulls");
    let nulls_first = before_nulls("first").is_some();
    let text = before_nulls("first").or(before_nulls("last")).unwrap_or(text);
    let descending = without_last_word(text, "desc").is_some();
    let column = without_last_word(text, "desc").or(without_last_word(text, "asc")).unwrap_or(text);
    SortKey { column: column.into(), descending, nulls_first }
}

/// What comes before `word`, if `text` has several words and ends with that one.
fn without_last_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (rest, last) = text.rsplit_once(char::is_whitespace)?;
    last.eq_ignore_ascii_case(word).then(|| rest.trim_end())
}

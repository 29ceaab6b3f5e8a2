//! The writer's options as flags.

use anyhow::{Context, Result, bail};
use lamella_writer::{
    ColumnOptions, Compression, Encoding, Options, PageVersion, SortKey, Statistics, parse_encoding,
};

use crate::input::{size, split_names};

/// A value for one column, or for all.
type Scoped<T> = (Option<String>, T);

#[derive(clap::Args)]
pub struct Flags {
    /// none, snappy, lz4, zstd, gzip or brotli, the last three with a :LEVEL [default: zstd:1]
    #[arg(long, value_name = "[COLUMN=]CODEC", value_parser = scoped(|text| Ok(text.parse::<Compression>()?)))]
    codec: Vec<Scoped<Compression>>,
    /// plain, dictionary, rle, delta, delta_length_byte_array, delta_byte_array,
    /// byte_stream_split or alp [default: the best on a sample]
    #[arg(long, value_name = "[COLUMN=]ENCODING", value_parser = scoped(|text| Ok(parse_encoding(text)?)))]
    encoding: Vec<Scoped<Encoding>>,
    /// Use a dictionary always (on) or never (off) [default: where a sample favours it]
    #[arg(long, value_name = "[COLUMN=]on|off", value_parser = scoped(switch))]
    dictionary: Vec<Scoped<bool>>,
    /// Keep to PLAIN and dictionary encoding, which the oldest readers know
    #[arg(long)]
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
    /// The most bytes in a page, before encoding [default: 512KiB]
    #[arg(long, value_name = "[COLUMN=]SIZE", value_parser = scoped(size))]
    page_bytes: Vec<Scoped<usize>>,
    /// The size past which a dictionary is given up [default: 1MiB]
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
    pub fn options(&self) -> Options {
        let mut options = Options::default()
            .compatible(self.compatible)
            .total_order(self.total_order)
            .checksums(!self.no_checksums)
            .sorted_by(self.sorted_by.iter().flat_map(|keys| split_names(keys)).map(sort_key));
        macro_rules! set {
            ($($flag:ident => $option:ident),*) => {$(
                for (column, value) in &self.$flag {
                    options = match column {
                        Some(name) => options.column(name, ColumnOptions::default().$option(*value)),
                        None => options.$option(*value),
                    };
                }
            )*};
        }
        set!(codec => compression, encoding => encoding, dictionary => dictionary);
        set!(statistics => statistics, dictionary_bytes => dictionary_bytes);
        set!(page_rows => page_rows, page_bytes => page_bytes, page_version => page_version);
        for (names, rate) in &self.bloom_filter {
            for name in split_names(names) {
                options = options.column(name, ColumnOptions::default().bloom_filter(*rate));
            }
        }
        options = self.row_group_rows.into_iter().fold(options, Options::row_group_rows);
        self.row_group_bytes.into_iter().fold(options, Options::row_group_bytes)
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

/// A name, then perhaps SQL's words for its direction and for the place of its nulls.
fn sort_key(mut text: &str) -> SortKey {
    let mut ends_in = |words: &str| {
        let at = text.len().saturating_sub(words.len());
        let found = text.get(at..).is_some_and(|end| end.eq_ignore_ascii_case(words));
        text = if found { text[..at].trim_end() } else { text };
        found
    };
    let nulls_first = !ends_in(" nulls last") && ends_in(" nulls first");
    let descending = !ends_in(" asc") && ends_in(" desc");
    SortKey { column: text.into(), descending, nulls_first }
}

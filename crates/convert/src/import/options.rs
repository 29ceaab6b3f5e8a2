/// How text is read. The defaults work out from the file whatever it settles.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The byte between cells.
    pub delimiter: Option<u8>,
    /// The lines before the header. Given this, no title is looked for.
    pub skip_lines: Option<u64>,
    /// The first row is data, and the columns are named `column_1`, `column_2` and so on.
    pub no_header: bool,
    /// A double quote is ordinary text.
    pub no_quotes: bool,
    /// A row of empty cells is a row of nulls, and is not skipped.
    pub keep_empty_rows: bool,
    /// Cells that are null, as an empty one is, such as `NA`.
    pub nulls: Vec<String>,
    /// Columns that stay text, whatever they hold.
    pub text_columns: Vec<String>,
    /// Every column stays text.
    pub all_text: bool,
    /// What `1,234` and `1.234` mean.
    pub decimal_mark: Option<DecimalMark>,
    /// What `01/02/2024` means.
    pub date_order: Option<DateOrder>,
    /// A label of the WHATWG Encoding Standard, such as `windows-1252`. The default is UTF-8, or
    /// UTF-16 after its byte order mark.
    pub encoding: Option<String>,
    /// The threads that parse, counting the caller's. 0 means one for each core.
    pub threads: usize,
}

/// What stands before a number's fraction. The other of the two may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What comes first in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `31/01/2024`
    DayFirst,
    /// `01/31/2024`
    MonthFirst,
}

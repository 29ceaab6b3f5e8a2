use std::fmt;

/// A choice that was made in reading text, and that its user may want otherwise. Options are named
/// as the command spells them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Note {
    TitleSkipped { header_line: u64 },
    HeaderLooksLikeData { line: u64 },
    EmptyRowsSkipped { count: u64 },
    KeptAsText { column: String, line: u64, value: String },
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TitleSkipped { header_line } => write!(
                formatter,
                "the header is on line {header_line}, and what is above it was left out as a \
                 title; --skip-lines names another place"
            ),
            Self::HeaderLooksLikeData { line } => write!(
                formatter,
                "line {line} was taken for the header, but looks like data; if it is, give --no-header"
            ),
            Self::EmptyRowsSkipped { count } => write!(
                formatter,
                "rows of empty cells were left out ({count}); --keep-empty-rows keeps them as nulls"
            ),
            Self::KeptAsText { column, line, value } => {
                write!(formatter, "column {column:?} is text, because line {line} has {value:?}")?;
                if !value.contains(char::is_numeric) {
                    write!(formatter, "; if that stands for no value, give it to --null")
                } else if value.contains(',') {
                    write!(formatter, "; for decimal commas, give --decimal comma")
                } else {
                    Ok(())
                }
            }
        }
    }
}

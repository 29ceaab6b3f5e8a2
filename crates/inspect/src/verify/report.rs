//! What verifying finds.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

/// All that was found in a file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// How many findings are errors.
    pub errors: usize,
    /// How many are quirks.
    pub quirks: usize,
    /// How many are chunks that could not be checked, since their keys are missing.
    pub unchecked: usize,
    /// How many pages were read.
    pub pages: u64,
    /// How many of them have a CRC. In the others, a changed value can pass unseen.
    pub checksums: u64,
    /// Those about the whole file, then the rest by row group and column.
    pub findings: Vec<Finding>,
}

/// One way in which a file departs from the specification, or from what it says of itself.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A name for scripts to go by, such as `checksum`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The row group.
    pub row_group: Option<usize>,
    /// The leaf column's number.
    pub column: Option<usize>,
    /// Its path, joined by dots.
    pub name: Option<String>,
    /// The page's position in its chunk, counting a dictionary page.
    pub page: Option<u64>,
    /// The bytes of the file that it concerns.
    pub bytes: Option<Range<u64>>,
}

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Data cannot be read, or a reader that believes the file gives wrong answers.
    Error,
    /// A careful reader gets the right answers all the same.
    Quirk,
    /// Nothing is known to be wrong, but this part of the file could not be looked at.
    Unchecked,
}

impl Report {
    /// The report on a file that cannot even be opened.
    pub fn unopened(cause: impl ToString) -> Self {
        Self::of(vec![Finding::error("footer", cause.to_string())])
    }

    /// The report on a file whose footer is encrypted with a key that was not given.
    pub fn without_key(cause: impl ToString) -> Self {
        Self::of(vec![Finding::unchecked("needs_key", cause.to_string())])
    }

    /// Whether all of the file was checked, and no error was found.
    pub fn is_sound(&self) -> bool {
        self.errors == 0 && self.unchecked == 0
    }

    pub(super) fn of(findings: Vec<Finding>) -> Self {
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        Self {
            errors: count(Severity::Error),
            quirks: count(Severity::Quirk),
            unchecked: count(Severity::Unchecked),
            findings,
            ..Self::default()
        }
    }
}

impl Finding {
    pub(super) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            row_group: None,
            column: None,
            name: None,
            page: None,
            bytes: None,
        }
    }

    pub(super) fn quirk(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Quirk, ..Self::error(code, message) }
    }

    pub(super) fn unchecked(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Unchecked, ..Self::error(code, message) }
    }

    /// The same finding, but only a quirk if readers get past it.
    pub(super) fn quirk_if(self, is_harmless: bool) -> Self {
        Self { severity: if is_harmless { Severity::Quirk } else { self.severity }, ..self }
    }

    pub(super) fn set_column(&mut self, column: lamella_schema::Column) {
        self.column = Some(column.index());
        self.name = Some(column.path().join("."));
    }

    pub(super) fn in_column(mut self, column: lamella_schema::Column) -> Self {
        self.set_column(column);
        self
    }

    pub(super) fn in_page(self, page: &lamella_column_reader::Page) -> Self {
        Self { page: Some(page.position.number), bytes: Some(page.range()), ..self }
    }

    /// Whether it shows the file to be wrong in a way that matters to readers.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The place and the message, on one line.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = [
            self.row_group.map(|number| format!("row group {number}")),
            self.name.as_ref().map(|path| format!("column {path:?}")),
            self.page.map(|number| format!("page {number}")),
            self.bytes.as_ref().map(|bytes| format!("byte {}", bytes.start)),
        ];
        match Vec::from_iter(place.into_iter().flatten()).join(", ").as_str() {
            "" => f.write_str(&self.message),
            place => write!(f, "{place}: {}", self.message),
        }
    }
}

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
pub enum Severity {
    /// Data cannot be read, or a reader that believes the file gives wrong answers.
    Error,
    /// A careful reader gets the right answers all the same.
    Quirk,
}

impl Report {
    /// The report on a file that cannot even be opened.
    pub fn unopened(cause: impl ToString) -> Self {
        Self::of(vec![Finding::error("footer", cause.to_string())])
    }

    pub(super) fn of(findings: Vec<Finding>) -> Self {
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        Self { errors, quirks: findings.len() - errors, findings, ..Self::default() }
    }
}

impl Finding {
    pub(super) fn error(code: &'static str, message: impl Into<String>) -> Self {
        let severity = Severity::Error;
        let message = message.into();
        Self {
            severity,
            code,
            message,
            row_group: None,
            column: None,
            name: None,
            page: None,
            bytes: None,
        }
    }

    pub(super) fn quirk(code: &'static str, message: impl Into<String>) -> Self {
        Self::error(code, message).tolerated(true)
    }

    pub(super) fn tolerated(self, tolerated: bool) -> Self {
        Self { severity: if tolerated { Severity::Quirk } else { self.severity }, ..self }
    }

    pub(super) fn in_column(self, column: lamella_schema::Column) -> Self {
        Self { column: Some(column.index()), name: Some(column.path().join(".")), ..self }
    }

    pub(super) fn in_page(self, page: &lamella_column_reader::Page) -> Self {
        Self {
            page: Some(page.position.number),
            bytes: Some(page.position.offset..page.body().end),
            ..self
        }
    }

    /// Whether it is more than a quirk.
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

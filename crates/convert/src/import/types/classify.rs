//! The narrowest kind for one cell.

use super::cell::{Cell, Spelling};
use super::kind::{Choice, Kind, Resolution, Width};
use super::{moment, number};
use crate::import::options::{DateOrder, DecimalMark};

/// The conventions that hold for a whole file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    pub decimal_mark: Option<DecimalMark>,
    pub date_order: Option<DateOrder>,
    /// Spreadsheets put semicolons between cells where the comma is the decimal mark. In other files
    /// `10,5` is as likely to be a list, so it stays text.
    pub has_semicolons: bool,
}

/// The text of a cell that might be more than text. Spaces around a CSV cell do not count.
pub fn trimmed(cell: Cell, block: &[u8]) -> Option<&str> {
    let bytes = cell.bytes(block);
    str::from_utf8(if cell.is_from_csv() { bytes.trim_ascii() } else { bytes }).ok()
}

/// Whether `cell` can be a number. JSON has no spelling for NaN and the infinities but a string.
pub fn may_be_number(cell: Cell, text: &str) -> bool {
    cell.may_be_literal()
        || cell.spelling == Spelling::JsonString && matches!(text, "NaN" | "Infinity" | "-Infinity")
}

pub fn boolean(cell: Cell, block: &[u8]) -> Option<bool> {
    let bytes = cell.bytes(block).trim_ascii();
    let is_true = bytes.eq_ignore_ascii_case(b"true");
    let is_word = is_true || bytes.eq_ignore_ascii_case(b"false");
    (is_word && cell.may_be_literal()).then_some(is_true)
}

/// The narrowest kind that holds `cell`, and is no narrower than its column's kind `so_far`.
pub fn classify(cell: Cell, block: &[u8], so_far: &Kind, rules: Rules) -> Kind {
    let Some(text) = trimmed(cell, block) else { return Kind::Text };
    if cell.is_null() || cell.is_from_csv() && text.is_empty() {
        return Kind::Null;
    }
    if boolean(cell, block).is_some() {
        return Kind::Boolean;
    }
    let as_number = || number_kind(text, so_far, rules).filter(|_| may_be_number(cell, text));
    let as_moment = || moment_kind(text, cell.is_from_csv(), so_far, rules);
    as_number().or_else(as_moment).or_else(|| time_kind(text)).unwrap_or(Kind::Text)
}

fn number_kind(text: &str, so_far: &Kind, rules: Rules) -> Option<Kind> {
    let (least, known_mark) = match *so_far {
        Kind::Number { width, mark } => (width, mark.known()),
        _ => (Width::Integer, None),
    };
    let reading = |mark| {
        let mut normalized = String::new();
        number::normalize(text, mark, &mut normalized).map(|()| normalized)
    };
    let (normalized, mark) = match known_mark.or(rules.decimal_mark) {
        Some(mark) => (reading(mark)?, Choice::Known(mark)),
        None => match (reading(DecimalMark::Point), reading(DecimalMark::Comma)) {
            (Some(point), Some(comma)) if point == comma => (point, Choice::Unneeded),
            (Some(_), Some(_)) if rules.has_semicolons || text.contains(',') => {
                return Some(Kind::Number { width: least, mark: Choice::Ambiguous });
            }
            (Some(point), _) => (point, Choice::Known(DecimalMark::Point)),
            // An address such as 10.100.100.100 has the points of a number, but no comma.
            (None, Some(comma)) if rules.has_semicolons && comma.contains('.') => {
                (comma, Choice::Known(DecimalMark::Comma))
            }
            (None, Some(_)) if rules.has_semicolons => {
                return Some(Kind::Number { width: least, mark: Choice::Ambiguous });
            }
            (None, _) => return None,
        },
    };
    Some(Kind::Number { width: number::width(&normalized, least)?, mark })
}

fn moment_kind(text: &str, is_from_csv: bool, so_far: &Kind, rules: Rules) -> Option<Kind> {
    let (least, known_order) = match *so_far {
        Kind::Moment { resolution, order, .. } => (resolution, order.known()),
        _ => (Resolution::Day, None),
    };
    let reading = |order| moment::local_moment(text, order);
    let (moment, order) = match known_order.or(rules.date_order) {
        _ if !is_from_csv => (moment::iso_moment(text.as_bytes())?, Choice::Unneeded),
        Some(order) => (reading(order)?, Choice::Known(order)),
        None => match (reading(DateOrder::DayFirst), reading(DateOrder::MonthFirst)) {
            (Some(day_first), Some(other)) if day_first == other => (day_first, Choice::Unneeded),
            (Some(day_first), Some(_)) => (day_first, Choice::Ambiguous),
            (Some(day_first), None) => (day_first, Choice::Known(DateOrder::DayFirst)),
            (None, month_first) => (month_first?, Choice::Known(DateOrder::MonthFirst)),
        },
    };
    let has_offset = moment.offset.is_some();
    let resolutions = [Resolution::Day, Resolution::Microsecond, Resolution::Nanosecond];
    let holds = |&it: &Resolution| it >= least && moment::ticks(moment, it, has_offset).is_some();
    Some(Kind::Moment { resolution: resolutions.into_iter().find(holds)?, has_offset, order })
}

fn time_kind(text: &str) -> Option<Kind> {
    let holds =
        |&resolution: &Resolution| moment::time_ticks(text.as_bytes(), resolution).is_some();
    let resolution = [Resolution::Microsecond, Resolution::Nanosecond].into_iter().find(holds)?;
    Some(Kind::Time { resolution })
}

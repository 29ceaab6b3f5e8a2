//! A leaf column, and its stored values as text.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{DECIMAL256_MAX_PRECISION, DataType};
use lamella::Footer;
use lamella_predicate::Leaf;
use lamella_schema::LogicalType;

use crate::model::Scalar;

/// The most bytes of a value that its text shows.
const SHOWN: usize = 200;

pub(crate) struct Column<'a> {
    pub field: lamella_schema::Column<'a>,
    pub data_type: &'a DataType,
    /// What its statistics are worth.
    pub leaf: Leaf,
}

impl<'a> Column<'a> {
    pub fn new(footer: &'a Footer, number: usize, data_type: &'a DataType) -> Self {
        let field = footer.schema().column(number);
        let leaf = Leaf::new(footer, number, data_type);
        Self { field, data_type, leaf }
    }

    pub fn name(&self) -> String {
        self.field.path().join(".")
    }

    pub fn is_text(&self) -> bool {
        self.data_type.is_string()
    }

    /// The logical value that `plain` stands for, or else its bytes in hexadecimal.
    pub fn scalar(&self, plain: &[u8]) -> Scalar {
        if let (Some(LogicalType::Uuid), 16) = (self.field.logical_type(), plain.len()) {
            let text = [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&plain[part]));
            return Scalar { text: text.join("-"), number: None };
        }
        let typed = self
            .leaf
            .scalar(plain)
            .filter(|it| it.data_type().is_primitive() || it.as_boolean_opt().is_some());
        typed.and_then(typed_scalar).unwrap_or_else(|| Scalar {
            text: if self.is_text() { text_or_hex(plain, SHOWN) } else { hex(plain, SHOWN) },
            number: None,
        })
    }

    /// The same, as it would stand in a sentence or a record: text in quotes.
    pub fn literal(&self, plain: &[u8]) -> String {
        self.quote(self.scalar(plain).text)
    }

    pub fn quote(&self, text: String) -> String {
        if self.is_text() { format!("{text:?}") } else { text }
    }
}

fn typed_scalar(value: ArrayRef) -> Option<Scalar> {
    let number = match value.data_type() {
        DataType::Date32 | DataType::Time32(_) => cast(&value, &DataType::Int32).ok()?,
        temporal if temporal.is_temporal() => cast(&value, &DataType::Int64).ok()?,
        _ => value.clone(),
    };
    let (shown, suffix) = match *value.data_type() {
        // An instant is shown in UTC, which takes no table of zones.
        DataType::Timestamp(unit, Some(_)) => {
            (cast(&number, &DataType::Timestamp(unit, None)).ok()?, "Z")
        }
        // Real files hold more digits than their precision.
        DataType::Decimal32(_, scale)
        | DataType::Decimal64(_, scale)
        | DataType::Decimal128(_, scale) => {
            (cast(&value, &DataType::Decimal256(DECIMAL256_MAX_PRECISION, scale)).ok()?, "")
        }
        _ => (value, ""),
    };
    let display = |array: &dyn Array| {
        let formatter = ArrayFormatter::try_new(array, &FormatOptions::new()).ok()?;
        formatter.value(0).try_to_string().ok()
    };
    // A date beyond the calendar, or a negative time, is shown as its number.
    let text = display(&shown).map(|text| text + suffix).or_else(|| display(&number))?;
    let number =
        cast(&number, &DataType::Float64).ok().map(|it| it.as_primitive::<Float64Type>().value(0));
    Some(Scalar { text, number: number.filter(|number| number.is_finite()) })
}

/// Up to `most` of `bytes`: as they are if they are UTF-8.
pub(crate) fn text_or_hex(bytes: &[u8], most: usize) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if text.len() <= most => text.into(),
        Ok(text) => format!("{}…", &text[..text.floor_char_boundary(most)]),
        Err(_) => hex(bytes, most),
    }
}

fn hex(bytes: &[u8], most: usize) -> String {
    let shown = &bytes[..bytes.len().min(most / 2)];
    format!("0x{}{}", hex::encode(shown), if shown.len() < bytes.len() { "…" } else { "" })
}

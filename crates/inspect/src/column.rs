//! A leaf column, and its stored values as text.

use arrow_array::TimestampMicrosecondArray;
use arrow_schema::{DataType, Field};
use lamella::Footer;
use lamella_predicate::Leaf;
use lamella_schema::LogicalType;
use lamella_statistics::{ColumnTrust, SortOrder};
use lamella_value_text::print;
use serde::Serialize;

/// The most bytes of a value's text that are shown.
pub(crate) const SHOWN: usize = 200;

/// A logical value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scalar {
    /// As `lamella cat` prints it, except that a long value ends in `…`. Bytes that are no value of
    /// the column's type are in hexadecimal, after `0x`.
    pub text: String,
    /// Its place on a chart's axis, for a finite number or a time.
    pub number: Option<f64>,
}

pub(crate) struct LeafColumn<'a> {
    pub field: lamella_schema::Column<'a>,
    /// Its Arrow form, which is never a dictionary.
    pub arrow_field: &'a Field,
    /// How its stored values compare.
    pub order: SortOrder,
    /// What filters make of it.
    pub leaf: Leaf,
}

impl<'a> LeafColumn<'a> {
    pub fn new(footer: &'a Footer, number: usize, arrow_field: &'a Field) -> Self {
        let field = footer.schema().column(number);
        let leaf = Leaf::new(footer, number, arrow_field.data_type());
        let order = match leaf.sort_order() {
            // Only `ARROW:schema` may say that an integer is unsigned.
            Some(order @ SortOrder::Integer { .. }) => order,
            _ => SortOrder::of_storage(field),
        };
        Self { field, arrow_field, order, leaf }
    }

    /// Its path, joined by dots.
    pub fn name(&self) -> String {
        self.field.path().join(".")
    }

    pub fn data_type(&self) -> &DataType {
        self.arrow_field.data_type()
    }

    pub fn is_text(&self) -> bool {
        self.data_type().is_string()
    }

    /// Whether its values are bytes that mean nothing more.
    pub fn is_binary(&self) -> bool {
        self.data_type().is_binary()
            && !self.is_geometry()
            && self.field.logical_type() != Some(&LogicalType::Uuid)
    }

    pub fn is_geometry(&self) -> bool {
        use LogicalType::{Geography, Geometry};
        matches!(self.field.logical_type(), Some(Geometry(_) | Geography(_)))
            || self.arrow_field.extension_type_name() == Some("geoarrow.wkb")
    }

    /// Which of its statistics can be believed.
    pub fn trust(&self) -> &ColumnTrust {
        self.leaf.trust()
    }

    /// The logical value that the PLAIN bytes stand for.
    pub fn scalar(&self, plain: &[u8]) -> Scalar {
        let text = self.text(plain);
        let number = if self.data_type().is_temporal() {
            self.order.rank(plain).map(|units| units as f64)
        } else if self.data_type().is_numeric() {
            text.parse().ok().filter(|number: &f64| number.is_finite())
        } else {
            None
        };
        Scalar { text, number }
    }

    /// The [`Scalar::text`] of the PLAIN bytes.
    pub fn text(&self, plain: &[u8]) -> String {
        // A byte array may be huge, or a bound that is cut short, so no array is built of it.
        if self.is_text() {
            return text_or_hex(plain, SHOWN);
        }
        if self.is_binary() {
            return hexadecimal(plain, SHOWN);
        }
        let printed = match self.leaf.scalar(plain) {
            _ if self.overflows_its_type(plain) => None,
            Some(array) => print::text(self.arrow_field, &array, 0).ok().flatten(),
            None => self.far_timestamp(plain),
        };
        match printed {
            Some(text) => shortened(&text, SHOWN),
            None => format!("0x{}", hexadecimal(plain, SHOWN)),
        }
    }

    /// Whether an 8-bit or 16-bit integer is stored with more bits than it has, as some bounds are.
    fn overflows_its_type(&self, plain: &[u8]) -> bool {
        let SortOrder::Integer { signed, bits: 8 | 16 } = self.order else { return false };
        let as_stored = SortOrder::Integer { signed, bits: 32 };
        plain.len() == 4 && self.order.rank(plain) != as_stored.rank(plain)
    }

    /// An INT96 timestamp that 64 bits do not hold in the column's unit.
    fn far_timestamp(&self, plain: &[u8]) -> Option<String> {
        let DataType::Timestamp(_, zone) = self.data_type() else { return None };
        if self.order != SortOrder::Int96 {
            return None;
        }
        let microseconds: i64 = self.order.rank(plain)?.div_euclid(1000).try_into().ok()?;
        let array = TimestampMicrosecondArray::from(vec![microseconds]);
        print::text(self.arrow_field, &array.with_timezone_opt(zone.clone()), 0).ok()?
    }

    /// The value as it would stand in a sentence or a record.
    pub fn literal(&self, plain: &[u8]) -> String {
        self.quote(&self.text(plain))
    }

    /// Puts a value's `text` in quotes if this is a column of text.
    pub fn quote(&self, text: &str) -> String {
        if !self.is_text() {
            return text.into();
        }
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    }
}

/// `bytes` as they are if they are UTF-8, and otherwise in hexadecimal. About `most` bytes are shown.
pub(crate) fn text_or_hex(bytes: &[u8], most: usize) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => shortened(text, most),
        Err(_) => format!("0x{}", hexadecimal(bytes, most)),
    }
}

fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(most)])
}

/// Up to `most` digits of `bytes`.
pub(crate) fn hexadecimal(bytes: &[u8], most: usize) -> String {
    if bytes.len() <= most / 2 {
        return hex::encode(bytes);
    }
    format!("{}…", hex::encode(&bytes[..most / 2]))
}

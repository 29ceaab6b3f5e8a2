//! What the reader gives: values as they are stored, before any logical type is applied.

use std::fmt::{self, Display, Formatter};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Boolean(bool),
    Int32(i32),
    Int64(i64),
    Float(f32),
    Double(f64),
    /// A byte array of fixed length or not, or an `INT96`.
    Bytes(Vec<u8>),
    /// A list, or the entries of a map.
    List(Vec<Value>),
    /// A record, a struct or an entry of a map, with the name of each field.
    Group(Vec<(String, Value)>),
}

/// What a column stores for each value, null and empty list.
pub struct Entry {
    /// How many of the lists around it continue from the entry before. 0 starts a record.
    pub repetition: u8,
    /// How many of the optional and repeated fields on its path are present.
    pub definition: u8,
    /// [`Value::Null`] unless all of them are.
    pub value: Value,
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(value) => value.fmt(f),
            Self::Int32(value) => value.fmt(f),
            Self::Int64(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
            Self::Bytes(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Self::List(elements) => {
                let elements: Vec<_> = elements.iter().map(Self::to_string).collect();
                write!(f, "[{}]", elements.join(", "))
            }
            Self::Group(fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|(name, value)| format!("{name:?}: {value}")).collect();
                write!(f, "{{{}}}", fields.join(", "))
            }
        }
    }
}

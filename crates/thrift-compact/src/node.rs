//! The tree that [`describe`](crate::describe) gives.

use std::fmt;
use std::ops::Range;

/// A value and where it lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    /// The id of a field; `None` for an element or the root.
    pub id: Option<i16>,
    /// The name of a field, if it is declared with this id and wire type.
    pub name: Option<&'static str>,
    /// Its bytes in the input, a field's header included.
    pub span: Range<usize>,
    /// What they say.
    pub value: Value<'a>,
}

/// The content of a [`Node`]. `Display` gives one line, with control characters escaped.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the scalars need no more than their names")]
pub enum Value<'a> {
    Bool(bool),
    Integer(i64),
    Double(f64),
    /// A value of a declared enum. One with no name is an `Integer`.
    Enum(&'static str, i32),
    /// Declared as text, and UTF-8.
    Text(&'a str),
    /// Any other bytes, or a UUID.
    Binary(&'a [u8]),
    /// A list or a set.
    List(Vec<Node<'a>>),
    /// Keys and values in turn.
    Map(Vec<Node<'a>>),
    /// A struct or union, with its name if it is declared.
    Struct(Option<&'static str>, Vec<Node<'a>>),
    /// A collection or struct that [`describe_part`](crate::describe_part) did not open, and what it is called.
    Folded(&'static str),
}

impl<'a> Node<'a> {
    /// The fields or elements directly below.
    pub fn children(&self) -> &[Node<'a>] {
        match &self.value {
            Value::List(nodes) | Value::Map(nodes) | Value::Struct(_, nodes) => nodes,
            _ => &[],
        }
    }

    /// The field called `name`.
    pub fn field(&self, name: &str) -> Option<&Node<'a>> {
        self.children().iter().find(|child| child.name == Some(name))
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
            Self::Enum(name, _) => name.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Binary(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Self::List(elements) => write!(f, "list of {}", elements.len()),
            Self::Map(nodes) => write!(f, "map of {}", nodes.len() / 2),
            Self::Struct(name, _) => name.unwrap_or("struct").fmt(f),
            Self::Folded(name) => name.fmt(f),
        }
    }
}

//! Any value as a tree of names, values and byte spans.

use std::fmt;
use std::ops::Range;

use crate::{Error, FieldHeader, Reader, Thrift, WireType};

/// What a declaration knows that the bytes do not.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Nothing.
    Bare,
    /// The bytes are meant as UTF-8.
    Text,
    /// The name of each value.
    Enum(fn(i32) -> Option<&'static str>),
    /// The shape of a list's or set's elements.
    List(fn() -> Shape),
    /// The shapes of keys and values.
    Map([fn() -> Shape; 2]),
    /// The name of a struct or union, and its field for each id.
    Struct(&'static str, fn(i16) -> Option<FieldShape>),
}

/// A declared field.
#[derive(Clone, Copy, Debug)]
pub struct FieldShape {
    name: &'static str,
    wire_type: WireType,
    shape: Shape,
}

impl FieldShape {
    /// A field of type `T`.
    pub fn of<'a, T: Thrift<'a>>(name: &'static str) -> Self {
        Self { name, wire_type: T::WIRE_TYPE, shape: T::shape() }
    }
}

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
#[allow(missing_docs)]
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
    /// A collection or struct that [`describe_part`] did not open, and what it is called.
    Folded(&'static str),
}

/// Describes the `T` that `input` starts with. Unknown fields are included and required ones may
/// be missing. With [`Empty`](crate::Empty) for `T` it describes any struct, without names.
pub fn describe<'a, T: Thrift<'a>>(input: &'a [u8]) -> Result<Node<'a>, Error> {
    describe_part::<T>(input, &[], usize::MAX)
}

/// Like [`describe`], but opens only the way down `path`, which gives the position of a child at
/// each step, and `depth` levels from there. The rest is [`Value::Folded`].
pub fn describe_part<'a, T: Thrift<'a>>(
    input: &'a [u8],
    path: &[usize],
    depth: usize,
) -> Result<Node<'a>, Error> {
    element(&mut Reader::new(input), T::WIRE_TYPE, T::shape(), Focus { path, depth })
}

/// What is to be opened of a value.
#[derive(Clone, Copy)]
struct Focus<'p> {
    path: &'p [usize],
    depth: usize,
}

impl Focus<'_> {
    fn child(self, position: usize) -> Self {
        match self.path {
            [] => Self { depth: self.depth - 1, ..self },
            [next, path @ ..] if *next == position => Self { path, ..self },
            _ => Self { path: &[], depth: 0 },
        }
    }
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

fn element<'a>(
    reader: &mut Reader<'a>,
    wire: WireType,
    shape: Shape,
    focus: Focus,
) -> Result<Node<'a>, Error> {
    let start = reader.position();
    let value = value(reader, wire, shape, focus)?;
    Ok(Node { id: None, name: None, span: start..reader.position(), value })
}

fn value<'a>(
    reader: &mut Reader<'a>,
    wire: WireType,
    shape: Shape,
    focus: Focus,
) -> Result<Value<'a>, Error> {
    Ok(match wire {
        WireType::List | WireType::Set | WireType::Map | WireType::Struct
            if focus.path.is_empty() && focus.depth == 0 =>
        {
            reader.skip(wire)?;
            Value::Folded(match shape {
                Shape::Struct(name, _) => name,
                _ if wire == WireType::Struct => "struct",
                _ => "collection",
            })
        }
        WireType::Bool => Value::Bool(reader.read()?),
        WireType::I8 => Value::Integer(reader.read::<i8>()?.into()),
        WireType::I16 | WireType::I32 | WireType::I64 => match (reader.zigzag()?, shape) {
            (n, Shape::Enum(name)) => {
                name(n as i32).map_or(Value::Integer(n), |name| Value::Enum(name, n as i32))
            }
            (n, _) => Value::Integer(n),
        },
        WireType::Double => Value::Double(reader.read()?),
        WireType::Uuid => Value::Binary(reader.bytes(16)?),
        WireType::Binary => match (reader.read()?, shape) {
            (bytes, Shape::Text) => str::from_utf8(bytes).map_or(Value::Binary(bytes), Value::Text),
            (bytes, _) => Value::Binary(bytes),
        },
        WireType::List | WireType::Set => {
            let (len, wire) = reader.list_header()?;
            let shape = if let Shape::List(shape) = shape { shape() } else { Shape::Bare };
            Value::List(
                reader.nested(|r| {
                    (0..len).map(|n| element(r, wire, shape, focus.child(n))).collect()
                })?,
            )
        }
        WireType::Map => {
            let (len, wires) = reader.map_header()?;
            let shapes = if let Shape::Map(s) = shape { s.map(|s| s()) } else { [Shape::Bare; 2] };
            Value::Map(reader.nested(|r| {
                (0..2 * len)
                    .map(|n| element(r, wires[n % 2], shapes[n % 2], focus.child(n)))
                    .collect()
            })?)
        }
        WireType::Struct => match shape {
            Shape::Struct(name, known) => {
                Value::Struct(Some(name), reader.nested(|r| fields(r, known, focus))?)
            }
            _ => Value::Struct(None, reader.nested(|r| fields(r, |_| None, focus))?),
        },
    })
}

fn fields<'a>(
    reader: &mut Reader<'a>,
    declared: fn(i16) -> Option<FieldShape>,
    focus: Focus,
) -> Result<Vec<Node<'a>>, Error> {
    let mut nodes = Vec::new();
    let mut last_id = 0;
    let mut start = reader.position();
    while let Some(FieldHeader { id, wire_type, is_true }) = reader.next_field(&mut last_id)? {
        let field = declared(id).filter(|field| field.wire_type == wire_type);
        let value = match wire_type {
            WireType::Bool => Value::Bool(is_true),
            _ => value(
                reader,
                wire_type,
                field.map_or(Shape::Bare, |field| field.shape),
                focus.child(nodes.len()),
            )?,
        };
        let name = field.map(|field| field.name);
        nodes.push(Node { id: Some(id), name, span: start..reader.position(), value });
        start = reader.position();
    }
    Ok(nodes)
}

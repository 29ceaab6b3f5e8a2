//! Any value as a tree of names, values and byte spans.

use crate::decode::Reader;
use crate::error::Error;
use crate::node::{Node, Value};
use crate::shape::{FieldShape, Shape};
use crate::thrift::Thrift;
use crate::wire::{FieldHeader, WireType};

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
    fn opens_nothing(self) -> bool {
        self.path.is_empty() && self.depth == 0
    }

    /// What is to be opened of the child at `position`.
    fn child(self, position: usize) -> Self {
        match self.path {
            [] => Self { depth: self.depth - 1, ..self },
            [next, path @ ..] if *next == position => Self { path, ..self },
            _ => Self { path: &[], depth: 0 },
        }
    }
}

fn element<'a>(
    reader: &mut Reader<'a>,
    wire_type: WireType,
    shape: Shape,
    focus: Focus,
) -> Result<Node<'a>, Error> {
    let start = reader.position();
    let value = value(reader, wire_type, shape, focus)?;
    Ok(Node { id: None, name: None, span: start..reader.position(), value })
}

fn value<'a>(
    reader: &mut Reader<'a>,
    wire_type: WireType,
    shape: Shape,
    focus: Focus,
) -> Result<Value<'a>, Error> {
    Ok(match wire_type {
        WireType::List | WireType::Set | WireType::Map | WireType::Struct
            if focus.opens_nothing() =>
        {
            reader.skip(wire_type)?;
            Value::Folded(match shape {
                Shape::Struct(name, _) => name,
                _ if wire_type == WireType::Struct => "struct",
                _ => "collection",
            })
        }
        WireType::Bool => Value::Bool(reader.read()?),
        WireType::I8 => Value::Integer(reader.read::<i8>()?.into()),
        WireType::I16 | WireType::I32 | WireType::I64 => integer(reader.zigzag()?, shape),
        WireType::Double => Value::Double(reader.read()?),
        WireType::Uuid => Value::Binary(reader.bytes(16)?),
        WireType::Binary => match (reader.read()?, shape) {
            (bytes, Shape::Text) => str::from_utf8(bytes).map_or(Value::Binary(bytes), Value::Text),
            (bytes, _) => Value::Binary(bytes),
        },
        WireType::List | WireType::Set => Value::List(list_elements(reader, shape, focus)?),
        WireType::Map => Value::Map(map_entries(reader, shape, focus)?),
        WireType::Struct => match shape {
            Shape::Struct(name, declared) => {
                Value::Struct(Some(name), reader.nested(|reader| fields(reader, declared, focus))?)
            }
            _ => Value::Struct(None, reader.nested(|reader| fields(reader, |_| None, focus))?),
        },
    })
}

/// A number, by its name if it is the value of a declared enum.
fn integer(number: i64, shape: Shape) -> Value<'static> {
    if let Shape::Enum(name_of) = shape
        && let Some(name) = name_of(number as i32)
    {
        return Value::Enum(name, number as i32);
    }
    Value::Integer(number)
}

fn list_elements<'a>(
    reader: &mut Reader<'a>,
    shape: Shape,
    focus: Focus,
) -> Result<Vec<Node<'a>>, Error> {
    let (len, wire_type) = reader.list_header()?;
    let shape = if let Shape::List(of_elements) = shape { of_elements() } else { Shape::Bare };
    reader.nested(|reader| {
        (0..len).map(|position| element(reader, wire_type, shape, focus.child(position))).collect()
    })
}

/// Keys and values in turn.
fn map_entries<'a>(
    reader: &mut Reader<'a>,
    shape: Shape,
    focus: Focus,
) -> Result<Vec<Node<'a>>, Error> {
    let (len, wire_types) = reader.map_header()?;
    let shapes = match shape {
        Shape::Map([of_keys, of_values]) => [of_keys(), of_values()],
        _ => [Shape::Bare; 2],
    };
    reader.nested(|reader| {
        let key_or_value = |position: usize| {
            element(reader, wire_types[position % 2], shapes[position % 2], focus.child(position))
        };
        (0..2 * len).map(key_or_value).collect()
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
        let shape = field.map_or(Shape::Bare, |field| field.shape);
        let value = match wire_type {
            WireType::Bool => Value::Bool(is_true),
            _ => value(reader, wire_type, shape, focus.child(nodes.len()))?,
        };
        let name = field.map(|field| field.name);
        nodes.push(Node { id: Some(id), name, span: start..reader.position(), value });
        start = reader.position();
    }
    Ok(nodes)
}

//! What a declaration tells [`describe`](crate::describe) about a type.

use crate::wire::WireType;

/// What a declaration knows that the bytes do not.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Nothing more than the wire type.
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
    pub(crate) name: &'static str,
    pub(crate) wire_type: WireType,
    pub(crate) shape: Shape,
}

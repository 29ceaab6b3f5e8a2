//! The constants of the protocol.

/// How deep collections and undeclared structs may nest.
pub const MAX_DEPTH: u8 = 64;

/// Ends a struct.
pub(crate) const STOP: u8 = 0;
/// A boolean: the type nibble of a field, or the whole byte of a list element.
pub(crate) const TRUE: u8 = 1;
pub(crate) const FALSE: u8 = 2;
/// In a list header's count nibble: the real count follows.
pub(crate) const LONG_LIST: u8 = 15;

/// How a value is laid out, which is all it takes to skip it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs, reason = "the names are Thrift's")]
pub enum WireType {
    Bool = 1,
    I8 = 3,
    I16 = 4,
    I32 = 5,
    I64 = 6,
    Double = 7,
    Binary = 8,
    List = 9,
    Set = 10,
    Map = 11,
    Struct = 12,
    Uuid = 13,
}

impl WireType {
    /// The type that the low four bits of `byte` name.
    #[inline(always)]
    pub(crate) fn from_nibble(byte: u8) -> Option<Self> {
        Some(match byte & 0x0F {
            TRUE | FALSE => Self::Bool,
            3 => Self::I8,
            4 => Self::I16,
            5 => Self::I32,
            6 => Self::I64,
            7 => Self::Double,
            8 => Self::Binary,
            9 => Self::List,
            10 => Self::Set,
            11 => Self::Map,
            12 => Self::Struct,
            13 => Self::Uuid,
            _ => return None,
        })
    }

    #[inline(always)]
    pub(crate) fn is_varint(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    /// Whether elements labelled `self` have the same layout as `wanted` ones.
    #[inline]
    pub(crate) fn reads_as(self, wanted: Self) -> bool {
        self == wanted || (self.is_varint() && wanted.is_varint())
    }
}

/// What precedes each value in a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldHeader {
    /// The field's number in its struct.
    pub id: i16,
    /// The layout of its value.
    pub wire_type: WireType,
    /// A boolean field has no body: its value is here.
    pub is_true: bool,
}

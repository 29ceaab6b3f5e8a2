use std::borrow::Cow;

use lamella_thrift_compact::{thrift_enum, thrift_struct};

use crate::LogicalType;

thrift_enum! {
    /// How a column's values are stored.
    #[derive(Default)]
    pub enum PhysicalType {
        #[default]
        0: Boolean as "BOOLEAN",
        1: Int32 as "INT32",
        2: Int64 as "INT64",
        /// Deprecated: a timestamp, as nanoseconds of the day and then a Julian day.
        3: Int96 as "INT96",
        4: Float as "FLOAT",
        5: Double as "DOUBLE",
        6: ByteArray as "BYTE_ARRAY",
        7: FixedLenByteArray as "FIXED_LEN_BYTE_ARRAY",
    }

    /// How many times a field occurs in its parent.
    pub enum Repetition {
        0: Required as "REQUIRED",
        1: Optional as "OPTIONAL",
        2: Repeated as "REPEATED",
    }

    /// The annotations that came before [`LogicalType`].
    pub enum ConvertedType {
        0: Utf8 as "UTF8",
        1: Map as "MAP",
        2: MapKeyValue as "MAP_KEY_VALUE",
        3: List as "LIST",
        4: Enum as "ENUM",
        5: Decimal as "DECIMAL",
        6: Date as "DATE",
        7: TimeMillis as "TIME_MILLIS",
        8: TimeMicros as "TIME_MICROS",
        9: TimestampMillis as "TIMESTAMP_MILLIS",
        10: TimestampMicros as "TIMESTAMP_MICROS",
        11: Uint8 as "UINT_8",
        12: Uint16 as "UINT_16",
        13: Uint32 as "UINT_32",
        14: Uint64 as "UINT_64",
        15: Int8 as "INT_8",
        16: Int16 as "INT_16",
        17: Int32 as "INT_32",
        18: Int64 as "INT_64",
        19: Json as "JSON",
        20: Bson as "BSON",
        21: Interval as "INTERVAL",
    }
}

thrift_struct! {
    /// One node of the schema as stored. A footer lists them depth first, from the root.
    #[derive(Default, Eq)]
    pub struct SchemaElement<'a> {
        /// Set on leaves.
        1: optional physical_type as "type": PhysicalType,
        /// The width of a fixed-length byte array.
        2: optional type_length: i32,
        3: optional repetition_type: Repetition,
        4: expected name: Cow<'a, str>,
        /// Set on groups.
        5: optional num_children: i32,
        6: optional converted_type: ConvertedType,
        /// Of a converted decimal.
        7: optional scale: i32,
        /// Of a converted decimal.
        8: optional precision: i32,
        /// The field's number in the writer's own schema language.
        9: optional field_id: i32,
        10: optional logical_type as "logicalType": LogicalType,
    }
}

impl<'a> SchemaElement<'a> {
    /// A column.
    pub fn leaf(name: impl Into<Cow<'a, str>>, repetition: Repetition, of: PhysicalType) -> Self {
        Self { physical_type: Some(of), ..Self::named(name.into(), repetition) }
    }

    /// A column of byte arrays that are all `length` long.
    pub fn fixed(name: impl Into<Cow<'a, str>>, repetition: Repetition, length: i32) -> Self {
        let leaf = Self::leaf(name, repetition, PhysicalType::FixedLenByteArray);
        Self { type_length: Some(length), ..leaf }
    }

    /// A group of the next `children` fields.
    pub fn group(name: impl Into<Cow<'a, str>>, repetition: Repetition, children: i32) -> Self {
        Self { num_children: Some(children), ..Self::named(name.into(), repetition) }
    }

    fn named(name: Cow<'a, str>, repetition: Repetition) -> Self {
        Self { name, repetition_type: Some(repetition), ..Self::default() }
    }
}

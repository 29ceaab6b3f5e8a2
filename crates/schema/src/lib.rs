#![doc = include_str!("../README.md")]

mod annotation;
mod builder;
mod element;
mod error;
mod field;
mod logical_type;
mod nesting;
mod spelling;
mod text;
mod tree;

pub use element::{ConvertedType, PhysicalType, Repetition, SchemaElement};
pub use error::Error;
pub use field::{Column, Field};
pub use logical_type::{
    DecimalType, EdgeInterpolationAlgorithm, GeographyType, GeometryType, IntType, LogicalType,
    TimeType, TimeUnit, TimestampType, VariantType,
};
pub use nesting::Nesting;
pub use spelling::edit_distance;
pub use tree::{DEFAULT_DEPTH, MAX_DEPTH, Schema};

//! The types that text is read as, and how two of them widen to one.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, TimeUnit};

use crate::import::options::{DateOrder, DecimalMark};

/// The digits of the widest decimal that every reader takes.
pub const DECIMAL_DIGITS: u8 = 38;
/// Nested objects with more different keys than this are maps in all but name, and stay JSON.
pub const MOST_NESTED_KEYS: usize = 200;

/// The type of a column, with how its values are spelled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// No value has been seen.
    #[default]
    Null,
    Boolean,
    Number {
        width: Width,
        mark: Choice<DecimalMark>,
    },
    Moment {
        resolution: Resolution,
        has_offset: bool,
        order: Choice<DateOrder>,
    },
    Time {
        resolution: Resolution,
    },
    List(Box<Kind>),
    Struct(Vec<(String, Kind)>),
    Text,
    /// Values that share no other type, as JSON.
    Json,
}

/// The types for numbers, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Integer,
    Float,
    Decimal { scale: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resolution {
    Day,
    Microsecond,
    Nanosecond,
}

/// What a column's values show of a convention, such as the order of day and month.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice<T> {
    /// No value depends on it.
    Unneeded,
    /// Some value depends on it, and none settles it.
    Ambiguous,
    Known(T),
}

impl<T: PartialEq + Copy> Choice<T> {
    /// `None` if the two contradict each other.
    fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Known(ours), Self::Known(theirs)) => (ours == theirs).then_some(self),
            (Self::Known(_), _) | (_, Self::Unneeded) => Some(self),
            _ => Some(other),
        }
    }

    pub fn known(self) -> Option<T> {
        if let Self::Known(choice) = self { Some(choice) } else { None }
    }
}

impl Resolution {
    pub fn unit(self) -> TimeUnit {
        if self == Self::Nanosecond { TimeUnit::Nanosecond } else { TimeUnit::Microsecond }
    }
}

impl Kind {
    /// The narrowest kind that might hold the values of both. Whether it does, only parsing them
    /// again can tell: not every integer is a float.
    pub fn join(&self, other: &Self) -> Self {
        use Kind::*;

        match (self, other) {
            _ if self == other => self.clone(),
            (Null, kind) | (kind, Null) => kind.clone(),
            (Number { width, mark }, Number { width: other_width, mark: other_mark }) => {
                let width = *width.max(other_width);
                mark.join(*other_mark).map_or(Text, |mark| Number { width, mark })
            }
            (
                &Moment { resolution, has_offset, order },
                &Moment { resolution: other_resolution, has_offset: other_has, order: other_order },
            ) if has_offset == other_has => {
                let resolution = resolution.max(other_resolution);
                order.join(other_order).map_or(Text, |order| Moment {
                    resolution,
                    has_offset,
                    order,
                })
            }
            (Time { .. }, Time { .. }) => Time { resolution: Resolution::Nanosecond },
            (List(ours), List(theirs)) => List(Box::new(ours.join(theirs))),
            (Struct(ours), Struct(theirs)) => match join_members(ours, theirs) {
                members if members.len() > MOST_NESTED_KEYS => Json,
                members => Struct(members),
            },
            (List(_) | Struct(_) | Json, _) | (_, List(_) | Struct(_) | Json) => Json,
            _ => Text,
        }
    }

    /// Whether the values cannot be read until a convention is settled.
    pub fn is_ambiguous(&self) -> bool {
        matches!(
            self,
            Self::Number { mark: Choice::Ambiguous, .. }
                | Self::Moment { order: Choice::Ambiguous, .. }
        )
    }

    pub fn field(&self, name: &str) -> Field {
        let data_type = match *self {
            // Spark cannot read a column of no type, and Parquet has no struct without fields.
            Self::Null | Self::Text => DataType::Utf8,
            Self::Json => return json_field(name),
            Self::Struct(ref members) if members.is_empty() => return json_field(name),
            Self::Boolean => DataType::Boolean,
            Self::Number { width: Width::Integer, .. } => DataType::Int64,
            Self::Number { width: Width::Float, .. } => DataType::Float64,
            Self::Number { width: Width::Decimal { scale }, .. } => {
                DataType::Decimal128(DECIMAL_DIGITS, scale as i8)
            }
            Self::Moment { resolution: Resolution::Day, .. } => DataType::Date32,
            Self::Moment { resolution, has_offset, .. } => {
                DataType::Timestamp(resolution.unit(), has_offset.then(|| "UTC".into()))
            }
            Self::Time { resolution } => DataType::Time64(resolution.unit()),
            Self::List(ref element) => DataType::List(element.field("element").into()),
            Self::Struct(ref members) => {
                DataType::Struct(members.iter().map(|(name, kind)| kind.field(name)).collect())
            }
        };
        Field::new(name, data_type, true)
    }
}

fn json_field(name: &str) -> Field {
    let extension = [("ARROW:extension:name", "arrow.json"), ("ARROW:extension:metadata", "")];
    Field::new(name, DataType::Utf8, true).with_metadata(extension)
}

/// The members of both, in the order of their first mention.
pub fn join_members(ours: &[(String, Kind)], theirs: &[(String, Kind)]) -> Vec<(String, Kind)> {
    let places: HashMap<&str, usize> =
        ours.iter().enumerate().map(|(place, (name, _))| (name.as_str(), place)).collect();
    let mut members = ours.to_vec();
    for (name, kind) in theirs {
        match places.get(name.as_str()) {
            Some(&place) => members[place].1 = members[place].1.join(kind),
            None => members.push((name.clone(), kind.clone())),
        }
    }
    members
}

//! The `message { ... }` notation of the format's documents.

use std::fmt::{self, Display, Formatter, Write};

use crate::{Field, LogicalType, PhysicalType, Schema, TimeType, TimestampType};

impl Display for Schema {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "message {}", Printable(self.root().name()))?;
        write_children(self.root(), 0, f)
    }
}

fn write_children(group: Field<'_>, indent: usize, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, " {{")?;
    for child in group.children() {
        write_field(child, indent + 2, f)?;
    }
    write!(f, "{:indent$}}}", "")
}

fn write_field(field: Field<'_>, indent: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let kind = match field.as_column().map(|column| (column.physical_type(), column.type_length()))
    {
        None => "group".into(),
        Some((PhysicalType::ByteArray, _)) => "binary".into(),
        Some((fixed @ PhysicalType::FixedLenByteArray, length)) => format!("{fixed}({length})"),
        Some((other, _)) => other.to_string(),
    };
    let declaration = format!("{} {kind}", field.repetition()).to_lowercase();
    write!(f, "{:indent$}{declaration} {}", "", Printable(field.name()))?;

    let stored = field.element();
    match (field.logical_type().or(stored.logical_type.as_ref()), stored.converted_type) {
        (Some(logical), _) => write!(f, " ({logical})")?,
        (None, Some(converted)) => write!(f, " ({converted})")?,
        (None, None) => {}
    }
    if let Some(id) = field.field_id() {
        write!(f, " = {id}")?;
    }
    match field.as_column() {
        Some(_) => f.write_char(';')?,
        None => write_children(field, indent, f)?,
    }
    writeln!(f)
}

impl Display for LogicalType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().unwrap_or("UNRECOGNIZED"))?;
        match self {
            Self::Decimal(decimal) => write!(f, "({},{})", decimal.precision, decimal.scale),
            Self::Integer(integer) => write!(f, "({},{})", integer.bit_width, integer.is_signed),
            Self::Time(TimeType { unit, is_adjusted_to_utc })
            | Self::Timestamp(TimestampType { unit, is_adjusted_to_utc }) => {
                write!(f, "({},{is_adjusted_to_utc})", unit.name().unwrap_or("UNRECOGNIZED"))
            }
            Self::Variant(variant) => {
                variant.specification_version.map_or(Ok(()), |version| write!(f, "({version})"))
            }
            Self::Geometry(geometry) => {
                geometry.crs.as_ref().map_or(Ok(()), |crs| write!(f, "({})", Printable(crs)))
            }
            Self::Geography(geography) => match (geography.crs.as_deref(), geography.algorithm) {
                (None, None) => Ok(()),
                (Some(crs), None) => write!(f, "({})", Printable(crs)),
                (crs, Some(edges)) => {
                    write!(f, "({},{edges})", Printable(crs.unwrap_or("OGC:CRS84")))
                }
            },
            Self::Unknown(id) => write!(f, "({id})"),
            _ => Ok(()),
        }
    }
}

/// Text from a file, with nothing left in it that a terminal would obey.
struct Printable<'a>(&'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for character in self.0.chars() {
            let reorders_text =
                matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || reorders_text {
                character.escape_default().fmt(f)?;
            } else {
                f.write_char(character)?;
            }
        }
        Ok(())
    }
}

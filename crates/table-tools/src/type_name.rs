//! Types as a reader of tables thinks of them.

use arrow_schema::{DataType, Field, TimeUnit};

pub fn with_nullability(field: &Field) -> String {
    type_name(field) + if field.is_nullable() { "" } else { " not null" }
}

/// What the values of `field` are, such as `list<string>`. It leaves out how Arrow holds them: views,
/// dictionaries, the width of offsets and of decimals, and the names of a list's parts.
pub fn type_name(field: &Field) -> String {
    use DataType::*;

    match (field.extension_type_name(), field.data_type()) {
        (Some(extension), storage)
            if !storage.is_nested() || lamella::variant::is_variant(field) =>
        {
            extension.trim_start_matches("arrow.").trim_start_matches("parquet.").into()
        }
        (_, Dictionary(_, entries)) => type_name(&Field::new("", entries.as_ref().clone(), true)),
        (_, Utf8 | LargeUtf8 | Utf8View) => "string".into(),
        (_, Binary | LargeBinary | BinaryView) => "binary".into(),
        (_, FixedSizeBinary(width)) => format!("binary({width})"),
        (_, Date32 | Date64) => "date".into(),
        (_, Time32(unit) | Time64(unit)) => format!("time({})", unit_name(*unit)),
        (_, Duration(unit)) => format!("duration({})", unit_name(*unit)),
        (_, Timestamp(unit, zone)) => match zone.as_deref() {
            None => format!("timestamp({})", unit_name(*unit)),
            Some("+00:00" | "Etc/UTC") => format!("timestamp({}, UTC)", unit_name(*unit)),
            Some(zone) => format!("timestamp({}, {zone})", unit_name(*unit)),
        },
        (
            _,
            Decimal32(precision, scale)
            | Decimal64(precision, scale)
            | Decimal128(precision, scale)
            | Decimal256(precision, scale),
        ) => format!("decimal({precision}, {scale})"),
        (
            _,
            List(element)
            | LargeList(element)
            | ListView(element)
            | LargeListView(element)
            | FixedSizeList(element, _),
        ) => format!("list<{}>", with_nullability(element)),
        (_, Map(entries, _)) => match entries.data_type() {
            Struct(parts) if parts.len() == 2 => {
                format!("map<{}, {}>", type_name(&parts[0]), with_nullability(&parts[1]))
            }
            other => format!("map<{other}>"),
        },
        (_, Struct(members)) => {
            let members =
                members.iter().map(|it| format!("{}: {}", it.name(), with_nullability(it)));
            format!("struct<{}>", members.collect::<Vec<_>>().join(", "))
        }
        (_, other) => other.to_string().to_lowercase(),
    }
}

fn unit_name(unit: TimeUnit) -> &'static str {
    match unit {
        TimeUnit::Second => "s",
        TimeUnit::Millisecond => "ms",
        TimeUnit::Microsecond => "us",
        TimeUnit::Nanosecond => "ns",
    }
}

//! Values as JSON text.

use std::io::{self, Write};

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use chrono::{DateTime, Datelike, NaiveTime};

use crate::error::Error;
use crate::value::Variant;

/// In nanoseconds.
const SECOND: i128 = 1_000_000_000;
/// In nanoseconds.
const DAY: i128 = 86_400 * SECOND;
/// The calendar repeats after this many days, which are 400 years.
const DAYS_IN_CYCLE: i64 = 146_097;

impl Variant<'_> {
    /// The value as JSON. Decimals keep all their digits. What JSON has no type for is a string:
    /// ISO 8601 for dates and times, Base64 for binary, and `"NaN"`, `"Infinity"` or `"-Infinity"`.
    pub fn to_json(&self) -> Result<String, Error> {
        let mut text = Vec::new();
        self.write_json(&mut text)?;
        String::from_utf8(text).map_err(|error| error.utf8_error().into())
    }

    /// Appends [`to_json`](Self::to_json), checking all that [`validate`](Self::validate) does.
    pub fn write_json(&self, out: &mut Vec<u8>) -> Result<(), Error> {
        match self {
            Self::Array(array) => {
                out.push(b'[');
                for (index, element) in array.iter().enumerate() {
                    if index > 0 {
                        out.push(b',');
                    }
                    element?.write_json(out)?;
                }
                out.push(b']');
            }
            Self::Object(object) => {
                object.check_names()?;
                out.push(b'{');
                for (index, field) in object.iter().enumerate() {
                    let (name, value) = &field?;
                    if index > 0 {
                        out.push(b',');
                    }
                    Variant::String(name).write_json(out)?;
                    out.push(b':');
                    value.write_json(out)?;
                }
                out.push(b'}');
            }
            _ => primitive(self, out).expect("a vector takes any write"),
        }
        Ok(())
    }
}

fn primitive(value: &Variant<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    match *value {
        Variant::Boolean(value) => write!(out, "{value}"),
        Variant::Int8(value) => Ok(serde_json::to_writer(out, &value)?),
        Variant::Int16(value) => Ok(serde_json::to_writer(out, &value)?),
        Variant::Int32(value) => Ok(serde_json::to_writer(out, &value)?),
        Variant::Int64(value) => Ok(serde_json::to_writer(out, &value)?),
        Variant::Float(value) if value.is_finite() => Ok(serde_json::to_writer(out, &value)?),
        Variant::Float(value) => primitive(&Variant::Double(value.into()), out),
        Variant::Double(f64::INFINITY) => out.write_all(br#""Infinity""#),
        Variant::Double(f64::NEG_INFINITY) => out.write_all(br#""-Infinity""#),
        Variant::Double(value) if value.is_nan() => out.write_all(br#""NaN""#),
        Variant::Double(value) => Ok(serde_json::to_writer(out, &value)?),
        Variant::Decimal4(units, scale) => decimal(units.into(), scale, out),
        Variant::Decimal8(units, scale) => decimal(units.into(), scale, out),
        Variant::Decimal16(units, scale) => decimal(units, scale, out),
        Variant::Date(days) => write!(out, r#""{}""#, date(days.into())),
        Variant::Time(micros) => match clock(i128::from(micros) * 1000) {
            Some(time) => write!(out, r#""{time}""#),
            // Not a time of day, so all that can be shown is the number.
            None => write!(out, "{micros}"),
        },
        Variant::TimestampMicros { ticks, utc } => timestamp(i128::from(ticks) * 1000, utc, out),
        Variant::TimestampNanos { ticks, utc } => timestamp(ticks.into(), utc, out),
        Variant::Binary(bytes) => {
            write!(out, r#""{}""#, Base64Display::new(bytes, &BASE64_STANDARD))
        }
        Variant::String(text) => Ok(serde_json::to_writer(out, text)?),
        Variant::Uuid(bytes) => {
            let hex = format!("{:032x}", u128::from_be_bytes(bytes));
            let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|digits| &hex[digits]);
            write!(out, r#""{}""#, groups.join("-"))
        }
        Variant::Null | Variant::Array(_) | Variant::Object(_) => out.write_all(b"null"),
    }
}

fn decimal(units: i128, scale: u8, out: &mut Vec<u8>) -> io::Result<()> {
    let scale = usize::from(scale);
    if units < 0 {
        out.push(b'-');
    }
    write!(out, "{:01$}", units.unsigned_abs(), scale + 1)?;
    if scale > 0 {
        out.insert(out.len() - scale, b'.');
    }
    Ok(())
}

/// A Variant's dates reach far past those of `chrono`, so whole cycles of 400 years are counted apart.
fn date(days: i64) -> String {
    let date =
        DateTime::from_timestamp(days.rem_euclid(DAYS_IN_CYCLE) * 86_400, 0).unwrap_or_default();
    let month = date.month();
    let day = date.day();
    match i64::from(date.year()) + days.div_euclid(DAYS_IN_CYCLE) * 400 {
        year @ 0..=9999 => format!("{year:04}-{month:02}-{day:02}"),
        year => format!("{year:+05}-{month:02}-{day:02}"),
    }
}

fn clock(nanos: i128) -> Option<NaiveTime> {
    let seconds = nanos.div_euclid(SECOND).try_into().ok()?;
    NaiveTime::from_num_seconds_from_midnight_opt(seconds, nanos.rem_euclid(SECOND) as u32)
}

fn timestamp(nanos: i128, utc: bool, out: &mut Vec<u8>) -> io::Result<()> {
    let date = date(nanos.div_euclid(DAY) as i64);
    let time = clock(nanos.rem_euclid(DAY));
    write!(out, r#""{date}T{}{}""#, time.unwrap_or_default(), if utc { "Z" } else { "" })
}

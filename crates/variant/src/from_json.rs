//! Values from JSON.

use serde_json::{Number, Value};

use crate::builder::Slot;
use crate::error::Error;
use crate::value::Variant;

impl Slot<'_> {
    /// Puts a JSON value here. An integer takes the narrowest type that holds it.
    pub fn json(self, json: &Value) -> Result<(), Error> {
        match json {
            Value::Null => self.set(&Variant::Null),
            Value::Bool(value) => self.set(&Variant::Boolean(*value)),
            Value::Number(number) => self.set(&narrowest(number)),
            Value::String(text) => self.set(&Variant::String(text)),
            Value::Array(values) => self.array(|elements| {
                for value in values {
                    elements.push(|slot| slot.json(value))?;
                }
                Ok(())
            }),
            Value::Object(values) => self.object(|fields| {
                for (name, value) in values {
                    fields.push(name, |slot| slot.json(value))?;
                }
                Ok(())
            }),
        }
    }
}

fn narrowest(number: &Number) -> Variant<'static> {
    let Some(integer) = number.as_i128() else {
        return Variant::Double(number.as_f64().unwrap_or(f64::NAN));
    };
    if let Ok(integer) = integer.try_into() {
        Variant::Int8(integer)
    } else if let Ok(integer) = integer.try_into() {
        Variant::Int16(integer)
    } else if let Ok(integer) = integer.try_into() {
        Variant::Int32(integer)
    } else if let Ok(integer) = integer.try_into() {
        Variant::Int64(integer)
    } else {
        Variant::Decimal16(integer, 0)
    }
}

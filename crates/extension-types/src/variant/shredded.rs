//! Putting a value together from its `value` and `typed_value`.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::{DataType, Field};
use lamella_variant::{Metadata, Slot, Variant};

use super::error::Error;
use crate::accessors::{self, Rows};

/// A group of `value` and `typed_value`, either of which may be left out.
pub(super) struct Shredded<'a> {
    group: &'a dyn Array,
    value: Option<Rows<'a, &'a [u8]>>,
    typed: Option<TypedValue<'a>>,
}

enum TypedValue<'a> {
    Primitive(Rows<'a, Variant<'a>>),
    Array(Rows<'a, std::ops::Range<usize>>, Box<Shredded<'a>>),
    /// The fields are sorted by name.
    Object(&'a dyn Array, Vec<(&'a str, Shredded<'a>)>),
}

impl<'a> Shredded<'a> {
    pub fn new(group: &'a dyn Array) -> Result<Self, Error> {
        let layout = || Error::Layout(group.data_type().clone());
        let parts = group.as_struct_opt().ok_or_else(layout)?;
        let value =
            parts.column_by_name("value").map(|it| accessors::binary(it).ok_or_else(layout));
        let typed = parts.fields().find("typed_value");
        let typed = typed.map(|(index, field)| TypedValue::new(field, parts.column(index)));
        if value.is_none() && typed.is_none() {
            return Err(layout());
        }
        Ok(Self { group, value: value.transpose()?, typed: typed.transpose()? })
    }

    /// The `value` and the `typed_value` of `row`, each if it is not null.
    fn parts(&self, row: usize) -> (Option<&'a [u8]>, Option<&TypedValue<'a>>) {
        if self.group.is_null(row) {
            return (None, None);
        }
        let typed = self.typed.as_ref().filter(|typed| match typed {
            TypedValue::Primitive(values) => values(row).is_some(),
            TypedValue::Array(ranges, _) => ranges(row).is_some(),
            TypedValue::Object(group, _) => group.is_valid(row),
        });
        (self.value.as_ref().and_then(|values| values(row)), typed)
    }

    /// Whether `row` has no value at all, not even a Variant null.
    pub fn is_blank(&self, row: usize) -> bool {
        matches!(self.parts(row), (None | Some([]), None))
    }

    /// Fills `slot`, with null if the value is missing.
    pub fn write(&self, row: usize, names: Metadata<'_>, slot: Slot<'_>) -> Result<(), Error> {
        let (value, typed) = self.parts(row);
        match (value.map(|bytes| Variant::with_metadata(names, bytes)).transpose()?, typed) {
            (value, None) => Ok(slot.set(&value.unwrap_or(Variant::Null))?),
            (None, Some(TypedValue::Primitive(values))) => {
                Ok(slot.set(&values(row).unwrap_or(Variant::Null))?)
            }
            (None, Some(TypedValue::Array(ranges, element))) => slot.array(|elements| {
                for row in ranges(row).unwrap_or_default() {
                    elements.push(|slot| element.write(row, names, slot))?;
                }
                Ok(())
            }),
            (value, Some(TypedValue::Object(_, shredded))) => slot.object(|fields| {
                for (name, field) in shredded {
                    if !matches!(field.parts(row), (None, None)) {
                        fields.push(name, |slot| field.write(row, names, slot))?;
                    }
                }
                let rest = match value {
                    None => return Ok(()),
                    Some(Variant::Object(rest)) => rest,
                    Some(_) => return Err(Error::NotAnObject),
                };
                for field in rest.iter() {
                    let (name, value) = field?;
                    // Where a writer stored a field both ways, its shredded columns decide.
                    if shredded.binary_search_by_key(&name, |&(name, _)| name).is_err() {
                        fields.push(name, |slot| slot.set(&value))?;
                    }
                }
                Ok(())
            }),
            (Some(_), Some(_)) => Err(Error::Conflict),
        }
    }
}

impl<'a> TypedValue<'a> {
    fn new(field: &Field, array: &'a dyn Array) -> Result<Self, Error> {
        if let DataType::Struct(fields) = array.data_type() {
            let groups = fields.iter().zip(array.as_struct().columns());
            let shredded =
                groups.map(|(field, group)| Ok((&**field.name(), Shredded::new(group)?)));
            let mut shredded = shredded.collect::<Result<Vec<_>, Error>>()?;
            shredded.sort_by_key(|&(name, _)| name);
            Ok(Self::Object(array, shredded))
        } else if let Some((ranges, elements)) = accessors::list(array) {
            Ok(Self::Array(ranges, Box::new(Shredded::new(elements)?)))
        } else {
            let values = accessors::primitive(field, array);
            values.map(Self::Primitive).ok_or_else(|| Error::TypedValue(array.data_type().clone()))
        }
    }
}

//! The union of the fields of two files. Fields are matched by name.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, FieldRef, Fields, TimeUnit};

use super::widen::wider_type;
use crate::metadata::common_geoarrow;

/// Why two fields of one name make no column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    Types,
    /// Geometries that differ in this.
    Geometry(&'static str),
}

/// For each of `wanted`, its position in `fields`. Fields that share a name pair up in order.
pub(super) fn positions(wanted: &Fields, fields: &Fields) -> Vec<Option<usize>> {
    let mut by_name = HashMap::<_, Vec<_>>::with_capacity(fields.len());
    for (position, field) in fields.iter().enumerate().rev() {
        by_name.entry(field.name()).or_default().push(position);
    }
    wanted.iter().map(|field| by_name.get_mut(field.name())?.pop()).collect()
}

/// The fields of `first`, then those that only `second` has. The error has the field of `second`
/// that does not fit.
pub(crate) fn union(first: &Fields, second: &Fields) -> Result<Fields, (FieldRef, Refusal)> {
    let nullable = |field: &FieldRef| Arc::new(Field::clone(field).with_nullable(true));
    let mut unmatched: Vec<_> = second.iter().map(Some).collect();
    let mut fields = Vec::with_capacity(first.len());
    for (field, position) in first.iter().zip(positions(first, second)) {
        fields.push(match position.and_then(|position| unmatched[position].take()) {
            Some(other) => {
                common_field(field, other).map_err(|refusal| (other.clone(), refusal))?
            }
            None => nullable(field),
        });
    }
    fields.extend(unmatched.into_iter().flatten().map(nullable));
    Ok(fields.into())
}

/// The field that holds the values of both. It claims only what is true of both: JSON beside plain
/// text is plain text.
pub(crate) fn common_field(first: &FieldRef, second: &FieldRef) -> Result<FieldRef, Refusal> {
    let is_nullable = first.is_nullable() || second.is_nullable();
    // A column of nothing but nulls contradicts no claim.
    for (empty, other) in [(first, second), (second, first)] {
        if empty.data_type().is_null() {
            return Ok(Field::clone(other).with_name(first.name()).with_nullable(true).into());
        }
    }
    let is_ordered =
        first.dict_is_ordered() == Some(true) && second.dict_is_ordered() == Some(true);
    if first == second && first.dict_is_ordered() == second.dict_is_ordered() {
        return Ok(first.clone());
    }
    let data_type = common_type(first.data_type(), second.data_type())?;
    // In a shredded Variant, a column's type is part of each value.
    if first.extension_type_name() == Some("arrow.parquet.variant")
        && differ_in_a_number(first.data_type(), second.data_type())
    {
        return Err(Refusal::Types);
    }
    let mut common =
        Field::new(first.name(), data_type, is_nullable).with_dict_is_ordered(is_ordered);

    let has_one_extension = first.extension_type_name() == second.extension_type_name();
    let agreed = first.metadata().iter().filter(|&(key, value)| {
        let is_of_extension = key.starts_with("ARROW:extension:");
        second.metadata().get(key) == Some(value) && (has_one_extension || !is_of_extension)
    });
    common.set_metadata(
        agreed.map(|(key, value)| (key.clone(), value.clone())).collect::<HashMap<_, _>>(),
    );

    let parameters =
        [first, second].map(|field| field.extension_type_metadata().unwrap_or_default());
    if has_one_extension && parameters[0] != parameters[1] {
        if first.extension_type_name().is_some_and(|name| name.starts_with("geoarrow.")) {
            common_geoarrow(parameters[0], parameters[1]).map_err(Refusal::Geometry)?;
            common
                .metadata_mut()
                .insert("ARROW:extension:metadata".to_owned(), parameters[0].to_owned());
        } else {
            common.metadata_mut().remove("ARROW:extension:name");
        }
    }
    Ok(common.into())
}

fn common_type(first: &DataType, second: &DataType) -> Result<DataType, Refusal> {
    Ok(match (first, second) {
        _ if first == second => first.clone(),
        (Null, other) | (other, Null) => other.clone(),
        (Dictionary(keys, values), Dictionary(other_keys, other_values)) => {
            let keys = common_type(keys, other_keys)?;
            Dictionary(keys.into(), common_type(values, other_values)?.into())
        }
        (Dictionary(_, values), _) => common_type(values, second)?,
        (_, Dictionary(_, values)) => common_type(first, values)?,
        (Struct(first), Struct(second)) => Struct(union(first, second).map_err(|error| error.1)?),
        (Map(entries, is_sorted), Map(other_entries, is_also_sorted)) => {
            Map(common_entries(entries, other_entries)?, *is_sorted && *is_also_sorted)
        }
        _ => match (element(first), element(second)) {
            (Some(one), Some(other)) => {
                let common = common_field(one, other)?;
                let list = with_element(first, common.clone());
                if list == with_element(second, common.clone()) { list } else { LargeList(common) }
            }
            _ => wider_type(first, second).ok_or(Refusal::Types)?,
        },
    })
}

/// Whether two types have different kinds of number or time at one place.
fn differ_in_a_number(first: &DataType, second: &DataType) -> bool {
    match (first, second, element(first).zip(element(second))) {
        (Struct(fields), Struct(others), _) => fields.iter().any(|field| {
            let other = others.find(field.name());
            other.is_some_and(|(_, other)| differ_in_a_number(field.data_type(), other.data_type()))
        }),
        (.., Some((one, other))) => differ_in_a_number(one.data_type(), other.data_type()),
        _ => first.is_primitive() && second.is_primitive() && first != second,
    }
}

/// Writers have their own names for a map's key and value, so those are matched by position.
fn common_entries(first: &FieldRef, second: &FieldRef) -> Result<FieldRef, Refusal> {
    let (Struct(pair), Struct(other_pair)) = (first.data_type(), second.data_type()) else {
        return Err(Refusal::Types);
    };
    let common = pair.iter().zip(other_pair).map(|(one, other)| common_field(one, other));
    Ok(Field::clone(first).with_data_type(Struct(common.collect::<Result<_, _>>()?)).into())
}

/// The unit of each timestamp in `field`.
pub(crate) fn timestamp_units(field: &FieldRef) -> Vec<TimeUnit> {
    match field.data_type() {
        Timestamp(unit, _) => vec![*unit],
        Struct(fields) => fields.iter().flat_map(timestamp_units).collect(),
        Map(entries, _) => timestamp_units(entries),
        other => element(other).map(timestamp_units).unwrap_or_default(),
    }
}

/// `field` with no timestamp in it finer than `finest`.
pub(crate) fn with_unit_at_most(field: &FieldRef, finest: TimeUnit) -> FieldRef {
    let data_type = match field.data_type() {
        Timestamp(unit, zone) => Timestamp(finest.min(*unit), zone.clone()),
        Struct(fields) => Struct(fields.iter().map(|it| with_unit_at_most(it, finest)).collect()),
        Map(entries, is_sorted) => Map(with_unit_at_most(entries, finest), *is_sorted),
        other => match element(other) {
            Some(element) => with_element(other, with_unit_at_most(element, finest)),
            None => return field.clone(),
        },
    };
    Field::clone(field).with_data_type(data_type).into()
}

/// The element of any layout of list.
pub(super) fn element(list: &DataType) -> Option<&FieldRef> {
    match list {
        List(element) | LargeList(element) | FixedSizeList(element, _) => Some(element),
        ListView(element) | LargeListView(element) => Some(element),
        _ => None,
    }
}

/// The same layout of list, of another element.
pub(super) fn with_element(list: &DataType, element: FieldRef) -> DataType {
    match list {
        LargeList(_) => LargeList(element),
        FixedSizeList(_, size) => FixedSizeList(element, *size),
        ListView(_) => ListView(element),
        LargeListView(_) => LargeListView(element),
        _ => List(element),
    }
}

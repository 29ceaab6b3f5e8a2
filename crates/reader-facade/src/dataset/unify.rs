//! One schema for several files. Fields are matched by name. Layouts may differ, but not types.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::DataType::{self, *};
use arrow_schema::{Field, FieldRef, Fields};

/// For each of `wanted`, its position in `fields`. Fields that share a name pair up in order.
pub(super) fn positions(wanted: &Fields, fields: &Fields) -> Vec<Option<usize>> {
    let mut by_name = HashMap::<_, Vec<_>>::with_capacity(fields.len());
    for (position, field) in fields.iter().enumerate().rev() {
        by_name.entry(field.name()).or_default().push(position);
    }
    wanted.iter().map(|field| by_name.get_mut(field.name())?.pop()).collect()
}

/// The fields of `first`, then those that only `second` has. The error is the one that clashes.
pub(super) fn union(first: &Fields, second: &Fields) -> Result<Fields, FieldRef> {
    let nullable = |field: &FieldRef| Arc::new(Field::clone(field).with_nullable(true));
    let mut others: Vec<_> = second.iter().map(Some).collect();
    let mut fields = Vec::with_capacity(first.len());
    for (field, position) in first.iter().zip(positions(first, second)) {
        fields.push(match position.and_then(|position| others[position].take()) {
            Some(other) => common_field(field, other).ok_or_else(|| other.clone())?,
            None => nullable(field),
        });
    }
    Ok(fields.into_iter().chain(others.into_iter().flatten().map(nullable)).collect())
}

pub(super) fn common_field(first: &FieldRef, second: &FieldRef) -> Option<FieldRef> {
    if first == second {
        return Some(first.clone());
    }
    let described = if first.data_type().is_null() { second } else { first };
    let data_type = common_type(first.data_type(), second.data_type())?;
    let field = Field::new(first.name(), data_type, first.is_nullable() || second.is_nullable());
    Some(field.with_metadata(described.metadata().clone()).into())
}

fn common_type(first: &DataType, second: &DataType) -> Option<DataType> {
    let widest_of = |layouts: [DataType; 3]| {
        let rank = |data_type| layouts.iter().position(|layout| layout == data_type);
        Some(layouts[rank(first)?.max(rank(second)?)].clone())
    };
    Some(match (first, second) {
        _ if first == second => first.clone(),
        (Null, other) | (other, Null) => other.clone(),
        (Dictionary(keys, first), Dictionary(other_keys, second)) if keys == other_keys => {
            Dictionary(keys.clone(), common_type(first, second)?.into())
        }
        (Dictionary(_, values), _) => common_type(values, second)?,
        (_, Dictionary(_, values)) => common_type(first, values)?,
        (Utf8 | LargeUtf8 | Utf8View, _) => widest_of([Utf8, LargeUtf8, Utf8View])?,
        (Binary | LargeBinary | BinaryView, _) => widest_of([Binary, LargeBinary, BinaryView])?,
        // The zone says how to show an instant, not which it is.
        (Timestamp(unit, Some(_)), Timestamp(other, Some(_))) if unit == other => first.clone(),
        (Struct(first), Struct(second)) => Struct(union(first, second).ok()?),
        (Map(entries, sorted), Map(others, also_sorted)) => {
            let (Struct(first), Struct(second)) = (entries.data_type(), others.data_type()) else {
                return None;
            };
            let pair = first.iter().zip(second).map(|(first, second)| common_field(first, second));
            let entries =
                Field::clone(entries).with_data_type(Struct(pair.collect::<Option<_>>()?));
            Map(entries.into(), *sorted && *also_sorted)
        }
        (Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..), _) => {
            let (precision, scale) = decimal(first).filter(|&it| decimal(second) == Some(it))?;
            Decimal128(precision, scale)
        }
        _ => {
            let common = common_field(element(first)?, element(second)?)?;
            let list = with_element(first, common.clone());
            if list == with_element(second, common.clone()) { list } else { LargeList(common) }
        }
    })
}

fn decimal(data_type: &DataType) -> Option<(u8, i8)> {
    match *data_type {
        Decimal32(p, s) | Decimal64(p, s) | Decimal128(p, s) => Some((p, s)),
        Decimal256(p, s) if p <= 38 => Some((p, s)),
        _ => None,
    }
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

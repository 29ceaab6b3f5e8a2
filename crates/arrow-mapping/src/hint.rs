//! What a field should become, where its Parquet type leaves a choice.

use arrow_schema::{DataType, FieldRef};
use lamella_schema::Field;

use crate::stored_hint::StoredHint;

#[derive(Clone, Copy)]
pub(crate) enum Hint<'a> {
    /// What the field was before it was written, by `ARROW:schema`.
    Stored(StoredHint<'a>),
    /// What the caller wants it to be.
    Wanted(&'a arrow_schema::Field),
}

impl<'a> Hint<'a> {
    /// The child at `position`, if this is a struct of `len` fields.
    pub fn child(self, position: usize, len: usize) -> Option<Self> {
        match self {
            Self::Stored(hint) => hint.child(position, len).map(Self::Stored),
            Self::Wanted(field) => match field.data_type() {
                DataType::Struct(members) if members.len() == len => {
                    Some(Self::Wanted(members.get(position)?))
                }
                _ => None,
            },
        }
    }

    /// The hint for `member` of the struct `group`.
    pub fn member(self, group: Field<'_>, member: Field<'_>) -> Option<Self> {
        match self {
            Self::Stored(hint) => hint.member(group, member).map(Self::Stored),
            Self::Wanted(field) => {
                let DataType::Struct(members) = field.data_type() else { return None };
                let is_named = |it: &&FieldRef| it.name() == member.name();
                let in_place = members.get(member.position()).filter(is_named);
                Some(Self::Wanted(in_place.or_else(|| members.iter().find(is_named))?))
            }
        }
    }

    /// A list's element or a map's entries. Their names differ between Arrow and Parquet.
    pub fn element(self) -> Option<Self> {
        use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView, Map};
        match self {
            Self::Stored(hint) => hint.element().map(Self::Stored),
            Self::Wanted(field) => match field.data_type() {
                List(it) | LargeList(it) | ListView(it) | LargeListView(it) => {
                    Some(Self::Wanted(it))
                }
                FixedSizeList(it, _) | Map(it, _) => Some(Self::Wanted(it)),
                _ => None,
            },
        }
    }

    /// A list of `element` in the hinted layout, if the hint is a list.
    pub fn list_of(self, element: FieldRef) -> Option<DataType> {
        match self {
            Self::Stored(hint) => hint.list_of(element),
            Self::Wanted(field) => match *field.data_type() {
                DataType::List(_) => Some(DataType::List(element)),
                DataType::LargeList(_) => Some(DataType::LargeList(element)),
                DataType::ListView(_) => Some(DataType::ListView(element)),
                DataType::LargeListView(_) => Some(DataType::LargeListView(element)),
                DataType::FixedSizeList(_, size @ 0..) => {
                    Some(DataType::FixedSizeList(element, size))
                }
                _ => None,
            },
        }
    }

    /// A map of `entries`, sorted as hinted, if the hint is a map.
    pub fn map_of(self, entries: FieldRef) -> Option<DataType> {
        match self {
            Self::Stored(hint) => hint.map_of(entries),
            Self::Wanted(field) => match *field.data_type() {
                DataType::Map(_, is_sorted) => Some(DataType::Map(entries, is_sorted)),
                _ => None,
            },
        }
    }

    /// The type of the keys, if the hint is a dictionary.
    pub fn dictionary_keys(self) -> Option<DataType> {
        match self {
            Self::Stored(hint) => hint.dictionary_keys(),
            Self::Wanted(field) => match field.data_type() {
                DataType::Dictionary(keys, _) => Some(DataType::clone(keys)),
                _ => None,
            },
        }
    }

    pub fn is_ordered(self) -> bool {
        match self {
            Self::Stored(hint) => hint.is_ordered(),
            Self::Wanted(field) => field.dict_is_ordered() == Some(true),
        }
    }

    pub fn metadata(self) -> Vec<(&'a str, &'a str)> {
        match self {
            Self::Stored(hint) => hint.metadata().collect(),
            Self::Wanted(field) => {
                field.metadata().iter().map(|(key, value)| (&**key, &**value)).collect()
            }
        }
    }

    /// The type of a leaf, or of its dictionary's values.
    pub fn value_type(self) -> Option<DataType> {
        match self {
            Self::Stored(hint) => hint.value_type(),
            Self::Wanted(field) => match field.data_type() {
                DataType::Dictionary(_, values) => Some(DataType::clone(values)),
                other => Some(other.clone()),
            },
        }
    }
}

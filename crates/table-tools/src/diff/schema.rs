//! Where two schemas differ in meaning. How Arrow lays a value out is no difference.

use std::collections::{HashMap, HashSet};

use arrow_schema::Schema;
use lamella_value_text::print::distinct_names;

use crate::type_name::with_nullability;

/// One way in which the columns differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SchemaDifference {
    /// Only the left table has this column.
    OnlyLeft(String),
    /// Only the right table has this column.
    OnlyRight(String),
    /// The types differ, or only one table allows nulls.
    Type {
        /// The column's name.
        column: String,
        /// Its [type](crate::type_name()) in the left table.
        left: String,
        /// Its type in the right table.
        right: String,
    },
    /// The columns that both have are in another order.
    Order,
}

/// A column that both tables have, and its place in each.
pub struct SharedColumn {
    pub name: String,
    pub left: usize,
    pub right: usize,
}

pub fn compare(left: &Schema, right: &Schema) -> (Vec<SchemaDifference>, Vec<SharedColumn>) {
    let left_names = distinct_names(left.fields());
    let right_names = distinct_names(right.fields());
    let right_places: HashMap<_, _> = right_names.iter().zip(0..).collect();
    let mut differences = Vec::new();
    let mut shared = Vec::new();
    for (left_place, name) in left_names.iter().enumerate() {
        let Some(&right_place) = right_places.get(name) else {
            differences.push(SchemaDifference::OnlyLeft(name.clone()));
            continue;
        };
        let left = with_nullability(left.field(left_place));
        let right = with_nullability(right.field(right_place));
        if left != right {
            differences.push(SchemaDifference::Type { column: name.clone(), left, right });
        }
        shared.push(SharedColumn { name: name.clone(), left: left_place, right: right_place });
    }
    let in_left: HashSet<_> = left_names.iter().collect();
    let only_right = right_names.iter().filter(|name| !in_left.contains(name));
    differences.extend(only_right.cloned().map(SchemaDifference::OnlyRight));
    if !shared.is_sorted_by_key(|column| column.right) {
        differences.push(SchemaDifference::Order);
    }
    (differences, shared)
}

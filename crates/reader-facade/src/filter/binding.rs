//! A filter and the file's columns that it tests.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_schema::DataType;
use lamella_arrow_mapping::{
    self as arrow_mapping, Mapping, Node, Shape, StringLayout, from_footer,
};
use lamella_column_reader::leaves;
use lamella_file_metadata::Footer;
use lamella_predicate::{Column, Condition, Error, Filter, Leaf, Predicate};

use crate::Result;

pub(crate) struct Binding {
    pub(crate) predicate: Predicate,
    /// In the order of their paths.
    columns: Vec<FilterColumn>,
}

pub(super) struct FilterColumn {
    column: Column,
    /// What is read: the leaf as if it stood alone or, to see whether a struct, list or map is
    /// null, its top-level field with a single leaf.
    pub(super) node: Node,
    /// The leaf's number and statistics. Those of a leaf say nothing of a group around it.
    pub(super) leaf: Option<(usize, Leaf)>,
    /// Its place in the batch, if it is returned just as it is read.
    pub(super) output: Option<usize>,
}

impl Binding {
    /// Maps only the fields that `filter` names, so the cost does not follow the file's width. An
    /// `output` that `is_whole` has them all already.
    pub(crate) fn new(
        filter: &Filter,
        footer: &Footer,
        types: &arrow_mapping::Options,
        output: &Mapping,
        is_whole: bool,
    ) -> Result<Self> {
        // A filter means the same in any layout, but not every layout marks a geography as one.
        let serves = is_whole && types.strings == StringLayout::View;
        let types = &arrow_mapping::Options { strings: StringLayout::View, ..*types };
        let own = (!serves).then(|| named_fields(filter, footer, types)).transpose()?;
        let mapping = own.as_ref().unwrap_or(output);
        let predicate = match filter.bind(&mapping.schema) {
            // The name that was meant is among the others.
            Err(Error::UnknownColumn { .. }) => {
                filter.bind(&from_footer(footer, None, types)?.schema)
            }
            bound => bound,
        }?;

        let tested: BTreeSet<_> =
            predicate.conditions().into_iter().map(|it| it.column()).collect();
        let columns = tested.into_iter().map(|column| {
            let mut node =
                find(&mapping.fields, &column.path).expect("it was bound to these").clone();
            let Shape::Leaf { column: number } = node.shape else {
                let mut first = Vec::new();
                leaves(&node, &mut |_, number| first.push(number));
                first.truncate(1);
                let node = from_footer(footer, Some(&first), types)?.fields.swap_remove(0);
                return Ok(FilterColumn { column: column.clone(), node, leaf: None, output: None });
            };
            let leaf = Some((number, Leaf::new(footer, number, node.field.data_type())));
            let is_it =
                |field: &Node| matches!(field.shape, Shape::Leaf { column } if column == number);
            let place = output.fields.iter().position(is_it);
            node.field = match place {
                Some(place) => output.fields[place].field.clone(),
                None => Arc::new(
                    node.field.as_ref().clone().with_data_type(cheapest(node.field.data_type())),
                ),
            };
            Ok(FilterColumn { column: column.clone(), node, leaf, output: place })
        });
        Ok(Self { columns: columns.collect::<Result<_>>()?, predicate })
    }

    pub(super) fn column(&self, number: usize) -> &FilterColumn {
        &self.columns[number]
    }

    /// The number of the column that `condition` tests.
    pub(super) fn number(&self, condition: &Condition) -> usize {
        self.columns.partition_point(|tested| tested.column < *condition.column())
    }

    /// The numbers of the columns that `predicate` tests, ascending.
    pub(super) fn numbers(&self, predicate: &Predicate) -> Vec<usize> {
        let numbers = predicate.conditions().into_iter().map(|condition| self.number(condition));
        BTreeSet::from_iter(numbers).into_iter().collect()
    }

    pub(crate) fn num_columns(&self) -> usize {
        self.columns.len()
    }
}

fn named_fields(
    filter: &Filter,
    footer: &Footer,
    types: &arrow_mapping::Options,
) -> Result<Mapping> {
    let readings = filter.columns().into_iter().flat_map(Column::readings);
    let names: BTreeSet<_> = readings.filter_map(|column| column.path.into_iter().next()).collect();
    let named = footer.schema().root().children().filter(|field| names.contains(field.name()));
    let leaves = Vec::from_iter(named.flat_map(|field| field.column_range()));
    Ok(from_footer(footer, Some(&leaves), types)?)
}

/// The type in which values are quickest to test: bytes need no copy and no check for UTF-8.
pub(super) fn cheapest(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Dictionary(_, entries) => cheapest(entries),
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        _ if data_type.is_string() => DataType::BinaryView,
        _ => data_type.clone(),
    }
}

fn find<'a>(nodes: &'a [Node], path: &[String]) -> Option<&'a Node> {
    let (name, rest) = path.split_first()?;
    let node = nodes.iter().find(|node| node.field.name() == name)?;
    match &node.shape {
        Shape::Struct(children) if !rest.is_empty() => find(children, rest),
        _ => Some(node),
    }
}

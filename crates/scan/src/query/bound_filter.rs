//! A filter and a host's predicates, with the file's columns that they test.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_schema::{DataType, Schema, SchemaRef};
use lamella_arrow_mapping::{Node, Shape, StringLayout};
use lamella_column_reader::leaves;
use lamella_file_metadata::Footer;
use lamella_predicate::{Column, Condition, Filter, Leaf, Predicate};

use super::output::Output;
use super::types::{filter_leaves, leaves_named, map_leaves, map_leaves_for_filter};
use crate::error::{ErrorKind, Result};
use crate::file::FileInfo;
use crate::options::{ColumnChoice, HostPredicate, ScanOptions};

pub(crate) struct BoundFilter {
    /// The filter. It is constantly true if there are only the host's predicates.
    pub(crate) predicate: Predicate,
    pub(crate) host_tests: Vec<HostTest>,
    /// The names of the columns that `predicate` tests, sorted. They are the first of `columns`.
    names: Vec<Column>,
    columns: Vec<FilterColumn>,
}

/// A column that is read to test rows.
pub(crate) struct FilterColumn {
    /// What is read: a leaf as if it stood alone, or else a top-level field.
    pub(crate) node: Node,
    /// The leaf's number and statistics. Those of a leaf say nothing of a group around it.
    pub(crate) leaf: Option<(usize, Leaf)>,
    /// Its position among the returned fields, if it is returned just as it is read.
    pub(crate) returned_as: Option<usize>,
    /// Whether a host's predicate takes its values.
    pub(crate) is_for_host: bool,
}

/// A host's predicate, and the batch that it is given.
pub(crate) struct HostTest {
    pub(crate) predicate: Arc<dyn HostPredicate>,
    pub(crate) schema: SchemaRef,
    /// The number of the filter column for each field of `schema`.
    pub(crate) columns: Vec<usize>,
}

impl BoundFilter {
    pub(super) fn new(file: &FileInfo, options: &ScanOptions, output: &Output) -> Result<Self> {
        let mut bound = Self {
            predicate: Predicate::constant(true),
            host_tests: Vec::new(),
            names: Vec::new(),
            columns: Vec::new(),
        };
        if let Some(filter) = &options.filter {
            bound.bind_filter(filter, file, options, output)?;
        }
        for predicate in &options.host_predicates {
            bound.bind_host_predicate(predicate, file, options, output)?;
        }
        Ok(bound)
    }

    /// Maps only the fields that `filter` names, so that the cost does not follow the file's width.
    fn bind_filter(
        &mut self,
        filter: &Filter,
        file: &FileInfo,
        options: &ScanOptions,
        output: &Output,
    ) -> Result<()> {
        let footer = file.footer();
        let output_serves = options.columns == ColumnChoice::All
            && options.strings == StringLayout::View
            && options.target_schema.is_none();
        let own_mapping;
        let mapping = if output_serves {
            &output.stored
        } else {
            own_mapping =
                map_leaves_for_filter(file, Some(&filter_leaves(footer, filter)), options)?;
            &own_mapping
        };
        self.predicate = match filter.bind(&mapping.schema) {
            // The error can suggest the name that was meant only if it sees all the names.
            Err(lamella_predicate::Error::UnknownColumn { .. }) => {
                filter.bind(&map_leaves_for_filter(file, None, options)?.schema)?
            }
            bound => bound?,
        };

        let conditions = self.predicate.conditions();
        let names: BTreeSet<_> = conditions.iter().map(|condition| condition.column()).collect();
        for name in names {
            let node = find(&mapping.fields, &name.path).expect("the filter was bound to these");
            let column = match node.shape {
                Shape::Leaf { column } => FilterColumn::of_leaf(node, column, footer, output),
                _ => FilterColumn::of_group(with_first_leaf_only(node, file, options)?),
            };
            self.names.push(name.clone());
            self.columns.push(column);
        }
        Ok(())
    }

    fn bind_host_predicate(
        &mut self,
        predicate: &Arc<dyn HostPredicate>,
        file: &FileInfo,
        options: &ScanOptions,
        output: &Output,
    ) -> Result<()> {
        let footer = file.footer();
        let names = predicate.columns();
        let mapping = map_leaves(file, Some(&leaves_named(footer, &names)), options)?;
        let mut fields = Vec::new();
        let mut columns = Vec::new();
        for name in names {
            let named = mapping.fields.iter().find(|node| *node.field.name() == name);
            let node = named.ok_or(ErrorKind::MissingColumn(name))?;
            fields.push(node.field.clone());
            columns.push(self.add_host_column(node, footer, output));
        }
        let schema = Arc::new(Schema::new(fields));
        self.host_tests.push(HostTest { predicate: predicate.clone(), schema, columns });
        Ok(())
    }

    /// Returns the column's number. A leaf that several tests read is decoded once for them all.
    fn add_host_column(&mut self, node: &Node, footer: &Footer, output: &Output) -> usize {
        let Shape::Leaf { column } = node.shape else {
            self.columns.push(FilterColumn::of_group(node.clone()));
            return self.columns.len() - 1;
        };
        let known = self.columns.iter().position(|tested| is_leaf(&tested.node, column));
        let number = known.unwrap_or_else(|| {
            self.columns.push(FilterColumn::of_leaf(node, column, footer, output));
            self.columns.len() - 1
        });
        self.columns[number].node.field = node.field.clone();
        self.columns[number].is_for_host = true;
        number
    }

    pub(crate) fn columns(&self) -> &[FilterColumn] {
        &self.columns
    }

    /// The path of a column that the filter tests, joined by dots.
    pub(crate) fn name_of(&self, number: usize) -> String {
        self.names[number].path.join(".")
    }

    /// The number of the column that `condition` tests.
    pub(crate) fn number_of(&self, condition: &Condition) -> usize {
        match self.names.len() {
            1 => 0,
            _ => self.names.partition_point(|name| name < condition.column()),
        }
    }

    /// The numbers of the columns that `predicate` tests, ascending.
    pub(crate) fn numbers_of(&self, predicate: &Predicate) -> Vec<usize> {
        let conditions = predicate.conditions();
        sorted_set(conditions.iter().map(|condition| self.number_of(condition)))
    }

    /// The numbers of the columns that `predicate` or the host tests, ascending.
    pub(crate) fn numbers_with_host(&self, predicate: &Predicate) -> Vec<usize> {
        let of_host = self.host_tests.iter().flat_map(|test| test.columns.iter().copied());
        sorted_set(self.numbers_of(predicate).into_iter().chain(of_host))
    }
}

impl FilterColumn {
    fn of_leaf(node: &Node, column: usize, footer: &Footer, output: &Output) -> Self {
        let data_type = node.field.data_type();
        let returned_as = output.fields().iter().position(|field| is_leaf(field, column));
        let field = match returned_as {
            Some(position) => output.fields()[position].field.clone(),
            None => Arc::new((*node.field).clone().with_data_type(cheapest_to_test(data_type))),
        };
        Self {
            node: Node { field, ..node.clone() },
            leaf: Some((column, Leaf::new(footer, column, data_type))),
            returned_as,
            is_for_host: false,
        }
    }

    fn of_group(node: Node) -> Self {
        Self { node, leaf: None, returned_as: None, is_for_host: false }
    }
}

/// The type in which values are quickest to test: bytes need no copy and no check for UTF-8.
pub(crate) fn cheapest_to_test(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Dictionary(_, entries) => cheapest_to_test(entries),
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        _ if data_type.is_string() => DataType::BinaryView,
        _ => data_type.clone(),
    }
}

/// The top-level field around `group`, cut down to one leaf. That is enough to see where a struct,
/// list or map is null.
fn with_first_leaf_only(group: &Node, file: &FileInfo, options: &ScanOptions) -> Result<Node> {
    let mut numbers = Vec::new();
    leaves(group, &mut |_, number| numbers.push(number));
    numbers.truncate(1);
    Ok(map_leaves_for_filter(file, Some(&numbers), options)?.fields.swap_remove(0))
}

fn find<'a>(nodes: &'a [Node], path: &[String]) -> Option<&'a Node> {
    let (name, rest) = path.split_first()?;
    let node = nodes.iter().find(|node| node.field.name() == name)?;
    match &node.shape {
        Shape::Struct(children) if !rest.is_empty() => find(children, rest),
        _ => Some(node),
    }
}

fn is_leaf(node: &Node, number: usize) -> bool {
    matches!(node.shape, Shape::Leaf { column } if column == number)
}

fn sorted_set(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

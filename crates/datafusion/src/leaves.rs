//! Which columns, and which fields of structs, DataFusion's expressions read.

use std::collections::BTreeSet;
use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Field, Fields, Schema};
use datafusion::common::Result;
use datafusion::datasource::table_schema::TableSchema;
use datafusion::functions::core::file_row_index::FileRowIndexFunc;
use datafusion::physical_expr::expressions::{Column, Literal};
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::{PhysicalExprRef, ScalarFunctionExpr};
use datafusion::physical_expr_adapter::rewrite::{
    expr_references_scalar_udf, rewrite_file_row_index_projection,
};
use lamella::Footer;

/// The column that stands for `file_row_index()`, which the scan fills with row numbers.
pub(crate) const ROW_INDEX: &str = "__lamella_row_index";

/// The projection that applies `outer` to the result of `inner`, and the table that it is about.
pub(crate) fn merge_projection(
    table: &TableSchema,
    inner: &ProjectionExprs,
    outer: &ProjectionExprs,
) -> Result<(TableSchema, ProjectionExprs)> {
    if !outer.iter().any(|it| expr_references_scalar_udf::<FileRowIndexFunc>(&it.expr)) {
        return Ok((table.clone(), inner.try_merge(outer)?));
    }
    let table = TableSchema::builder(table.file_schema().clone())
        .with_table_partition_cols(table.table_partition_cols().clone())
        .with_virtual_columns(vec![Arc::new(Field::new(ROW_INDEX, DataType::Int64, false))])
        .build();
    let column = Column::new_with_schema(ROW_INDEX, table.table_schema())?;
    Ok((table, rewrite_file_row_index_projection(inner, outer, &column)?))
}

/// The names that lead to `expr`, and its type, if it is a column or a field within its structs.
pub(crate) fn field_path<'a>(
    expr: &PhysicalExprRef,
    schema: &'a Schema,
) -> Option<(Vec<String>, &'a DataType)> {
    if let Some(column) = expr.downcast_ref::<Column>() {
        let field = schema.field_with_name(column.name()).ok()?;
        return Some((vec![field.name().clone()], field.data_type()));
    }
    let call = expr.downcast_ref::<ScalarFunctionExpr>().filter(|it| it.name() == "get_field")?;
    let (parent, names) = call.args().split_first()?;
    let (mut path, mut data_type) = field_path(parent, schema)?;
    for name in names {
        let name = name.downcast_ref::<Literal>()?.value().try_as_str()??;
        data_type = member(data_type, name)?.data_type();
        path.push(name.to_owned());
    }
    Some((path, data_type))
}

/// The numbers of the leaf columns that `expressions` read, in file order.
pub(crate) fn leaves_read(
    expressions: impl Iterator<Item = PhysicalExprRef>,
    footer: &Footer,
    schema: &Schema,
) -> Vec<usize> {
    let mut leaves = BTreeSet::new();
    let mut pending: Vec<_> = expressions.collect();
    while let Some(expr) = pending.pop() {
        match field_path(&expr, schema) {
            Some((path, _)) => leaves.extend(leaves_under(footer, &path)),
            None => pending.extend(expr.children().into_iter().cloned()),
        }
    }
    leaves.into_iter().collect()
}

fn member<'a>(data_type: &'a DataType, name: &str) -> Option<&'a Field> {
    let members: &Fields = match data_type {
        DataType::Struct(members) => members,
        _ => return None,
    };
    Some(members.find(name)?.1)
}

/// It is empty for a column that the file does not store, such as the row numbers.
fn leaves_under(footer: &Footer, path: &[String]) -> std::ops::Range<usize> {
    let mut field = footer.schema().root();
    for name in path {
        match field.children().find(|child| child.name() == name) {
            Some(child) => field = child,
            None => return 0..0,
        }
    }
    field.column_range()
}

//! The choice of a printer for each type.

use arrow_array::cast::AsArray;
use arrow_array::{Array, LargeStringArray, RecordBatch, downcast_dictionary_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::{ArrowError, DataType, Field};

use super::printer::{Printer, Style, Write};
use super::{bytes, escape, nested, number, time};

type VariantsToJson = fn(&dyn Array) -> Result<LargeStringArray, String>;

/// How to print.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    style: Style,
    variants: Option<VariantsToJson>,
}

/// The value at `index` in the plain style, unless it is null.
pub fn text(field: &Field, array: &dyn Array, index: usize) -> Result<Option<String>, ArrowError> {
    Ok(Options::default().printer(field, array)?.text(index))
}

impl Options {
    /// Prints in `style`.
    pub fn new(style: Style) -> Self {
        Self { style, variants: None }
    }

    /// Prints Variant columns as the JSON that `to_json` makes of them, in place of their parts.
    pub fn variants(self, to_json: VariantsToJson) -> Self {
        Self { variants: Some(to_json), ..self }
    }

    /// A printer for each column.
    pub fn columns(self, batch: &RecordBatch) -> Result<Vec<Printer<'_>>, ArrowError> {
        let columns = batch.schema_ref().fields().iter().zip(batch.columns());
        columns.map(|(field, array)| self.printer(field, array)).collect()
    }

    /// A printer for `array`. Of `field`, only its extension type counts.
    pub fn printer<'a>(
        self,
        field: &Field,
        array: &'a dyn Array,
    ) -> Result<Printer<'a>, ArrowError> {
        let nulls = array.logical_nulls().filter(|nulls| nulls.null_count() > 0);
        Ok(Printer { nulls, write: self.values(field, array)? })
    }

    fn values<'a>(self, field: &Field, array: &'a dyn Array) -> Result<Write<'a>, ArrowError> {
        let scalar = time::values(self.style, field, array)
            .or_else(|| number::values(self.style, array))
            .or_else(|| bytes::values(self.style, field, array));
        if let Some(write) = scalar {
            return Ok(write);
        }
        Ok(downcast_dictionary_array! {
            array => {
                let entries = self.values(field, array.values())?;
                let keys = array.keys().values();
                Box::new(move |index, out| entries(keys[index].as_usize(), out))
            }
            DataType::Null => Box::new(|_, _| {}),
            DataType::Boolean => {
                let booleans = array.as_boolean();
                Box::new(|index, out| match booleans.value(index) {
                    true => out.extend_from_slice(b"true"),
                    false => out.extend_from_slice(b"false"),
                })
            }
            _ => escape::as_cell(self.style, self.nested(field, array)?),
        })
    }

    fn nested<'a>(self, field: &Field, array: &'a dyn Array) -> Result<Write<'a>, ArrowError> {
        if let Some(to_json) = self.variants
            && field.extension_type_name() == Some("arrow.parquet.variant")
        {
            let texts = to_json(array).map_err(|error| {
                ArrowError::ParseError(format!("column {:?}: {error}", field.name()))
            })?;
            return Ok(Box::new(move |index, out| {
                out.extend_from_slice(texts.value(index).as_bytes());
            }));
        }
        let json = Self { style: Style::Json, ..self };
        nested::values(array, &|field, child| json.printer(field, child))
    }
}

//! A footer, on which the metadata classes of the Python package are built.

use lamella::metadata::thrift::ColumnCryptoMetaData;
use lamella::metadata::{FileMetaData, KeyValue, MAGIC, Thrift};
use lamella::{Bytes, StringLayout};
use lamella_arrow_mapping::{Options, from_footer, to_parquet};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};

use crate::batches::Batches;
use crate::error::{Result, argument};
use crate::input::import_schema;
use crate::{chunk_metadata, column_schema, types};

#[pyclass(frozen, module = "lamella._lamella")]
pub struct Footer(pub lamella::Footer);

impl Footer {
    fn encoded(metadata: &FileMetaData<'_>) -> Result<Self> {
        let mut bytes = Vec::new();
        metadata.write(&mut bytes);
        Ok(Self(lamella::Footer::parse(bytes.into())?))
    }
}

#[pymethods]
impl Footer {
    /// Parses the Thrift bytes of a footer.
    #[new]
    fn new(thrift: &[u8]) -> Result<Self> {
        Ok(Self(lamella::Footer::parse(Bytes::copy_from_slice(thrift))?))
    }

    fn to_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Bound<'py, PyBytes>,)) {
        (py.get_type::<Self>(), (PyBytes::new(py, self.0.bytes()),))
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.bytes().len()
    }

    #[getter]
    fn version(&self) -> i32 {
        self.0.version()
    }

    #[getter]
    fn created_by(&self) -> Option<String> {
        self.0.created_by().map(String::from)
    }

    #[getter]
    fn num_rows(&self) -> u64 {
        self.0.num_rows()
    }

    #[getter]
    fn num_columns(&self) -> usize {
        self.0.schema().num_columns()
    }

    #[getter]
    fn num_row_groups(&self) -> usize {
        self.0.row_groups().len()
    }

    fn key_values(&self) -> Vec<(&[u8], &[u8])> {
        let pair = |KeyValue { key, value }| (key, value.unwrap_or_default());
        self.0.key_values().into_iter().map(pair).collect()
    }

    fn key_value(&self, key: &[u8]) -> Option<&[u8]> {
        self.0.key_value(key)
    }

    fn schema_text(&self) -> String {
        self.0.schema().to_string()
    }

    fn arrow_schema(&self) -> Result<Batches> {
        let options = Options { strings: StringLayout::Stored, ..Options::default() };
        let schema = from_footer(&self.0, None, &options)?.schema;
        Ok(Batches::empty(types::with_plain_dictionary_values(&schema)))
    }

    fn column<'py>(&self, py: Python<'py>, number: usize) -> Result<Bound<'py, PyDict>> {
        column_schema::describe(py, self.0.schema().column(number))
    }

    /// Its rows, and its bytes before compression.
    fn row_group(&self, number: usize) -> (u64, u64) {
        let group = &self.0.row_groups()[number];
        (group.num_rows, group.total_byte_size)
    }

    fn sorting_columns(&self, row_group: usize) -> Result<Vec<(i32, bool, bool)>> {
        let keys = self.0.decode_row_group(row_group)?.sorting_columns.unwrap_or_default();
        Ok(keys.iter().map(|key| (key.column_idx, key.descending, key.nulls_first)).collect())
    }

    fn chunk<'py>(
        &self,
        py: Python<'py>,
        row_group: usize,
        column: usize,
    ) -> Result<Bound<'py, PyDict>> {
        chunk_metadata::describe(py, &self.0, row_group, column)
    }

    /// One row with a chunk's `min` and `max`, in the column's Arrow type.
    fn bounds(&self, row_group: usize, column: usize) -> Result<Batches> {
        chunk_metadata::typed_bounds(&self.0, row_group, column)
    }

    /// This footer, saying that its chunks are in the file at `path`.
    fn with_file_path(&self, path: &str) -> Result<Self> {
        let mut metadata = self.0.decode()?;
        for chunk in metadata.row_groups.iter_mut().flat_map(|group| &mut group.columns) {
            chunk.file_path = Some(path.into());
        }
        Self::encoded(&metadata)
    }

    /// This footer, saying that its chunks are encrypted. A writer hands it over from before that.
    fn marked_as_encrypted(&self) -> Result<Self> {
        let mut metadata = self.0.decode()?;
        for chunk in metadata.row_groups.iter_mut().flat_map(|group| &mut group.columns) {
            chunk.crypto_metadata.get_or_insert(ColumnCryptoMetaData::FooterKey);
        }
        Self::encoded(&metadata)
    }

    /// This footer with the row groups of `others` after its own. They must have its schema.
    fn with_row_groups_of(&self, others: Vec<Py<Self>>) -> Result<Self> {
        let mut metadata = self.0.decode()?;
        for other in &others {
            metadata.row_groups.extend(other.get().0.decode()?.row_groups);
        }
        metadata.num_rows = metadata.row_groups.iter().map(|group| group.num_rows).sum();
        Self::encoded(&metadata)
    }

    /// A Parquet file that has this footer and no data.
    fn as_file(&self) -> Result<Vec<u8>> {
        let metadata = self.0.decode()?;
        let mut chunks = metadata.row_groups.iter().flat_map(|group| &group.columns);
        if chunks.any(|chunk| chunk.crypto_metadata.is_some()) {
            return Err(argument("a summary would show the statistics of encrypted columns"));
        }
        let mut file = MAGIC.to_vec();
        metadata.write_footer(&mut file)?;
        Ok(file)
    }
}

/// The paths of the leaf columns that would store an Arrow schema.
#[pyfunction]
pub fn leaf_paths(schema: &Bound<'_, PyAny>) -> Result<Vec<String>> {
    let parquet = to_parquet(&*import_schema(schema)?).map_err(argument)?;
    Ok(parquet.columns().map(|column| column.path().join(".")).collect())
}

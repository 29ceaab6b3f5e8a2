//! Arrow data on its way from Python, by the C stream interface.
//!
//! Arrow's own stream reader is not used, because it refuses the all-null arrays of Polars and
//! panics on a batch that is shaped unlike its schema.

#![expect(unsafe_code, reason = "the C data interface is made of raw pointers")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::{Mutex, PoisonError};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchOptions, StructArray};
use arrow_schema::{DataType, Schema, SchemaRef};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::batches::{SCHEMA, STREAM, export_schema};
use crate::error::{Error, Result, argument};

/// The start of the interface's `ArrowArrayStream`. Arrow's Rust type keeps these fields private.
#[repr(C)]
struct StreamCallbacks {
    get_schema: Option<unsafe extern "C" fn(*mut Self, *mut FFI_ArrowSchema) -> c_int>,
    get_next: Option<unsafe extern "C" fn(*mut Self, *mut FFI_ArrowArray) -> c_int>,
    get_last_error: Option<unsafe extern "C" fn(*mut Self) -> *const c_char>,
    release: Option<unsafe extern "C" fn(*mut Self)>,
}

/// The start of the interface's `ArrowArray`.
#[repr(C)]
struct ArrayHeader {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *mut *const c_void,
    children: *mut *mut Self,
    dictionary: *mut Self,
}

/// The schema of any object that has `__arrow_c_schema__`.
pub fn import_schema(object: &Bound<'_, PyAny>) -> Result<SchemaRef> {
    let capsule = object.call_method0("__arrow_c_schema__")?;
    let pointer =
        capsule.cast::<PyCapsule>().map_err(PyErr::from)?.pointer_checked(Some(SCHEMA))?;
    // SAFETY: by the protocol, a capsule of this name holds an `ArrowSchema`. It is only borrowed,
    // while the capsule lives.
    let schema = unsafe { pointer.cast::<FFI_ArrowSchema>().as_ref() };
    convert_schema(schema)
}

fn convert_schema(schema: &FFI_ArrowSchema) -> Result<SchemaRef> {
    if schema.metadata().is_err() {
        let advice = "encode it as text, or give it to ParquetWriter.add_key_value_metadata";
        return Err(argument(format!("the schema's metadata is not UTF-8; {advice}")));
    }
    Ok(Schema::try_from(schema).map_err(argument)?.into())
}

/// A stream that has been taken from its capsule, and is read once.
#[pyclass(frozen)]
pub struct Input {
    stream: Mutex<FFI_ArrowArrayStream>,
    schema: SchemaRef,
}

#[pymethods]
impl Input {
    #[new]
    fn new(capsule: &Bound<'_, PyCapsule>) -> Result<Self> {
        let pointer = capsule.pointer_checked(Some(STREAM))?;
        // SAFETY: by the protocol, a capsule of this name holds an `ArrowArrayStream`. It is moved
        // out and marked as released, with the GIL held, so the capsule's destructor leaves it be.
        let mut stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.cast().as_ptr()) };
        let mut schema = FFI_ArrowSchema::empty();
        call(&mut stream, |callbacks| callbacks.get_schema, &mut schema)?;
        let schema = convert_schema(&schema)?;
        Ok(Self { stream: stream.into(), schema })
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyCapsule>> {
        export_schema(py, &self.schema)
    }
}

impl Input {
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// Runs on the calling thread, since the stream may be fed by Python code that expects that.
    pub fn next_batch(&self, py: Python<'_>) -> Result<Option<RecordBatch>> {
        py.check_signals()?;
        py.detach(|| {
            let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
            let mut array = FFI_ArrowArray::empty();
            call(&mut stream, |callbacks| callbacks.get_next, &mut array)?;
            if array.is_released() { Ok(None) } else { self.import(array).map(Some) }
        })
    }

    fn import(&self, mut array: FFI_ArrowArray) -> Result<RecordBatch> {
        let data_type = DataType::Struct(self.schema.fields().clone());
        // SAFETY: the producer has just filled `array`, which starts with an `ArrayHeader`.
        if !unsafe { has_shape_of((&raw mut array).cast(), &data_type) } {
            return Err(argument("a batch does not have the types of its stream's schema"));
        }
        // SAFETY: the array has the buffers and children of this type. Their contents are the
        // producer's promise.
        let data = unsafe { from_ffi_and_data_type(array, data_type) }.map_err(argument)?;
        let options = RecordBatchOptions::new().with_row_count(Some(data.len()));
        let (_, columns, _) = StructArray::from(data).into_parts();
        RecordBatch::try_new_with_options(self.schema(), columns, &options).map_err(argument)
    }
}

type Callback<T> = unsafe extern "C" fn(*mut StreamCallbacks, *mut T) -> c_int;

/// Calls the callback that `choose` picks, which fills `output`.
fn call<T>(
    stream: &mut FFI_ArrowArrayStream,
    choose: impl FnOnce(&StreamCallbacks) -> Option<Callback<T>>,
    output: &mut T,
) -> Result<()> {
    let stream = std::ptr::from_mut(stream).cast::<StreamCallbacks>();
    // SAFETY: an `ArrowArrayStream` starts with its callbacks.
    let callbacks = unsafe { stream.read() };
    let (Some(callback), Some(_)) = (choose(&callbacks), callbacks.release) else {
        return Err(argument("the Arrow stream has already been read"));
    };
    // SAFETY: the stream has not been released, and `output` has the type that the callback fills.
    let code = unsafe { callback(stream, output) };
    if code == 0 {
        return Ok(());
    }
    // SAFETY: the last call failed, which is when the interface allows this one.
    let text = callbacks.get_last_error.map(|last_error| unsafe { last_error(stream) });
    // SAFETY: a message that is not null ends in a NUL, and lives until the next call.
    let text = text.filter(|text| !text.is_null()).map(|text| unsafe { CStr::from_ptr(text) });
    Err(producer_error(&text.unwrap_or_default().to_string_lossy(), code))
}

/// The interface carries only text, in which an exception of Python's ends with its class.
fn producer_error(text: &str, code: c_int) -> Error {
    if text.trim_end().ends_with("KeyboardInterrupt") {
        return PyKeyboardInterrupt::new_err(()).into();
    }
    argument(format!("the Arrow stream failed with code {code}: {text}"))
}

/// Whether `array` has the buffers and children that `data_type` needs. An all-null array is
/// relieved of its buffers: the interface gives it none, but Polars gives it one.
///
/// # Safety
///
/// `array` must point to an `ArrowArray` that has not been released.
unsafe fn has_shape_of(array: *mut ArrayHeader, data_type: &DataType) -> bool {
    // SAFETY: the caller's promise.
    let array = unsafe { &mut *array };
    if let DataType::Dictionary(_, values) = data_type {
        // SAFETY: a live array's dictionary is live too.
        return !array.dictionary.is_null() && unsafe { has_shape_of(array.dictionary, values) };
    }
    if data_type.is_null() && array.n_buffers == 1 {
        array.n_buffers = 0;
    }
    let layout = arrow_data::layout(data_type);
    let buffers = (layout.buffers.len() + usize::from(layout.can_contain_null_mask)) as i64;
    let has_buffers =
        if layout.variadic { array.n_buffers > buffers } else { array.n_buffers == buffers };
    let children = child_types(data_type);
    if !has_buffers || array.n_children != children.len() as i64 || !array.dictionary.is_null() {
        return false;
    }
    children.iter().enumerate().all(|(position, child)| {
        // SAFETY: the array has that many children, and they are live.
        unsafe { has_shape_of(*array.children.add(position), child) }
    })
}

fn child_types(data_type: &DataType) -> Vec<&DataType> {
    match data_type {
        DataType::Struct(fields) => fields.iter().map(|field| field.data_type()).collect(),
        DataType::Union(fields, _) => fields.iter().map(|(_, field)| field.data_type()).collect(),
        DataType::RunEndEncoded(ends, values) => vec![ends.data_type(), values.data_type()],
        DataType::Map(entries, _) => vec![entries.data_type()],
        other => {
            Vec::from_iter(lamella_arrow_mapping::list_element(other).map(|it| it.data_type()))
        }
    }
}

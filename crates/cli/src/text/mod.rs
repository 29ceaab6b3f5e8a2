//! Arrow values as text, written once for every format.
//!
//! arrow-json encodes integers, booleans and lists. The encoders here take over where it would lose a
//! value (NaN, long decimals, far dates), refuse one (maps, time zones), or be slow.

mod bytes;
mod geometry;
mod nested;
mod number;
mod time;
mod variant;

use std::sync::{Arc, LazyLock};

use arrow_array::{Array, RecordBatch, downcast_dictionary_array};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, FieldRef};

pub use self::bytes::any;
pub use self::nested::distinct_names;

type Result<T> = std::result::Result<T, ArrowError>;
type Values<'a> = Box<dyn Encoder + 'a>;

/// What a column's plain text can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A number, `NaN` or an infinity.
    Number,
    /// Never empty, and free of quotes, commas and white space.
    Token,
    /// Anything.
    Text,
}

/// Encodes `array` as JSON values.
pub fn json<'a>(field: &'a FieldRef, array: &'a dyn Array) -> Result<NullableEncoder<'a>> {
    static OPTIONS: LazyLock<EncoderOptions> =
        LazyLock::new(|| EncoderOptions::default().with_encoder_factory(Arc::new(Factory)));
    make_encoder(field, array, &OPTIONS)
}

/// Encodes each column without JSON's quotes and escapes. Nested values are still JSON.
pub fn plain_columns(batch: &RecordBatch) -> Result<Vec<(Kind, NullableEncoder<'_>)>> {
    let columns = batch.schema_ref().fields().iter().zip(batch.columns());
    columns.map(|(field, array)| Ok((kind(array.data_type()), plain(field, array)?))).collect()
}

#[inline]
pub fn value_or_null(values: &mut NullableEncoder, index: usize, out: &mut Vec<u8>) {
    if values.is_null(index) { out.extend_from_slice(b"null") } else { values.encode(index, out) }
}

fn kind(data_type: &DataType) -> Kind {
    match data_type {
        DataType::Dictionary(_, values) => kind(values),
        _ if data_type.is_numeric() => Kind::Number,
        _ if data_type.is_temporal() || *data_type == DataType::Boolean => Kind::Token,
        _ => Kind::Text,
    }
}

fn plain<'a>(field: &'a FieldRef, array: &'a dyn Array) -> Result<NullableEncoder<'a>> {
    let values = downcast_dictionary_array! {
        array => {
            let mut values = plain(field, array.values())?;
            each(move |index, out| values.encode(array.key(index).unwrap_or(0), out))
        }
        _ => match scalar::<false>(field, array) {
            Some(values) => values,
            None => return json(field, array),
        }
    };
    Ok(NullableEncoder::new(values, array.logical_nulls()))
}

fn scalar<'a, const JSON: bool>(field: &FieldRef, array: &'a dyn Array) -> Option<Values<'a>> {
    time::wide::<JSON>(field, array)
        .or_else(|| number::values::<JSON>(array))
        .or_else(|| time::values::<JSON>(array))
        .or_else(|| bytes::values::<JSON>(field, array))
}

#[derive(Debug)]
struct Factory;

impl EncoderFactory for Factory {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>> {
        let field = own_field(field, array);
        let values = match scalar::<true>(field, array) {
            None if lamella::variant::is_variant(field) => Some(variant::values(field, array)?),
            None => nested::values(array)?,
            values => values,
        };
        Ok(values.map(|values| NullableEncoder::new(values, array.nulls().cloned())))
    }
}

/// With a list's elements, arrow-json passes the field of the list.
fn own_field<'a>(field: &'a FieldRef, array: &dyn Array) -> &'a FieldRef {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView};

    match field.data_type() {
        own if own == array.data_type() => field,
        List(element)
        | LargeList(element)
        | ListView(element)
        | LargeListView(element)
        | FixedSizeList(element, _) => own_field(element, array),
        _ => field,
    }
}

/// An encoder from a function of the index.
fn each<'a>(encode: impl FnMut(usize, &mut Vec<u8>) + 'a) -> Values<'a> {
    struct Each<F>(F);

    impl<F: FnMut(usize, &mut Vec<u8>)> Encoder for Each<F> {
        fn encode(&mut self, index: usize, out: &mut Vec<u8>) {
            self.0(index, out);
        }
    }
    Box::new(Each(encode))
}

/// The same for text that needs no escapes, which JSON wants in quotes.
fn each_token<'a, const JSON: bool>(encode: impl Fn(usize, &mut Vec<u8>) + 'a) -> Values<'a> {
    each(move |index, out| token::<JSON>(out, |out| encode(index, out)))
}

#[inline]
fn token<const JSON: bool>(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    out.extend(JSON.then_some(b'"'));
    write(out);
    out.extend(JSON.then_some(b'"'));
}

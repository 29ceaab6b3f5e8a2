//! `DELTA_BINARY_PACKED`, `BYTE_STREAM_SPLIT` and `ALP`.

use anyhow::Result;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use bytes::Bytes;
use fastrand::Rng;
use lamella_delta_encodings::binary_packed;
use parquet::basic::Encoding;
use parquet::data_type::{DataType, DoubleType, FloatType, Int32Type, Int64Type};
use parquet::encodings::decoding::get_decoder;

use crate::race::{Table, Times, race_decoders};
use crate::{PAGE, PAGES, peer};

pub fn rows(table: &mut Table) -> Result<()> {
    delta::<Int32Type>(table, &[0, 1, 4, 8, 13, 20, 27, 32], |value| value as i32)?;
    delta::<Int64Type>(table, &[0, 1, 4, 8, 13, 20, 32, 45, 64], |value| value as i64)?;
    floats::<FloatType>(table, |value| value as f32)?;
    floats::<DoubleType>(table, |value| value)
}

fn delta<T>(table: &mut Table, widths: &[u32], narrow: fn(u64) -> T::T) -> Result<()>
where
    T: DataType<T: binary_packed::Value>,
{
    let name = T::get_physical_type();
    let encoding = Encoding::DELTA_BINARY_PACKED;
    let walk = |width: u32| {
        let mut rng = Rng::with_seed(1);
        let mut last = 0u64;
        let step = |_| {
            last = last.wrapping_add(1000).wrapping_add(rng.u64(..).unbounded_shr(64 - width));
            narrow(last)
        };
        (0..PAGE * PAGES).map(step).collect::<Vec<_>>()
    };
    table.row(&format!("Delta, {name}"), widths, |&width| {
        decode::<T, _>(&walk(width), encoding, |page| {
            let mut decoder = binary_packed::Decoder::new(page)?;
            Ok(move |out: &mut [T::T]| Ok(decoder.read(out)?))
        })
    })?;
    table.row(&format!("Encode delta, {name}"), widths, |&width| {
        peer::race_encoders::<T>(&walk(width), encoding, binary_packed::encode)
    })
}

fn floats<T: DataType<T: lamella_alp::Value>>(
    table: &mut Table,
    narrow: fn(f64) -> T::T,
) -> Result<()> {
    let name = T::get_physical_type();
    let size = size_of::<T::T>();
    // Prices of so many bits, with this share of values that are no decimals.
    let prices = |(width, odd): (u32, f64)| {
        let mut rng = Rng::with_seed(1);
        let price =
            |_| if rng.f64() < odd { rng.f64() } else { rng.u32(..1 << width) as f64 / 100.0 };
        (0..PAGE * PAGES).map(price).map(narrow).collect::<Vec<_>>()
    };

    let encoding = Encoding::BYTE_STREAM_SPLIT;
    table.row(&format!("Byte stream split, {name}"), [(20, 1.0)], |case| {
        decode::<T, _>(&prices(case), encoding, |page| {
            let mut decoder = lamella_byte_stream_split::Decoder::new(page, size)?;
            Ok(move |out: &mut [T::T]| Ok(decoder.read(cast_slice_mut(out))?))
        })
    })?;
    table.row(&format!("Encode byte stream split, {name}"), [(20, 1.0)], |case| {
        peer::race_encoders::<T>(&prices(case), encoding, |values, out| {
            lamella_byte_stream_split::encode(cast_slice(values), size, out);
        })
    })?;

    let cases = [(7, 0.0), (14, 0.0), (20, 0.0), (14, 0.01), (14, 0.05)];
    table.row(&format!("ALP, {name}"), cases, |case| {
        decode::<T, _>(&prices(case), Encoding::ALP, |page| {
            let mut decoder = lamella_alp::Decoder::new(page)?;
            Ok(move |out: &mut [T::T]| Ok(decoder.read(out)?))
        })
    })?;
    table.row(&format!("Encode ALP, {name}"), cases, |case| {
        peer::race_encoders::<T>(&prices(case), Encoding::ALP, lamella_alp::encode)
    })
}

fn decode<T: DataType<T: Pod>, R: FnMut(&mut [T::T]) -> Result<()>>(
    values: &[T::T],
    encoding: Encoding,
    ours: impl Fn(Bytes) -> Result<R>,
) -> Result<Times> {
    let column = peer::column::<T>()?;
    race_decoders(values, &peer::pages::<T>(values, encoding)?, ours, |page| {
        let mut decoder = get_decoder::<T>(column.clone(), encoding)?;
        decoder.set_data(page, PAGE)?;
        Ok(move |out: &mut [T::T]| Ok(decoder.get(out).map(drop)?))
    })
}

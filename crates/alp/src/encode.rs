//! Choosing a scale for each vector, and writing it.
//!
//! Trying every scale on every vector would be slow. A few vectors are tried with all of them, and
//! each vector then takes the best of those winners. Both trials look only at a sample.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use fearless_simd::{dispatch, prelude::*, u8x64};
use lamella_bit_packing::{BitWidth, Word, pack};

use crate::Value;
use crate::float::{Float, Scale};

const VECTOR_SIZE: usize = 1024;
/// How many values of a vector a scale is tried on.
const SAMPLE: usize = 32;
/// One vector in this many is tried with every scale.
const FULL_SEARCH_EVERY: usize = 8;
/// How many recent winners the other vectors are tried with.
const MAX_CANDIDATES: usize = 5;

/// Appends `values` to `out` as one page, in vectors of 1,024.
///
/// # Panics
/// If there are 2^31 values or more, or the page would pass 4 GiB.
#[inline]
pub fn encode<T: Value>(values: &[T], out: &mut Vec<u8>) {
    match size_of::<T>() {
        4 => encode_f32(cast_slice(values), out),
        _ => encode_f64(cast_slice(values), out),
    }
}

fn encode_f32(values: &[f32], out: &mut Vec<u8>) {
    dispatch!(lamella_kernels::level(), simd => encode_page(simd, values, out));
}

fn encode_f64(values: &[f64], out: &mut Vec<u8>) {
    dispatch!(lamella_kernels::level(), simd => encode_page(simd, values, out));
}

#[inline(always)]
fn encode_page<S: Simd, T: Float>(simd: S, values: &[T], out: &mut Vec<u8>) {
    out.extend([0, 0, VECTOR_SIZE.ilog2() as u8]);
    out.extend(i32::try_from(values.len()).expect("a page has under 2^31 values").to_le_bytes());
    let offsets = out.len();
    out.resize(offsets + 4 * values.len().div_ceil(VECTOR_SIZE), 0);

    let with_exponent = |exponent| (0..=exponent).map(move |factor| Scale { exponent, factor });
    let all_scales: Vec<Scale> = (0..=T::MAX_EXPONENT).flat_map(with_exponent).collect();
    let mut candidates = Vec::new();
    for (index, values) in values.chunks(VECTOR_SIZE).enumerate() {
        let offset = u32::try_from(out.len() - offsets).expect("a page is under 4 GiB");
        out[offsets + 4 * index..][..4].copy_from_slice(&offset.to_le_bytes());
        let scales = if index % FULL_SEARCH_EVERY == 0 { &all_scales } else { &candidates };
        let scale = best_scale(simd, values, scales);
        if !candidates.contains(&scale) {
            candidates.insert(0, scale);
            candidates.truncate(MAX_CANDIDATES);
        }
        encode_vector(simd, values, scale, out);
    }
}

/// The scale that would make a sample of `values` smallest.
#[inline(always)]
fn best_scale<S: Simd, T: Float>(simd: S, values: &[T], scales: &[Scale]) -> Scale {
    // 633 / 1024 is close to the golden ratio. Steps of that size cover the vector evenly, and do not
    // keep time with any period in the data.
    let place = |i: usize| ((i * 633 % VECTOR_SIZE) * values.len()) / VECTOR_SIZE;
    let sample: [T; SAMPLE] = std::array::from_fn(|i| values[place(i)]);
    let mut best = scales[0];
    let mut best_size = usize::MAX;
    for &scale in scales {
        let mut integers = [T::EXCEPTION; SAMPLE];
        let Scaled { width, exceptions, .. } = scale_all(simd, &sample, scale, &mut integers);
        let size = width.bytes_for(SAMPLE) + exceptions * (2 + size_of::<T>());
        // Among scales that do equally well the last one wins, which has the greatest exponent.
        if size <= best_size {
            best = scale;
            best_size = size;
        }
    }
    best
}

#[inline(always)]
fn encode_vector<S: Simd, T: Float>(simd: S, values: &[T], scale: Scale, out: &mut Vec<u8>) {
    let mut integers = [T::EXCEPTION; VECTOR_SIZE];
    let Scaled { frame, width, exceptions } = scale_all(simd, values, scale, &mut integers);
    let integers = &mut integers[..values.len()];
    let mut positions = [0u16; VECTOR_SIZE];
    let mut found = 0;
    for (chunk, integers) in integers.chunks(64).enumerate().take_while(|_| exceptions > 0) {
        let mut marks = 0u64;
        for (lane, &integer) in integers.iter().enumerate() {
            marks |= u64::from(integer == T::EXCEPTION) << lane;
        }
        while marks != 0 {
            positions[found] = 64 * chunk as u16 + marks.trailing_zeros() as u16;
            found += 1;
            marks &= marks - 1;
        }
    }
    // An exception's place holds a delta of zero, which never widens the vector.
    for integer in &mut *integers {
        let delta = (*integer).max(frame).into().wrapping_sub(frame.into());
        *integer = bytemuck::cast(T::Word::truncate(delta as u64));
    }

    out.extend([scale.exponent, scale.factor]);
    out.extend((exceptions as u16).to_le_bytes());
    out.extend_from_slice(bytes_of(&frame));
    out.push(width.get() as u8);
    pack::<T::Word>(cast_slice(integers), width, out);
    out.extend_from_slice(cast_slice(&positions[..found]));
    for &position in &positions[..found] {
        out.extend_from_slice(bytes_of(&values[usize::from(position)]));
    }
}

/// How some values turn out at one scale.
struct Scaled<T: Float> {
    frame: T::Integer,
    width: BitWidth,
    exceptions: usize,
}

/// Scales `values` into `integers`, which has room for whole vectors.
#[inline(always)]
fn scale_all<S: Simd, T: Float>(
    simd: S,
    values: &[T],
    scale: Scale,
    integers: &mut [T::Integer],
) -> Scaled<T> {
    let (vectors, rest) = cast_slice::<T, u8>(values).as_chunks::<64>();
    let targets = cast_slice_mut::<T::Integer, u8>(integers).as_chunks_mut::<64>().0;
    for (vector, target) in vectors.iter().zip(&mut *targets) {
        T::scale(u8x64::load_array_ref(simd, vector), scale).store_array(target);
    }
    if !rest.is_empty() {
        let last = &mut targets[vectors.len()];
        last[..rest.len()].copy_from_slice(rest);
        T::scale(u8x64::load_array_ref(simd, last), scale).store_array(last);
    }

    // An exception is marked by the least integer, so its complement is the greatest.
    let mut least = !T::EXCEPTION;
    let mut most = T::EXCEPTION;
    let mut exceptions = 0u32;
    for &integer in &integers[..values.len()] {
        let is_exception = integer == T::EXCEPTION;
        least = least.min(if is_exception { !integer } else { integer });
        most = most.max(integer);
        exceptions += u32::from(is_exception);
    }
    if least > most {
        // Every value is an exception.
        least = T::Integer::default();
        most = T::Integer::default();
    }
    let width = BitWidth::of(most.into().abs_diff(least.into()));
    Scaled { frame: least, width, exceptions: exceptions as usize }
}

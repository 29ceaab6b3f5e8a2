//! Between floats and the integers that stand for them.

use fearless_simd::{f32x16, f64x8, i32x16, i64x8, prelude::*, u8x64};
use lamella_bit_packing::Word;

/// An integer `n` stands for `n * 10^factor * 10^-exponent`, multiplied in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pub exponent: u8,
    pub factor: u8,
}

/// `f32` or `f64`.
pub trait Float: bytemuck::Pod {
    /// The signed integer of the same size.
    type Integer: bytemuck::Pod + SimdIntElement + Into<i64>;
    /// The unsigned integer of the same size.
    type Word: Word;

    const MAX_EXPONENT: u8;
    /// The integer with which [`Float::scale`] marks a value that no integer stands for.
    const EXCEPTION: Self::Integer;

    /// The integers that stand for a vector of floats.
    fn scale<S: Simd>(floats: u8x64<S>, scale: Scale) -> u8x64<S>;

    /// The floats that a vector of integers stands for, once `frame` is added to each.
    fn unscale<S: Simd>(integers: u8x64<S>, frame: Self::Integer, scale: Scale) -> u8x64<S>;
}

/// Every reader must use the same constants, so they are literals and never computed.
macro_rules! float {
    ($float:ty, $floats:ident, $integer:ty, $integers:ident, $word:ty, $($up:literal $down:literal)*) => {
        impl Float for $float {
            type Integer = $integer;
            type Word = $word;

            const MAX_EXPONENT: u8 = [$($up),*].len() as u8 - 1;
            const EXCEPTION: $integer = <$integer>::MIN;

            #[inline(always)]
            fn scale<S: Simd>(floats: u8x64<S>, scale: Scale) -> u8x64<S> {
                let up: $float = const { &[$($up),*] }[usize::from(scale.exponent)];
                let down: $float = const { &[$($down),*] }[usize::from(scale.factor)];
                let scaled = ($floats::from_bytes(floats) * up * down).round_ties_even();
                let integers: $integers<S> = scaled.to_int();
                let back = $integers::from_bytes(Self::unscale(integers.to_bytes(), 0, scale));
                // CPUs differ in what they make of a float beyond the integers.
                let in_range = scaled.abs().simd_lt(<$integer>::MAX as $float);
                let exact = in_range & back.simd_eq($integers::from_bytes(floats));
                exact.select(integers, $integers::splat(floats.token(), Self::EXCEPTION)).to_bytes()
            }

            #[inline(always)]
            fn unscale<S: Simd>(integers: u8x64<S>, frame: $integer, scale: Scale) -> u8x64<S> {
                let up: $float = const { &[$($up),*] }[usize::from(scale.factor)];
                let down: $float = const { &[$($down),*] }[usize::from(scale.exponent)];
                let floats: $floats<S> = ($integers::from_bytes(integers) + frame).to_float();
                (floats * up * down).to_bytes()
            }
        }
    };
}

float! {
    f32, f32x16, i32, i32x16, u32,
    1e0 1e0  1e1 1e-1  1e2 1e-2  1e3 1e-3  1e4 1e-4  1e5 1e-5  1e6 1e-6  1e7 1e-7  1e8 1e-8
    1e9 1e-9  1e10 1e-10
}

float! {
    f64, f64x8, i64, i64x8, u64,
    1e0 1e0  1e1 1e-1  1e2 1e-2  1e3 1e-3  1e4 1e-4  1e5 1e-5  1e6 1e-6  1e7 1e-7  1e8 1e-8
    1e9 1e-9  1e10 1e-10  1e11 1e-11  1e12 1e-12  1e13 1e-13  1e14 1e-14  1e15 1e-15
    1e16 1e-16  1e17 1e-17  1e18 1e-18
}

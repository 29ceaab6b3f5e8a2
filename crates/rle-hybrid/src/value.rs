/// The types that are encoded and decoded: `u8` for levels and `u32` for indexes.
pub trait Value: lamella_bit_packing::Word {}

impl Value for u8 {}
impl Value for u32 {}

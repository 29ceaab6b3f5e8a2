lamella_thrift_compact::thrift_struct! {
    /// What a writer claims about a page or a column chunk. Bounds are PLAIN values, byte arrays
    /// without their length.
    #[derive(Copy, Default, Eq)]
    pub struct Statistics<'a> {
        /// Deprecated: the maximum by signed comparison, whatever the type.
        1: optional max: &'a [u8],
        /// Deprecated: the minimum by signed comparison, whatever the type.
        2: optional min: &'a [u8],
        /// Absent does not mean zero.
        3: optional null_count: i64,
        4: optional distinct_count: i64,
        /// An upper bound in the column's order.
        5: optional max_value: &'a [u8],
        /// A lower bound in the column's order.
        6: optional min_value: &'a [u8],
        7: optional is_max_value_exact: bool,
        8: optional is_min_value_exact: bool,
        /// Absent does not mean zero.
        9: optional nan_count: i64,
    }
}

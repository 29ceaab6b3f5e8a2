/// Levels or layers that describe no valid nesting.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The two sequences of levels differ in length.
    #[error("there are {definition} definition levels but {repetition} repetition levels")]
    Unpaired {
        /// The number of definition levels.
        definition: usize,
        /// The number of repetition levels.
        repetition: usize,
    },
    /// The first entry continues a record.
    #[error("the first repetition level is not 0, so it continues a record that never began")]
    StartsInsideRecord,
    /// There are more entries than 32-bit offsets can count.
    #[error("more than {} levels at once", i32::MAX)]
    TooManyEntries,
    /// The levels would not fit a byte.
    #[error("more than {} layers of nesting", u8::MAX)]
    TooDeep,
    /// A layer is too short for the slots that its parent refers to, or its offsets run backwards.
    #[error("layer {0} does not describe every slot that its parent refers to")]
    BadLayer(usize),
}

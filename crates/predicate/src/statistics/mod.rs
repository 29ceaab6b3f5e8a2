//! From what a file claims to what can be relied on.

mod leaf;
mod storage;
mod writers;

pub use self::leaf::Leaf;
use crate::BoundingBox;
use crate::key::Key;

/// What is certain of one column in some rows, for [`Condition::judge`](crate::Condition::judge).
#[derive(Debug, Clone)]
pub struct Summary {
    /// False only if no row is null.
    pub may_hold_nulls: bool,
    /// Values other than NaN, which lie within the bounds.
    pub(crate) may_hold_values: bool,
    pub(crate) min: Option<Key>,
    pub(crate) max: Option<Key>,
    /// The key of NaN, if there may be one.
    pub(crate) nan: Option<Key>,
    pub(crate) area: Option<BoundingBox>,
    /// Why there are no bounds, if there are none.
    pub doubt: Option<Doubt>,
}

/// Why a file's word on a column is of no use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Doubt {
    #[error("the file has none")]
    Absent,
    #[error("this writer is known to get them wrong")]
    Writer,
    #[error("the type has no order")]
    Unordered,
    #[error("the file does not say in which order its bounds are")]
    UnknownOrder,
    #[error("the bounds are of the old kind, in the wrong order for this type")]
    Deprecated,
    #[error("the bounds cannot be right")]
    Impossible,
    #[error("they answer only = and IN")]
    NotEquality,
    #[error("a value sought can be stored in several ways")]
    ManyForms,
}

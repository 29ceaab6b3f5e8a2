//! Ruling out row groups and pages before they are decoded.
//!
//! | Pruner | Needs | Rules out |
//! |---|---|---|
//! | Statistics | The footer | Row groups |
//! | Bloom filters | A few bytes for each value | Row groups |
//! | The page index | Two small reads for each column | Pages |
//! | Dictionaries | A page for each column | Row groups |

mod answers;
mod bloom;
mod dictionary;
mod page_index;
mod pruning;
mod rounds;
mod row_group;

pub(crate) use answers::PruningLog;
pub(crate) use dictionary::{by_dictionaries, dictionary_encoded_pages};
pub(crate) use page_index::{offset_index_range, pages_of};
pub(crate) use pruning::Pruning;
pub(crate) use rounds::by_indexes;
pub(crate) use row_group::RowGroupPlan;

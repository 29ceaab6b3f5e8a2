//! One column's part of a batch.

use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;
use lamella_kernels::Bits;
use lamella_levels::Layer;
use lamella_plain::byte_array::PREFIX;

use crate::strings::Strings;

/// One column's part of a batch.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// The optional fields and lists from the top-level field down to this one.
    pub(super) layers: Vec<OwnedLayer>,
    /// Flat. Only byte arrays may still be in a dictionary.
    pub(crate) values: ArrayRef,
    /// The slots of `values` that are not null nor under a null, unless that is all of them.
    pub(super) present: Option<NullBuffer>,
}

/// A [`Layer`] that owns its buffer.
#[derive(Clone, Debug)]
pub(super) enum OwnedLayer {
    Optional(Option<NullBuffer>),
    Repeated(ScalarBuffer<i64>),
}

impl Leaf {
    /// About how many bytes `rows` take before they are encoded: a byte for each list, and the
    /// values in PLAIN.
    pub fn weight(&self, rows: Range<usize>) -> usize {
        let mut lists = 0;
        let mut slots = rows;
        for offsets in self.list_offsets() {
            lists += slots.len();
            slots = elements_of(offsets, slots);
        }
        let data_type = self.values.data_type();
        let values = match (data_type, data_type.primitive_width()) {
            (DataType::Boolean | DataType::Null, _) => slots.len(),
            (&DataType::FixedSizeBinary(width), _) => slots.len() * width as usize,
            (_, Some(width)) => slots.len() * width.max(4),
            (_, None) => PREFIX * slots.len() + Strings::of(&self.values).total_length(slots),
        };
        lists + values
    }

    /// The values with a slot for each row, and which are present, unless they are in lists.
    pub fn flat(&self) -> Option<(&ArrayRef, Option<&NullBuffer>)> {
        let is_in_list = self.list_offsets().next().is_some();
        (!is_in_list).then_some((&self.values, self.present.as_ref()))
    }

    /// How many rows the batch has.
    pub(crate) fn rows(&self) -> usize {
        self.list_offsets().next().map_or(self.values.len(), |offsets| offsets.len() - 1)
    }

    /// The slots of `values` that belong to `rows`.
    pub(crate) fn slots(&self, rows: Range<usize>) -> Range<usize> {
        self.list_offsets().fold(rows, |slots, offsets| elements_of(offsets, slots))
    }

    /// Which of `slots` have a value, unless all do.
    pub(crate) fn present(&self, slots: Range<usize>) -> Option<Bits<'_>> {
        self.present.as_ref().map(|present| Bits::from(present.inner()).slice(slots))
    }

    pub(crate) fn layers(&self) -> Vec<Layer<'_, i64>> {
        let layers = self.layers.iter().map(|layer| match layer {
            OwnedLayer::Optional(nulls) => {
                Layer::Optional(nulls.as_ref().map(|nulls| Bits::from(nulls.inner())))
            }
            OwnedLayer::Repeated(offsets) => Layer::Repeated(offsets),
        });
        layers.collect()
    }

    /// The offsets of each list above the values, outermost first.
    fn list_offsets(&self) -> impl Iterator<Item = &[i64]> {
        self.layers.iter().filter_map(|layer| match layer {
            OwnedLayer::Repeated(offsets) => Some(&**offsets),
            OwnedLayer::Optional(_) => None,
        })
    }
}

fn elements_of(offsets: &[i64], lists: Range<usize>) -> Range<usize> {
    offsets[lists.start] as usize..offsets[lists.end] as usize
}

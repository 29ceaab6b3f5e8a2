//! Validity and offsets to levels, one layer at a time from the outside in.

use lamella_kernels::Bits;

use crate::Error;

/// One optional or repeated field on the path from a record to a leaf. Required fields add none.
#[derive(Clone, Copy, Debug)]
pub enum Layer<'a> {
    /// A field that may be null, with a bit for each slot unless it never is.
    Optional(Option<Bits<'a>>),
    /// A list: slot `i` holds the next layer's slots `offsets[i]..offsets[i + 1]`.
    Repeated(&'a [i32]),
}

/// The entries of one column.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Shredded {
    /// The definition level of each entry.
    pub definition: Vec<u8>,
    /// The repetition level of each entry.
    pub repetition: Vec<u8>,
    /// The leaf slots whose values are stored: one for each entry at the maximum definition level.
    pub values: Vec<usize>,
}

/// The levels of the first `records` records under `layers`, outermost first.
pub fn shred(records: usize, layers: &[Layer<'_>]) -> Result<Shredded, Error> {
    u8::try_from(layers.len()).map_err(|_| Error::TooDeep)?;
    // At each step, `values` holds the slot of every entry that is defined down to that step.
    let mut entries = Shredded {
        definition: vec![0; records],
        repetition: vec![0; records],
        values: (0..records).collect(),
    };
    let mut lists = 0;
    for (depth, layer) in (0..).zip(layers) {
        lists += u8::from(matches!(layer, Layer::Repeated(_)));
        entries = descend(&entries, *layer, depth, lists).ok_or(Error::BadLayer(depth.into()))?;
    }
    Ok(entries)
}

fn descend(outer: &Shredded, layer: Layer<'_>, depth: u8, lists: u8) -> Option<Shredded> {
    let mut inner = Shredded::default();
    let mut slots = outer.values.iter().copied();
    for (&definition, &repetition) in outer.definition.iter().zip(&outer.repetition) {
        let children = if definition == depth { layer.children(slots.next()?)? } else { 0..0 };
        inner.repetition.push(repetition);
        if children.is_empty() {
            inner.definition.push(definition);
        } else {
            inner.definition.resize(inner.definition.len() + children.len(), depth + 1);
            inner.repetition.resize(inner.definition.len(), lists);
            inner.values.extend(children);
        }
    }
    Some(inner)
}

impl Layer<'_> {
    fn children(self, slot: usize) -> Option<std::ops::Range<usize>> {
        match self {
            Self::Optional(None) => Some(slot..slot + 1),
            Self::Optional(Some(valid)) => {
                (slot < valid.len()).then(|| slot..slot + usize::from(valid.get(slot)))
            }
            Self::Repeated(offsets) => {
                let offset = |at: usize| usize::try_from(*offsets.get(at)?).ok();
                Some(offset(slot)?..offset(slot + 1)?).filter(|range| range.start <= range.end)
            }
        }
    }
}

//! Sets of keys. Every comparison, `BETWEEN` and `IN` on one column folds into one of these.

use crate::key::Key;

/// A union of half-open ranges, kept as the places where membership flips.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct KeySet {
    /// Whether the keys below the first edge are members.
    pub starts_inside: bool,
    /// Strictly ascending. An edge is the first key of a stretch.
    pub edges: Vec<Key>,
}

impl KeySet {
    /// Every key, or none.
    pub fn constant(inside: bool) -> Self {
        Self { starts_inside: inside, edges: Vec::new() }
    }

    pub fn at_least(key: Key) -> Self {
        Self { starts_inside: false, edges: vec![key] }
    }

    /// The keys from `start` up to, but without, `end`.
    pub fn range(start: Key, end: Key) -> Self {
        Self {
            starts_inside: false,
            edges: if start < end { vec![start, end] } else { Vec::new() },
        }
    }

    /// The byte strings that start with `prefix`.
    pub fn starting_with(prefix: &[u8]) -> Self {
        let start = Key::Bytes(prefix.into());
        match prefix.iter().rposition(|&byte| byte < u8::MAX) {
            Some(last) => {
                Self::range(start, Key::Bytes([&prefix[..last], &[prefix[last] + 1]].concat()))
            }
            None if prefix.is_empty() => Self::constant(true),
            None => Self::at_least(start),
        }
    }

    pub fn complement(self) -> Self {
        Self { starts_inside: !self.starts_inside, ..self }
    }

    /// Just these keys.
    pub fn of_keys(mut keys: Vec<Key>) -> Self {
        keys.sort_unstable();
        keys.dedup();
        let mut edges = Vec::with_capacity(2 * keys.len());
        for key in keys {
            let end = key.next();
            if edges.last() == Some(&key) {
                // The key follows the range before it, which grows to hold it.
                edges.pop();
            } else {
                edges.push(key);
            }
            edges.push(end);
        }
        Self { starts_inside: false, edges }
    }

    /// The keys that are in at least `quorum` of `sets`: one for a union, all for an intersection.
    pub fn shared_by(quorum: usize, mut sets: Vec<Self>) -> Self {
        if quorum == 1 && sets.len() == 1 {
            return sets.swap_remove(0);
        }
        // Walk up through all the edges, counting how many of the sets hold the keys in between.
        let mut holders = 0;
        let mut changes = Vec::new();
        for set in sets {
            holders += isize::from(set.starts_inside);
            let mut change = if set.starts_inside { -1 } else { 1 };
            for edge in set.edges {
                changes.push((edge, change));
                change = -change;
            }
        }
        changes.sort();
        let mut result = Self::constant(holders >= quorum as isize);
        for at_one_key in changes.chunk_by(|left, right| left.0 == right.0) {
            holders += at_one_key.iter().map(|(_, change)| change).sum::<isize>();
            let is_inside = holders >= quorum as isize;
            if is_inside != result.inside_after(result.edges.len()) {
                result.edges.push(at_one_key[0].0.clone());
            }
        }
        result
    }

    /// Whether the stretch that follows the first `edges` edges is inside.
    #[inline]
    pub fn inside_after(&self, edges: usize) -> bool {
        self.starts_inside != (edges % 2 == 1)
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.inside_after(self.edges.partition_point(|edge| edge <= key))
    }

    /// Whether all the keys from `min` to `max` are members, or none; `None` if some are.
    pub fn holds(&self, min: Option<&Key>, max: Option<&Key>) -> Option<bool> {
        let stretch = |key| self.edges.partition_point(|edge| edge <= key);
        let first = min.map_or(0, stretch);
        (first == max.map_or(self.edges.len(), stretch)).then(|| self.inside_after(first))
    }

    /// The members, if they are listed one by one or fill only short ranges.
    pub fn members(&self) -> Option<Vec<Key>> {
        let (ranges, []) = self.edges.as_chunks() else { return None };
        if self.starts_inside {
            return None;
        }
        let mut members = Vec::new();
        for [start, end] in ranges {
            let mut key = start.clone();
            while key < *end {
                if members.len() > ranges.len() + 64 {
                    return None;
                }
                let next = key.next();
                members.push(std::mem::replace(&mut key, next));
            }
        }
        Some(members)
    }
}

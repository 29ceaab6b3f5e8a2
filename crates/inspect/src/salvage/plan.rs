//! Which rows of a row group are kept, and which of its fields have lost some.

use std::ops::Range;

use lamella_arrow_mapping::{Mapping, Node};
use lamella_column_reader::leaves;

use super::placement::Placement;
use super::ranges::{complement, merge};

/// What is to be read of one row group.
pub(super) struct GroupPlan {
    pub kept: Vec<Range<u64>>,
    /// In the order of the schema.
    pub damaged: Vec<DamagedField>,
}

/// A top-level field that has lost rows.
pub(super) struct DamagedField {
    /// Its position among the top-level fields.
    pub position: usize,
    /// The rows that all its leaves still have.
    pub sound: Vec<Range<u64>>,
    pub leaves: Vec<Placement>,
}

impl GroupPlan {
    /// `placements` has an entry for each leaf column of a row group of `rows`.
    pub fn new(mapping: &Mapping, placements: &[Placement], rows: u64, keep_nulls: bool) -> Self {
        let damaged = damaged_fields(mapping, placements, rows);
        let kept = if !keep_nulls {
            let lost = damaged.iter().flat_map(|field| complement(field.sound.clone(), rows));
            complement(lost, rows)
        } else if damaged.len() < mapping.fields.len() {
            complement([], rows)
        } else {
            // A row of which nothing is left is not worth its nulls.
            merge(damaged.iter().flat_map(|field| field.sound.clone()))
        };
        Self { kept, damaged }
    }

    pub fn is_damaged(&self, position: usize) -> bool {
        self.damaged.binary_search_by_key(&position, |field| field.position).is_ok()
    }
}

impl DamagedField {
    /// The sound rows that `row` is among, or else the next sound rows after it.
    pub fn next_sound(&self, row: u64) -> Option<&Range<u64>> {
        self.sound.get(self.sound.partition_point(|sound| sound.end <= row))
    }
}

fn damaged_fields(mapping: &Mapping, placements: &[Placement], rows: u64) -> Vec<DamagedField> {
    let mut damaged = Vec::new();
    for (position, field) in mapping.fields.iter().enumerate() {
        let columns = leaf_columns(field);
        let losses = columns.iter().flat_map(|&column| &placements[column].lost);
        let lost = merge(losses.map(|(rows, _)| rows.clone()));
        if !lost.is_empty() {
            damaged.push(DamagedField {
                position,
                sound: complement(lost, rows),
                leaves: columns.iter().map(|&column| placements[column].clone()).collect(),
            });
        }
    }
    damaged
}

/// The numbers of the leaf columns of `field`, in the order in which they are read.
pub(super) fn leaf_columns(field: &Node) -> Vec<usize> {
    let mut columns = Vec::new();
    leaves(field, &mut |_, column| columns.push(column));
    columns
}

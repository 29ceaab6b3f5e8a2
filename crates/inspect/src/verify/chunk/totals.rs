//! A chunk's pages together, against its entry in the footer.

use lamella_page_header::Encoding;

use super::checker::ChunkChecker;
use crate::pages::{data_layout, data_page_encodings, is_dictionary};
use crate::verify::report::Finding;
use crate::verify::tally::Tally;

impl ChunkChecker<'_> {
    pub(super) fn check_totals(&mut self) {
        self.check_identity();
        let Some(total) = self.total() else { return };
        let field = self.claims.column.field;

        let stated_rows = self.stream.chunk().rows;
        if total.rows != stated_rows {
            let message =
                format!("the column has {} rows, but its row group has {stated_rows}", total.rows);
            self.checked.note(Finding::error("row_count", message));
            return;
        }
        let stated_entries = self.stream.chunk().entries;
        if total.entries != stated_entries {
            let message = format!(
                "the pages have {} entries, but the footer states {stated_entries}",
                total.entries
            );
            // Outside lists, readers go by the count of rows.
            let is_flat = field.max_repetition() == 0;
            self.checked.note(Finding::error("value_count", message).quirk_if(is_flat));
        }
        self.checked.occurrences = total.occurrences(field);

        // The footer's bounds are not checked here, since they are held against each page.
        let stated = self.claims.meta.statistics.unwrap_or_default();
        let contradictions = [
            self.claims.exactness("the footer", &stated, &total),
            self.claims.counts("the footer", &stated, &total),
            self.claims.range(&total),
            self.claims.sizes(&total),
        ];
        for finding in contradictions.into_iter().flatten() {
            self.checked.contradict(0..self.checked.pages.len(), finding);
        }

        let findings = [
            self.check_size(),
            self.check_data_page_offset(),
            self.check_dictionary_is_first(),
            self.check_encodings(),
            self.check_encoding_stats(),
        ];
        for finding in findings.into_iter().flatten() {
            self.checked.note(finding);
        }
    }

    /// What all pages hold together. `None` unless every page is sound.
    fn total(&self) -> Option<Tally> {
        let mut total = Tally::default();
        for page in &self.checked.pages {
            total.add(page.tally.as_ref().ok()?, self.claims.column.order);
        }
        Some(total)
    }

    /// The chunk must have the type and the path of its column.
    fn check_identity(&mut self) {
        let meta = self.claims.meta;
        let field = self.claims.column.field;
        if meta.physical_type != field.physical_type() {
            let message = format!(
                "the chunk's type is {}, but the schema's is {}",
                meta.physical_type,
                field.physical_type()
            );
            self.checked.note(Finding::error("metadata", message));
        }
        let names_upward = field.ancestry().map(|ancestor| ancestor.name());
        if !meta.path_in_schema.iter().rev().eq(names_upward) {
            let message = format!("the chunk calls its column {:?}", meta.path_in_schema.join("."));
            self.checked.note(Finding::quirk("path", message));
        }
    }

    fn check_size(&self) -> Option<Finding> {
        let stored = self.stream.position().offset - self.stream.chunk().range.start;
        let stated = self.claims.meta.total_compressed_size;
        (stored as i64 != stated).then(|| {
            let message = format!("the pages take {stored} bytes, but the footer states {stated}");
            Finding::quirk("chunk_size", message)
        })
    }

    fn check_data_page_offset(&self) -> Option<Finding> {
        let first = self.checked.parsed_pages().find(|page| !is_dictionary(page))?.position.offset;
        let stated = self.claims.meta.data_page_offset;
        (first as i64 != stated).then(|| {
            let message =
                format!("the first data page is at byte {first}, but the footer states {stated}");
            Finding::quirk("data_page_offset", message)
        })
    }

    fn check_dictionary_is_first(&self) -> Option<Finding> {
        let late = self.checked.parsed_pages().skip(1).find(|page| is_dictionary(page))?;
        let message = "a dictionary page is not the chunk's first";
        Some(Finding::quirk("late_dictionary", message).in_page(late))
    }

    fn check_encodings(&self) -> Option<Finding> {
        let layouts = self.checked.parsed_pages().filter_map(data_layout);
        let mut used = layouts.map(|layout| layout.encoding);
        let unlisted = used.find(|encoding| !self.claims.meta.encodings.contains(encoding))?;
        let message = format!("the footer's list of encodings lacks {unlisted}");
        Some(Finding::quirk("encodings", message))
    }

    /// Filters skip a chunk by its dictionary alone if the footer says that every page uses it.
    fn check_encoding_stats(&self) -> Option<Finding> {
        let mut stated = data_page_encodings(self.claims.meta).peekable();
        let claims_dictionary_only = stated.peek().is_some() && stated.all(Encoding::has_indexes);
        let mut layouts = self.checked.parsed_pages().filter_map(data_layout);
        let is_wrong = claims_dictionary_only
            && layouts.any(|layout| layout.entries > 0 && !layout.encoding.has_indexes());
        let message = "the footer says that every page uses the dictionary, but some do not";
        is_wrong.then(|| Finding::error("encoding_stats", message))
    }
}

//! A chunk's pages together, against its entry in the footer.

use lamella_page_header::Content;

use super::{Checker, Piece};
use crate::order::Order;
use crate::verify::Finding;
use crate::verify::tally::Tally;

/// `None` unless every piece is sound.
fn total(pieces: &[Piece], order: Order) -> Option<Tally> {
    let mut total = Tally::default();
    for piece in pieces {
        total.add(piece.tally.as_ref().ok()?, order);
    }
    Some(total)
}

impl Checker<'_> {
    pub(super) fn check_totals(&mut self) {
        self.check_identity();
        let Some(total) = total(&self.checked.pieces, self.claims.order) else { return };
        let chunk = self.stream.chunk();
        let field = self.values.column;
        let rows = chunk.rows;
        let entries = chunk.entries;
        let start = chunk.range.start;
        if total.rows != rows {
            let found = total.rows;
            let stated = rows;
            return self.note(Finding::error(
                "row_count",
                format!("the column has {found} rows, but its row group has {stated}"),
            ));
        }
        if total.entries != entries {
            let message = format!(
                "the pages have {} entries, but the footer states {}",
                total.entries, entries
            );
            // Outside lists, the count of rows settles it.
            self.note(
                Finding::error("value_count", message).tolerated(field.max_repetition() == 0),
            );
        }
        self.checked.occurrences = total.occurrences(field);

        // The bounds have been held against each page.
        let stated = self.claims.meta.statistics.unwrap_or_default();
        let mut findings = Vec::from_iter(self.claims.exactness("the footer", &stated, &total));
        findings.extend(self.claims.counts("the footer", &stated, &total));
        findings.extend(self.claims.range(&total));
        findings.extend(self.claims.sizes(&total));
        for finding in findings {
            self.contradict(0..self.checked.pieces.len(), finding);
        }
        self.check_layout(start);
    }

    fn check_identity(&mut self) {
        let meta = self.claims.meta;
        let field = self.values.column;
        if meta.physical_type != field.physical_type() {
            let stated = meta.physical_type;
            let own = field.physical_type();
            self.note(Finding::error(
                "metadata",
                format!("the chunk's type is {stated}, but the schema's is {own}"),
            ));
        }
        if !meta.path_in_schema.iter().rev().eq(field.ancestry().map(|it| it.name())) {
            self.note(Finding::quirk(
                "path",
                format!("the chunk calls its column {:?}", meta.path_in_schema.join(".")),
            ));
        }
    }

    fn check_layout(&mut self, start: u64) {
        let meta = self.claims.meta;
        let pages = || self.checked.pieces.iter().filter_map(|piece| piece.page.as_ref());
        let is_dictionary = |page: &&lamella_column_reader::Page| {
            matches!(page.layout.content, Content::Dictionary { .. })
        };
        let mut findings = Vec::new();
        let stored = self.stream.position().offset - start;
        if stored as i64 != meta.total_compressed_size {
            let stated = meta.total_compressed_size;
            findings.push(Finding::quirk(
                "chunk_size",
                format!("the pages take {stored} bytes, but the footer states {stated}"),
            ));
        }
        let first =
            pages().find(|page| !is_dictionary(page)).map(|page| page.position.offset as i64);
        if let Some(first) = first.filter(|&first| first != meta.data_page_offset) {
            let stated = meta.data_page_offset;
            findings.push(Finding::quirk(
                "data_page_offset",
                format!("the first data page is at byte {first}, but the footer states {stated}"),
            ));
        }
        if let Some(page) = pages().skip(1).find(is_dictionary) {
            findings.push(
                Finding::quirk("late_dictionary", "a dictionary page is not the chunk's first")
                    .in_page(page),
            );
        }
        let mut used = pages().filter_map(|page| {
            if let Content::Data(it) = page.layout.content { Some(it.encoding) } else { None }
        });
        if let Some(encoding) = used.find(|encoding| !meta.encodings.contains(encoding)) {
            findings.push(Finding::quirk(
                "encodings",
                format!("the footer's list of encodings lacks {encoding}"),
            ));
        }
        // Filters skip a chunk by its dictionary alone if these counts say that no page does without it.
        let plain = |encoding| !crate::chunk::is_indexed(encoding);
        let has_plain = pages().any(|page| matches!(page.layout.content, Content::Data(it) if plain(it.encoding) && it.entries > 0));
        let counts = meta
            .encoding_stats
            .iter()
            .flatten()
            .filter(|it| it.page_type != lamella_page_header::PageType::DictionaryPage);
        if has_plain && counts.clone().count() > 0 && !counts.clone().any(|it| plain(it.encoding)) {
            findings.push(Finding::error(
                "encoding_stats",
                "the footer says that every page uses the dictionary, but some do not",
            ));
        }
        findings.into_iter().for_each(|finding| self.note(finding));
    }
}

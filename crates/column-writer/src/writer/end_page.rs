//! The open page gets its statistics and its encoding, and joins the chunk.

use std::mem::take;

use lamella_bloom_filter::hash;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType;

use super::ColumnWriter;
use crate::choose::{Plan, Trial};
use crate::chunk::PageSummary;
use crate::statistics::Bounds;
use crate::{Error, Statistics, Workspace};

impl ColumnWriter {
    pub(super) fn end_page(
        &mut self,
        is_last: bool,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let staged = self.values.as_slice();
        let wants_bounds = self.settings.statistics > Statistics::None;
        let (mut bounds, nans) = if wants_bounds { self.order.bounds(staged) } else { (None, 0) };
        let mut string_bytes = staged.plain_bytes().saturating_sub(4 * staged.len());
        match self.chunk.live_dictionary() {
            Some(dictionary) if self.physical_type == PhysicalType::ByteArray => {
                bounds = self.order.between(wants_bounds.then(|| dictionary.extremes()).flatten());
                string_bytes = take(&mut self.interned_bytes);
            }
            Some(dictionary) => dictionary.intern(staged, bounds.as_ref()),
            None => self.plan(is_last, bounds.as_ref(), workspace)?,
        }

        let is_undecided = self.chunk.plan.is_none() && self.chunk.pages.is_empty() && !is_last;
        if !is_undecided {
            self.release_null_pages(workspace)?;
        }
        let (values, encoding, level_ends) = self.encode_page(workspace);
        let page = PageSummary {
            version: self.settings.page_version,
            encoding,
            level_ends,
            bytes: 0,
            rows: self.levels.rows,
            entries: self.levels.entries(),
            values,
            nans,
            string_bytes,
            bounds,
            histograms: self.levels.histograms(values),
        };
        if is_undecided {
            self.chunk.null_pages.push((page, workspace.body.bytes.clone()));
        } else {
            self.push_page(page, workspace)?;
        }

        let limit = self.settings.dictionary_bytes;
        if self.chunk.live_dictionary().is_some_and(|dictionary| dictionary.plain_bytes() > limit) {
            self.chunk.plan = None;
        }
        self.levels.clear();
        self.values.clear();
        self.weight = 0;
        Ok(())
    }

    pub(super) fn release_null_pages(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        for (mut page, levels) in take(&mut self.chunk.null_pages) {
            let body = &mut workspace.body.clear().bytes;
            body.extend(levels);
            if self.chunk.live_dictionary().is_some() {
                page.encoding = Encoding::RleDictionary;
                lamella_dictionary::encode(&[], body);
            }
            self.push_page(page, workspace)?;
        }
        Ok(())
    }

    fn push_page(&mut self, mut page: PageSummary, workspace: &mut Workspace) -> Result<(), Error> {
        if self.chunk.pages.is_empty() {
            self.data_pages.clear();
        }
        page.bytes = self.data_pages.push(page.header(), &self.settings, workspace)?;
        self.chunk.pages.push(page);
        Ok(())
    }

    /// Makes a plan if there is none, or if it came from a page with far fewer values.
    fn plan(
        &mut self,
        is_last: bool,
        bounds: Option<&Bounds>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let values = self.values.as_slice();
        let len = values.len();
        if len == 0 || self.chunk.plan.is_some() && len <= 4 * self.chunk.measured {
            return Ok(());
        }
        let pages = if is_last { 1 } else { (self.chunk_rows / self.levels.rows).clamp(1, 1024) };
        let trial = Trial::new(values, self.physical_type, len * pages, &self.settings, workspace);
        // A few values among nulls say little, and a dictionary can be given up but not taken up.
        let is_sparse = !is_last && len < 256.min(self.levels.entries() / 16);
        let wants_dictionary = self.wants_dictionary().or(is_sparse.then_some(true));
        let (plan, dictionary) = trial.choose(wants_dictionary, bounds)?;
        (self.chunk.plan, self.chunk.measured) = (Some(plan), len);
        self.chunk.dictionary = dictionary.or(self.chunk.dictionary.take());
        Ok(())
    }

    /// Leaves the open page's body in `workspace`. Returns its number of values, their encoding,
    /// and where each kind of level ends.
    fn encode_page(&mut self, workspace: &mut Workspace) -> (usize, Encoding, [usize; 2]) {
        let staged = self.values.as_slice();
        let body = workspace.body.clear();
        let len = self.chunk.live_dictionary().map_or(staged.len(), |it| it.indexes.len());
        let level_ends = self.levels.encode(len, self.settings.page_version, &mut body.bytes);
        body.cuts.extend(level_ends);
        let encoding = match (self.chunk.plan, &mut self.chunk.dictionary) {
            (Some(Plan::Dictionary { is_aligned }), Some(dictionary)) => {
                let width = Plan::index_width(dictionary.width(), is_aligned);
                lamella_dictionary::encode_at(&dictionary.indexes, width, &mut body.bytes);
                dictionary.indexes.clear();
                return (len, Encoding::RleDictionary, level_ends);
            }
            (Some(Plan::Direct(encoding)), _) if len > 0 => encoding,
            // No values in PLAIN are no bytes, which leaves readers nothing to disagree on.
            _ => Encoding::Plain,
        };
        staged.encode(encoding, body);
        if self.settings.bloom_filter.is_some() {
            self.chunk.hashes.extend(staged.iter().map(hash));
        }
        if self.is_geometry {
            staged.iter().for_each(|wkb| self.chunk.extent.add(wkb));
        }
        (len, encoding, level_ends)
    }
}

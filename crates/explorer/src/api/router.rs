//! Which code answers which question.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use lamella::Source;
use lamella_inspect::Inspector;
use lamella_inspect::model::{Overview, PageList, Region, RowGroupSummary};
use serde::Serialize;

use super::lists::Field;
use super::pages::PageRows;
use super::query::{Listing, Query};
use super::{compare, filter, footer, lists, pages, rows, strip};
use crate::body::Body;
use crate::error::{Error, Result};
use crate::subject::Subject;

pub(crate) struct Api {
    subject: Subject,
    /// `None` if the file has no footer.
    inspector: Option<Inspector>,
    kept: KeptAnswers,
}

/// The answers that take a pass over the whole footer, or over many pages.
#[derive(Default)]
struct KeptAnswers {
    map: OnceLock<Vec<Region>>,
    row_groups: OnceLock<Vec<RowGroupSummary>>,
    bloom_columns: OnceLock<BTreeSet<usize>>,
    fields: OnceLock<Vec<Field>>,
    loose_pages: OnceLock<PageList>,
    page_rows: PageRows,
}

#[derive(Serialize)]
struct File<'a> {
    name: &'a str,
    size: u64,
    overview: Option<Overview>,
    problem: Option<&'a str>,
}

impl Api {
    pub fn new(subject: Subject) -> Self {
        let inspector = match &subject {
            Subject::Parquet(file) => Some(Inspector::new(file.clone())),
            Subject::Unreadable { .. } => None,
        };
        Self { subject, inspector, kept: KeptAnswers::default() }
    }

    pub fn answer(&self, question: &str, query: &Query) -> Result<Body> {
        match (question, &self.inspector) {
            ("file", _) => Body::json(self.file()),
            ("unchanged", _) => Body::json(self.check_unchanged()?),
            ("bytes", _) => bytes_of(self.subject.source(), query),
            ("loose-pages", None) => Body::json(self.loose_pages(query)?),
            (_, Some(inspector)) => self.inspect(inspector, question, query),
            (_, None) => Err(Error::NoFooter),
        }
    }

    /// The footer and many answers are in memory, where they outlive the file that they are true of.
    /// So the page asks this for each view that it shows.
    fn check_unchanged(&self) -> Result<()> {
        self.subject.source().check_unchanged().map_err(Error::Changed)
    }

    fn inspect(&self, inspector: &Inspector, question: &str, query: &Query) -> Result<Body> {
        let file = inspector.file();
        let kept = &self.kept;
        let map = || kept.map.get_or_init(|| inspector.map());
        let fields = || kept.fields.get_or_init(|| lists::fields(inspector));
        let leaves = || fields().iter().filter(|field| field.column.is_some());
        match question {
            "strip" => Body::json(match (query.group, query.column) {
                (None, _) => strip::of_file(map()),
                (Some(group), None) => strip::of_row_group(inspector, group),
                (Some(group), Some(column)) => strip::of_chunk(inspector, group, column)?,
            }),
            "spot" => Body::json(strip::spot(inspector, map(), query.at()?)?),

            "advice" => Body::json(inspector.advice()),
            "key-values" => Body::json(lists::key_values(inspector, query)),
            "row-groups" => {
                let groups = kept.row_groups.get_or_init(|| inspector.row_groups());
                Body::json(Listing::of(groups.iter().collect(), query))
            }
            "schema" => Body::json(lists::search(fields().iter(), query)),
            "leaves" => Body::json(lists::search(leaves(), query)),
            "columns" => Body::json(lists::columns(inspector, leaves(), query)?),
            "chunks" => Body::json(lists::chunks(inspector, leaves(), query)?),
            "chunk" => Body::json(inspector.chunk(query.group()?, query.column()?)?),
            "chart" => Body::json(lists::chart(inspector, query)?),
            "declared-order" => Body::json(inspector.declared_order(query.group()?)?),

            "pages" => Body::json(pages::list(inspector, query)?),
            "page-rows" => Body::json(kept.page_rows.get(inspector, query)?),
            "page" => Body::json(pages::anatomy(inspector, query)?),
            "body" => bytes_of(&pages::body(inspector, query)?, query),
            "entry" => Body::json(pages::entry_at(inspector, query)?),
            "key-uses" => Body::json(pages::key_uses(inspector, query)?),

            "footer" => Body::json(footer::node(inspector, query)?),
            "footer-bytes" => bytes_of(file.footer().bytes(), query),
            "footer-path" => Body::json(footer::path_to(inspector, query.at()?)?),

            "rows" => Body::json(rows::read(file, query)?),
            "example-filter" => Body::json(filter::example(inspector)),
            "explain" => Body::json(filter::explain(inspector, fields(), query)?),

            "bloom-leaves" => {
                let columns =
                    kept.bloom_columns.get_or_init(|| lists::bloom_columns(inspector, map()));
                let is_listed =
                    |field: &&Field| field.column.is_some_and(|it| columns.contains(&it));
                Body::json(lists::search(leaves().filter(is_listed), query))
            }
            "bloom" => Body::json(inspector.probe(query.column()?, &query.value)?),
            "codecs" => Body::json(compare::codecs(file)?),
            "encodings" => Body::json(compare::encodings(file, query.column()?)?),
            "verify" => {
                let report = inspector.verify(0);
                self.check_unchanged()?;
                Body::json(report)
            }
            _ => Err(Error::NotFound),
        }
    }

    fn loose_pages(&self, query: &Query) -> Result<PageList> {
        let Subject::Unreadable { source, .. } = &self.subject else { return Err(Error::NotFound) };
        let all = self.kept.loose_pages.get_or_init(|| {
            lamella_inspect::loose_pages(source.clone()).unwrap_or_else(|error| PageList {
                problems: vec![error.to_string()],
                ..PageList::default()
            })
        });
        Ok(PageList {
            pages: all.pages[query.items(all.pages.len())].to_vec(),
            total: all.total,
            problems: all.problems.clone(),
            unusable_index: None,
        })
    }

    fn file(&self) -> File<'_> {
        let source = self.subject.source();
        let overview = self.inspector.as_ref().map(Inspector::overview);
        File {
            name: source.name().unwrap_or("standard input"),
            size: source.len(),
            // The key-value metadata can be long, so it is a question of its own.
            overview: overview.map(|overview| Overview { key_values: Vec::new(), ..overview }),
            problem: match &self.subject {
                Subject::Parquet(_) => None,
                Subject::Unreadable { problem, .. } => Some(problem),
            },
        }
    }
}

/// The bytes of `source` that are wanted.
fn bytes_of(source: &dyn Source, query: &Query) -> Result<Body> {
    Ok(Body::binary(&source.read(query.bytes(source.len()))?))
}

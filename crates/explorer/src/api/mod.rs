//! The questions that the page asks. `web/model.js` gives the shape of each answer.

mod compare;
mod filter;
mod footer;
mod lists;
mod query;
mod rows;
mod strip;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use lamella::Source;
use lamella_inspect::model::{Anatomy, Overview, PageList, Region, RowGroupSummary};
use lamella_inspect::{Inspector, Report};
use serde::Serialize;

use self::query::{Listing, Query};
use crate::error::{Error, Result};
use crate::server::Body;
use crate::{Cells, Subject};

/// The most bytes in one answer.
const MOST_BYTES: u64 = 1 << 20;

pub(crate) struct Api {
    subject: Subject,
    inspector: Option<Inspector>,
    cells: Cells,
    kept: Kept,
}

/// The answers that take a pass over the whole footer, or the whole file.
#[derive(Default)]
struct Kept {
    map: OnceLock<Vec<Region>>,
    row_groups: OnceLock<Vec<RowGroupSummary>>,
    filtered: OnceLock<BTreeSet<usize>>,
    fields: OnceLock<Vec<lists::Field>>,
    report: OnceLock<Report>,
    loose_pages: OnceLock<PageList>,
}

#[derive(Serialize)]
struct File<'a> {
    name: &'a str,
    size: u64,
    overview: Option<Overview>,
    problem: Option<&'a str>,
}

#[derive(Serialize)]
struct Page {
    #[serde(flatten)]
    anatomy: Anatomy,
    body_size: usize,
}

impl Api {
    pub fn new(subject: Subject, cells: Cells) -> Self {
        let inspector = match &subject {
            Subject::Parquet(file) => Some(Inspector::new(file.clone())),
            Subject::Unreadable { .. } => None,
        };
        Self { subject, inspector, cells, kept: Kept::default() }
    }

    pub fn answer(&self, question: &str, query: &Query) -> Result<Body> {
        match (question, &self.inspector) {
            ("file", _) => json(self.file()),
            ("bytes", _) => {
                let source = self.source();
                Ok(binary(&source.read(query.within(source.len(), MOST_BYTES))?))
            }
            ("loose-pages", None) => json(self.loose_pages(query)?),
            (_, Some(inspector)) => self.inspect(inspector, question, query),
            (_, None) => Err(Error::NoFooter),
        }
    }

    fn inspect(&self, inspector: &Inspector, question: &str, query: &Query) -> Result<Body> {
        let map = || self.kept.map.get_or_init(|| inspector.map());
        let fields = || self.kept.fields.get_or_init(|| lists::fields(inspector));
        let chunk = || Ok::<_, Error>((query.group()?, query.column()?));
        let anatomy = |entries| {
            let (group, column) = chunk()?;
            Ok::<_, Error>(inspector.anatomy(group, column, query.page()?, entries)?)
        };
        match question {
            "strip" => json(match (query.group, query.column) {
                (None, _) => strip::of_file(map()),
                (Some(group), None) => strip::of_row_group(inspector, group),
                (Some(group), Some(column)) => strip::of_chunk(inspector, group, column)?,
            }),
            "spot" => json(strip::spot(inspector, map(), query.at()?)?),
            "advice" => json(inspector.advice()),
            "key-values" => json(lists::key_values(inspector, query)),
            "row-groups" => {
                let groups = self.kept.row_groups.get_or_init(|| inspector.row_groups());
                json(Listing::of(groups.iter().collect(), query))
            }
            "columns" => json(lists::columns(inspector, query)?),
            "schema" => json(lists::search(fields().iter(), query)),
            "leaves" => json(lists::search(fields().iter().filter(|it| it.is_leaf()), query)),
            "bloom-leaves" => {
                let columns =
                    self.kept.filtered.get_or_init(|| lists::filtered_columns(inspector, map()));
                let has_filter =
                    |field: &&lists::Field| field.column.is_some_and(|it| columns.contains(&it));
                json(lists::search(fields().iter().filter(has_filter), query))
            }
            "chunks" => json(lists::chunks(inspector, query)?),
            "chunk" => json(inspector.chunk(query.group()?, query.column()?)?),
            "pages" => {
                let (group, column) = chunk()?;
                let wanted = query.items(usize::MAX);
                json(inspector.pages(
                    group,
                    column,
                    wanted.start as u64..wanted.end as u64,
                    true,
                )?)
            }
            "page" => {
                let anatomy = anatomy(query.items(usize::MAX))?;
                json(Page { body_size: anatomy.body.len(), anatomy })
            }
            "body" => {
                let body = anatomy(0..0)?.body;
                Ok(binary(&body.read(query.within(body.len() as u64, MOST_BYTES))?))
            }
            "entry" => {
                let (group, column) = chunk()?;
                json(inspector.entry_at(group, column, query.page()?, query.at()?)?)
            }
            "footer" => json(footer::node(inspector, query)?),
            "footer-bytes" => {
                let bytes = inspector.file().footer().bytes();
                let wanted = query.within(bytes.len() as u64, MOST_BYTES);
                Ok(binary(&bytes[wanted.start as usize..wanted.end as usize]))
            }
            "footer-path" => json(footer::path_to(inspector, query.at()?)?),
            "rows" => json(rows::read(inspector.file(), self.cells, query)?),
            "explain" => json(filter::explain(inspector.file(), fields(), query)?),
            "bloom" => json(inspector.probe(query.column()?, &query.value)?),
            "compare" => json(compare::trials(inspector.file(), query.column)?),
            "verify" => json(self.kept.report.get_or_init(|| inspector.verify(0))),
            _ => Err(Error::NotFound),
        }
    }

    fn loose_pages(&self, query: &Query) -> Result<PageList> {
        let Subject::Unreadable { source, .. } = &self.subject else { return Err(Error::NotFound) };
        let all = self.kept.loose_pages.get_or_init(|| {
            let failed = |error: lamella_inspect::Error| PageList {
                problems: vec![error.to_string()],
                ..PageList::default()
            };
            lamella_inspect::loose_pages(source.clone()).unwrap_or_else(failed)
        });
        let pages = all.pages[query.items(all.pages.len())].to_vec();
        Ok(PageList { pages, total: all.total, problems: all.problems.clone() })
    }

    fn source(&self) -> &dyn Source {
        match &self.subject {
            Subject::Parquet(file) => file.source(),
            Subject::Unreadable { source, .. } => &**source,
        }
    }

    fn file(&self) -> File<'_> {
        let overview = self.inspector.as_ref().map(Inspector::overview);
        File {
            name: self.source().name().unwrap_or("standard input"),
            size: self.source().len(),
            overview: overview.map(|it| Overview { key_values: Vec::new(), ..it }),
            problem: match &self.subject {
                Subject::Parquet(_) => None,
                Subject::Unreadable { problem, .. } => Some(problem),
            },
        }
    }
}

fn json(value: impl Serialize) -> Result<Body> {
    Ok(Body { content_type: "application/json", bytes: crate::json::to_vec(&value)?.into() })
}

fn binary(bytes: &[u8]) -> Body {
    Body { content_type: "application/octet-stream", bytes: bytes.to_vec().into() }
}

/// Cuts text that no screen could hold.
fn shorten(text: &mut String) {
    const SHOWN: usize = 4000;
    if text.len() > SHOWN {
        text.replace_range(text.floor_char_boundary(SHOWN).., "…");
    }
}

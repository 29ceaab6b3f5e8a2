//! What the footers say, as far as one scan needs it.

use std::sync::Arc;

use arrow_schema::{Fields, SchemaRef};
use lamella_predicate::Filter;
use lamella_scan::{Result, ScanOptions};
use lamella_schema::PhysicalType;
use lamella_stores::{FileVersion, OpenedFile};
use lamella_workers::map_in_order;

use crate::dataset::FileList;
use crate::file_query::{fields_named, project, tested_fields};
use crate::metadata::MetadataMerger;

/// Files stay open for the read while they hold less memory than this between them.
const KEPT_BYTES: u64 = 128 << 20;
/// The most descriptors that files hold while they wait for the read.
const KEPT_DESCRIPTORS: usize = 32;
/// How many footers may be read ahead of the one that is being merged, beyond one for each thread.
const FOOTERS_AHEAD: usize = 32;

/// What a scan asks of every footer.
pub(super) struct Questions {
    pub list: Arc<FileList>,
    /// The options of each file's scan.
    pub options: ScanOptions,
    pub filter: Option<Filter>,
}

/// The answers of one footer.
pub(super) struct FooterSummary {
    /// The file's position in the dataset.
    pub number: usize,
    pub version: FileVersion,
    pub opened: Option<OpenedFile>,
    pub row_group_rows: Vec<u64>,
    /// Those of the chosen columns that the file has.
    pub fields: Fields,
    /// The names of those that it lacks.
    pub missing_names: Vec<String>,
    /// Its fields that the filter tests.
    pub tested_fields: Fields,
    /// Its fields that have the name of a partition key.
    pub stored_keys: Fields,
    pub has_int96: bool,
}

/// The footers that have been read so far.
pub(super) struct Summaries {
    pub questions: Arc<Questions>,
    /// The dataset's first file comes first, and stays open.
    pub all: Vec<FooterSummary>,
    pub metadata: MetadataMerger,
    kept_bytes: u64,
    kept_descriptors: usize,
}

impl Summaries {
    /// Reads the footer of the first file, which is `opened`.
    pub fn new(questions: Questions, opened: OpenedFile) -> Result<Self> {
        let (summary, schema) = questions.summarize(0, opened)?;
        let mut metadata = MetadataMerger::default();
        metadata.add(&schema, &questions.list.files[0].location)?;
        let questions = Arc::new(questions);
        Ok(Self { questions, all: vec![summary], metadata, kept_bytes: 0, kept_descriptors: 0 })
    }

    /// Reads the footers of the files with these `numbers`.
    pub fn read(&mut self, numbers: Vec<usize>, threads: usize) -> Result<()> {
        let questions = self.questions.clone();
        let read = move |number| questions.summarize(number, questions.list.open(number)?);
        for answer in map_in_order(numbers, threads, threads + FOOTERS_AHEAD, read) {
            let (mut summary, schema) = answer?;
            self.metadata.add(&schema, &self.questions.list.files[summary.number].location)?;
            summary.opened = summary.opened.filter(|opened| self.has_room_for(opened));
            // Files mostly have the same fields, which then take memory once.
            if let Some(last) =
                self.all.last().filter(|last| are_same(&last.fields, &summary.fields))
            {
                summary.fields = last.fields.clone();
            }
            self.all.push(summary);
        }
        Ok(())
    }

    fn has_room_for(&mut self, opened: &OpenedFile) -> bool {
        let read = opened.file.info().opening_range();
        // A parsed footer takes about as much again as its bytes.
        self.kept_bytes += 2 * (read.end - read.start);
        self.kept_descriptors += usize::from(opened.holds_descriptor);
        let has_descriptor = !opened.holds_descriptor || self.kept_descriptors < KEPT_DESCRIPTORS;
        self.kept_bytes < KEPT_BYTES && has_descriptor
    }
}

/// Fields count as equal whether or not their dictionaries are ordered, so that is compared too.
pub(super) fn are_same(first: &Fields, second: &Fields) -> bool {
    let mut pairs = first.iter().zip(second);
    first.as_ptr() == second.as_ptr()
        || first == second
            && pairs.all(|(one, other)| one.dict_is_ordered() == other.dict_is_ordered())
}

impl Questions {
    fn summarize(&self, number: usize, opened: OpenedFile) -> Result<(FooterSummary, SchemaRef)> {
        let file = &opened.file;
        let footer = file.footer();
        let (scan, missing_names) = project(file, &self.options);
        let schema = scan.schema()?;
        let has_int96 =
            footer.schema().columns().any(|it| it.physical_type() == PhysicalType::Int96);
        let keys = self.list.keys.iter().map(|key| key.name.as_str());
        let summary = FooterSummary {
            number,
            version: opened.version.clone(),
            row_group_rows: footer.row_groups().iter().map(|group| group.num_rows).collect(),
            fields: schema.fields().clone(),
            missing_names,
            tested_fields: match &self.filter {
                Some(filter) => tested_fields(file, &self.options, filter)?,
                None => Fields::empty(),
            },
            stored_keys: fields_named(file, &self.options, keys)?,
            has_int96,
            opened: Some(opened),
        };
        Ok((summary, schema))
    }
}

//! Any rows of any pages, in any batches, are the rows that were stored.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_buffer::BooleanBuffer;
use arrow_schema::{DataType, Field};
use lamella_arrow_mapping::{StringLayout, from_footer};
use lamella_column_reader::{Error, Reader, Selection, Workspace};
use lamella_compression::Compression;
use lamella_dictionary::IndexSet;
use lamella_exam::check;
use lamella_kernels::Bitmap;
use lamella_page_header::Encoding;

use crate::build::{Column, indexes, plain_strings};

/// Selections of `window` rows each, of those that are `wanted`.
fn selections(wanted: &[bool], window: u8) -> Vec<Selection> {
    let window = 1 + usize::from(window);
    let masks = wanted.chunks(window).map(BooleanBuffer::from).enumerate();
    masks.map(|(number, mask)| Selection::masked((number * window) as u64, &mask)).collect()
}

/// The batches, which an offset index and a source that would block must not change.
fn read_every_way(column: &mut Column, selections: &[Selection]) -> Vec<ArrayRef> {
    let rows = |batches: &[ArrayRef]| {
        let each = batches.iter().flat_map(|batch| (0..batch.len()).map(|row| batch.slice(row, 1)));
        each.collect::<Vec<_>>()
    };
    let batches = column.read_rows(column.input(), selections).unwrap();
    assert_eq!(rows(&column.read_rows(column.late_input(), selections).unwrap()), rows(&batches));
    // An index cannot list a page that starts inside a row.
    column.is_indexed = !column.has_split_rows;
    assert_eq!(rows(&column.read_rows(column.late_input(), selections).unwrap()), rows(&batches));
    batches
}

fn strings(batch: &ArrayRef) -> Vec<Option<&str>> {
    match batch.as_string_view_opt() {
        Some(views) => views.iter().collect(),
        None => batch.as_string::<i32>().iter().collect(),
    }
}

#[test]
fn strings_in_plain_and_dictionary_pages() {
    type Row = (Option<String>, bool);
    check(|(rows, page_rows, window, budget, as_views): (Vec<Row>, u8, u8, u16, bool)| {
        let mut column = Column::of(Field::new("a", DataType::Utf8, true));
        column.compression = Compression::SNAPPY;
        column.budget = budget.into();
        column.options.strings = if as_views { StringLayout::View } else { StringLayout::Offsets };
        let present = Vec::from_iter(rows.iter().filter_map(|(value, _)| value.as_deref()));
        column.dictionary_page(present.len(), Encoding::Plain, &plain_strings(&present));
        let mut first = 0;
        for (number, page) in rows.chunks(1 + usize::from(page_rows % 40)).enumerate() {
            let levels =
                Vec::from_iter(page.iter().map(|(value, _)| (0, u8::from(value.is_some()))));
            let end = first + page.iter().filter(|(value, _)| value.is_some()).count();
            if number % 3 == 1 {
                column.data_page(&levels, Encoding::Plain, &plain_strings(&present[first..end]));
            } else {
                let keys = Vec::from_iter(first as u32..end as u32);
                column.data_page(&levels, Encoding::RleDictionary, &indexes(&keys));
            }
            first = end;
        }

        let wanted = Vec::from_iter(rows.iter().map(|&(_, is_wanted)| is_wanted));
        let batches = read_every_way(&mut column, &selections(&wanted, window));
        let expected =
            rows.iter().filter(|(_, is_wanted)| *is_wanted).map(|(value, _)| value.as_deref());
        assert_eq!(Vec::from_iter(batches.iter().flat_map(strings)), Vec::from_iter(expected));
    });
}

#[test]
fn lists_whose_rows_run_over_pages() {
    type Row = (Option<Vec<Option<i64>>>, bool);
    check(|(rows, page_entries, window, budget): (Vec<Row>, u8, u8, u16)| {
        let mut column =
            Column::of(Field::new_list("a", Field::new("element", DataType::Int64, true), true));
        column.budget = budget.into();
        let mut entries = Vec::new();
        for (list, _) in &rows {
            match list.as_deref() {
                None => entries.push(((0, 0), None)),
                Some([]) => entries.push(((0, 1), None)),
                Some(elements) => {
                    for (index, &element) in elements.iter().enumerate() {
                        let levels = (u8::from(index > 0), 2 + u8::from(element.is_some()));
                        entries.push((levels, element));
                    }
                }
            }
        }
        let pages: Vec<_> = match page_entries % 2 {
            0 => entries.chunks(1 + usize::from(page_entries)).collect(),
            _ => entries.chunk_by(|_, ((repetition, _), _)| *repetition > 0).collect(),
        };
        for page in pages {
            let levels = Vec::from_iter(page.iter().map(|&(levels, _)| levels));
            let values = Vec::from_iter(page.iter().filter_map(|&(_, value)| value));
            column.data_page(&levels, Encoding::Plain, bytemuck::cast_slice(&values));
        }

        let wanted = Vec::from_iter(rows.iter().map(|&(_, is_wanted)| is_wanted));
        let batches = read_every_way(&mut column, &selections(&wanted, window));
        let elements = |list: ArrayRef| Vec::from_iter(list.as_primitive::<Int64Type>());
        let lists = batches.iter().flat_map(|batch| batch.as_list::<i32>().iter());
        let expected = rows.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(list, _)| list);
        assert_eq!(Vec::from_iter(lists.map(|list| list.map(elements))), Vec::from_iter(expected));
    });
}

#[test]
fn a_list_goes_on_after_the_source_would_have_blocked_inside_a_row() {
    let element = Field::new("element", DataType::Int64, false);
    let mut column = Column::of(Field::new_list("a", element, false));
    // Pages of this size are fetched one by one.
    let values = Vec::from_iter(0..50_000_i64);
    for page in values.chunks(10_000) {
        let levels = Vec::from_iter(page.iter().map(|value| (u8::from(value % 17_000 > 0), 1)));
        column.data_page(&levels, Encoding::Plain, bytemuck::cast_slice(page));
    }
    let batches = read_every_way(&mut column, &selections(&[true, false, true], 9));
    let elements = batches[0].as_list::<i32>().values().as_primitive::<Int64Type>();
    assert_eq!(elements.values()[..], [&values[..17_000], &values[34_000..]].concat());
}

#[test]
fn rows_are_marked_by_their_indexes_however_often_the_source_would_block() {
    let mut column = Column::of(Field::new("a", DataType::Utf8, false));
    column.is_indexed = true;
    column.dictionary_page(3, Encoding::Plain, &plain_strings(["a", "b", "c"]));
    let keys = Vec::from_iter((0..500).map(|row| row % 3));
    for page in keys.chunks(70) {
        column.flat_page(page.len(), Encoding::RleDictionary, &indexes(page));
    }
    let mapping = from_footer(&column.footer, None, &column.options).unwrap();
    let chunks = vec![(column.chunk(), usize::MAX)];
    let schema = column.footer.schema();
    let mut reader = Reader::new(column.late_input(), schema, &mapping.fields, chunks).unwrap();
    let workspace = &mut Workspace::default();
    let entries = retry(|| reader.dictionary(&DataType::Utf8, workspace)).unwrap();
    assert_eq!(strings(&entries), [Some("a"), Some("b"), Some("c")]);

    let passing = IndexSet::new(Bitmap::from_iter([false, true, false]).bits());
    let mut marks = Vec::new();
    reader.request(&Selection::range(0, keys.len()));
    while reader.pending() > 0 {
        assert!(retry(|| reader.next_dictionary(&DataType::Utf8, workspace)).is_some());
        let marked = retry(|| reader.mark(marks.len() as u64, &passing, false, workspace));
        marks.extend(marked.bits().iter());
    }
    assert_eq!(marks, Vec::from_iter(keys.iter().map(|&key| key == 1)));
}

/// The result of `call`, once it does not block.
fn retry<T>(mut call: impl FnMut() -> Result<T, Error>) -> T {
    loop {
        match call() {
            Err(error) if error.would_block() => {}
            result => return result.unwrap(),
        }
    }
}

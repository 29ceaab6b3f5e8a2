//! Any table, written with any options in any batches, reads back the same. Failures shrink.

use std::sync::Arc;

use arrow_array::builder::{Int8Builder, ListBuilder, MapBuilder, StringBuilder};
use arrow_array::types::Int16Type;
use arrow_array::*;
use arrow_schema::Field;
use lamella::{ParquetFile, col};
use lamella_exam::check_sized;
use lamella_writer::{Compression, Encoding, Options, PageVersion, StoredRowGroup, Writer};
use quickcheck::{Arbitrary, Gen};

use crate::read;

type Lists = Option<Vec<Option<Vec<Option<i8>>>>>;
type Map = Option<Vec<(String, Option<i8>)>>;
/// An integer, a float, a category, a struct of text and a boolean, lists of lists, and a map.
type Row = (Option<i64>, f64, Option<u8>, Option<(Option<String>, bool)>, Lists, Map);

fn batch_of(rows: &[Row]) -> RecordBatch {
    let labels: Vec<_> = rows.iter().map(|row| row.2.map(|n| format!("label {}", n % 5))).collect();
    let categories = DictionaryArray::<Int16Type>::from_iter(labels.iter().map(Option::as_deref));

    let texts = StringArray::from_iter(rows.iter().map(|row| row.3.as_ref()?.0.as_deref()));
    let flags = BooleanArray::from_iter(rows.iter().map(|row| Some(row.3.as_ref()?.1)));
    let members = vec![
        Field::new("text", texts.data_type().clone(), true),
        Field::new("flag", flags.data_type().clone(), false),
    ];
    let present = flags.nulls().cloned();
    let structs = StructArray::new(members.into(), vec![Arc::new(texts), Arc::new(flags)], present);

    let mut lists = ListBuilder::new(ListBuilder::new(Int8Builder::new()));
    let mut maps = MapBuilder::new(None, StringBuilder::new(), Int8Builder::new());
    for row in rows {
        lists.append_option(row.4.clone());
        for (key, value) in row.5.iter().flatten() {
            maps.keys().append_value(key);
            maps.values().append_option(*value);
        }
        maps.append(row.5.is_some()).unwrap();
    }

    let columns: [(_, ArrayRef); 6] = [
        ("integer", Arc::new(Int64Array::from_iter(rows.iter().map(|row| row.0)))),
        ("float", Arc::new(Float64Array::from_iter_values(rows.iter().map(|row| row.1)))),
        ("category", Arc::new(categories)),
        ("struct", Arc::new(structs)),
        ("lists", Arc::new(lists.finish())),
        ("map", Arc::new(maps.finish())),
    ];
    RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true)))
        .unwrap()
}

/// A number for each option, where 0 is the default. So a failure shrinks to the options it needs.
#[derive(Clone, Debug)]
struct Choices([u8; 9]);

impl Arbitrary for Choices {
    fn arbitrary(source: &mut Gen) -> Self {
        Self(std::array::from_fn(|_| u8::arbitrary(source)))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let chosen = self.0;
        let changed = (0..chosen.len()).filter(move |&option| chosen[option] != 0);
        Box::new(changed.map(move |option| {
            let mut fewer = chosen;
            fewer[option] = 0;
            Self(fewer)
        }))
    }
}

impl Choices {
    fn pick<T: Copy>(&self, option: usize, among: &[T]) -> T {
        among[usize::from(self.0[option]) % among.len()]
    }

    fn options(&self) -> Options {
        use Encoding::*;
        let options = Options::default()
            .compression(self.pick(0, &[Compression::ZSTD, Compression::NONE, Compression::SNAPPY]))
            .compatible(self.pick(1, &[true, false]))
            .page_version(self.pick(2, &[PageVersion::V1, PageVersion::V2]))
            .page_rows(self.pick(3, &[1000, 1, 3]))
            .dictionary_bytes(self.pick(4, &[1 << 20, 10]))
            .row_group_rows(self.pick(5, &[1000, 4]))
            .bloom_filter(self.pick(6, &[0.01, 0.5]));
        let named = [RleDictionary, DeltaBinaryPacked, DeltaByteArray, ByteStreamSplit, Alp];
        match named.get(usize::from(self.0[7] % 8).wrapping_sub(1)) {
            Some(&encoding) => options.encoding(encoding),
            None => options,
        }
    }

    fn write(&self, rows: &[Row]) -> ParquetFile {
        let mut writer = Writer::new(Vec::new(), batch_of(&[]).schema(), &self.options()).unwrap();
        for rows in rows.chunks(self.pick(8, &[1000, 1, 5])) {
            writer.write(&batch_of(rows)).unwrap();
        }
        ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap()
    }
}

/// Each value as text, since the names inside lists and maps are not Arrow's when they are read.
fn cells(batch: &RecordBatch) -> Vec<Vec<String>> {
    batch.columns().iter().map(|array| crate::round_trip::text(array)).collect()
}

#[test]
fn any_table_reads_back() {
    check_sized(60, 10, |(rows, choices): (Vec<Row>, Choices)| {
        assert_eq!(cells(&read(&choices.write(&rows))), cells(&batch_of(&rows)));
    });
}

#[test]
fn any_two_files_can_be_joined_by_copying_and_still_be_filtered() {
    check_sized(25, 7, |files: ((Vec<Row>, Choices), (Vec<Row>, Choices))| {
        let options = Options::default();
        let mut writer = Writer::new(Vec::new(), batch_of(&[]).schema(), &options).unwrap();
        let mut all_rows = Vec::new();
        for (rows, choices) in [files.0, files.1] {
            let source = choices.write(&rows);
            for number in 0..source.footer().row_groups().len() {
                let group = StoredRowGroup::new(source.footer(), number);
                writer.append_row_group(&group, |range| source.source().read(range)).unwrap();
            }
            all_rows.extend(rows);
        }
        let joined = ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap();
        assert_eq!(cells(&read(&joined)), cells(&batch_of(&all_rows)));

        // Statistics, page indexes and Bloom filters must all let each value through.
        for wanted in all_rows.iter().filter_map(|row| row.0) {
            let batches = joined.scan().filter(col("integer").eq(wanted)).collect().unwrap();
            let found: usize = batches.iter().map(RecordBatch::num_rows).sum();
            assert_eq!(found, all_rows.iter().filter(|row| row.0 == Some(wanted)).count());
        }
    });
}

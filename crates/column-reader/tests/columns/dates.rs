//! INT96 units and the old calendar. The expected moments are those that Spark shows.

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, TimestampMicrosecondType};
use arrow_schema::TimeUnit;
use chrono::{NaiveDate, NaiveDateTime};
use lamella_arrow_mapping::{from_footer, int96_columns_of_unknown_unit};
use lamella_column_reader::{ErrorKind, Int96Range, Selection, Workspace};
use lamella_file_metadata::keys;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType::{Int32, Int64, Int96};
use lamella_schema::Repetition::Required;
use lamella_schema::{LogicalType, SchemaElement, TimeUnit::Micros};

use crate::build::{Column, indexes};

const SPARK_2: (&str, &str) = (keys::SPARK_VERSION, "2.4.8");
const SPARK_3: (&str, &str) = (keys::SPARK_VERSION, "3.5.1");
const LEGACY: (&str, &str) = (keys::SPARK_LEGACY_DATE_TIME, "");

fn day(text: &str) -> i32 {
    text.parse::<NaiveDate>().unwrap().to_epoch_days()
}

fn micros(text: &str) -> i64 {
    text.parse::<NaiveDateTime>().unwrap().and_utc().timestamp_micros()
}

fn int96(date: &str, nanos: i64) -> Vec<u8> {
    [&nanos.to_le_bytes()[..], &(day(date) + 2_440_588).to_le_bytes()].concat()
}

fn read_dates(key_values: &[(&str, &str)], stored: &[i32]) -> Vec<i32> {
    let leaf = SchemaElement::leaf("a", Required, Int32).annotated(LogicalType::Date);
    let mut column = Column::new(vec![leaf], key_values);
    column.dictionary_page(stored.len(), Encoding::Plain, bytemuck::cast_slice(stored));
    let each = Vec::from_iter(0..stored.len() as u32);
    column.flat_page(stored.len(), Encoding::RleDictionary, &indexes(&each));
    column.flat_page(stored.len(), Encoding::Plain, bytemuck::cast_slice(stored));
    let batches = column.read();
    let (looked_up, plain) =
        batches[0].as_primitive::<Date32Type>().values().split_at(stored.len());
    assert_eq!(looked_up, plain);
    plain.to_vec()
}

fn timestamps_in(zone: &str, stored: &str) -> Column {
    let leaf =
        SchemaElement::leaf("a", Required, Int64).annotated(LogicalType::timestamp(Micros, true));
    let mut column = Column::new(vec![leaf], &[SPARK_3, LEGACY, (keys::SPARK_TIME_ZONE, zone)]);
    column.flat_page(1, Encoding::Plain, &micros(stored).to_le_bytes());
    column
}

fn first_micros(column: &Column) -> i64 {
    column.read()[0].as_primitive::<TimestampMicrosecondType>().value(0)
}

#[test]
fn old_dates_are_rebased_only_where_the_footer_says_so() {
    // The Julian 1000-02-29, stored as 03-06, has no namesake. It becomes the 1st of March.
    let stored =
        ["0000-12-30", "1000-01-06", "1000-03-06", "1000-03-07", "1582-10-14", "1582-10-15"];
    let given =
        ["0001-01-01", "1000-01-01", "1000-03-01", "1000-03-01", "1582-10-04", "1582-10-15"];
    let stored = stored.map(day);
    let given = given.map(day);
    let hive = (keys::WRITER_DATE_PROLEPTIC, "false");
    for old in [&[SPARK_2][..], &[SPARK_3, LEGACY], &[hive]] {
        assert_eq!(read_dates(old, &stored), given, "{old:?}");
    }
    let spark_10 = (keys::SPARK_VERSION, "10.0.0");
    for new in [&[][..], &[SPARK_3], &[spark_10], &[(keys::WRITER_DATE_PROLEPTIC, "true")]] {
        assert_eq!(read_dates(new, &stored), stored, "{new:?}");
    }
    assert_eq!(read_dates(&[SPARK_2], &[i32::MIN, i32::MAX])[1], i32::MAX);
}

#[test]
fn old_timestamps_keep_their_local_time_in_the_writers_zone() {
    for (zone, stored, rebased) in [
        ("UTC", "1000-01-06T12:00:00.5", "1000-01-01T12:00:00.5"),
        ("Etc/UTC", "1800-01-01T00:00:00", "1800-01-01T00:00:00"),
        ("GMT+08:00", "1582-10-14T16:00:00", "1582-10-14T16:00:00"),
        ("GMT+08:00", "1582-10-14T15:00:00", "1582-10-04T15:00:00"),
        ("America/Los_Angeles", "1000-01-06T08:00:00", "1000-01-01T07:52:58"),
        ("America/Los_Angeles", "1883-11-18T20:00:00", "1883-11-18T20:00:00"),
        ("Europe/Paris", "1899-06-01T11:00:00", "1899-06-01T11:50:39"),
        ("Europe/Paris", "1900-01-01T00:00:00", "1900-01-01T00:00:00"),
        ("Nowhere/Known", "2020-01-01T00:00:00", "2020-01-01T00:00:00"),
    ] {
        assert_eq!(first_micros(&timestamps_in(zone, stored)), micros(rebased), "{zone} {stored}");
    }
    let column = timestamps_in("Nowhere/Known", "1800-01-01T00:00:00");
    let error = column.read_rows(column.input(), &[Selection::range(0, 1)]).unwrap_err();
    assert!(matches!(error.into_failure().kind, ErrorKind::CalendarZone));
}

#[test]
fn int96_has_a_key_and_a_version_of_its_own() {
    for (key_values, expected) in [
        (&[(keys::SPARK_VERSION, "3.0.3")][..], "1000-01-01T00:00:00"),
        (&[SPARK_3, (keys::SPARK_LEGACY_INT96, "")], "1000-01-01T00:00:00"),
        (&[SPARK_3, LEGACY], "1000-01-06T00:00:00"),
    ] {
        let mut column = Column::new(vec![SchemaElement::leaf("a", Required, Int96)], key_values);
        column.flat_page(1, Encoding::Plain, &int96("1000-01-06", 0));
        assert_eq!(first_micros(&column), micros(expected));
    }
}

#[test]
fn rebased_arrays_do_not_carry_the_keys_that_would_rebase_them_again() {
    let column = timestamps_in("UTC", "1000-01-06T00:00:00");
    let mapping = from_footer(&column.footer, None, &column.options).unwrap();
    assert!(mapping.schema.metadata().is_empty());
}

#[test]
fn the_unit_of_int96_is_the_finest_that_holds_every_value() {
    for (in_dictionary, plain, unit) in [
        (int96("2020-05-01", 1), int96("1700-01-01", 0), Some(TimeUnit::Nanosecond)),
        (int96("9999-12-31", 0), int96("2020-05-01", 1000), Some(TimeUnit::Microsecond)),
        (int96("2020-05-01", 1000), int96("0001-01-01", 0), Some(TimeUnit::Microsecond)),
        (int96("2020-05-01", 1), int96("9999-12-31", 0), None),
    ] {
        let mut column = Column::new(vec![SchemaElement::leaf("a", Required, Int96)], &[]);
        column.dictionary_page(1, Encoding::RleDictionary, &in_dictionary);
        column.flat_page(1, Encoding::RleDictionary, &indexes(&[0]));
        column.flat_page(1, Encoding::Plain, &plain);
        assert_eq!(
            int96_columns_of_unknown_unit(&column.footer, None, &column.options),
            Ok(vec![0])
        );
        let leaf = column.footer.schema().column(0);
        let mut range = Int96Range::default();
        range
            .add_chunk(column.chunk(), leaf, &mut column.input(), &mut Workspace::default())
            .unwrap();
        assert_eq!(range.unit(), unit);
    }
}

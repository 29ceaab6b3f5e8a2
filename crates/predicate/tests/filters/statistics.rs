//! What may be concluded from statistics, the ways in which real ones lie among it.

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type};
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use lamella_bloom_filter::hash;
use lamella_file_metadata::keys::SPARK_VERSION;
use lamella_file_metadata::thrift::{BoundingBox, GeospatialStatistics};
use lamella_file_metadata::{ColumnMetaData, ColumnOrder, FileMetaData, Footer, KeyValue, Thrift};
use lamella_page_header::{Encoding, Statistics};
use lamella_predicate::{Doubt, Filter, Leaf, Predicate};
use lamella_schema::{LogicalType, PhysicalType, Repetition, SchemaElement};

/// A chunk of ten values of the optional column `x`.
#[derive(Clone)]
struct Chunk {
    physical: PhysicalType,
    data_type: DataType,
    writer: &'static str,
    order: Option<ColumnOrder>,
    meta: ColumnMetaData<'static>,
    logical_type: Option<LogicalType>,
    spark_version: Option<&'static str>,
}

fn chunk(
    physical: PhysicalType,
    data_type: DataType,
    min: impl AsRef<[u8]>,
    max: impl AsRef<[u8]>,
) -> Chunk {
    let [min_value, max_value] =
        [min.as_ref(), max.as_ref()].map(|bound| Some(&*bound.to_vec().leak()));
    let statistics =
        Some(Statistics { min_value, max_value, null_count: Some(0), ..Default::default() });
    let meta = ColumnMetaData {
        statistics,
        num_values: 10,
        encodings: vec![Encoding::RleDictionary],
        ..Default::default()
    };
    Chunk {
        physical,
        data_type,
        writer: "parquet-mr version 1.15.0",
        order: Some(ColumnOrder::TypeOrder),
        meta,
        logical_type: None,
        spark_version: None,
    }
}

fn integers(data_type: DataType, min: i32, max: i32) -> Chunk {
    chunk(PhysicalType::Int32, data_type, min.to_le_bytes(), max.to_le_bytes())
}

fn floats(min: f64, max: f64) -> Chunk {
    chunk(PhysicalType::Double, DataType::Float64, min.to_le_bytes(), max.to_le_bytes())
}

fn text(min: &str, max: &str) -> Chunk {
    chunk(PhysicalType::ByteArray, DataType::Utf8View, min, max)
}

impl Chunk {
    fn by(self, writer: &'static str) -> Self {
        Self { writer, ..self }
    }

    fn ordered(self, order: Option<ColumnOrder>) -> Self {
        Self { order, ..self }
    }

    fn with(mut self, change: impl Fn(&mut Statistics<'static>)) -> Self {
        change(self.meta.statistics.as_mut().unwrap());
        self
    }

    fn leaf(&self) -> Leaf {
        let root = SchemaElement { num_children: Some(1), ..Default::default() };
        let x = SchemaElement {
            name: "x".into(),
            physical_type: Some(self.physical),
            type_length: Some(2),
            logical_type: self.logical_type.clone(),
            repetition_type: Some(Repetition::Optional),
            ..Default::default()
        };
        let created_by = Some(self.writer.into());
        let column_orders = self.order.map(|order| vec![order]);
        let key_value_metadata = self.spark_version.map(|version| {
            vec![KeyValue { key: SPARK_VERSION.as_bytes(), value: Some(version.as_bytes()) }]
        });
        let schema = vec![root, x];
        let footer = FileMetaData {
            schema,
            created_by,
            column_orders,
            key_value_metadata,
            ..Default::default()
        };
        Leaf::new(&Footer::parse(footer.to_bytes().into()).unwrap(), 0, &self.data_type)
    }

    fn bind(&self, sql: &str) -> Predicate {
        let schema = Schema::new(vec![Field::new("x", self.data_type.clone(), true)]);
        sql.parse::<Filter>().unwrap().bind(&schema).unwrap()
    }

    fn judge(&self, sql: &str) -> Option<bool> {
        let summary = self.leaf().chunk(&self.meta, 10);
        self.bind(sql).simplify(&mut |condition| condition.judge(&summary)).as_constant()
    }

    fn doubt(&self) -> Option<Doubt> {
        self.leaf().chunk(&self.meta, 10).doubt
    }

    fn probes(&self, sql: &str) -> Result<Vec<u64>, Doubt> {
        self.leaf().probes(&self.meta, self.bind(sql).conditions()[0])
    }
}

const NONE: Option<bool> = Some(false);
const SOME: Option<bool> = None;
const ALL: Option<bool> = Some(true);

#[test]
fn all_rows_match_only_if_none_is_null() {
    let threes = integers(DataType::Int32, 3, 3);
    let filters = ["x = 3", "x != 3", "x IS NULL", "x NOT IN (1, 2)", "x > 3 OR x IS NULL"];
    assert_eq!(filters.map(|sql| threes.judge(sql)), [ALL, NONE, NONE, ALL, NONE]);
    // Unknown, negative, above the number of values, and all null beside bounds.
    for count in [Some(1), None, Some(-1), Some(11), Some(10)] {
        let chunk = threes.clone().with(|stated| stated.null_count = count);
        assert_eq!(filters.map(|sql| chunk.judge(sql)), [SOME, NONE, SOME, SOME, SOME]);
    }
    let nulls =
        threes.with(|stated| *stated = Statistics { null_count: Some(10), ..Default::default() });
    assert_eq!(filters.map(|sql| nulls.judge(sql)), [NONE, NONE, ALL, NONE, ALL]);
    assert_eq!(nulls.by("Polars").judge("x = 3"), SOME);
}

#[test]
fn nan_hides_outside_the_bounds_unless_it_is_counted() {
    let filters = ["x != 3", "x > 4", "x < 3", "x = 3"];
    assert_eq!(filters.map(|sql| floats(3.0, 3.0).judge(sql)), [SOME, SOME, NONE, SOME]);
    let counted = floats(3.0, 3.0).with(|stated| stated.nan_count = Some(0));
    assert_eq!(filters.map(|sql| counted.judge(sql)), [NONE, NONE, NONE, ALL]);
    assert_eq!(floats(0.0, 1.0).judge("x <= -0.0"), SOME);

    assert_eq!(floats(f64::NAN, f64::NAN).judge("x = 42"), SOME);
    assert_eq!(floats(50.0, f64::NAN).judge("x = 42"), SOME);
    let total = floats(-f64::NAN, f64::NAN).ordered(Some(ColumnOrder::Ieee754TotalOrder));
    assert_eq!(["x = 42", "x = 'NaN'"].map(|sql| total.judge(sql)), [NONE, ALL]);
}

#[test]
fn bounds_count_only_in_the_order_of_the_type() {
    assert_eq!(integers(DataType::UInt32, 1, -1).judge("x = 4000000000"), SOME);
    assert_eq!(integers(DataType::UInt32, -1, 1).doubt(), Some(Doubt::Impossible));
    assert_eq!(integers(DataType::Int8, 0, 300).doubt(), Some(Doubt::Impossible));
    assert_eq!(
        chunk(PhysicalType::Int32, DataType::Int32, [1], [2]).doubt(),
        Some(Doubt::Impossible)
    );

    let old = |stated: &mut Statistics<'static>| {
        stated.min = stated.min_value.take();
        stated.max = stated.max_value.take();
    };
    assert_eq!(text("a", "b").with(old).doubt(), Some(Doubt::Deprecated));
    assert_eq!(text("a", "a").with(old).judge("x = 'b'"), NONE);
    assert_eq!(integers(DataType::Int32, 1, 2).with(old).judge("x = 3"), NONE);

    assert_eq!(text("a", "b").ordered(None).doubt(), Some(Doubt::UnknownOrder));
    assert_eq!(
        text("a", "b").ordered(None).by("DuckDB version v1.3.0").judge("x LIKE 'c%d'"),
        NONE
    );
    assert_eq!(
        floats(1.0, 2.0).ordered(Some(ColumnOrder::Unknown(9))).doubt(),
        Some(Doubt::UnknownOrder)
    );

    let lower_only = text("m", "").with(|stated| stated.max_value = None);
    assert_eq!(["x = 'a'", "x = 'z'"].map(|sql| lower_only.judge(sql)), [NONE, SOME]);
}

#[test]
fn int96_bounds_need_their_own_order() {
    let moment = |day: i32, nanoseconds: i64| {
        [&nanoseconds.to_le_bytes()[..], &(2_440_588 + day).to_le_bytes()].concat()
    };
    let data_type = DataType::Timestamp(TimeUnit::Microsecond, None);
    let chunk = chunk(PhysicalType::Int96, data_type, moment(-1, 5_000), moment(1, 0));
    assert_eq!(chunk.doubt(), Some(Doubt::Unordered));
    let chunk = chunk.ordered(Some(ColumnOrder::Int96TimestampOrder));
    let filters = ["x > '1970-01-02'", "x >= '1970-01-02'", "x > '1969-12-31 00:00:00.000004'"];
    assert_eq!(filters.map(|sql| chunk.judge(sql)), [NONE, SOME, ALL]);
}

#[test]
fn some_writers_are_not_believed() {
    for writer in [
        "",
        "parquet-mr version 1.6.0",
        "parquet-cpp-arrow version 10.0.1",
        "Polars",
        "fastparquet-python version 2026.11",
    ] {
        assert_eq!(text("a", "a").by(writer).doubt(), Some(Doubt::Writer), "{writer}");
    }
    for writer in ["parquet-cpp-arrow version 11.0.0", "Polars (python) version 2.2.0 (build 1)"] {
        assert_eq!(text("a", "b").by(writer).doubt(), None, "{writer}");
    }
    assert_eq!(
        text("a", "0123456789abcdef").with(|s| s.min_value = None).by("hyparquet").judge("x > 'z'"),
        SOME
    );
}

#[test]
fn decimals_compare_by_value_and_come_back_typed() {
    let chunk = chunk(PhysicalType::ByteArray, DataType::Decimal128(5, 2), [0xff], [0x01, 0x00]);
    assert_eq!(
        ["x < -0.01", "x = 2.56", "x > 2.56"].map(|sql| chunk.judge(sql)),
        [NONE, SOME, NONE]
    );
    let bounds = chunk.leaf().bounds(&chunk.meta, &chunk.meta.statistics.unwrap()).unwrap();
    assert_eq!(
        bounds.map(|bound| bound.unwrap().as_primitive::<Decimal128Type>().value_as_string(0)),
        ["-0.01", "2.56"]
    );
}

#[test]
fn probes_hash_the_stored_form() {
    assert_eq!(
        integers(DataType::Int8, 0, 0).probes("x = -2"),
        Ok(vec![hash(&(-2i32).to_le_bytes())])
    );
    assert_eq!(text("", "").probes("x IN ('a', 'b')"), Ok(vec![hash(b"a"), hash(b"b")]));
    assert_eq!(
        floats(0.0, 0.0).probes("x = 0"),
        Ok([0.0f64, -0.0].map(|zero| hash(&zero.to_le_bytes())).into())
    );
    assert_eq!(floats(0.0, 0.0).probes("x = 'NaN'"), Err(Doubt::ManyForms));
    for sql in ["x != 'a'", "x = 'a' OR x IS NULL", "x BETWEEN 'a' AND 'b'"] {
        assert_eq!(text("", "").probes(sql), Err(Doubt::NotEquality));
    }
    let decimals =
        |physical| chunk(physical, DataType::Decimal128(4, 2), [0], [0]).probes("x = -0.02");
    assert_eq!(decimals(PhysicalType::FixedLenByteArray), Ok(vec![hash(&[0xff, 0xfe])]));
    assert_eq!(decimals(PhysicalType::ByteArray), Err(Doubt::ManyForms));
}

#[test]
fn a_stated_box_may_cross_the_antimeridian() {
    let mut chunk = chunk(PhysicalType::ByteArray, DataType::Binary, [], []);
    let bbox = Some(BoundingBox {
        xmin: 170.0,
        xmax: -170.0,
        ymin: 0.0,
        ymax: 10.0,
        ..Default::default()
    });
    chunk.meta.geospatial_statistics = Some(GeospatialStatistics { bbox, geospatial_types: None });
    let judge =
        |corners| chunk.judge(&format!("ST_Intersects_Extent(x, ST_MakeEnvelope({corners}))"));
    let boxes = ["-160, 0, 160, 5", "-175, 0, -160, 5", "179, 0, -179, 5", "179, 11, -179, 12"];
    assert_eq!(boxes.map(judge), [NONE, SOME, SOME, NONE]);
}

#[test]
fn bounds_and_probes_in_the_old_calendar_lose_no_rows() {
    let dates = |min, max, spark_version| Chunk {
        logical_type: Some(LogicalType::Date),
        spark_version: Some(spark_version),
        ..integers(DataType::Date32, min, max)
    };
    // The Julian 1000-01-01 is stored as the day that the Gregorian calendar calls 1000-01-06.
    let stored = -354_280;
    let old = dates(stored, stored, "2.4.8");
    let filters = ["x = '1000-01-01'", "x = '1000-01-06'", "x > '1600-01-01'"];
    assert_eq!(filters.map(|sql| old.judge(sql)), [SOME, SOME, NONE]);
    assert_eq!(filters.map(|sql| dates(stored, stored, "3.5.1").judge(sql)), [NONE, ALL, NONE]);
    assert_eq!(old.probes("x = '1000-01-01'"), Err(Doubt::ManyForms));
    assert!(old.leaf().chunk_statistics(&old.meta).min.is_none());

    let modern = dates(0, 10, "2.4.8");
    assert_eq!(modern.judge("x < '1970-01-01'"), NONE);
    assert_eq!(modern.probes("x = '1970-01-02'"), Ok(vec![hash(&1_i32.to_le_bytes())]));
}

#[test]
fn an_engine_gets_only_what_is_believed() {
    let of = |chunk: Chunk| chunk.leaf().chunk_statistics(&chunk.meta);

    let names = of(text("a", "b"));
    assert_eq!(names.min.unwrap().as_string_view().value(0), "a");
    assert!(!names.is_max_exact, "a bound of text may have been shortened");
    assert_eq!(names.null_count, Some(0));

    let doubted = of(text("a", "b").by("Polars"));
    assert!(doubted.min.is_none() && doubted.null_count.is_none());
    assert_eq!(doubted.doubt, Some(Doubt::Writer));

    let numbers = of(floats(0.0, 2.5));
    assert!(numbers.min.unwrap().as_primitive::<Float64Type>().value(0).is_sign_negative());
    assert!(!numbers.is_min_exact && numbers.is_max_exact);
    assert_eq!(numbers.nan_count, None);
}

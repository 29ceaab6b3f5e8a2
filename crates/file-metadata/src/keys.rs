//! Well-known keys of a file's key-value metadata.
//!
//! Spark before 3.0, Spark's legacy mode and Hive 2 count dates before October 1582 in the Julian
//! calendar, and Hive shifts INT96 timestamps by the writer's time zone. Stored values are never
//! adjusted for that; these keys tell a caller when it applies.

/// The Arrow schema that the data had before it was written: an IPC message, in base64.
pub const ARROW_SCHEMA: &str = "ARROW:schema";
/// The version of Spark that wrote the file.
pub const SPARK_VERSION: &str = "org.apache.spark.version";
/// Spark's own schema, which it wrote long before it wrote its version.
pub const SPARK_SCHEMA: &str = "org.apache.spark.sql.parquet.row.metadata";
/// Present when Spark 3 or later wrote dates in the old hybrid calendar.
pub const SPARK_LEGACY_DATE_TIME: &str = "org.apache.spark.legacyDateTime";
/// The zone by which Hive shifted its timestamps.
pub const WRITER_TIME_ZONE: &str = "writer.time.zone";

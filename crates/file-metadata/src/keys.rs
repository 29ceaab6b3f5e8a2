//! Well-known keys of a file's key-value metadata.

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
/// Present when Spark 3.1 or later wrote INT96 timestamps in the old hybrid calendar.
pub const SPARK_LEGACY_INT96: &str = "org.apache.spark.legacyINT96";
/// The time zone in which Spark moved timestamps to the old hybrid calendar.
pub const SPARK_TIME_ZONE: &str = "org.apache.spark.timeZone";
/// `false` when Hive wrote dates in the old hybrid calendar.
pub const WRITER_DATE_PROLEPTIC: &str = "writer.date.proleptic";

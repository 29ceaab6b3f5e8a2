use lamella_thrift_compact::{thrift_enum, thrift_struct, thrift_union};

thrift_union! {
    /// What stored values, or a group, mean.
    #[derive(Eq)]
    pub union LogicalType {
        1: String as "STRING",
        2: Map as "MAP",
        3: List as "LIST",
        4: Enum as "ENUM",
        5: Decimal(DecimalType) as "DECIMAL",
        /// Days since 1970.
        6: Date as "DATE",
        7: Time(TimeType) as "TIME",
        8: Timestamp(TimestampType) as "TIMESTAMP",
        /// Months, days and milliseconds. The id is only reserved: files use the converted type.
        9: Interval as "INTERVAL",
        10: Integer(IntType) as "INTEGER",
        /// Every value is null.
        11: Null as "UNKNOWN",
        12: Json as "JSON",
        13: Bson as "BSON",
        14: Uuid as "UUID",
        15: Float16 as "FLOAT16",
        16: Variant(VariantType) as "VARIANT",
        17: Geometry(GeometryType) as "GEOMETRY",
        18: Geography(GeographyType) as "GEOGRAPHY",
        /// A group that refers to a range of bytes.
        19: File as "FILE",
    }

    /// What a time or timestamp counts.
    #[derive(Copy, Eq)]
    pub union TimeUnit {
        1: Millis as "MILLIS",
        2: Micros as "MICROS",
        3: Nanos as "NANOS",
    }
}

thrift_struct! {
    /// A stored integer times ten to the minus `scale`.
    #[derive(Copy, Eq)]
    pub struct DecimalType {
        1: expected scale: i32,
        2: expected precision: i32,
    }

    /// A time since midnight.
    #[derive(Copy, Eq)]
    pub struct TimeType {
        1: expected is_adjusted_to_utc as "isAdjustedToUTC": bool,
        2: required unit: TimeUnit,
    }

    /// A time since 1970: an instant if adjusted to UTC, else the reading of a local clock.
    #[derive(Copy, Eq)]
    pub struct TimestampType {
        1: expected is_adjusted_to_utc as "isAdjustedToUTC": bool,
        2: required unit: TimeUnit,
    }

    /// An integer of 8, 16, 32 or 64 bits.
    #[derive(Copy, Eq)]
    pub struct IntType {
        1: required bit_width as "bitWidth": i8,
        2: required is_signed as "isSigned": bool,
    }

    /// A semi-structured value.
    #[derive(Copy, Default, Eq)]
    pub struct VariantType {
        1: optional specification_version: i8,
    }

    /// Well-known binary with straight edges.
    #[derive(Default, Eq)]
    pub struct GeometryType {
        /// The coordinate reference system. Absent means `OGC:CRS84`.
        1: optional crs: String,
    }

    /// Well-known binary with edges on the globe.
    #[derive(Default, Eq)]
    pub struct GeographyType {
        /// The coordinate reference system. Absent means `OGC:CRS84`.
        1: optional crs: String,
        /// Absent means spherical.
        2: optional algorithm: EdgeInterpolationAlgorithm,
    }
}

thrift_enum! {
    /// How an edge runs between two points of a geography.
    pub enum EdgeInterpolationAlgorithm {
        0: Spherical as "SPHERICAL",
        1: Vincenty as "VINCENTY",
        2: Thomas as "THOMAS",
        3: Andoyer as "ANDOYER",
        4: Karney as "KARNEY",
    }
}

impl LogicalType {
    /// A [`LogicalType::Decimal`].
    pub const fn decimal(precision: i32, scale: i32) -> Self {
        Self::Decimal(DecimalType { scale, precision })
    }

    /// A [`LogicalType::Integer`].
    pub const fn integer(bit_width: i8, is_signed: bool) -> Self {
        Self::Integer(IntType { bit_width, is_signed })
    }

    /// A [`LogicalType::Time`].
    pub const fn time(unit: TimeUnit, is_adjusted_to_utc: bool) -> Self {
        Self::Time(TimeType { is_adjusted_to_utc, unit })
    }

    /// A [`LogicalType::Timestamp`].
    pub const fn timestamp(unit: TimeUnit, is_adjusted_to_utc: bool) -> Self {
        Self::Timestamp(TimestampType { is_adjusted_to_utc, unit })
    }
}

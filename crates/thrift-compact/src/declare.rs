//! The macros that turn one declaration into a type that reads, writes and describes itself.

/// Declares a struct with public fields, a line each: `id: presence name: Type,`.
///
/// | Presence | Rust type | If missing on reading |
/// |---|---|---|
/// | `required` | `T` | an error |
/// | `expected` | `T` | `T::default()` |
/// | `optional` | `Option<T>` | `None` |
///
/// `name as "other"` gives the name in the Thrift definition where it differs. A struct that
/// borrows calls its lifetime `'a`. `Clone`, `Debug` and `PartialEq` are derived.
#[macro_export]
macro_rules! thrift_struct {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$lifetime:lifetime>)? {$(
            $(#[$field_attribute:meta])*
            $id:literal: $presence:ident $field:ident $(as $alias:literal)?: $type:ty,
        )*}
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name $(<$lifetime>)? {$(
            $(#[$field_attribute])*
            #[doc = concat!("\n\nThrift field ", $id, ".")]
            pub $field: $crate::thrift_field!(type $presence $type),
        )*}

        impl<'a> $crate::Thrift<'a> for $name $(<$lifetime>)? {
            const WIRE_TYPE: $crate::WireType = $crate::WireType::Struct;

            #[inline]
            fn read(reader: &mut $crate::Reader<'a>) -> ::core::result::Result<Self, $crate::Error> {
                $(let mut $field: Option<$type> = None;)*
                let mut last_id = 0;
                while let Some(header) = reader.next_field(&mut last_id)? {
                    match header.id {
                        $($id => if let Some(value) = reader.read_field(header)? {
                            $field = Some(value);
                        })*
                        _ => reader.skip_field(header)?,
                    }
                }
                Ok(Self {$($field: $crate::thrift_field!(finish $presence $name $field),)*})
            }

            fn write(&self, output: &mut Vec<u8>) {
                let mut writer = $crate::StructWriter::new(output);
                $(if let Some(value) = $crate::thrift_field!(get $presence self.$field) {
                    writer.field($id, value);
                })*
                writer.finish();
            }

            fn shape() -> $crate::Shape {
                $crate::Shape::Struct(stringify!($name), |id| match id {
                    $($id => Some($crate::FieldShape::of::<$type>(
                        $crate::thrift_field!(first $($alias,)? stringify!($field),)
                    )),)*
                    _ => None,
                })
            }
        }
    )*};
}

/// Declares a union, a line a member: `id: Variant(Type) as "NAME",`, or `id: Variant as "NAME",`
/// for a member that is an empty struct.
///
/// Any other member reads as `Unknown(id)`, and none at all as `Unknown(0)`. An unknown member is
/// written back as an empty struct.
#[macro_export]
macro_rules! thrift_union {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis union $name:ident $(<$lifetime:lifetime>)? {$(
            $(#[$member_attribute:meta])*
            $id:literal: $member:ident $(($type:ty))? as $label:literal,
        )*}
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility enum $name $(<$lifetime>)? {
            $(
                $(#[$member_attribute])*
                #[doc = concat!("\n\n`", $label, "`, Thrift field ", $id, ".")]
                $member $(($type))?,
            )*
            /// A member from a newer definition, by its id.
            Unknown(i16),
        }

        impl $(<$lifetime>)? $name $(<$lifetime>)? {
            /// The member's name in the Thrift definition, if it is known.
            pub fn name(&self) -> Option<&'static str> {
                match self {
                    $(Self::$member { .. } => Some($label),)*
                    Self::Unknown(_) => None,
                }
            }
        }

        impl<'a> $crate::Thrift<'a> for $name $(<$lifetime>)? {
            const WIRE_TYPE: $crate::WireType = $crate::WireType::Struct;

            fn read(reader: &mut $crate::Reader<'a>) -> ::core::result::Result<Self, $crate::Error> {
                let mut known = None;
                let mut last_id = 0;
                while let Some(header) = reader.next_field(&mut last_id)? {
                    let member = match header.id {
                        $($id => reader.read_field(header)?.map($crate::thrift_field!(
                            first $(|value: $type| Self::$member(value),)? |$crate::Empty| Self::$member,
                        )),)*
                        _ => reader.skip_field(header).map(|()| None)?,
                    };
                    known = known.or(member);
                }
                Ok(known.unwrap_or(Self::Unknown(last_id)))
            }

            fn write(&self, output: &mut Vec<u8>) {
                let mut writer = $crate::StructWriter::new(output);
                match self {
                    $(Self::$member $(($crate::thrift_field!(bind value $type)))? => writer.field(
                        $id,
                        $crate::thrift_field!(first $(value as &$type,)? &$crate::Empty,),
                    ),)*
                    Self::Unknown(0) => {}
                    Self::Unknown(id) => writer.field(*id, &$crate::Empty),
                }
                writer.finish();
            }

            fn shape() -> $crate::Shape {
                $crate::Shape::Struct(stringify!($name), |id| match id {
                    $($id => Some($crate::thrift_field!(
                        first $($crate::FieldShape::of::<$type>,)? $crate::FieldShape::of::<$crate::Empty>,
                    )($label)),)*
                    _ => None,
                })
            }
        }
    )*};
}

/// Declares an enum, a line a value: `number: Variant as "NAME",`. Any other number survives as
/// `Unknown(number)`. `Display` gives the name, and `From` converts to and from `i32`.
#[macro_export]
macro_rules! thrift_enum {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {$(
            $(#[$variant_attribute:meta])*
            $number:literal: $variant:ident as $label:literal,
        )*}
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $(
                $(#[$variant_attribute])*
                #[doc = concat!("\n\n`", $label, " = ", $number, "`.")]
                $variant,
            )*
            /// A value from a newer definition.
            Unknown(i32),
        }

        impl $name {
            /// The value's name in the Thrift definition, if it is known.
            pub fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$variant => Some($label),)*
                    Self::Unknown(_) => None,
                }
            }
        }

        impl From<i32> for $name {
            #[inline]
            fn from(number: i32) -> Self {
                match number {
                    $($number => Self::$variant,)*
                    _ => Self::Unknown(number),
                }
            }
        }

        impl From<$name> for i32 {
            #[inline]
            fn from(value: $name) -> i32 {
                match value {
                    $($name::$variant => $number,)*
                    $name::Unknown(number) => number,
                }
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => write!(f, "UNKNOWN({})", i32::from(*self)),
                }
            }
        }

        impl $crate::Thrift<'_> for $name {
            const WIRE_TYPE: $crate::WireType = $crate::WireType::I32;

            #[inline]
            fn read(reader: &mut $crate::Reader<'_>) -> ::core::result::Result<Self, $crate::Error> {
                reader.read::<i32>().map(Self::from)
            }

            #[inline]
            fn write(&self, output: &mut Vec<u8>) {
                $crate::Thrift::write(&i32::from(*self), output);
            }

            fn shape() -> $crate::Shape {
                $crate::Shape::Enum(|number| Self::from(number).name())
            }
        }
    )*};
}

/// The parts of a declaration that depend on a field's presence or on an optional token.
#[doc(hidden)]
#[macro_export]
macro_rules! thrift_field {
    (type optional $type:ty) => { Option<$type> };
    (type $always:ident $type:ty) => { $type };
    (get optional $field:expr) => { $field.as_ref() };
    (get $always:ident $field:expr) => { Some(&$field) };
    (finish optional $name:ident $field:ident) => { $field };
    (finish expected $name:ident $field:ident) => { $field.unwrap_or_default() };
    (finish required $name:ident $field:ident) => {
        $field.ok_or($crate::Error::MissingField(concat!(stringify!($name), ".", stringify!($field))))?
    };
    (first $first:expr, $($rest:expr,)*) => { $first };
    (bind $binding:ident $type:ty) => { $binding };
}

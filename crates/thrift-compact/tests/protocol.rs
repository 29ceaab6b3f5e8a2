//! The protocol's bytes, both ways, and what bad bytes do.

use std::collections::{BTreeMap, BTreeSet};

use lamella_exam::{check, check_sized};
use lamella_thrift_compact::*;

thrift_enum! {
    enum Colour {
        0: Red as "RED",
        5: Blue as "BLUE",
    }
}

thrift_union! {
    union Choice {
        1: Nothing as "NOTHING",
        2: Number(i32) as "NUMBER",
    }
}

thrift_struct! {
    #[derive(Default)]
    struct Sample<'a> {
        1: required id: i32,
        2: expected flag: bool,
        3: optional bytes: &'a [u8],
        4: optional colour as "color": Colour,
        5: optional choice: Choice,
        6: optional flags: Vec<bool>,
        7: optional ratio: f64,
        8: optional small: i8,
        9: optional set: BTreeSet<i16>,
        10: optional map: BTreeMap<String, i64>,
        11: optional uuid: [u8; 16],
        300: optional children: Vec<Sample<'a>>,
    }
}

/// What varies in a [`Sample`], in types that quickcheck can make and shrink.
type Contents = (
    (i32, bool, Option<u8>, Option<i32>, Option<Option<i32>>),
    (Option<Vec<bool>>, Option<i32>, Option<i8>, Option<BTreeSet<i16>>, Option<(String, i64)>),
);

/// A sample of `contents`, with one nested in it for each of `children`.
fn sample(contents: &Contents, children: &[Contents]) -> Sample<'static> {
    let ((id, flag, byte, colour, choice), (flags, ratio, small, set, entry)) = contents.clone();
    Sample {
        id,
        flag,
        bytes: byte.map(|len| &b"\0\xFF\x19\x80abc"[..usize::from(len % 8)]),
        colour: colour.map(Colour::from),
        choice: choice.map(|number| number.map_or(Choice::Nothing, Choice::Number)),
        flags,
        ratio: ratio.map(f64::from),
        small,
        set,
        map: entry.map(|entry| [entry].into()),
        uuid: byte.map(|byte| [byte; 16]),
        children: children.split_first().map(|(first, rest)| vec![sample(first, rest)]),
    }
}

#[test]
fn each_type_has_the_bytes_of_the_specification() {
    assert_eq!((-25200i32).to_bytes(), [0xDF, 0x89, 0x03]);
    assert_eq!(1.0f64.to_bytes(), [0, 0, 0, 0, 0, 0, 0xF0, 0x3F]);
    assert_eq!(vec![1i32, -1].to_bytes(), [0x25, 2, 1]);
    assert_eq!(vec![0i8; 15].to_bytes()[..2], [0xF3, 15]);
    assert_eq!(BTreeMap::from([(1i32, "a")]).to_bytes(), [1, 0x58, 2, 1, b'a']);
    assert_eq!(BTreeMap::<i32, i32>::new().to_bytes(), [0]);
    let far = Sample { id: 1, flag: true, children: Some(vec![]), ..Sample::default() };
    assert_eq!(far.to_bytes(), [0x15, 2, 0x11, 0x09, 0xD8, 0x04, 0x0C, 0]);
}

#[test]
fn a_message_header_round_trips() {
    let header = MessageHeader { kind: 2, sequence_id: 7, method: "f" };
    let mut bytes = vec![];
    header.write(&mut bytes);
    assert_eq!(bytes, [0x82, 0x41, 7, 1, b'f']);
    assert_eq!(MessageHeader::read(&mut Reader::new(&bytes)), Ok(header));
    assert_eq!(MessageHeader::read(&mut Reader::new(&[0x80, 1, 0, 0])), Err(Error::NotAMessage));
}

#[test]
fn reading_skipping_and_describing_agree_with_writing() {
    check_sized(200, 20, |(contents, children): (Contents, Option<Contents>)| {
        let sample = sample(&contents, children.as_slice());
        let bytes = sample.to_bytes();
        assert_eq!(Sample::parse(&bytes), Ok((sample, bytes.len())));
        assert_eq!(Empty::parse(&bytes), Ok((Empty, bytes.len())));
        assert_eq!(describe::<Sample>(&bytes).unwrap().span, 0..bytes.len());
        for cut in 0..bytes.len() {
            assert_eq!(Sample::parse(&bytes[..cut]), Err(Error::Truncated));
        }
    });
}

#[test]
fn a_skimmer_ends_where_a_walk_does_whichever_bit_differs() {
    check_sized(30, 20, |(contents, children): (Contents, Option<Contents>)| {
        let sample = sample(&contents, children.as_slice());
        let mut bytes = sample.to_bytes();
        let bits = 8 * bytes.len();
        bytes.extend([0; 300]);
        let mut trained = Skimmer::default();
        trained.skip_struct(&mut Reader::new(&bytes)).unwrap();
        for bit in 0..bits {
            bytes[bit / 8] ^= 1 << (bit % 8);
            let mut reader = Reader::new(&bytes);
            let skimmed = trained.clone().skip_struct(&mut reader).map(|()| reader.position());
            assert_eq!(skimmed, Empty::parse(&bytes).map(|(_, len)| len));
            if let Ok((_, len)) = Sample::parse(&bytes) {
                assert_eq!(Ok(len), skimmed);
            }
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
    });
}

#[test]
fn a_known_id_with_another_wire_type_is_skipped() {
    // Field 4 is a list of structs, field 6 a list of binaries.
    let bytes = [0x15, 2, 0x39, 0x1C, 0x15, 8, 0, 0x29, 0x18, 1, b'x', 0x23, 9, 0];
    let expected = Sample { id: 1, small: Some(9), ..Sample::default() };
    assert_eq!(Sample::parse(&bytes), Ok((expected, bytes.len())));
}

#[test]
fn boolean_lists_have_several_spellings() {
    for bytes in [[0x31, 1, 2, 0], [0x32, 1, 0, 2]] {
        assert_eq!(Vec::parse(&bytes), Ok((vec![true, false, false], 4)));
    }
    assert_eq!(Vec::<bool>::parse(&[0]), Ok((vec![], 1)));
}

#[test]
fn unknown_members_and_values_survive() {
    assert_eq!(Choice::parse(&[0x9C, 0x15, 2, 0, 0]), Ok((Choice::Unknown(9), 5)));
    assert_eq!(Choice::Unknown(9).to_bytes(), [0x9C, 0, 0]);
    assert_eq!(Colour::parse(&[6]), Ok((Colour::Unknown(3), 1)));
    assert_eq!(Choice::Nothing.name(), Some("NOTHING"));
}

#[test]
fn depth_lengths_and_required_fields_are_checked() {
    assert!(matches!(Empty::parse(&[0x1C; 100_000]), Err(Error::TooDeep { .. })));
    assert!(matches!(describe::<Empty>(&[0x19; 100_000]), Err(Error::TooDeep { .. })));
    let recursive = [0x09, 0xD8, 0x04, 0x1C].repeat(10_000);
    assert!(matches!(Sample::parse(&recursive), Err(Error::TooDeep { .. })));
    assert_eq!(Vec::<i64>::parse(&[0xF6, 0xFF, 0xFF, 0xFF, 0xFF, 0x07]), Err(Error::Truncated));
    assert_eq!(i64::parse(&[0xFF; 11]), Err(Error::Overflow { offset: 0 }));
    assert_eq!(Empty::parse(&[0x1E]), Err(Error::WireType { offset: 0 }));
    assert_eq!(<&str>::parse(&[1, 0xFF]), Err(Error::Utf8 { offset: 0 }));
    assert_eq!(Sample::parse(&[0]), Err(Error::MissingField("Sample.id")));
}

#[test]
fn a_description_has_names_values_and_spans() {
    let tree = describe::<Sample>(&[0x15, 2, 0x35, 10, 0x88, 1, 0x1B, 0]).unwrap();
    let line = |node: &Node| format!("{:?} {} {:?}", node.name, node.value, node.span);
    let lines: Vec<_> = tree.children().iter().map(line).collect();
    assert_eq!(
        lines,
        [r#"Some("id") 1 0..2"#, r#"Some("color") BLUE 2..4"#, r#"None "\x1b" 4..7"#]
    );
}

#[test]
fn any_bytes_that_can_be_described_are_skipped_to_the_same_end() {
    check(|bytes: Vec<u8>| {
        if let Ok(node) = describe::<Empty>(&bytes) {
            assert_eq!(Empty::parse(&bytes), Ok((Empty, node.span.end)));
        }
    });
}

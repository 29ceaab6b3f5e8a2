//! Layouts, whichever way their header is parsed.

use lamella_page_header::{Content, Encoding, Error, PageHeader, PageLayout};

/// A data page with a CRC and statistics, a sorted dictionary page, and a v2 page.
const HEADERS: [&[u8]; 3] = [
    b"\x15\x00\x15\x90\x01\x15\x50\x15\xFF\xFF\x7F\x1C\x15\x06\x15\x10\x15\x06\x15\x06\x1C\x36\x02\x00\x00\x00",
    b"\x15\x04\x15\x10\x15\x14\x4C\x15\x04\x15\x00\x11\x00\x00",
    b"\x15\x06\x15\x20\x15\x20\x5C\x15\x08\x15\x00\x15\x08\x15\x10\x15\x06\x15\x00\x12\x1C\x18\x01z\x00\x00\x00",
];

#[test]
fn the_quick_parse_agrees_with_the_general_one_on_any_changed_byte_or_cut() {
    let general = |bytes: &[u8]| {
        PageHeader::parse(bytes).and_then(|(header, len)| Ok((PageLayout::of(&header)?, len)))
    };
    for header in HEADERS {
        assert_eq!(PageLayout::parse(header).unwrap().1, header.len());
        for (at, byte) in (0..header.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let changed = [&header[..at], &[byte], &header[at + 1..]].concat();
            assert_eq!(PageLayout::parse(&changed), general(&changed));
            assert!(PageLayout::parse(&header[..at]).unwrap_err().is_truncated());
        }
    }
}

#[test]
fn a_v1_page_is_divided_by_its_length_prefixes() {
    let Content::Data(page) = PageLayout::parse(HEADERS[0]).unwrap().0.content else { panic!() };
    let body = [2, 0, 0, 0, 0x06, 0x01, 7, 8];
    let sections = page.sections(&body, 0, 1).unwrap();
    assert_eq!((sections.definition, sections.values), ((4..6, Encoding::Rle), 6..8));
    assert_eq!(page.sections(&body, 1, 1), Err(Error::LevelsOverrun));
}

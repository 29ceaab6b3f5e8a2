//! Round trips, and the ways in which real indexes are wrong.

use lamella_page_index::*;

fn offsets(locations: &[(i64, i32, i64)]) -> Result<Vec<Page>, Error> {
    let location = |&(offset, compressed_page_size, first_row_index)| PageLocation {
        offset,
        compressed_page_size,
        first_row_index,
    };
    let index = OffsetIndex {
        page_locations: locations.iter().map(location).collect(),
        ..Default::default()
    };
    OffsetIndex::parse(&index.to_bytes())?.0.pages(4..100, 30)
}

fn three_pages() -> Vec<Page> {
    offsets(&[(10, 30, 0), (40, 30, 10), (70, 30, 20)]).unwrap()
}

fn entries(
    first: (&'static str, &'static str),
    last: (&'static str, &'static str),
) -> [PageBounds<'static>; 3] {
    [Some(first), None, Some(last)].map(|bounds| PageBounds {
        bounds: bounds.map(|(min, max)| (min.as_bytes(), max.as_bytes())),
        null_count: Some(if bounds.is_some() { 0 } else { 10 }),
        nan_count: None,
    })
}

#[test]
fn pages_must_tile_the_chunk_and_the_rows() {
    assert_eq!(three_pages()[2], Page { bytes: 70..100, rows: 20..30 });
    assert_eq!(
        offsets(&[(4, 80, 0)]),
        Err(Error::Bytes { page: 0 }),
        "the size leaves out the header"
    );
    assert_eq!(offsets(&[(-4, 104, 0)]), Err(Error::Bytes { page: 0 }));
    assert_eq!(offsets(&[(4, 96, 1)]), Err(Error::Rows { page: 0 }));
    assert_eq!(offsets(&[(4, 46, 0), (50, 50, 30)]), Err(Error::Rows { page: 1 }));
    assert_eq!(offsets(&[]), Err(Error::Rows { page: 0 }));
}

#[test]
fn a_column_index_survives_a_round_trip_and_finds_its_order() {
    for (last, order) in [
        (("c", "z"), BoundaryOrder::Ascending),
        (("a", "c"), BoundaryOrder::Descending),
        (("c", "c"), BoundaryOrder::Unordered),
    ] {
        let entries = entries(("b", "m"), last);
        let stored = ColumnIndex::new(&entries, <[u8]>::cmp).to_bytes();
        let (index, _) = ColumnIndex::parse(&stored).unwrap();
        assert_eq!(
            (index.boundary_order, index.pages(&three_pages(), true)),
            (order, Ok(entries.into()))
        );
        assert!((0..stored.len()).all(|len| ColumnIndex::parse(&stored[..len]).is_err()));
    }
}

#[test]
fn impossible_null_pages_and_uneven_lists_are_refused() {
    let pages = three_pages();
    let index = ColumnIndex::new(&entries(("a", "b"), ("c", "d")), <[u8]>::cmp);
    assert_eq!(index.pages(&pages, false), Err(Error::NullPage { page: 1 }));
    for count in [-1, 0, 9] {
        let index = ColumnIndex { null_counts: Some(vec![0, count, 0]), ..index.clone() };
        assert_eq!(index.pages(&pages, true), Err(Error::NullPage { page: 1 }));
    }
    assert_eq!(index.pages(&pages[..2], true), Err(Error::Lengths { pages: 2 }));
}

#[test]
fn any_pages_that_tile_a_chunk_come_back() {
    lamella_exam::check(|sizes: Vec<(u16, u16)>| {
        let mut index = OffsetIndex::default();
        let mut pages = Vec::new();
        let mut offset = 4;
        let mut row = 0;
        for (bytes, rows) in sizes {
            let page = Page {
                bytes: offset..offset + u64::from(bytes) + 1,
                rows: row..row + u64::from(rows) + 1,
            };
            index.page_locations.push(PageLocation {
                offset: offset as i64,
                compressed_page_size: i32::from(bytes) + 1,
                first_row_index: row as i64,
            });
            offset = page.bytes.end;
            row = page.rows.end;
            pages.push(page);
        }
        let (parsed, _) = OffsetIndex::parse(&index.to_bytes()).unwrap();
        assert_eq!(parsed.pages(4..offset, row), Ok(pages));
    });
}

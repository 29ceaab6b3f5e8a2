//! Reads become few requests, in bounded memory.

use std::ops::Range;

use lamella_scan::ReadAhead;

#[test]
fn neighbours_share_a_request() {
    let mut ahead = ReadAhead::new(8);
    let mut asked = Vec::new();
    let wanted = [900_000..900_100, 4..100, 100..5_000, 4_000..6_000, 9_000..9_500];
    ahead.announce(&wanted, |range| asked.push(range));
    for range in wanted {
        ahead.read(range, |range| asked.push(range));
    }
    assert_eq!(asked, [4..9_500, 900_000..900_100]);
}

#[test]
fn a_huge_row_group_is_fetched_once_in_bounded_memory() {
    let shapes = [(1, 8 << 30, 1 << 20), (16, 256 << 20, 1 << 20), (2_000, 1 << 20, 64 << 10)];
    for (columns, chunk, page) in shapes {
        let chunks: Vec<_> = (0..columns).map(|it: u64| it * chunk..(it + 1) * chunk).collect();
        let mut ahead = ReadAhead::new(8);
        let mut fetched = 0;
        let mut request = |range: Range<u64>| {
            fetched += range.end - range.start;
            range
        };
        ahead.announce(&chunks, &mut request);
        for offset in (0..chunk).step_by(page) {
            for chunk in &chunks {
                let read = chunk.start + offset..chunk.start + offset + page as u64;
                let replies = ahead.read(read.clone(), &mut request);
                assert!(replies[0].1.start <= read.start);
                assert!(replies[replies.len() - 1].1.end >= read.end);
                assert!(replies.is_sorted_by(|a, b| a.1.end == b.1.start));
            }
            // Each column holds the reply that its next page starts in, of about a page.
            let held = ahead.bytes_held();
            assert!(held <= (48 << 20) + columns * page as u64, "{held} for {columns}");
        }
        assert_eq!(fetched, columns * chunk);
    }
}

//! Blocks stay apart and aligned, whether they are fresh, recycled or carved from slabs.

use lamella_column_reader::{Block, ErrorKind};

#[test]
fn blocks_never_overlap() {
    let sizes = [0, 100, 2048, 70_000, 1 << 20, 3 << 20];
    for _ in 0..2 {
        let fill = |(number, &len): (u8, &usize)| {
            let mut block = Block::new(len).unwrap();
            assert!(block.len() == len && block.as_ptr().addr().is_multiple_of(16));
            block.fill(number);
            (number, len, block.into_buffer())
        };
        let kept: Vec<_> = (0..200).zip(sizes.iter().cycle()).map(fill).collect();
        assert!(kept.iter().all(|(number, len, buffer)| buffer[..] == vec![*number; *len]));
    }
}

#[test]
fn an_allocation_that_fails_is_an_error() {
    for len in [1 << 60, usize::MAX] {
        assert!(matches!(Block::new(len), Err(ErrorKind::OutOfMemory(_))));
    }
}

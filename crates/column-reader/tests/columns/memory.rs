//! Pools, and their blocks: fresh, recycled or carved from slabs.

use arrow_schema::{DataType, Field};
use lamella_column_reader::{Block, ErrorKind, Pool, Selection};
use lamella_page_header::Encoding;

use crate::build::Column;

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

#[test]
fn arrays_come_from_the_inputs_pool_and_return_to_it() {
    let mut column = Column::of(Field::new("a", DataType::Int64, false));
    column.flat_page(10_000, Encoding::Plain, &[7; 80_000]);
    let pool = Pool::new(1 << 20);
    let mut input = column.input();
    input.pool = pool.clone();
    let batches = column.read_rows(input, &[Selection::range(0, 10_000)]).unwrap();
    assert!((80_000..100_000).contains(&pool.lent_bytes()));
    drop(batches);
    assert_eq!(pool.lent_bytes(), 0);
    assert!(pool.idle_bytes() >= 80_000);
    pool.release_idle();
    assert_eq!(pool.idle_bytes(), 0);
}

#[test]
fn what_a_confidential_handle_wrote_is_lent_to_nobody_else() {
    let pool = Pool::new(1 << 20);
    let confidential = pool.confidential();
    confidential.block(50_000).unwrap().fill(0xAB);
    let others = [pool.block(50_000).unwrap(), pool.confidential().block(50_000).unwrap()];
    assert!(others.iter().all(|block| !block.contains(&0xAB)));
    assert!(confidential.block(50_000).unwrap().contains(&0xAB));
    drop(confidential);
    assert_eq!(pool.idle_bytes(), 0);
}

#[test]
fn small_idle_blocks_do_not_keep_many_slabs_alive() {
    let limit = 28 << 20;
    let pool = Pool::new(limit);
    // Blocks are carved from slabs while this much is lent. It is never touched.
    let _results = pool.block(100 << 20).unwrap();
    let mut small = Vec::new();
    let mut large = Vec::new();
    for _ in 0..24 {
        small.push(pool.block(4096).unwrap());
        large.push(pool.block(2 << 20).unwrap());
    }
    for block in &mut small {
        block.fill(1);
    }
    drop(large);
    drop(small);
    assert!(pool.idle_bytes() <= limit);
    // The small blocks lay in eight slabs, of which the pool may keep one.
    let again = Vec::from_iter((0..24).map(|_| pool.block(4096).unwrap()));
    let recycled = again.iter().filter(|block| block[0] == 1).count();
    assert!(recycled <= 4, "{recycled}");
}

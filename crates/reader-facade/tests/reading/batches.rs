//! However a file is cut into batches and spread over threads, the rows are the same.

use lamella::page::Encoding;
use lamella::schema::Repetition::{Repeated, Required};
use lamella::{RecordBatch, StringLayout};

use crate::build::{File, Page, int32, ints, levels, string, strings};
use crate::{fixture, fixtures, text};

#[test]
fn every_fixture_gives_the_same_rows_in_any_pieces() {
    for file in fixtures() {
        let all = text(&file.scan().collect().unwrap());
        assert_eq!(all.len() as u64, file.footer().num_rows());
        let offset = all.len() / 3;
        let limit = all.len() / 2;
        let part = file.scan().offset(offset as u64).limit(limit as u64).batch_rows(7);
        assert_eq!(text(&part.collect().unwrap()), all[offset..offset + limit], "{file:?}");
        for layout in [StringLayout::Offsets, StringLayout::LargeOffsets, StringLayout::Dictionary]
        {
            assert_eq!(
                text(&file.scan().strings(layout).batch_bytes(4000).collect().unwrap()),
                all,
                "{file:?}"
            );
        }
    }
}

#[test]
fn columns_and_row_groups_come_in_the_order_asked_for() {
    let scan = || fixture("penguins.parquet").scan();
    let batches =
        scan().columns(["flipper_length_mm", "species"]).row_groups([1, 0]).collect().unwrap();
    assert_eq!([&text(&batches)[171], &text(&batches)[172]], ["null|Gentoo", "172.0|Adelie"]);
    assert_eq!(
        scan().columns([""; 0]).collect().unwrap().iter().map(RecordBatch::num_rows).sum::<usize>(),
        344
    );
    assert!(scan().row_groups([2]).batches().unwrap_err().to_string().contains("no row group 2"));
    assert!(scan().columns(["speceis"]).batches().unwrap_err().to_string().contains("species"));
}

/// Row groups of 20 pages of 5,000 rows, numbered from 0.
pub fn counting(groups: i32) -> File {
    (0..groups).fold(File::new([int32(Required)]), |file, group| {
        let page =
            |page: i32| Page::of(&(page * 5000..(page + 1) * 5000).collect::<Vec<_>>()).snappy(0);
        file.group(100_000, &[&(group * 20..(group + 1) * 20).map(page).collect::<Vec<_>>()])
            .snappy()
    })
}

#[test]
fn threads_keep_the_rows_in_order() {
    use lamella::arrow_array::{cast::AsArray, types::Int32Type};
    let file = counting(12);
    for (threads, rows) in [(2, 3000), (5, 70_000), (16, 999)] {
        let batches = file.scan().threads(threads).batch_rows(rows).collect().unwrap();
        assert!(batches.iter().all(|batch| batch.num_rows() <= rows));
        let values = batches
            .iter()
            .flat_map(|batch| batch.column(0).as_primitive::<Int32Type>().values().iter().copied());
        assert!(values.eq(0..1_200_000));
    }
}

#[test]
fn the_pages_of_one_huge_chunk_are_shared_out_and_a_bad_one_is_met_in_its_turn() {
    use lamella::arrow_array::{cast::AsArray, types::Int32Type};
    let page =
        |page: i32| Page::of(&(page * 20_000..(page + 1) * 20_000).collect::<Vec<_>>()).snappy(0);
    let mut pages: Vec<_> = (0..50).map(page).collect();
    pages[40].header.crc = Some(1);
    let file = File::new([int32(Required)]).group(1_000_000, &[&pages]).snappy();
    let mut batches: Vec<_> =
        file.scan().threads(4).batch_rows(10_000).batches().unwrap().collect();
    assert_eq!(batches.pop().unwrap().unwrap_err().place().page, Some(40));
    let values = batches
        .iter()
        .flatten()
        .flat_map(|batch| batch.column(0).as_primitive::<Int32Type>().values());
    assert!(values.copied().eq(0..800_000));
}

#[test]
fn the_pages_of_a_filter_column_are_shared_out() {
    use lamella::arrow_array::{cast::AsArray, types::Int32Type};
    let page =
        |page: i32| Page::of(&(page * 20_000..(page + 1) * 20_000).collect::<Vec<_>>()).snappy(0);
    let pages: Vec<_> = (0..20).map(page).collect();
    let file = File::new([int32(Required)]).group(400_000, &[&pages]).snappy();
    let name = file.scan().schema().unwrap().field(0).name().clone();
    let filter = lamella::col(name).is_in([5, 20_000, 399_999]);
    let batches = file.scan().filter(filter).threads(4).batch_rows(10_000).collect().unwrap();
    let values =
        batches.iter().flat_map(|batch| batch.column(0).as_primitive::<Int32Type>().values());
    assert!(values.copied().eq([5, 20_000, 399_999]));
}

#[test]
fn a_batch_is_bounded_in_bytes_even_where_the_footer_suggests_small_rows() {
    let long = "x".repeat(10_000);
    let pages = [
        Page::dictionary(1, strings(&[&long])),
        Page::v1(60, Encoding::RleDictionary, &[], vec![0, 120]),
    ];
    for layout in [StringLayout::View, StringLayout::Offsets] {
        let batches = File::new([string()])
            .group(60, &[&pages])
            .scan()
            .strings(layout)
            .batch_bytes(45_000)
            .collect()
            .unwrap();
        assert_eq!(batches.iter().map(RecordBatch::num_rows).collect::<Vec<_>>(), [4; 15]);
    }
}

#[test]
fn a_row_larger_than_the_bound_is_a_batch_of_its_own() {
    let repetition = [vec![0; 100], vec![1; 999], vec![0; 100]].concat();
    let page = Page::v1(
        1199,
        Encoding::Plain,
        &[levels(1, &repetition), levels(1, &[1; 1199])],
        ints(&[7; 1199]),
    );
    let file = File::new([int32(Repeated)]).group(200, &[&[page]]);
    let batches = file.scan().batch_bytes(2000).collect().unwrap();
    assert_eq!(text(&batches), text(&file.scan().collect().unwrap()));
    assert!(
        batches
            .iter()
            .any(|batch| text(std::slice::from_ref(batch)) == [format!("{:?}", [7; 1000])])
    );
}

#[test]
fn pages_outside_the_offset_and_limit_are_not_decoded() {
    let mut batches = counting(2).scan().offset(152_000).limit(10).batches().unwrap();
    assert_eq!(text(&[batches.next().unwrap().unwrap()])[0], "152000");
    assert_eq!((batches.metrics().rows, batches.metrics().pages_decoded), (10, 1));
}

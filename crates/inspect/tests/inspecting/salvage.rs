use std::ops::Range;

use lamella_file_metadata::thrift::{AesGcm, EncryptionAlgorithm, RowGroup};
use lamella_inspect::model::PageSummary;
use lamella_inspect::{Error, Recovery, Salvage, SalvageOptions};

use crate::damage::{flipped, open, rows, salvage, with_footer, without_page_index, written_by};
use crate::{fixture, fixtures, inspect};

fn page(bytes: &[u8], column: &str, number: u64) -> PageSummary {
    let inspector = inspect(bytes);
    let column = inspector.select(&[column]).unwrap()[0];
    inspector.pages(1, column, number..number + 1, false).unwrap().pages.remove(0)
}

fn dropped(recovery: &Recovery) -> Vec<(u64, u64)> {
    recovery.dropped.iter().map(|&Range { start, end }| (start, end)).collect()
}

#[test]
fn a_sound_file_comes_back_whole() {
    for name in fixtures().iter().filter(|name| !name.contains("variant")) {
        let bytes = fixture(name);
        let salvage = Salvage::new(open(&bytes), &SalvageOptions::default()).unwrap();
        assert!(salvage.recovery().is_complete(), "{name}");
        let mut batches = Vec::new();
        let read = salvage.read(|batch| {
            batches.push(batch);
            Ok::<_, Error>(())
        });
        read.unwrap();
        let scan = open(&bytes).scan().strings(lamella::StringLayout::Stored);
        assert_eq!(batches, scan.collect().unwrap(), "{name}");
    }
}

#[test]
fn an_empty_row_group_is_passed_over() {
    let bytes = written_by("pyarrow");
    let padded = with_footer(&bytes, |footer| {
        let empty = RowGroup { num_rows: 0, ..footer.row_groups[0].clone() };
        footer.row_groups.insert(1, empty);
    });
    for keep_nulls in [false, true] {
        assert!(salvage(&padded, &rows(&bytes), keep_nulls).is_complete());
    }
}

#[test]
fn nulls_of_a_large_fixed_size_come_a_few_at_a_time() {
    let nulls = arrow_array::new_null_array(&arrow_schema::DataType::FixedSizeBinary(1 << 20), 40);
    let batch = lamella::RecordBatch::try_from_iter([("n", nulls)]).unwrap();
    let mut bytes = vec![];
    let mut writer =
        lamella_writer::Writer::new(&mut bytes, batch.schema(), &Default::default()).unwrap();
    writer.write(&batch).unwrap();
    writer.finish().unwrap();
    let mut sizes = Vec::new();
    let read = Salvage::new(open(&bytes), &SalvageOptions::default()).unwrap().read(|batch| {
        sizes.push(batch.num_rows());
        Ok::<_, Error>(())
    });
    read.unwrap();
    assert_eq!(sizes, [16, 16, 8]);
}

#[test]
fn only_the_rows_of_a_damaged_page_are_lost() {
    let bytes = written_by("pyarrow");
    let truth = rows(&bytes);
    for column in ["id", "kind", "point.y", "sizes"] {
        let damaged = flipped(&bytes, page(&bytes, column, 2).body, 0);
        assert_eq!(dropped(&salvage(&damaged, &truth, false)), [(2560, 3072)], "{column}");
        let kept = salvage(&damaged, &truth, true);
        assert_eq!(
            (dropped(&kept), kept.losses.len(), &kept.losses[0].rows),
            (vec![], 1, &(2560..3072))
        );
    }
    let dictionary = flipped(&bytes, page(&bytes, "kind", 0).body, 0);
    assert_eq!(dropped(&salvage(&dictionary, &truth, false)), [(2048, 4096)]);
}

#[test]
fn without_an_index_later_pages_are_counted_from_the_end() {
    let bytes = without_page_index(&written_by("pyarrow"));
    let truth = rows(&bytes);
    let smash = |bytes: &[u8], page: PageSummary| {
        let mut bytes = bytes.to_vec();
        bytes[page.bytes.start as usize..page.body as usize + 2].fill(0xff);
        bytes
    };
    let lost = |damaged: Vec<u8>| dropped(&salvage(&damaged, &truth, false));
    assert_eq!(lost(smash(&bytes, page(&bytes, "id", 2))), [(2560, 3072)]);
    // The row before may have gone on in the lost page.
    assert_eq!(lost(smash(&bytes, page(&bytes, "sizes", 2))), [(2559, 3072)]);
    // Nothing says where the page between two such holes belongs.
    let [first, second] = [1, 3].map(|number| page(&bytes, "sizes", number));
    assert_eq!(lost(flipped(&flipped(&bytes, first.body, 0), second.body, 0)), [(2048, 3584)]);
}

#[test]
fn no_flipped_bit_in_a_checksummed_file_gives_a_wrong_value() {
    let batches = open(&fixture("nested.pyarrow.v1"))
        .scan()
        .columns(["id", "list_of_structs", "map"])
        .collect();
    let options = lamella_writer::Options::default().page_rows(20).row_group_rows(80);
    let nested = crate::damage::with_lamella(&batches.unwrap(), &options);
    for bytes in
        [without_page_index(&nested), nested, without_page_index(&fixture("delta.pyarrow.v2"))]
    {
        let truth = rows(&bytes);
        for at in (4..inspect(&bytes).overview().footer.start).step_by(bytes.len() / 150) {
            salvage(&flipped(&bytes, at, (at % 7) as u8), &truth, at % 2 == 0);
        }
    }
}

#[test]
fn a_row_that_spans_pages_is_lost_whole() {
    let bytes = crate::damage::with_split_rows();
    let truth = rows(&bytes);
    let pages = inspect(&bytes).pages(0, 0, 0..9, false).unwrap().pages;
    let expected = [(0, 2), (1, 3), (2, 3), (2, 5)];
    for (page, lost) in pages.iter().zip(expected) {
        let recovery = salvage(&flipped(&bytes, page.body, 0), &truth, false);
        assert_eq!(dropped(&recovery), [lost], "page {}", page.number);
    }
}

#[test]
fn without_a_crc_a_page_that_its_statistics_contradict_is_lost() {
    let bytes = fixture("penguins");
    let anatomy = inspect(&bytes).anatomy(1, 1, 1, 0..1).unwrap();
    let sign =
        anatomy.page.body + anatomy.entries[0].value.as_ref().unwrap().bits[0].end as u64 / 8 - 1;
    let recovery = salvage(&flipped(&bytes, sign, 7), &rows(&bytes), false);
    assert_eq!(dropped(&recovery), [(236, 300)]);
    assert!(recovery.unchecked_pages > 0);
}

#[test]
fn an_encrypted_file_is_not_handed_out_unasked() {
    let algorithm = EncryptionAlgorithm::AesGcmV1(AesGcm::default());
    let bytes =
        with_footer(&fixture("penguins"), |footer| footer.encryption_algorithm = Some(algorithm));
    assert!(matches!(
        Salvage::new(open(&bytes), &SalvageOptions::default()),
        Err(Error::Encrypted)
    ));
    assert!(
        Salvage::new(open(&bytes), &SalvageOptions { plaintext: true, ..Default::default() })
            .is_ok()
    );
}

use std::fs;

use arrow_array::Int32Array;
use lamella_dataset_writer::{Original, merge};
use lamella_file_reader::ParquetFile;
use lamella_writer::{Compression, Encoding, Options, Writer};

use super::*;

#[test]
fn pages_are_copied_unless_they_are_tiny_or_of_another_type() {
    let folder = TempDir::new().unwrap();
    let options = Options::default().compression(Compression::SNAPPY).bloom_filter(0.01);
    let options = options.encoding(Encoding::DeltaBinaryPacked);
    let narrow = Arc::new(Int32Array::from_iter_values(0..20_000));
    for (key, values) in
        [integers(0..20_000), integers(0..5), narrow, integers(0..30_000)].into_iter().enumerate()
    {
        let table = batch([("n", values)]);
        let partition = folder.path().join(format!("k={key}"));
        fs::create_dir(&partition).unwrap();
        let mut writer =
            Writer::create(partition.join("f.parquet"), table.schema(), &options).unwrap();
        writer.write(&table).unwrap();
        writer.finish().unwrap();
    }

    let dataset = Dataset::open(folder.path()).unwrap();
    let original = Original::of(&dataset.scan(), Options::default()).unwrap();
    let mut writer = Writer::new(Vec::new(), original.schema, &original.options).unwrap();
    let summary = merge(&dataset, &mut writer, 0).unwrap();
    assert_eq!((summary.copied_row_groups, summary.encoded_row_groups), (2, 2));

    let merged = ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap();
    assert!(text(&merged.scan().collect().unwrap()) == text(&read(&folder)));
    let chunks =
        (0..3).map(|group| merged.footer().column_chunk(group, 0).unwrap().meta_data.unwrap());
    let chunks: Vec<_> = chunks.collect();
    let is_copied =
        chunks.iter().map(|chunk| chunk.encodings.contains(&Encoding::DeltaBinaryPacked));
    assert!(is_copied.eq([true, false, true]));
    assert!(
        chunks
            .iter()
            .all(|it| it.bloom_filter_offset.is_some() && it.codec.to_string() == "SNAPPY")
    );
}

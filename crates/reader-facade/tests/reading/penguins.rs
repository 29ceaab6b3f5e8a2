//! The bundled example, by the numbers.

use lamella::page::Content;

use crate::fixture;

#[test]
fn the_layout_of_the_penguins() {
    let file = fixture("penguins.parquet");
    assert_eq!((file.source().len(), file.footer().num_rows()), (3000, 344));
    let chunks = [(0, 0), (0, 1), (1, 0), (1, 1)];
    let pages: Vec<_> =
        chunks.iter().flat_map(|&(group, column)| file.pages(group, column).unwrap()).collect();
    assert_eq!(pages.len(), 14);
    let first = pages[0].as_ref().unwrap();
    assert!(matches!(first.layout().content, Content::Dictionary { values: 2, .. }));
    assert_eq!(first.decompress().unwrap(), b"\x06\0\0\0Adelie\x09\0\0\0Chinstrap"[..]);

    let chunk =
        |group, column| file.footer().column_chunk(group, column).unwrap().meta_data.unwrap();
    assert_eq!(chunk(0, 0).total_compressed_size + chunk(1, 0).total_compressed_size, 245);
    assert_eq!(chunk(0, 1).statistics.unwrap().null_count, Some(1));
    assert_eq!(file.scan().row_groups([0]).collect().unwrap()[0].column(1).null_count(), 1);
}

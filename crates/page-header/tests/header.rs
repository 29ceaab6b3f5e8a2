//! Page headers as bytes.

use lamella_page_header::*;

#[test]
fn a_version_1_header_reads_past_fields_it_does_not_know() {
    let bytes = [
        0x15, 0, 0x15, 40, 0x15, 30, // DATA_PAGE, 20 bytes, 15 compressed
        0x19, 0x1C, 0x15, 2, 0, // a list of structs where the CRC belongs
        0x1C, 0x15, 6, 0x15, 16, 0x15, 6, 0x15, 8, 0, // 3 values and three encodings
        0,
    ];
    let (header, len) = PageHeader::parse(&bytes).unwrap();
    assert_eq!((header.compressed_page_size, header.crc, len), (15, None, bytes.len()));
    let page = header.data_page_header.unwrap();
    assert_eq!((page.num_values, page.encoding), (3, Encoding::RleDictionary));
    assert_eq!(page.repetition_level_encoding, Encoding::BitPacked);
}

#[test]
fn a_version_2_header_round_trips_and_knows_when_it_is_cut_off() {
    let statistics = Statistics { min_value: Some(b"a"), nan_count: Some(2), ..Default::default() };
    let header = PageHeader {
        page_type: PageType::Unknown(9),
        crc: Some(-1),
        data_page_header_v2: Some(DataPageHeaderV2 {
            encoding: Encoding::Unknown(77),
            is_compressed: Some(false),
            statistics: Some(statistics),
            ..Default::default()
        }),
        ..Default::default()
    };
    let bytes = header.to_bytes();
    assert_eq!(PageHeader::parse(&bytes).unwrap(), (header, bytes.len()));
    assert!(
        (0..bytes.len()).all(|cut| PageHeader::parse(&bytes[..cut]).unwrap_err().is_truncated())
    );
    assert!(!PageHeader::parse(&[0]).unwrap_err().is_truncated());
}

#[test]
fn the_checksum_is_that_of_gzip() {
    assert_eq!(checksum(b"123456789"), 0xCBF4_3926);
}

//! Encrypted files from the writer to the reader.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use arrow_select::concat::concat_batches;
use lamella::encryption::{Algorithm, Decryption, Encryption, Key, KeyFile};
use lamella::{Bytes, OpenOptions, ParquetFile, Pruner, Scan, StringLayout, col};
use lamella_writer::{Compression, Options, PageVersion, Writer};

fn key(seed: u8, len: usize) -> Key {
    Key::new(&vec![seed; len]).unwrap().with_metadata([seed])
}

/// Has the keys of these seeds.
fn ring(seeds: &'static [u8], len: usize) -> Decryption {
    Decryption::new(move |request| {
        Ok(seeds.iter().find(|&&seed| request.metadata == [seed]).map(|&seed| key(seed, len)))
    })
}

fn rows(count: i64) -> RecordBatch {
    let ids = Arc::new(Int64Array::from_iter_values((0..count).map(|row| row * 2)));
    let words =
        |stem| (0..count).map(move |row| (row % 5 > 0).then(|| format!("{stem}{}", row % 3)));
    let words = |stem| Arc::new(StringArray::from_iter(words(stem))) as ArrayRef;
    RecordBatch::try_from_iter([("id", ids as _), ("pay", words("secret")), ("tag", words("open"))])
        .unwrap()
}

fn small_parts() -> Options {
    Options::default()
        .compression(Compression::NONE)
        .page_rows(100)
        .row_group_rows(500)
        .bloom_filter(0.001)
}

fn write(batch: &RecordBatch, options: Options, encryption: Encryption) -> Result<Bytes> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, batch.schema(), &options.encryption(encryption))?;
    writer.write(batch)?;
    writer.finish()?;
    Ok(bytes.into())
}

fn open(bytes: &Bytes, keys: Decryption) -> lamella::Result<ParquetFile> {
    OpenOptions::default().decryption(keys).open_source(bytes.clone())
}

fn read(scan: Scan) -> Result<RecordBatch> {
    let scan = scan.strings(StringLayout::Stored).threads(1);
    Ok(concat_batches(&scan.schema()?, &scan.collect()?)?)
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn every_mode_reads_back_and_shows_no_value() -> Result<()> {
    let batch = rows(1200);
    for (mode, len) in (0..16).zip([16, 24, 32].into_iter().cycle()) {
        let [ctr, plaintext_footer, v2, compressed] = [1, 2, 4, 8].map(|bit| mode & bit > 0);
        let encryption = Encryption::new(key(b'f', len))
            .column("pay", key(b'p', len))
            .plaintext_column("tag")
            .algorithm(if ctr { Algorithm::GcmCtr } else { Algorithm::Gcm })
            .plaintext_footer(plaintext_footer);
        let options = small_parts()
            .page_version(if v2 { PageVersion::V2 } else { PageVersion::V1 })
            .compression(if compressed { Compression::SNAPPY } else { Compression::NONE });
        let bytes = write(&batch, options, encryption)?;
        assert!(!holds(&bytes, "secret") && holds(&bytes, "open"));
        assert_eq!(holds(&bytes, "ARROW:schema"), plaintext_footer);

        let file = open(&bytes, ring(b"fp", len))?;
        assert_eq!(read(file.scan())?, batch);
        assert_eq!(read(file.scan().offset(750).limit(9))?, batch.slice(750, 9));
        assert_eq!(read(file.scan().filter(col("id").eq(1500)))?, batch.slice(750, 1));
    }
    Ok(())
}

#[test]
fn filters_use_encrypted_statistics_indexes_and_bloom_filters() -> Result<()> {
    let encryption = Encryption::new(key(b'f', 16)).column("id", key(b'p', 16));
    let file = open(&write(&rows(1200), small_parts(), encryption)?, ring(b"fp", 16))?;
    let pages_decoded = |pruner, id: i64| -> Result<u64> {
        let mut batches =
            file.scan().columns(["id"]).filter(col("id").eq(id)).pruners([pruner]).batches()?;
        for batch in &mut batches {
            batch?;
        }
        Ok(batches.metrics().pages_decoded)
    };
    assert_eq!(pages_decoded(Pruner::Statistics, 5000)?, 0);
    assert_eq!(pages_decoded(Pruner::BloomFilter, 1501)?, 0);
    assert!((1..=2).contains(&pages_decoded(Pruner::PageIndex, 1500)?));
    Ok(())
}

#[test]
fn a_missing_or_wrong_key_fails_only_its_own_column() -> Result<()> {
    let encryption = Encryption::new(key(b'f', 16)).column("pay", key(b'p', 16));
    let bytes = write(&rows(9), small_parts(), encryption)?;
    for (keys, cause) in [
        (ring(b"f", 16), "needs the key \"p\""),
        (Decryption::with_key(key(b'f', 16)), "does not decrypt"),
    ] {
        let file = open(&bytes, keys)?;
        assert_eq!(read(file.scan().columns(["id"]))?, rows(9).project(&[0])?);
        for scan in [file.scan(), file.scan().columns(["id"]).filter(col("pay").eq("none"))] {
            let error = read(scan).unwrap_err().to_string();
            assert!(error.contains(cause) && error.contains("\"pay\""), "{error}");
        }
    }
    assert!(
        open(&bytes, ring(b"f", 32)).unwrap_err().to_string().contains("footer does not decrypt")
    );
    assert!(ParquetFile::from_bytes(bytes).unwrap_err().to_string().contains("no keys"));
    Ok(())
}

#[test]
fn a_plaintext_footer_has_no_statistics_of_encrypted_columns() -> Result<()> {
    let encryption = Encryption::new(key(b'f', 16)).plaintext_column("tag").plaintext_footer(true);
    let file = ParquetFile::from_bytes(write(&rows(9), small_parts(), encryption)?)?;
    for column in 0..3 {
        let shown = file.footer().column_chunk(0, column)?.meta_data.unwrap();
        assert_eq!([shown.statistics.is_some(), shown.size_statistics.is_some()], [column == 2; 2]);
    }
    assert_eq!(read(file.scan().columns(["tag"]))?, rows(9).project(&[2])?);
    assert!(read(file.scan()).unwrap_err().to_string().contains("no keys"));
    Ok(())
}

#[test]
fn no_changed_byte_changes_a_value() -> Result<()> {
    let batch = rows(9);
    for plaintext_footer in [false, true] {
        let encryption = Encryption::new(key(b'f', 16)).plaintext_footer(plaintext_footer);
        let bytes = write(&batch, small_parts().checksums(false), encryption)?;
        let pages = open(&bytes, ring(b"f", 16))?.footer().chunk_location(0, 2)?.range.end as usize;
        // 0x30 turns the union's field from one algorithm into the other.
        for (at, flip) in (0..bytes.len()).flat_map(|at| [(at, 1), (at, 0x30)]) {
            let mut changed = bytes.to_vec();
            changed[at] ^= flip;
            let file = open(&changed.into(), ring(b"f", 16));
            if let Ok(found) = file.map_err(Into::into).and_then(|file| read(file.scan())) {
                assert!(found == batch && !(4..pages).contains(&at), "byte {at}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_file_cannot_pass_for_another() -> Result<()> {
    let refusal = |bytes, keys| open(bytes, keys).err().map(|error| error.to_string());
    let named = |store| Encryption::new(key(b'f', 16)).aad_prefix("may", store);
    let stored = write(&rows(1), small_parts(), named(true))?;
    let withheld = write(&rows(1), small_parts(), named(false))?;
    assert_eq!(refusal(&stored, ring(b"f", 16)), None);
    assert_eq!(refusal(&withheld, ring(b"f", 16).aad_prefix("may")), None);
    assert!(
        refusal(&stored, ring(b"f", 16).aad_prefix("june"))
            .unwrap()
            .contains("not the file expected")
    );
    assert!(refusal(&withheld, ring(b"f", 16)).unwrap().contains("AAD prefix"));
    assert!(refusal(&withheld, ring(b"f", 16).aad_prefix("june")).is_some());

    let plain = Bytes::from_static(include_bytes!("../fixtures/penguins.parquet"));
    assert!(refusal(&plain, ring(b"f", 16)).unwrap().contains("not encrypted"));
    assert_eq!(refusal(&plain, ring(b"f", 16).allow_plaintext(true)), None);
    Ok(())
}

#[test]
fn a_misspelt_column_is_refused() {
    for name in ["Pay", "pa"] {
        let encryption = Encryption::new(key(b'f', 16)).column(name, key(b'p', 16));
        assert!(write(&rows(1), small_parts(), encryption).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn a_key_file_writes_and_reads_and_never_shows_a_key() -> Result<()> {
    let digits = "00112233445566778899aabbccddeeff";
    for wrap_keys in [false, true] {
        let json = format!(
            "\u{feff}{{\"keys\": {{\"a\": \"{digits}\", \"b\": \"{digits}{digits}\"}},\r\n\
             \"footer\": \"a\", \"columns\": {{\"pay\": \"b\"}}, \"wrap_keys\": {wrap_keys}}}"
        );
        let keys = KeyFile::parse(json.as_bytes())?;
        assert!(!format!("{keys:?}").contains("0011"));
        let bytes = write(&rows(9), small_parts(), keys.encryption()?)?;
        assert_eq!(holds(&bytes, "PKMT1"), wrap_keys);
        assert_eq!(read(open(&bytes, keys.decryption())?.scan())?, rows(9));
    }
    for json in [
        r#""KEY""#,
        r#"{"keys": "KEY"}"#,
        r#"{"KEY": 1}"#,
        r#"{"keys": {"KEY": "a"}}"#,
        r#"{"keys": {"a": "KEY0"}}"#,
        r#"{"footer": "KEY"}"#,
    ] {
        let error = KeyFile::parse(json.replace("KEY", digits).as_bytes()).unwrap_err();
        assert!(!format!("{error} {error:?}").contains("0011"), "{error}");
    }
    Ok(())
}

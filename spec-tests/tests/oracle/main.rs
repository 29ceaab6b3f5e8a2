//! The fast reader against the scalar one in `examples/`, which shares only the codecs with it.

mod compare;
mod random_table;
#[path = "../../../crates/reader-facade/examples/scalar_reader/reader/mod.rs"]
mod reader;

use std::path::{Path, PathBuf};
use std::{env, fs};

use lamella::ParquetFile;
use lamella::page::Encoding;
use lamella_exam::check_sized;
use lamella_writer::{Options, Writer};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::{WriterProperties, WriterVersion};

use crate::compare::assert_same;
use crate::random_table::RandomTable;

/// The scalar reader keeps a tree of values for the whole file, so larger files are left out.
const MAX_DECODED_BYTES: u64 = 64 << 20;

fn parquet_files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let is_parquet =
        |path: &PathBuf| path.extension().is_some_and(|it| it == "parquet" || it == "parq");
    paths.filter(|path| path.is_file() && is_parquet(path)).collect()
}

/// Reads `bytes` both ways, the fast one in whole row groups and in small batches.
fn assert_readers_agree(name: &str, bytes: Vec<u8>) {
    let records =
        reader::read_file(bytes.clone()).unwrap_or_else(|error| panic!("{name}: {error}"));
    let file = ParquetFile::from_bytes(bytes).unwrap();
    for scan in [file.scan(), file.scan().batch_rows(records.len() / 5 + 1)] {
        assert_same(name, file.footer(), &scan.collect().unwrap(), &records);
    }
}

#[test]
fn the_readers_agree_on_the_fixtures() {
    let fixtures = parquet_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"));
    assert!(!fixtures.is_empty());
    for path in fixtures {
        assert_readers_agree(&path.display().to_string(), fs::read(&path).unwrap());
    }
}

/// Why the readers cannot be compared on `file`, if they cannot.
fn reason_to_leave_out(file: &ParquetFile) -> Option<String> {
    let footer = file.footer();
    let chunks = (0..footer.row_groups().len())
        .flat_map(|group| (0..footer.schema().num_columns()).map(move |column| (group, column)));
    let chunks = chunks.filter_map(|(group, column)| footer.chunk_location(group, column).ok());
    let bytes: u64 = chunks.map(|chunk| chunk.uncompressed_size + 32 * chunk.num_values).sum();
    if bytes > MAX_DECODED_BYTES {
        return Some("it is large".into());
    }
    if footer.writer().stores_bare_bytes() {
        return Some("its writer does not follow PLAIN".into());
    }
    // `cargo xtask conformance` checks that the right files are refused.
    file.scan().collect().err().map(|error| error.to_string())
}

#[test]
fn the_readers_agree_on_the_corpus() {
    let beside_repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let corpus = env::var_os("LAMELLA_CORPUS").map_or(beside_repository, PathBuf::from);
    if !corpus.is_dir() {
        eprintln!("SKIPPED: there is no {}; set LAMELLA_CORPUS", corpus.display());
        return;
    }
    let paths = parquet_files(&corpus);
    let mut compared = 0;
    for path in &paths {
        let name = path.display().to_string();
        let reason = match ParquetFile::open(path) {
            Ok(file) => reason_to_leave_out(&file),
            Err(error) => Some(error.to_string()),
        };
        match reason {
            Some(reason) => eprintln!("SKIPPED {name}: {reason}"),
            None => {
                assert_readers_agree(&name, fs::read(path).unwrap());
                compared += 1;
            }
        }
    }
    eprintln!("compared {compared} of {} files", paths.len());
    assert!(compared * 10 >= paths.len() * 9, "only {compared} of {} were compared", paths.len());
}

#[test]
fn the_readers_agree_on_random_files_of_lamellas() {
    const ENCODINGS: [Encoding; 8] = [
        Encoding::Plain,
        Encoding::RleDictionary,
        Encoding::Rle,
        Encoding::DeltaBinaryPacked,
        Encoding::DeltaLengthByteArray,
        Encoding::DeltaByteArray,
        Encoding::ByteStreamSplit,
        Encoding::Alp,
    ];
    const CODECS: [&str; 4] = ["none", "snappy", "zstd", "lz4"];
    check_sized(150, 40, |(table, choices): (RandomTable, (u8, u8, u8, u8))| {
        let (encoding, codec, page_rows, row_group_rows) = choices;
        let options = Options::default()
            .encoding(ENCODINGS[usize::from(encoding) % ENCODINGS.len()])
            .compression(CODECS[usize::from(codec) % CODECS.len()].parse().unwrap())
            .page_rows(usize::from(page_rows) + 1)
            .row_group_rows(4 * usize::from(row_group_rows) + 20);
        let batch = table.batch();
        let mut writer = Writer::new(Vec::new(), batch.schema(), &options).unwrap();
        writer.write(&batch).unwrap();
        let bytes = writer.into_inner().unwrap();

        // The scalar reader must also give what was written, or both could be wrong alike.
        let file = ParquetFile::from_bytes(bytes.clone()).unwrap();
        assert_same(
            "as written",
            file.footer(),
            &[batch],
            &reader::read_file(bytes.clone()).unwrap(),
        );
        assert_readers_agree("as read", bytes);
    });
}

#[test]
fn the_readers_agree_on_random_files_of_arrow_rs() {
    check_sized(100, 40, |(table, choices): (RandomTable, (bool, bool, u8))| {
        let (is_version_2, has_dictionary, page_rows) = choices;
        let version =
            if is_version_2 { WriterVersion::PARQUET_2_0 } else { WriterVersion::PARQUET_1_0 };
        let properties = WriterProperties::builder()
            .set_writer_version(version)
            .set_dictionary_enabled(has_dictionary)
            .set_dictionary_page_size_limit(300)
            .set_write_batch_size(usize::from(page_rows) + 1)
            .set_data_page_row_count_limit(usize::from(page_rows) + 1);
        let batch = table.batch();
        let mut writer =
            ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        assert_readers_agree("as read", writer.into_inner().unwrap());
    });
}

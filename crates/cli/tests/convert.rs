//! `convert`, and what a failed or interrupted command leaves behind.

mod common;

use std::fs;
use std::path::Path;

use arrow_ipc::reader::StreamReader;
use common::{fixtures, lamella, stderr, stdout, succeed};

const PENGUINS: &str = "penguins.parquet";

fn path_in(folder: &Path, name: &str) -> String {
    folder.join(name).to_str().unwrap().into()
}

#[test]
fn each_format_goes_there_and_back() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.csv", "a.TSV", "a.jsonl", "a.arrow", "a.arrows"] {
        let there = path_in(folder.path(), name);
        let back = there.clone() + ".parquet";
        stdout(&["convert", PENGUINS, &there]);
        stdout(&["convert", &there, &back]);
        assert_eq!(stdout(&["cat", &back]), stdout(&["cat", PENGUINS]), "{name}");
    }
}

#[test]
fn text_comes_from_folders_globs_and_gzipped_files() {
    let folder = tempfile::tempdir().unwrap();
    let texts = folder.path().join("_in [1]");
    fs::create_dir_all(texts.join("later/_temporary")).unwrap();
    let mut gzipped = Vec::new();
    // Two members, as `cat a.gz b.gz` makes.
    for member in ["n\n2\n", "3\n"] {
        let mut encoder = flate2::write::GzEncoder::new(&mut gzipped, Default::default());
        std::io::Write::write_all(&mut encoder, member.as_bytes()).unwrap();
        encoder.finish().unwrap();
    }
    fs::write(texts.join("a.csv"), "n\n1\n").unwrap();
    fs::write(texts.join("later/b.csv.gz"), &gzipped).unwrap();
    for litter in ["README.txt", ".a.csv", "later/_temporary/c.csv"] {
        fs::write(texts.join(litter), "n\n9\n").unwrap();
    }

    let out = path_in(folder.path(), "out.parquet");
    let converted = |input: &str| {
        stdout(&["convert", "--force", &path_in(folder.path(), input), &out]);
        stdout(&["cat", &out, "-f", "csv"])
    };
    assert_eq!(converted("_in [1]"), "n\n1\n2\n3\n");
    assert_eq!(converted("*/*/*.gz"), "n\n2\n3\n");

    let convert_all = ["convert", "--force", texts.to_str().unwrap(), &out];
    fs::write(texts.join("later/b.csv.gz"), &gzipped[..gzipped.len() - 9]).unwrap();
    assert!(stderr(&convert_all, 1).contains("b.csv.gz"));
    fs::write(texts.join("d.jsonl"), "{}").unwrap();
    assert!(stderr(&convert_all, 2).contains("one format"));
}

#[test]
fn dictionaries_that_change_still_make_an_arrow_file() {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, DictionaryArray, RecordBatch, types::Int32Type};

    let folder = tempfile::tempdir().unwrap();
    let [first, second, there, back] = ["1.parquet", "2.parquet", "a.arrow", "back.parquet"]
        .map(|name| path_in(folder.path(), name));
    for (path, label) in [(&first, "x"), (&second, "y")] {
        let labels: ArrayRef = Arc::new(DictionaryArray::<Int32Type>::from_iter([label]));
        let batch = RecordBatch::try_from_iter([("label", labels)]).unwrap();
        let mut writer =
            lamella_writer::Writer::create(path, batch.schema(), &Default::default()).unwrap();
        writer.write(&batch).unwrap();
        writer.finish().unwrap();
    }
    stdout(&["convert", &first, &second, &there]);
    stdout(&["convert", &there, &back]);
    assert_eq!(stdout(&["cat", &back, "-f", "csv"]), "label\nx\ny\n");
}

#[test]
fn pipes_are_read_and_written() {
    let folder = tempfile::tempdir().unwrap();
    let [text, parquet] = ["text", "a.parquet"].map(|name| path_in(folder.path(), name));
    fs::write(&text, stdout(&["convert", PENGUINS, "-", "--to", "csv"])).unwrap();
    let input = fs::File::open(&text).unwrap();
    fs::write(&parquet, succeed(lamella(&["convert", "-", "-", "--from", "csv"]).stdin(input)))
        .unwrap();
    assert_eq!(stdout(&["count", &parquet]), "344\n");
}

#[test]
fn a_bad_row_names_its_line_and_the_old_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let [csv, parquet] = ["a.csv", "a.parquet"].map(|name| path_in(folder.path(), name));
    fs::write(&csv, "a,b\n1,2\n3,4\n5\n").unwrap();
    fs::write(&parquet, "old").unwrap();
    assert!(stderr(&["convert", &csv, &parquet], 1).contains("--force"));
    assert!(stderr(&["convert", &csv, &parquet, "--force"], 1).contains("a.csv: line 4: "));
    assert_eq!(fs::read(&parquet).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn parquet_is_not_written_under_the_name_of_another_format() {
    for name in ["a.xlsx", "a.csv.gz"] {
        assert!(stderr(&["convert", "a.csv", name], 2).contains("does not write"));
    }
}

#[test]
fn a_legacy_encoding_is_refused_until_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [csv, parquet] = ["a.csv", "a.parquet"].map(|name| path_in(folder.path(), name));
    fs::write(&csv, b"name,n\nZo\xeb,NA\n").unwrap();
    assert!(stderr(&["convert", &csv, &parquet], 1).contains("--charset windows-1252"));
    stdout(&["convert", &csv, &parquet, "--charset", "windows-1252", "--null", "NA"]);
    assert_eq!(stdout(&["cat", &parquet]), "{\"name\":\"Zoë\",\"n\":null}\n");
}

#[test]
fn a_failed_arrow_stream_fails_for_its_reader_too() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = path_in(folder.path(), "damaged.parquet");
    let mut bytes = fs::read(fixtures().join(PENGUINS)).unwrap();
    bytes[4..200].fill(0xff);
    fs::write(&damaged, bytes).unwrap();
    let output = lamella(&["cat", PENGUINS, &damaged, "--format", "arrow"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let mut batches = StreamReader::try_new(&output.stdout[..], None).unwrap();
    assert!(batches.any(|batch| batch.is_err()));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_command_and_leaves_no_file() {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for signal in [libc::SIGTERM, libc::SIGUSR1, libc::SIGALRM] {
        let folder = tempfile::tempdir().unwrap();
        let mut command =
            lamella(&["convert", "-", &path_in(folder.path(), "a.parquet"), "--from=csv"]);
        let mut child = command.env("TMPDIR", folder.path()).stdin(Stdio::piped()).spawn().unwrap();
        // This is more than is held in memory, and the write returns only once it has been read.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&b"1\n".repeat(17 << 20)).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        succeed(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]));
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

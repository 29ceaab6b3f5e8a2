//! `rewrite`, `merge` and `compare`.

mod common;

use std::fs::{self, File};

use common::{lamella, stderr, stdout, succeed};
use lamella::ParquetFile;
use tempfile::TempDir;

const PENGUINS: &str = "penguins.parquet";

fn scratch() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.parquet").display().to_string();
    (folder, out)
}

#[test]
fn inputs_are_merged_filtered_and_written_as_asked() {
    let (_folder, out) = scratch();
    let chosen = ["--columns", "species", "--where", "species = 'Gentoo'"];
    let flags = [
        "--codec",
        "species=snappy",
        "--bloom-filter",
        "species=0.1",
        "--page-bytes",
        "1 KiB",
        "--sorted-by",
        "species DESC",
    ];
    stdout(&[&["rewrite", PENGUINS, PENGUINS, &out], &chosen[..], &flags].concat());
    assert_eq!(
        stdout(&["cat", &out]),
        stdout(&[&["cat", PENGUINS], &chosen[..]].concat()).repeat(2)
    );
    let file = ParquetFile::open(&out).unwrap();
    let chunk = file.footer().column_chunk(0, 0).unwrap().meta_data.unwrap();
    assert_eq!(
        (chunk.codec.to_string(), chunk.bloom_filter_offset.is_some()),
        ("SNAPPY".into(), true)
    );
}

#[test]
fn an_existing_file_needs_force_and_may_then_be_the_input() {
    let (_folder, out) = scratch();
    stdout(&["rewrite", PENGUINS, &out]);
    assert!(stderr(&["rewrite", PENGUINS, &out], 1).contains("--force"));
    stdout(&["rewrite", &out, &out, "--force", "--codec", "none"]);
    assert_eq!(stdout(&["cat", &out]), stdout(&["cat", PENGUINS]));
    assert_eq!(stdout(&["schema", "--arrow", &out]), stdout(&["schema", "--arrow", PENGUINS]));
}

#[test]
fn an_arrow_stream_is_read_and_a_cut_one_leaves_no_file() {
    let (folder, out) = scratch();
    let stream = folder.path().join("in.arrows");
    let bytes = succeed(&mut lamella(&["cat", PENGUINS, "--format", "arrow"]));
    // In a batch, and after the last one, where only the end marker is missing.
    for missing in [100, 8] {
        fs::write(&stream, &bytes[..bytes.len() - missing]).unwrap();
        for target in [out.clone(), format!("{out}/")] {
            let message = stderr(&["rewrite", stream.to_str().unwrap(), &target], 1);
            assert!(message.contains("in.arrows") && message.contains("cut off"), "{message}");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    fs::write(&stream, bytes).unwrap();
    for chosen in [&[][..], &["--columns", "species", "--limit", "3"]] {
        succeed(
            lamella(&["rewrite", "-", &out, "--force"])
                .args(chosen)
                .stdin(File::open(&stream).unwrap()),
        );
        assert_eq!(stdout(&["cat", &out]), stdout(&[&["cat", PENGUINS], chosen].concat()));
    }
}

#[test]
fn only_what_is_asked_for_changes() {
    let (_folder, out) = scratch();
    let first =
        ["--codec", "gzip", "--bloom-filter", "species", "--sort-by", "species  DESC nulls first"];
    stdout(&[&["rewrite", PENGUINS, &out], &first[..]].concat());
    stdout(&["rewrite", &out, &out, "--force", "--row-group-rows", "100"]);
    let file = ParquetFile::open(&out).unwrap();
    let group = file.footer().decode_row_group(1).unwrap();
    let order = group.sorting_columns.unwrap();
    assert!(order.len() == 1 && order[0].descending && order[0].nulls_first);
    let chunks: Vec<_> = group.columns.into_iter().map(|chunk| chunk.meta_data.unwrap()).collect();
    assert!(chunks.iter().all(|chunk| chunk.codec.to_string() == "GZIP"));
    assert_eq!(chunks.iter().filter(|chunk| chunk.bloom_filter_offset.is_some()).count(), 1);
    assert_eq!(stdout(&["cat", &out, "-c", "species", "-n", "1"]), "{\"species\":\"Gentoo\"}\n");
}

#[test]
fn an_output_that_would_mislead_is_refused() {
    let (folder, out) = scratch();
    let path = |name: &str| folder.path().join(name).display().to_string();
    stdout(&["rewrite", PENGUINS, &out]);
    for command in ["rewrite", "merge"] {
        for name in ["a.csv", "a.JSON.gz"] {
            assert!(stderr(&[command, &out, &path(name)], 2).contains("would hold Parquet"));
        }
        for (input, output) in
            [("", "all.parquet"), (".", "deeper/../all.parquet"), ("*.parquet", "out.parquet")]
        {
            let message = stderr(&[command, &path(input), &path(output), "--force"], 1);
            assert!(message.contains("inside the input"), "{message}");
        }
    }
    assert!(stderr(&["rewrite", &path(""), &path("inner/")], 1).contains("inside the input"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    stdout(&["rewrite", &out, &path("a.parquet.gz")]);
}

#[test]
fn a_table_is_partitioned_replaced_and_merged_back() {
    let (folder, out) = scratch();
    let table = folder.path().join("table").display().to_string();
    let partition = ["rewrite", PENGUINS, &table, "--partition-by", "species, flipper_length_mm"];
    stdout(&partition);
    assert!(stderr(&partition, 1).contains("--force"));
    stdout(&[&partition[..], &["--append"]].concat());
    // The table is compacted in place.
    stdout(&["rewrite", &table, &table, "--partition-by", "species", "--force"]);
    assert_eq!(fs::read_dir(format!("{table}/species=Gentoo")).unwrap().count(), 1);

    stdout(&["merge", &table, &out]);
    let sorted_rows = |input: &str| {
        let rows = stdout(&["cat", input, "-c", "species,flipper_length_mm"]);
        let mut rows: Vec<_> = rows.lines().map(String::from).collect();
        rows.sort();
        rows
    };
    let twice = sorted_rows(PENGUINS).into_iter().flat_map(|row| [row.clone(), row]);
    assert!(sorted_rows(&out).into_iter().eq(twice));
}

#[cfg(unix)]
#[test]
fn a_copy_of_a_private_file_is_private() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let (_folder, source) = scratch();
    stdout(&["rewrite", PENGUINS, &source]);
    fs::set_permissions(&source, fs::Permissions::from_mode(0o600)).unwrap();
    for command in ["rewrite", "merge"] {
        let copy = format!("{source}.{command}");
        stdout(&[command, &source, &copy]);
        assert_eq!(fs::metadata(copy).unwrap().mode() & 0o077, 0);
    }
}

#[test]
fn senseless_flags_are_usage_errors() {
    let (_folder, out) = scratch();
    for (flag, part) in [
        ("--codec=zstd:99", "level"),
        ("--encoding=species=alp", "ALP cannot store"),
        ("--page-bytes=big", "64KiB"),
        ("--sort-by=specie", "did you mean"),
        ("--partition-by=specie", "no such top-level column"),
    ] {
        assert!(stderr(&["rewrite", PENGUINS, &out, flag], 2).contains(part), "{flag}");
    }
}

#[test]
fn compare_ends_with_a_command() {
    let text = stdout(&["compare", PENGUINS, "--codecs", "none,zstd"]);
    let command = text.lines().last().unwrap();
    assert!(
        command.starts_with("lamella rewrite penguins.parquet penguins.new.parquet --codec "),
        "{text}"
    );
    let json = stdout(&["compare", PENGUINS, "--codecs", "none,zstd", "--json"]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["recommended"]["command"], command);
    assert_eq!(json["sampled_rows"], json["rows"]);
    assert!(json["columns"][0]["trials"][1]["bytes"].as_u64() > Some(0));
}

use lamella::{DatasetOptions, Split, StringLayout};

use super::*;

#[test]
fn thousands_of_files_come_in_order_on_any_threads() {
    let mut files: Vec<_> =
        (0..2_000).map(|it| (format!("{it:04}"), numbers(it * 3..it * 3 + 3))).collect();
    files.push(("2000-large".into(), numbers_in_groups(6_000..1_200_000, 500_000)));
    files.push(("2001-empty".into(), numbers(0..0)));
    files.push(("2002".into(), numbers(1_200_000..1_200_005)));
    let folder = folder(files);
    for threads in [1, 4] {
        let read = |scan: DatasetScan| values(&scan.threads(threads).collect().unwrap());
        let scan = || scan(&folder);
        assert!(read(scan()).into_iter().eq(0..1_200_005));
        assert_eq!(read(scan().offset(5_998).limit(4)), [5_998, 5_999, 6_000, 6_001]);
        assert_eq!(
            read(scan().filter(sql("n IN (1, 7, 9000, 1200001)")).offset(1).limit(2)),
            [7, 9_000]
        );
    }
}

#[test]
fn what_jobs_leave_behind_is_passed_over() {
    let litter = [
        "_SUCCESS",
        ".a.parquet.crc",
        "a.crc",
        "_temporary/0/b.parquet",
        "README.md",
        "x_$folder$",
    ];
    let data = [("a.parquet", numbers(0..1)), ("b/000000_0", numbers(1..2))];
    let folder = folder(litter.map(|name| (name, b"litter".to_vec())).into_iter().chain(data));
    assert_eq!(rows(scan(&folder)), ["0", "1"]);
    assert_eq!(rows(scan(folder.path().join("*"))), ["0", "1"]);

    fs::write(folder.path().join("c.parquet"), "").unwrap();
    assert_says(scan(&folder).collect(), &["c.parquet", "empty"]);
}

#[test]
fn globs_match_level_by_level() {
    let names = ["a.parquet", "b[1].parquet", "x[1]/c.parquet", "x[1]/y/d.parquet"];
    let folder = folder((0..).zip(names).map(|(n, name)| (name, numbers(n..n + 1))));
    let read = |glob| rows(scan(folder.path().join(glob))).concat();
    assert_eq!(read("*.parquet"), "01");
    assert_eq!(read("**/*.parquet"), "0123");
    assert_eq!(read("*/[c-d].parquet"), "2");
    assert_eq!(read("b[1].parquet"), "1");
    assert_eq!(read("x[1]/*.parquet"), "2");
    assert_eq!(read("x*"), "23");
    assert_says(Dataset::open(folder.path().join("z*")), &["z*", "no Parquet files"]);
    assert_says(Dataset::open(folder.path().join("z")), &["z: No such file"]);
}

#[test]
fn a_table_with_a_log_is_not_taken_for_a_folder() {
    let logs = [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("_spark_metadata/0", "_spark_metadata"),
        ("metadata/00001-a.metadata.json", "Iceberg"),
        ("snapshot/LATEST", "Paimon"),
    ];
    for (log, format) in logs {
        let lake = folder([(&*format!("db/t/{log}"), vec![]), ("db/t/a.parquet", numbers(0..1))]);
        for input in ["", "db", "db/t", "db/*"] {
            assert_says(Dataset::open(lake.path().join(input)), &[format]);
        }
        assert_eq!(rows(scan(lake.path().join("db/t/**/*.parquet"))), ["0"]);
    }
}

#[test]
fn a_part_of_a_table_with_a_log_is_refused_too() {
    let lake = folder([
        ("delta/_delta_log/0.json", vec![]),
        ("delta/a=1/b=2/f.parquet", numbers(0..1)),
        ("ice/metadata/v1.metadata.json", vec![]),
        ("ice/data/f.parquet", numbers(0..1)),
        ("plain/metadata/notes.json", vec![]),
        ("plain/data/f.parquet", numbers(0..1)),
    ]);
    assert_says(Dataset::open(lake.path().join("delta/a=1/b=2/")), &["part of", "Delta Lake"]);
    assert_says(Dataset::open(lake.path().join("ice/data")), &["part of", "Iceberg"]);
    assert_eq!(rows(scan(lake.path().join("plain/data"))), ["0"]);
}

#[test]
fn an_offset_and_a_limit_count_only_the_chosen_row_groups() {
    let folder = folder([("a", numbers_in_groups(0..6, 2)), ("b", numbers_in_groups(6..12, 2))]);
    let chosen = scan(&folder).each_file(|scan| scan.row_groups([2, 0]));
    assert_eq!(rows(chosen.clone().offset(3).limit(3)), ["1", "10", "11"]);
    let ranges = scan(&folder).each_file(|scan| scan.take([1, 4]));
    assert_eq!(rows(ranges.offset(1).limit(2)), ["4", "7"]);

    let splits = chosen.splits(1).unwrap();
    let batches = splits.iter().flat_map(|split| split.batches().unwrap().map(Result::unwrap));
    assert_eq!(values(&batches.collect::<Vec<_>>()), [4, 5, 0, 1, 10, 11, 6, 7]);
}

#[test]
fn rows_are_counted_and_chosen_through_all_the_files() {
    let folder = folder([("a", numbers(0..5)), ("b", numbers(5..7)), ("c", numbers(7..12))]);
    assert_eq!(rows(scan(&folder).rows([8..9, 3..4, 11..99])), ["3", "8", "11"]);
    assert_eq!(scan(&folder).count().unwrap(), 12);
    assert_eq!(scan(&folder).filter(sql("n > 3")).count().unwrap(), 8);
}

#[test]
fn files_of_the_callers_own_file_system_follow_the_same_rules() {
    let paths = ["t/k=2/b", "t/_SUCCESS", "t/k=1/a"].map(String::from);
    let open = |path: &str| -> std::io::Result<Box<dyn lamella::Source>> {
        let first = if path.ends_with('a') { 0 } else { 5 };
        Ok(Box::new(lamella::Bytes::from(numbers(first..first + 1))))
    };
    let dataset = DatasetOptions::default().open_listed("t", paths, open).unwrap();
    assert_eq!(rows(dataset.scan()), ["0|1", "5|2"]);
}

#[test]
fn columns_that_a_file_lacks_are_null() {
    let folder = folder([("a", numbers(1..3)), ("b", words(&["x"]))]);
    assert_eq!(rows(scan(&folder)), ["1|null", "2|null", "null|x"]);
    assert_eq!(rows(scan(&folder).columns(["s", "n"])), ["null|1", "null|2", "x|null"]);
    assert_eq!(rows(scan(&folder).columns(["s"]).filter(sql("n IS NULL OR n > 1"))), ["null", "x"]);
    assert_eq!(rows(scan(&folder).filter(sql("NOT s = 'y'"))), ["null|x"]);
    assert_says(scan(&folder).columns(["m"]).collect(), &["no column \"m\""]);
    assert_says(scan(&folder).filter(sql("m = 1")).collect(), &["\"m\" that does not exist"]);
}

#[test]
fn clashing_types_name_both_files() {
    let mut other = File::new([build::string()]);
    other.footer.schema[1].name = "n".into();
    let folder =
        folder([("a", words(&["x"])), ("first", numbers(0..1)), ("second", other.bytes())]);
    assert_says(
        scan(&folder).collect(),
        &["\"n\" is Int32 in", "first, but Utf8View in", "second"],
    );
    assert_eq!(rows(scan(&folder).columns(["s"])), ["x", "null"]);
}

#[test]
fn layouts_of_one_type_are_united() {
    let inputs = ["nested.pyarrow.v1.parquet", "nested.polars.parquet", "nested.duckdb.v2.parquet"]
        .map(fixture);
    let all = DatasetOptions::default().open(&inputs).unwrap().scan();
    let mut united = 0;
    for field in scan(&inputs[0]).schema().unwrap().fields() {
        let column = |scan: DatasetScan| {
            scan.columns([field.name()]).each_file(|it| it.strings(StringLayout::Stored))
        };
        let each: lamella::Result<Vec<_>> =
            inputs.iter().map(|it| column(scan(it)).collect()).collect();
        if let (Ok(each), Ok(together)) = (each, column(all.clone()).collect()) {
            assert_eq!(text(&together), text(&each.concat()), "{field}");
            united += 1;
        }
    }
    assert!(united >= 5, "{united}");
}

#[test]
fn splits_travel_and_notice_a_change() {
    let folder = folder([("k=1/a", numbers_in_groups(0..1_000, 100)), ("k=2/b", words(&["x"]))]);
    let scan = scan(&folder).filter(sql("n > 250 OR k = 2"));
    let sent = serde_json::to_string(&scan.splits(1_000).unwrap()).unwrap();
    let splits: Vec<Split> = serde_json::from_str(&sent).unwrap();
    assert!(splits.len() > 3);
    assert_eq!(splits.iter().map(Split::rows).sum::<u64>(), 1_001);
    let read = |split: &Split| split.batches()?.collect::<lamella::Result<Vec<_>>>();
    assert_eq!(
        text(&splits.iter().flat_map(|it| read(it).unwrap()).collect::<Vec<_>>()),
        rows(scan)
    );

    let narrowed =
        splits.iter().map(|split| split.clone().filter(sql("k = 1 AND n < 253")).unwrap());
    assert_eq!(values(&narrowed.flat_map(|it| read(&it).unwrap()).collect::<Vec<_>>()), [251, 252]);

    let path = folder.path().join("k=1/a");
    let later = path.metadata().unwrap().modified().unwrap() + std::time::Duration::from_secs(1);
    fs::write(&path, numbers_in_groups(1..1_001, 100)).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_modified(later).unwrap();
    assert_says(read(&splits[0]), &["k=1/a", "has changed"]);
}

#[test]
fn a_small_file_that_is_held_in_memory_still_notices_a_change() {
    let folder = folder([("a", numbers(0..1))]);
    let file = Dataset::open(folder.path()).unwrap().files().next().unwrap().unwrap();
    file.source().check_unchanged().unwrap();
    fs::write(folder.path().join("a"), numbers(0..2)).unwrap();
    assert!(file.source().check_unchanged().is_err());
}

#[test]
fn a_listed_file_is_known_to_be_local_so_that_huge_pages_come_in_pieces() {
    let folder = folder([("a.parquet", numbers(0..1_000_000))]);
    let file = lamella::Dataset::open(folder.path()).unwrap().files().next().unwrap().unwrap();
    assert!(file.source().is_local());
}

#[test]
fn files_that_databricks_has_removed_or_not_committed_are_left_out() {
    let lake = folder(files_with_commit_markers());
    assert_eq!(rows(scan(&lake)), ["2", "3"]);
    assert_eq!(rows(scan(lake.path().join("t"))), ["2", "3"]);
    assert_eq!(rows(scan(lake.path().join("t/*.parquet"))), ["1", "2", "3", "4"]);
}

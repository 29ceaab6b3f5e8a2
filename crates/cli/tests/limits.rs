//! The flags that bound what a file may ask for.

mod common;

use common::{stderr, stdout};

#[test]
fn each_limit_has_a_flag_and_is_named_when_it_is_passed() {
    for (flag, low, high, refusal) in [
        ("--max-footer-bytes", "1KiB", "1MiB", "`footer_bytes` of 1024"),
        ("--max-nesting-depth", "2", "20", "`nesting_depth` of 2"),
        ("--max-page-bytes", "10", "1 MB", "`page_bytes` of 10"),
        ("--max-row-bytes", "3", "4GiB", "`row_bytes` of 3"),
    ] {
        let file = "nested.pyarrow.v1.parquet";
        assert!(stderr(&["cat", file, flag, low], 1).contains(refusal), "{flag}");
        assert_eq!(stdout(&["cat", file, flag, high]), stdout(&["cat", file]));
    }
}

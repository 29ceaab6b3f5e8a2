//! Key files, and what `rewrite` does with an encrypted input.

mod common;

use std::fs;

use common::{stderr, stdout};

const KEY: &str = "00112233445566778899aabbccddeeff";

#[test]
fn rows_leave_their_encryption_only_when_asked_and_keys_never() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["keys", "wrong", "safe.parquet", "open.parquet"];
    let paths = names.map(|name| folder.path().join(name).display().to_string());
    let [keys, wrong, safe, open] = paths.each_ref().map(String::as_str);
    fs::write(keys, format!(r#"{{"keys": {{"main": "{KEY}"}}}}"#)).unwrap();
    fs::write(wrong, format!(r#"{{"keys": {{"main": "{KEY}{KEY}"}}}}"#)).unwrap();
    let rows = stdout(&["cat", "penguins.parquet"]);

    stdout(&["rewrite", "penguins.parquet", safe, "--encrypt", keys]);
    assert!(fs::read(safe).unwrap().starts_with(b"PARE"));
    assert_eq!(stdout(&["cat", safe, "--key-file", keys]), rows);
    for (args, cause) in [
        (&["cat", safe][..], "no keys"),
        (&["cat", safe, "--key-file", wrong], "does not decrypt"),
        (&["cat", safe, "--key-file", KEY], "cannot read the key file"),
        (&["rewrite", safe, open, "--key-file", keys], "--plaintext"),
    ] {
        let message = stderr(args, 1);
        assert!(message.contains(cause) && !message.contains(KEY), "{message}");
    }
    assert!(!fs::exists(open).unwrap());
    stdout(&["rewrite", safe, open, "--key-file", keys, "--plaintext"]);
    assert_eq!(stdout(&["cat", open]), rows);
}

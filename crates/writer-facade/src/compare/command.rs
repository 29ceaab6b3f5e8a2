//! The command line that follows a recommendation.

use std::path::Path;

use super::report::Recommendation;

impl Recommendation {
    /// The `lamella rewrite` line for the file at `input`, quoted for a POSIX shell.
    ///
    /// Unless `input` is a local file it says `IN` and `OUT`: a URL may hold a secret, and a pipe has
    /// been used up.
    pub fn command(&self, input: &Path) -> String {
        let mut words = vec!["lamella".to_owned(), "rewrite".to_owned()];
        if input.is_file() && input.to_str().is_some() {
            words.push(path_word(input));
            words.push(path_word(&input.with_extension("new.parquet")));
        } else {
            words.push("IN OUT".into());
        }
        words.push(format!("--codec {}", self.codec));
        if self.is_encrypted {
            words.push("--key-file KEYS --encrypt KEYS".into());
        }
        words.join(" ")
    }
}

fn path_word(path: &Path) -> String {
    let mut word = path.display().to_string();
    if word.starts_with('-') {
        word.insert_str(0, "./");
    }
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:=".contains(c);
    if word.chars().all(is_plain) { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

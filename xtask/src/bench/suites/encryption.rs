//! Lamella on an encrypted file, against itself on the same file in plaintext.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::case::{Case, Entry};
use crate::bench::corpus::Corpus;
use crate::bench::program::Program;
use crate::bench::race::Bench;
use crate::shell;

const WORKER: Program = Program::Rust { package: "bench-encryption", bin: "bench-encryption" };
const KEY: &str = "a benchmark key.";

pub fn run(bench: &mut Bench) -> Result<()> {
    let names = ["flights", "lineitem.pyarrow", "nested", "trips", "weblog.pyarrow.zstd"];
    let mut cases = Vec::new();
    for input in Corpus::Generated.inputs_named(bench.options, &names)? {
        if !bench.options.wants_case(&input.name) {
            continue;
        }
        let folder = shell::target().join("corpus-encrypted").join(&input.name);
        if !folder.exists() {
            let mut script = bench.options.script("make_encrypted.py")?;
            shell::run(script.arg(&input.files[0]).arg(&folder).arg(KEY))?;
        }
        let plaintext = Job { files: vec![folder.join("plaintext")], ..bench.job("read", &input) };
        for algorithm in ["AES_GCM_V1", "AES_GCM_CTR_V1"] {
            let encrypted = Job {
                files: vec![folder.join(algorithm)],
                args: json!({ "key": KEY }),
                ..plaintext.clone()
            };
            cases.push(Case {
                name: format!("{} {algorithm}", input.name),
                ours: Entry::lamella(WORKER, &encrypted),
                others: vec![Entry::new("plaintext", WORKER, &plaintext)],
            });
        }
    }
    bench.race("Encrypted files", cases)
}

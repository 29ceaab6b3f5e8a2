//! Lamella on an encrypted file, against itself on the same file in plaintext.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::{Bench, Case, Corpus, Entry, Program};
use crate::shell;

const WORKER: Program = Program::Rust { package: "bench-encryption", bin: "bench-encryption" };
const KEY: &str = "a benchmark key.";

pub fn run(bench: &mut Bench) -> Result<()> {
    let names = ["flights", "lineitem.pyarrow", "nested", "trips", "weblog.pyarrow.zstd"];
    let mut cases = Vec::new();
    for input in bench.inputs_named(Corpus::Main, &names)? {
        let folder = shell::target().join("corpus-encrypted").join(&input.name);
        if !bench.wants(&input.name) {
            continue;
        }
        if !folder.exists() {
            let mut script = bench.options.python.script("xtask/python/make_encrypted.py")?;
            shell::run(script.arg(&input.files[0]).arg(&folder).arg(KEY))?;
        }
        let job = |name: &str, args| Job {
            files: vec![folder.join(name)],
            args,
            ..bench.job("read", &input)
        };
        for algorithm in ["AES_GCM_V1", "AES_GCM_CTR_V1"] {
            let entries = vec![
                Entry::new("lamella", WORKER, &job(algorithm, json!({ "key": KEY }))),
                Entry::new("plaintext", WORKER, &job("plaintext", json!({}))),
            ];
            cases.push(Case { name: format!("{} {algorithm}", input.name), entries });
        }
    }
    bench.race("Encrypted files", cases).map(drop)
}

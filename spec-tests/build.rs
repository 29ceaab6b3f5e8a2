//! Turns the Rust snippets of the README and the manual into doctests, which `src/lib.rs` includes.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut pages = vec![PathBuf::from("../README.md")];
    for entry in fs::read_dir("../docs")? {
        pages.push(entry?.path());
    }
    println!("cargo::rerun-if-changed=../README.md");
    println!("cargo::rerun-if-changed=../docs");

    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let name = page.file_stem().unwrap_or_default().display().to_string();
        let name = name.to_lowercase().replace('-', "_");
        for (line, code) in snippets(&fs::read_to_string(page)?) {
            // DataFusion takes minutes to build, so its snippets wait for a feature.
            if code.contains("datafusion::") && env::var_os("CARGO_FEATURE_DATAFUSION").is_none() {
                continue;
            }
            let _ = writeln!(modules, "#[doc = {:?}] mod {name}_line_{line} {{}}", doctest(&code));
        }
    }
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("manual.rs"), modules)
}

/// The line on which each Rust snippet of `page` starts, and its code.
fn snippets(page: &str) -> Vec<(usize, String)> {
    let mut snippets = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        if line.trim_start().starts_with("```rust") {
            let code = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
            snippets.push((index + 1, code.collect::<Vec<_>>().join("\n")));
        }
    }
    snippets
}

/// A doctest that compiles `code` and does not run it. The code may use `?` and `.await`.
fn doctest(code: &str) -> String {
    if code.contains("fn main(") {
        return format!("```no_run\n{code}\n```");
    }
    let signature = "async fn snippet() -> Result<(), Box<dyn std::error::Error>>";
    format!("```no_run\n{signature} {{\n{code}\nOk(())\n}}\n```")
}

//! The vector kernels' tests on Arm, under emulation.

use std::path::PathBuf;

use anyhow::Result;

use crate::shell;

const TARGET: &str = "aarch64-unknown-linux-gnu";
const CRATES: &[&str] = &[
    "alp",
    "bit-packing",
    "byte-stream-split",
    "delta-encodings",
    "dictionary",
    "kernels",
    "levels",
    "plain",
    "rle-hybrid",
    "thrift-compact",
];

/// Run the codec crates' tests on 64-bit Arm, under qemu.
///
/// Needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and Rust's standard
/// library for the target: `rustup target add aarch64-unknown-linux-gnu`.
#[derive(clap::Args)]
pub struct Options {
    /// Another compiler, such as conda-forge's `rust` with `rust-std-aarch64-unknown-linux-gnu`
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<()> {
    let mut cargo = shell::cargo();
    cargo.args(["test", "--tests", "--target", TARGET]);
    cargo.arg("--target-dir").arg(shell::target().join("arm"));
    cargo.args(CRATES.iter().map(|name| format!("--package=lamella-{name}")));
    cargo.arg(format!("--config=target.{TARGET}.linker='aarch64-linux-gnu-gcc'"));
    cargo.arg(format!("--config=target.{TARGET}.runner='qemu-aarch64 -L /usr/aarch64-linux-gnu'"));
    if let Some(rustc) = options.rustc {
        cargo.env("RUSTC", rustc);
    }
    shell::run(&mut cargo)
}

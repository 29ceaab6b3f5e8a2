#!/usr/bin/env bash
# Type-checks, on the oldest Rust that Lamella supports:
#   - every crate under crates/, with all its features, for Windows and for macOS;
#   - the codec crates and the scan, for WebAssembly.
#
# Nothing is linked, and no C is compiled, since that takes each system's own compiler and headers.
# The toolchain comes from conda-forge, and is installed once. Its folder may be given as an argument.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
if ! grep --quiet "Rust $version" README.md; then
    echo "the README does not name Rust $version, which Cargo.toml asks for" >&2
    exit 1
fi

windows=x86_64-pc-windows-msvc
macos=aarch64-apple-darwin
wasm=wasm32-unknown-unknown

toolchain=${1:-$PWD/target/rust-$version}
if [ ! -x "$toolchain/bin/cargo" ]; then
    # conda-forge marks the standard library for Windows as one that only Windows can install.
    CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        "rust=$version" rust-std-$windows rust-std-$macos rust-std-$wasm
fi
export PATH=$toolchain/bin:$PATH
export CARGO_TARGET_DIR=$PWD/target/portability CARGO_BUILD_BUILD_DIR=$PWD/target/portability
export CARGO_INCREMENTAL=0 PYO3_NO_PYTHON=1
# conda-forge's rustc would otherwise link build scripts with a compiler of its own.
host=$(rustc --print host-tuple)
options=(--locked --keep-going --config "target.$host.linker='cc'")

# Cargo skips the build script of a native library for which the configuration gives the results.
aws_lc=$(sed -n '/^name = "aws-lc-sys"/{n;s/version = "\(.*\)"/aws_lc_\1/p}' Cargo.lock | tr . _)
for target in $windows $macos; do
    for library in lz4 mimalloc zstd "$aws_lc"; do
        options+=(--config "target.$target.$library.include='.'")
    done
    # These bindings of AWS-LC suit every target.
    options+=(--config "target.$target.$aws_lc.rustc-cfg=['universal', 'aws_lc_has_native_private_seed']")
done

# Other build scripts, such as that of `stacker`, get a compiler and an archiver that make empty files.
mkdir -p "$CARGO_TARGET_DIR"
cat >"$CARGO_TARGET_DIR/empty-archiver" <<'SCRIPT'
#!/bin/sh
for argument; do
    case $argument in *.a) : >"${argument#-out:}" ;; esac
done
SCRIPT
chmod +x "$CARGO_TARGET_DIR/empty-archiver"
export TARGET_CC=true TARGET_AR=$CARGO_TARGET_DIR/empty-archiver

all_crates=()
for manifest in crates/*/Cargo.toml; do
    # A crate with a workspace of its own is not part of this one.
    if ! grep --quiet '^\[workspace\]' "$manifest"; then
        all_crates+=(--package "$(sed -n '0,/^name = /s/^name = "\(.*\)"/\1/p' "$manifest")")
    fi
done

portable_crates=()
for name in alp bit-packing bloom-filter byte-stream-split compression delta-encodings dictionary \
    levels plain rle-hybrid scan thrift-compact variant; do
    portable_crates+=(--package "lamella-$name")
done

status=0
cargo check "${options[@]}" --target $windows --target $macos --all-features "${all_crates[@]}" || status=1
# Zstandard and LZ4 are C libraries, so they are left out here.
cargo check "${options[@]}" --target $wasm --no-default-features "${portable_crates[@]}" \
    --features lamella-compression/brotli,lamella-compression/gzip,lamella-compression/snappy || status=1
exit $status

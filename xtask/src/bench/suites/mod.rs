//! A suite is one function, listed here. A new kind of job also needs a module in each Rust worker that
//! does it, or in `xtask/python/jobs`.

mod cat;
mod codecs;
mod encryption;
mod filter;
mod memory;
mod python;
mod read;
mod verify;
mod write;

use anyhow::Result;

use super::Bench;

type Suite = fn(&mut Bench) -> Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("read", read::whole_files),
    ("columns", read::three_columns),
    ("kept", read::kept),
    ("system-allocator", read::system_allocator),
    ("avx2", read::avx2),
    ("native", read::native_peer),
    ("wide", read::other_shapes),
    ("strings", read::string_layouts),
    ("codecs", codecs::run),
    ("filter", filter::against_peers),
    ("selectivity", filter::selectivity),
    ("encryption", encryption::run),
    ("remote", python::remote_look_up),
    ("read-table", python::read_table),
    ("folder", python::folder),
    ("into-polars", python::into_polars),
    ("write-table", python::write_table),
    ("dask", python::dask),
    ("cat", cat::run),
    ("verify", verify::run),
    ("memory", memory::scan),
    ("write", write::tables),
    ("write-memory", memory::rewrite),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SUITES.iter().map(|&(name, _)| name).chain(["all"])
}

pub fn named(names: &[String]) -> Vec<Suite> {
    let wanted = |suite: &str| names.iter().any(|name| name == suite || name == "all");
    SUITES.iter().filter(|(name, _)| wanted(name)).map(|&(_, suite)| suite).collect()
}

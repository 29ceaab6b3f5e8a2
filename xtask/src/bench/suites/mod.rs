//! A suite is one function, listed here. A new kind of job also needs a module in each Rust worker that
//! does it, or in `xtask/python/jobs`.

mod codecs;
mod commands;
mod encryption;
mod engines;
mod filter;
mod memory;
mod peers;
mod python;
mod read;
mod real;
mod real_queries;
mod write;

use anyhow::Result;

use super::race::Bench;

type Suite = fn(&mut Bench) -> Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("real-read", real::whole_files),
    ("real-filter", real::filters),
    ("real-write", real::writes),
    ("queries", engines::real_tables),
    ("tpch", engines::tpch),
    ("commands", commands::everyday_jobs),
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
    ("cat", commands::cat),
    ("verify", commands::verify),
    ("memory", memory::scan),
    ("write", write::tables),
    ("write-memory", memory::rewrite),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SUITES.iter().map(|&(name, _)| name).chain(["all"])
}

pub fn named(names: &[String]) -> Vec<Suite> {
    let is_wanted = |suite: &str| names.iter().any(|name| name == suite || name == "all");
    SUITES.iter().filter(|(name, _)| is_wanted(name)).map(|&(_, suite)| suite).collect()
}

//! The layers of docs/architecture.md.

use std::fs;
use std::path::Path;

use crate::source::{crate_folders, modules_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Vectors,
    Codecs,
    Structures,
    Columns,
    Scan,
    Drivers,
    Facades,
    Tools,
    Programs,
}

/// The folders under `crates/` in each layer.
const LAYERS: [(Layer, &str); 9] = [
    (Layer::Vectors, "bit-packing kernels spans"),
    (
        Layer::Codecs,
        "alp byte-stream-split compression delta-encodings dictionary levels plain rle-hybrid \
         thrift-compact",
    ),
    (
        Layer::Structures,
        "bloom-filter encryption file-metadata page-header page-index schema statistics variant",
    ),
    (
        Layer::Columns,
        "arrow-mapping column-reader column-writer extension-types predicate value-text",
    ),
    (Layer::Scan, "scan"),
    (Layer::Drivers, "dataset file-reader stores workers"),
    (Layer::Facades, "reader-facade writer-facade"),
    (Layer::Tools, "convert dataset-writer table-tools"),
    (Layer::Programs, "cli datafusion explorer inspect python"),
];

/// Outside crates that bring I/O or threads.
const RUNTIMES: [&str; 5] = ["object_store", "rayon", "rayon-core", "reqwest", "tokio"];

/// The parts of the standard library that do I/O or start threads.
const STANDARD_IO: [&str; 5] =
    ["std::fs", "std::net", "std::thread::Builder", "std::thread::scope", "std::thread::spawn"];

fn layer_of(folder: &str) -> Layer {
    let found = LAYERS.iter().find(|(_, folders)| folders.split(' ').any(|name| name == folder));
    found.unwrap_or_else(|| panic!("crates/{folder} needs a place in LAYERS")).0
}

/// The folder of the package `name`, if it is one of the workspace's.
fn folder_of(name: &str) -> Option<&str> {
    match name {
        "lamella" => Some("reader-facade"),
        "lamella-writer" => Some("writer-facade"),
        _ => name.strip_prefix("lamella-"),
    }
}

/// The name of each dependency of the crate in `folder`, and whether it is optional.
fn dependencies_of(folder: &Path) -> Vec<(String, bool)> {
    let manifest: toml::Table =
        fs::read_to_string(folder.join("Cargo.toml")).unwrap().parse().unwrap();
    let for_targets = manifest.get("target").and_then(toml::Value::as_table);
    let for_targets = for_targets.into_iter().flat_map(|targets| targets.values());
    let tables = for_targets.map(|target| target.get("dependencies"));

    let mut dependencies = Vec::new();
    for table in tables.chain([manifest.get("dependencies")]).flatten() {
        for (name, settings) in table.as_table().unwrap() {
            dependencies.push((name.clone(), settings.get("optional").is_some()));
        }
    }
    dependencies
}

#[test]
fn no_crate_depends_on_a_higher_layer() {
    let mut faults = Vec::new();
    for (name, folder) in crate_folders() {
        let layer = layer_of(&name);
        for (dependency, is_optional) in dependencies_of(&folder) {
            let points_up = folder_of(&dependency).is_some_and(|other| layer_of(other) > layer);
            let needs_arrow = dependency.starts_with("arrow") && !is_optional;
            if points_up
                || (layer < Layer::Columns && needs_arrow)
                || (layer <= Layer::Scan && RUNTIMES.contains(&dependency.as_str()))
            {
                faults.push(format!("{name}, of the layer {layer:?}, depends on {dependency}"));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn the_scan_and_all_below_it_do_no_io_and_start_no_thread() {
    let mut faults = Vec::new();
    for (name, folder) in crate_folders() {
        if layer_of(&name) > Layer::Scan {
            continue;
        }
        for (module, source) in modules_of(&folder) {
            for path in source.mentions.iter().map(|mention| mention.path.join("::")) {
                if STANDARD_IO.iter().any(|part| path.starts_with(part)) {
                    faults.push(format!("{name}: {} uses {path}", module.join("::")));
                }
            }
        }
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

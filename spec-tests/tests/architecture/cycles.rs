//! Cycles between the modules of a crate.
//!
//! Within each folder, the files and subfolders must depend on each other in one direction only.
//! The folder's own `mod.rs` or `lib.rs` counts as one more of them. A name counts towards the module
//! that defines it, whichever modules pass it on.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{Mention, ModulePath, Modules, Source, crate_folders, modules_of};

/// For each pair of siblings of which the first depends on the second, one place where it does.
type Dependencies = BTreeMap<(ModulePath, ModulePath), String>;

/// The module that defines what `path` names in the module `from`. `None` if it is not in the crate.
fn definer(modules: &Modules, from: &[String], path: &[String]) -> Option<ModulePath> {
    let child = |module: &[String], name: &String| [module, std::slice::from_ref(name)].concat();
    let mut module = from.to_vec();
    for (position, name) in path.iter().enumerate() {
        if name == "crate" {
            module.clear();
        } else if name == "super" {
            module.pop();
        } else if modules.contains_key(&child(&module, name)) {
            module.push(name.clone());
        } else if position == 0 {
            return None;
        } else {
            let mentions = &modules.get(&module)?.mentions;
            return match mentions.iter().find(|it| it.binding.as_ref() == Some(name)) {
                Some(import) => definer(modules, &module, &import.path),
                None => Some(module),
            };
        }
    }
    Some(module)
}

/// Whether `mention` is a path that the code of `source` relies on.
fn is_dependency(mention: &Mention, source: &Source) -> bool {
    if mention.is_export {
        let uses_it = |other: &Mention| {
            other.binding.is_none() && other.path.first() == mention.binding.as_ref()
        };
        return source.mentions.iter().any(uses_it);
    }
    // A lone word is a variable, even if a module has the same name.
    mention.path.len() > 1
}

fn dependencies(modules: &Modules) -> Dependencies {
    let mut dependencies = Dependencies::new();
    for (module, source) in modules {
        for mention in source.mentions.iter().filter(|mention| is_dependency(mention, source)) {
            let Some(target) = definer(modules, module, &mention.path) else { continue };
            // Compare the two where their paths part.
            let shared =
                module.iter().zip(&target).take_while(|(left, right)| left == right).count();
            let sibling = |path: &[String]| path[..path.len().min(shared + 1)].to_vec();
            let name = |path: &[String]| [&["crate".to_string()], path].concat().join("::");
            if *module != target {
                let item = mention.path.last().unwrap();
                let place = format!("{} uses {item} of {}", name(module), name(&target));
                // The folder is part of the key, since a module is one node among its siblings and
                // another among its children.
                let node = |path: &[String]| [sibling(path), vec![shared.to_string()]].concat();
                dependencies.entry((node(module), node(&target))).or_insert(place);
            }
        }
    }
    dependencies
}

/// The dependencies that lie on a cycle.
fn cyclic(modules: &Modules) -> Vec<String> {
    let dependencies = dependencies(modules);
    let reaches = |start: &ModulePath, goal: &ModulePath| {
        let mut seen = BTreeSet::from([start]);
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            for (from, to) in dependencies.keys() {
                if from == node && seen.insert(to) {
                    pending.push(to);
                }
            }
        }
        seen.contains(goal)
    };
    let on_cycle = dependencies.iter().filter(|((from, to), _)| reaches(to, from));
    on_cycle.map(|(_, place)| place.clone()).collect()
}

#[test]
fn no_modules_depend_on_each_other() {
    let mut faults = Vec::new();
    for (name, folder) in crate_folders() {
        for place in cyclic(&modules_of(&folder)) {
            faults.push(format!("{name}: {place}"));
        }
    }
    assert!(faults.is_empty(), "these lie on cycles:\n{}\n", faults.join("\n"));
}

fn cyclic_in(files: &[(&str, &str)]) -> Vec<String> {
    let path = |name: &str| name.split_terminator("::").map(String::from).collect();
    cyclic(&files.iter().map(|(name, code)| (path(name), Source::parse(code))).collect())
}

#[test]
fn a_cycle_is_found_through_exports_and_subfolders() {
    let root = ("", "mod a; mod b; pub use a::inner::A; pub use b::{B as Renamed};");
    let a = ("a", "pub mod inner;");
    let inner = ("a::inner", "use crate::Renamed; pub struct A;");
    assert!(cyclic_in(&[root, a, inner, ("b", "pub struct B;")]).is_empty());
    assert_eq!(
        cyclic_in(&[root, a, inner, ("b", "pub struct B(crate::A);")]),
        ["crate::a::inner uses Renamed of crate::b", "crate::b uses A of crate::a::inner"]
    );
}

#[test]
fn a_parent_and_its_child_may_depend_in_either_direction_but_not_both() {
    let child = ("child", "use super::Shared; pub struct Child;");
    assert!(cyclic_in(&[("", "pub use child::Child; struct Shared;"), child]).is_empty());
    assert_eq!(cyclic_in(&[("", "pub use child::Child; struct Shared(Child);"), child]).len(), 2);
}

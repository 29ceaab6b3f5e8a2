//! The modules of a crate, and the paths that each mentions. Comments and unit tests do not count.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The names from a crate's root down to a module. The root has none.
pub type ModulePath = Vec<String>;

pub type Modules = BTreeMap<ModulePath, Source>;

/// What one file says.
#[derive(Default)]
pub struct Source {
    pub mentions: Vec<Mention>,
}

/// One path in a file. A `use` of several names is a mention for each.
pub struct Mention {
    pub path: Vec<String>,
    /// The name that a `use` gives to it.
    pub binding: Option<String>,
    /// Whether it is in a `pub use`, which only passes a name on.
    pub is_export: bool,
}

/// The name and the path of each folder under `crates/`.
pub fn crate_folders() -> Vec<(String, PathBuf)> {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    let folders = fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> = folders.filter(|path| path.join("Cargo.toml").exists()).collect();
    folders.sort();
    folders
        .into_iter()
        .map(|path| (path.file_name().unwrap().display().to_string(), path))
        .collect()
}

pub fn modules_of(crate_folder: &Path) -> Modules {
    let root = crate_folder.join("src");
    let mut modules = Modules::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let mut module: ModulePath =
            relative.iter().map(|name| name.display().to_string()).collect();
        if module == ["lib"] || module == ["main"] || module.ends_with(&["mod".into()]) {
            module.pop();
        }
        if !module.contains(&"tests".into()) {
            let source = Source::parse(&fs::read_to_string(&file).unwrap());
            modules.entry(module).or_default().mentions.extend(source.mentions);
        }
    }
    modules
}

impl Source {
    pub fn parse(code: &str) -> Self {
        let mut source = Self::default();
        source.read(code.parse().unwrap());
        source
    }

    fn read(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            let before = &tokens[..tokens.len() - rest.len()];
            rest = match (first, after) {
                // A module that is written in place holds tests, or a sealed trait.
                (_, [_, TokenTree::Group(_), later @ ..]) if is_word(first, "mod") => later,
                (_, [_, later @ ..]) if is_word(first, "mod") => later,
                (TokenTree::Ident(_), _) if is_word(first, "use") => {
                    let is_export = before.iter().rev().take(2).any(|it| is_word(it, "pub"));
                    self.read_path(Vec::new(), after, Some(is_export))
                }
                // `pub(crate)` and `pub(in crate::a)` name no dependency.
                (_, [TokenTree::Group(_), later @ ..]) if is_word(first, "pub") => later,
                (TokenTree::Ident(_), _) => self.read_path(Vec::new(), rest, None),
                (TokenTree::Group(group), _) => {
                    self.read(group.stream());
                    after
                }
                _ => after,
            };
        }
    }

    /// Notes the path that `tokens` start with, and returns the tokens after it. `is_export` is
    /// `None` outside a `use`.
    fn read_path<'a>(
        &mut self,
        mut path: Vec<String>,
        mut tokens: &'a [TokenTree],
        is_export: Option<bool>,
    ) -> &'a [TokenTree] {
        loop {
            match tokens {
                [TokenTree::Group(list), rest @ ..] if list.delimiter() == Delimiter::Brace => {
                    let items = Vec::from_iter(list.stream());
                    for item in items.split(|token| is_sign(token, ',')) {
                        if !item.is_empty() {
                            self.read_path(path.clone(), item, is_export);
                        }
                    }
                    return rest;
                }
                [TokenTree::Ident(name), rest @ ..] => {
                    if name != "self" {
                        path.push(name.to_string());
                    }
                    tokens = rest;
                }
                _ => break,
            }
            match tokens {
                [first, second, rest @ ..] if is_sign(first, ':') && is_sign(second, ':') => {
                    tokens = rest
                }
                _ => break,
            }
        }
        let binding = match tokens {
            _ if is_export.is_none() => None,
            [word, alias, rest @ ..] if is_word(word, "as") => {
                tokens = rest;
                Some(alias.to_string())
            }
            _ => path.last().cloned(),
        };
        self.mentions.push(Mention { path, binding, is_export: is_export == Some(true) });
        tokens
    }
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

//! Checks the rules of `ARCHITECTURE.md` against the source: the order of the layers, and what the core may not use.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

use crate::support::resolve_project_path;

/// A module may use the modules of earlier layers, and no other.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["vfs"],
    &["runtime"],
    &["event_loop"],
    &["trace"],
    &["host"],
    &["semantics"],
    &["dsl", "javascript"],
    &["paste", "runtime_inference"],
    &["program"],
    &["run"],
    &["predict"],
    &["explain", "verify"],
    &["ide", "quiz", "view"],
    &["lsp", "wasm"],
    &["cli"],
];

/// The parts that may use the operating system. Everything else is the core, which also builds for WebAssembly.
const NATIVE_PATHS: &[&str] = &[
    "cli",
    "host/real.rs",
    "host/real_clock.rs",
    "host/system_inputs.rs",
    "host/thread_pool.rs",
    "lsp",
    "verify",
    "vfs/os.rs",
    "vfs/writer.rs",
];
const NATIVE_STD_MODULES: &[&str] = &["env", "fs", "net", "process", "thread", "time"];

/// A source file without its tests.
struct SourceFile {
    /// Relative to `src`.
    path: PathBuf,
    tokens: TokenStream,
}

impl SourceFile {
    fn module_name(&self) -> &str {
        let first_component = self.path.iter().next().unwrap();
        Path::new(first_component).file_stem().unwrap().to_str().unwrap()
    }

    /// Returns each name that directly follows `root::` in a path or a `use` group.
    fn list_children(&self, root: &str) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        collect_children(self.tokens.clone(), root, &mut names);
        names
    }
}

fn collect_children(stream: TokenStream, root: &str, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        match (token, &tokens[index + 1..]) {
            (TokenTree::Group(group), _) => collect_children(group.stream(), root, names),
            (TokenTree::Ident(name), [TokenTree::Punct(_), TokenTree::Punct(colon), child, ..])
                if name == root && colon.as_char() == ':' =>
            {
                match child {
                    TokenTree::Group(group) => {
                        let members: Vec<String> =
                            group.stream().into_iter().map(|member| member.to_string()).collect();
                        names.extend(
                            members
                                .split(|member| member == ",")
                                .filter_map(|path| path.first().cloned()),
                        );
                    }
                    name => names.extend([name.to_string()]),
                }
            }
            _ => {}
        }
    }
}

fn read_source_files() -> Vec<SourceFile> {
    let source_directory = resolve_project_path("src");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&source_directory) {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(&source_directory).unwrap().to_owned();
        let is_test = path
            .iter()
            .any(|component| component == "tests" || component == "tests.rs")
            || path == Path::new("view/schema.rs");
        let is_crate_root = ["lib.rs", "main.rs", "test_support.rs"]
            .iter()
            .any(|name| path == Path::new(name));
        if path.extension().is_some_and(|extension| extension == "rs") && !is_test && !is_crate_root {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let code = text.split("\nmod tests {").next().unwrap();
            files.push(SourceFile {
                path,
                tokens: code.parse().unwrap(),
            });
        }
    }
    assert!(files.len() > 100);
    files
}

fn find_layer_index(module_name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module_name))
}

#[test]
fn each_module_uses_only_earlier_layers() {
    let mut violations = Vec::new();
    for file in read_source_files() {
        let module_name = file.module_name();
        let layer_index = find_layer_index(module_name).unwrap_or_else(|| panic!("`{module_name}` has no layer"));
        for used_name in file.list_children("crate") {
            // A name with no layer is a re-export of the crate root, which would hide the dependency.
            let is_allowed =
                used_name == module_name || find_layer_index(&used_name).is_some_and(|index| index < layer_index);
            if !is_allowed {
                violations.push(format!("{} uses crate::{used_name}", file.path.display()));
            }
        }
    }
    assert_eq!(violations, [] as [&str; 0]);
}

#[test]
fn core_uses_neither_the_operating_system_nor_clap() {
    let mut violations = Vec::new();
    for file in read_source_files() {
        if NATIVE_PATHS
            .iter()
            .any(|native_path| file.path.starts_with(native_path))
        {
            continue;
        }
        let mut used_names = file.list_children("std");
        used_names.retain(|name| NATIVE_STD_MODULES.contains(&name.as_str()));
        used_names.extend(file.list_children("clap"));
        violations.extend(
            used_names
                .iter()
                .map(|name| format!("{} uses {name}", file.path.display())),
        );
    }
    assert_eq!(violations, [] as [&str; 0]);
}

#[test]
fn path_scanner_sees_groups_and_inline_paths() {
    let tokens = "use crate::{cli::run, lsp}; fn f() { let _ = [crate::quiz::X]; } // crate::view"
        .parse()
        .unwrap();
    let file = SourceFile {
        path: PathBuf::new(),
        tokens,
    };
    assert_eq!(Vec::from_iter(file.list_children("crate")), ["cli", "lsp", "quiz"]);
}

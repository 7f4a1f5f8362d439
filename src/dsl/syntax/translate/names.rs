//! Keeps the program's names distinct from those that JavaScript reserves or the translation needs.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::Helper;
use super::usage::UsageAnalysis;
use crate::dsl::syntax::Tree;

/// The names that JavaScript reserves or CommonJS declares.
const RESERVED_NAMES: &str = "arguments case class const debugger default delete do enum eval export extends function \
    implements import instanceof interface package private protected public static super switch this typeof var void \
    with yield NaN Infinity require module exports __filename __dirname";
/// The names that a page does not let a script declare.
const BROWSER_RESERVED_NAMES: &str = "window document location top";
/// The globals that the translation may use although no template has them.
const IMPLICIT_GLOBALS: &str = "console Promise Error Object URL clearInterval clearImmediate cancelAnimationFrame";

/// The identifiers of the translation. The default renames nothing and has no helpers.
#[derive(Default)]
pub(super) struct NameMap {
    renamed_variables: FxHashMap<String, String>,
    helper_names: BTreeMap<Helper, String>,
}

impl NameMap {
    /// Chooses names for the variables of `tree` and the helpers of `usage`, by appending `_` until there is no clash.
    pub(super) fn new(tree: &Tree, usage: &UsageAnalysis) -> NameMap {
        let variable_names: FxHashSet<&str> = tree.bindings.iter().map(|binding| binding.name.as_str()).collect();
        let create_unique_name = |base_name: &str| {
            let mut name = base_name.to_owned();
            while variable_names.contains(name.as_str()) {
                name.push('_');
            }
            name
        };

        let mut names = NameMap::default();
        for name in variable_names.intersection(&collect_unavailable_names(usage)) {
            names
                .renamed_variables
                .insert(name.to_string(), create_unique_name(name));
        }
        for helper in &usage.helpers {
            names
                .helper_names
                .insert(*helper, create_unique_name(helper.default_name()));
        }
        names
    }

    /// Returns the identifier for the program's variable `name`.
    pub(super) fn get_variable_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed_variables.get(name).map_or(name, String::as_str)
    }

    /// Returns the identifier for `helper`, or `None` if the prelude does not define it.
    pub(super) fn get_helper_name(&self, helper: Helper) -> Option<&str> {
        self.helper_names.get(&helper).map(String::as_str)
    }
}

/// Returns the names that a variable cannot have in the translation of a program with `usage`.
fn collect_unavailable_names(usage: &UsageAnalysis) -> FxHashSet<&'static str> {
    let mut names: FxHashSet<&str> = RESERVED_NAMES
        .split_whitespace()
        .chain(IMPLICIT_GLOBALS.split_whitespace())
        .collect();
    for primitive in &usage.primitives {
        names.extend(find_globals(primitive.info().javascript_template));
    }
    for builtin in &usage.builtins {
        names.extend(find_globals(builtin.javascript_template()));
    }
    if usage.is_browser {
        names.extend(BROWSER_RESERVED_NAMES.split_whitespace());
    }
    if usage.reads_other_files {
        names.extend(["process", "url"]);
    }
    names
}

/// Returns the identifiers in `template` that are called or have a property read, and are not properties themselves.
fn find_globals(template: &str) -> impl Iterator<Item = &str> {
    template
        .split_inclusive(|character: char| !character.is_alphanumeric() && character != '.')
        .filter_map(|path| path.split_once(['.', '(']))
        .map(|(global, _)| global)
}

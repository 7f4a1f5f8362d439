//! Decides the runtime of a program, for the command line, the page and the language server alike.

use crate::base::Language;
use crate::base::source::Source;
use crate::dsl::syntax::{self, Directives};
use crate::javascript::Outline;
use crate::runtime::{Availability, BROWSER, PRIMITIVES, Profile};

/// Globals that a browser has and no modelled Node has.
const BROWSER_ONLY_NAMES: &[&str] = &[
    "window",
    "document",
    "requestAnimationFrame",
    "cancelAnimationFrame",
    "requestIdleCallback",
    "MutationObserver",
    "postMessage",
    "addEventListener",
    "alert",
];
/// Globals that Node has and a browser lacks.
const NODE_ONLY_NAMES: &[&str] = &[
    "process",
    "require",
    "module",
    "exports",
    "global",
    "Buffer",
    "setImmediate",
    "clearImmediate",
    "__dirname",
    "__filename",
];

/// A runtime, with how it was decided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResolvedRuntime {
    pub(crate) profile: Profile,
    /// Whether it follows from the names that the program uses, and not from a choice.
    pub(crate) is_inferred: bool,
}

/// Returns the runtime of `flag`, or else that of `@runtime`, or else the browser if `source` is a page or uses only the browser's
/// names, or else `fallback`, which is an editor's setting.
pub(crate) fn resolve_runtime(
    flag: Option<Profile>,
    directives: &Directives,
    source: &Source,
    language: Language,
    fallback: Profile,
) -> ResolvedRuntime {
    if let Some(profile) = flag.or(directives.runtime) {
        return ResolvedRuntime {
            profile,
            is_inferred: false,
        };
    }
    if language == Language::Html || !directives.clicks.is_empty() {
        return ResolvedRuntime {
            profile: BROWSER,
            is_inferred: false,
        };
    }
    let is_inferred = match language {
        Language::Loop => loop_needs_browser(source, directives.is_module),
        _ => javascript_needs_browser(&source.text, language.is_typescript()),
    };
    ResolvedRuntime {
        profile: if is_inferred { BROWSER } else { fallback },
        is_inferred,
    }
}

fn loop_needs_browser(source: &Source, is_module: bool) -> bool {
    // Most programs are decided without parsing.
    let mut browser_primitives = PRIMITIVES
        .iter()
        .filter(|info| matches!(info.availability, Availability::Browser(_)));
    if !browser_primitives.any(|info| source.text.contains(info.keyword)) {
        return false;
    }
    syntax::parse_program(source).is_ok_and(|tree| {
        syntax::check_runtime(&tree, &BROWSER, is_module).is_empty()
            && !syntax::check_runtime(&tree, &Profile::default(), is_module).is_empty()
    })
}

fn javascript_needs_browser(text: &str, is_typescript: bool) -> bool {
    if !BROWSER_ONLY_NAMES.iter().any(|name| text.contains(name)) {
        return false;
    }
    let Ok(outline) = Outline::parse(text, is_typescript) else {
        return false;
    };
    // A program that tests a name with `typeof` is written to run without it.
    let is_tested = |name: &&str| outline.free_names.get(*name) == Some(&true);
    let is_required = |name: &&str| outline.free_names.get(*name) == Some(&false);
    BROWSER_ONLY_NAMES.iter().any(is_required)
        && !BROWSER_ONLY_NAMES.iter().any(is_tested)
        && !NODE_ONLY_NAMES.iter().any(is_required)
        && outline.imports.iter().all(|specifier| specifier.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn browser_is_inferred_only_from_names_that_node_lacks() {
        for (language, text, expected) in [
            (Language::Js, "requestAnimationFrame(() => {})", "browser"),
            (
                Language::Ts,
                "const node: Node = document.createElement('a')",
                "browser",
            ),
            (Language::Js, "window.setTimeout(() => {}); typeof process", "browser"),
            (Language::Loop, "frame { log 1 }", "browser"),
            (Language::Js, "// @runtime node20\nwindow.a", "node20"),
            (
                Language::Js,
                "requestAnimationFrame(() => {}); process.nextTick(() => {})",
                "node24",
            ),
            (Language::Js, "import 'node:fs'; document.a", "node24"),
            (Language::Js, "if (typeof window !== 'undefined') document.a", "node24"),
            (
                Language::Js,
                "const window = 1; console.log(window, 'document', a.alert)",
                "node24",
            ),
            (Language::Js, "new MessageChannel()", "node24"),
            (Language::Loop, "frame { }; tick { }", "node24"),
            (Language::Loop, "log 'frame'", "node24"),
        ] {
            let directives = Directives::parse(text).unwrap();
            let runtime = resolve_runtime(
                None,
                &directives,
                &Source::new("a", None, text),
                language,
                Profile::default(),
            );
            assert_eq!(runtime.profile.name, expected, "{text}");
        }
    }
}

//! The languages that a program can be written in.

use std::path::Path;

/// The language of a source file. Each variant is named for its file extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// The `.loop` language.
    #[default]
    Loop,
    /// JavaScript, of either module type.
    Js,
    /// JavaScript in a CommonJS module.
    Cjs,
    /// JavaScript in an ES module.
    Mjs,
    /// TypeScript, of either module type.
    Ts,
    /// TypeScript in a CommonJS module.
    Cts,
    /// TypeScript in an ES module.
    Mts,
    /// A page, which runs in the browser runtime.
    Html,
}

impl Language {
    pub(crate) const ALL: [Language; 8] = [
        Language::Loop,
        Language::Js,
        Language::Cjs,
        Language::Mjs,
        Language::Ts,
        Language::Cts,
        Language::Mts,
        Language::Html,
    ];

    /// Returns the language whose extension or full name is `name`, in any letter case.
    pub fn from_name(name: &str) -> Option<Language> {
        let name = name.to_ascii_lowercase();
        Language::ALL
            .into_iter()
            .find(|language| language.extension() == name || language.alias() == Some(&name))
    }

    /// Returns the language that the extension of `path` names.
    pub fn from_path(path: &Path) -> Option<Language> {
        Language::from_name(path.extension()?.to_str()?)
    }

    /// Whether files of this language have types to strip.
    pub fn is_typescript(self) -> bool {
        matches!(self, Language::Ts | Language::Cts | Language::Mts)
    }

    /// Returns the file extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Language::Loop => "loop",
            Language::Js => "js",
            Language::Cjs => "cjs",
            Language::Mjs => "mjs",
            Language::Ts => "ts",
            Language::Cts => "cts",
            Language::Mts => "mts",
            Language::Html => "html",
        }
    }

    /// Returns the full name that [`Language::from_name`] accepts besides the extension.
    pub(crate) fn alias(self) -> Option<&'static str> {
        match self {
            Language::Js => Some("javascript"),
            Language::Ts => Some("typescript"),
            Language::Html => Some("htm"),
            _ => None,
        }
    }
}

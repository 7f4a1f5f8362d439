//! Tells which language a text is in.

use std::ops::Range;

use super::decorations::is_label;
use crate::base::Language;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::dsl::syntax::{self, Builtin};
use crate::javascript::Outline;

/// Fragments that only JavaScript has, for a text that is valid in no language.
const JAVASCRIPT_MARKERS: &[&str] = &[
    "console.",
    "=>",
    "function",
    "const ",
    "var ",
    "setTimeout",
    "setImmediate",
    "Promise",
];

/// The result of parsing a text in one language.
#[derive(Default)]
pub(super) struct SyntaxCheck {
    pub(super) is_valid: bool,
    /// The byte ranges of the strings and template texts, with their delimiters.
    pub(super) literal_ranges: Vec<Range<usize>>,
}

impl SyntaxCheck {
    pub(super) fn run(text: &str, language: Language) -> SyntaxCheck {
        if language == Language::Html {
            // Any text is valid HTML, and its indentation may be part of a script's template literal.
            return SyntaxCheck {
                is_valid: true,
                literal_ranges: vec![Range {
                    start: 0,
                    end: text.len(),
                }],
            };
        }
        if language != Language::Loop {
            return match parse_javascript(text, language) {
                Some(outline) => SyntaxCheck {
                    is_valid: true,
                    literal_ranges: outline.literal_ranges,
                },
                None => SyntaxCheck::default(),
            };
        }
        let tokens = Tokens::tokenize(text);
        let is_literal = |kind| {
            matches!(
                kind,
                TokenKind::Text | TokenKind::Open | TokenKind::Middle | TokenKind::Close
            )
        };
        SyntaxCheck {
            is_valid: syntax::parse_tokens(&tokens).1.is_empty(),
            literal_ranges: tokens
                .list
                .iter()
                .filter(|token| is_literal(token.kind))
                .map(|token| token.span.range())
                .collect(),
        }
    }
}

fn parse_javascript(text: &str, language: Language) -> Option<Outline> {
    Outline::parse(text, language.is_typescript())
        .ok()
        .filter(|outline| !outline.has_fence_template)
}

/// Lists the languages to try, in order: only `chosen` if there is one, and otherwise all, with `labelled` first.
pub(super) fn list_candidates(chosen: Option<Language>, labelled: Option<Language>) -> Vec<Language> {
    match (chosen, labelled) {
        (Some(language), _) => vec![language],
        // People label TypeScript as JavaScript, and `.loop` too, for the highlighting.
        (None, Some(Language::Js)) => vec![Language::Js, Language::Ts, Language::Loop],
        (None, Some(language)) => vec![language],
        (None, None) => vec![Language::Loop, Language::Js, Language::Ts],
    }
}

/// Whether `text` is a program in `language` with nothing removed.
pub(super) fn is_valid_as_written(text: &str, language: Language) -> bool {
    if matches!(language, Language::Loop | Language::Html) {
        return SyntaxCheck::run(text, language).is_valid;
    }
    let Some(outline) = parse_javascript(text, language) else {
        return false;
    };
    // A label such as `Copy` parses as a variable, but one that is never declared would only throw.
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    let starts_with_label = is_label(first_line) && outline.free_names.contains_key(first_line);
    !starts_with_label
}

/// Whether `text` starts with a tag and has a script or an event handler.
pub(super) fn resembles_html(text: &str) -> bool {
    let text = text.trim_start().to_ascii_lowercase();
    text.starts_with('<')
        && ["<script", "onclick", "onload"]
            .iter()
            .any(|marker| text.contains(marker))
}

/// Whether the JavaScript `text` calls `.loop`'s functions and never `console`, and so is `.loop` with an error.
pub(super) fn resembles_loop(text: &str) -> bool {
    Outline::parse(text, false).is_ok_and(|outline| {
        let is_loop_function = |name: &String| name == "log" || Builtin::from_name(name).is_some();
        !outline.free_names.contains_key("console") && outline.free_names.keys().any(is_loop_function)
    })
}

/// Returns the one of `languages` whose errors best describe `text`, which is valid in none.
pub(super) fn guess_language(text: &str, languages: &[Language]) -> Language {
    let has_marker = JAVASCRIPT_MARKERS.iter().any(|marker| text.contains(marker));
    if !languages.contains(&Language::Js) || languages[0] == Language::Loop && !has_marker {
        return languages[0];
    }
    let find_error_offset = |is_typescript| Outline::parse(text, is_typescript).err().map(|error| error.offset);
    if languages.contains(&Language::Ts) && find_error_offset(true) > find_error_offset(false) {
        return Language::Ts;
    }
    Language::Js
}

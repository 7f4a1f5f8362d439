//! Completion at the cursor. It reads tokens, because a file that is being typed seldom parses.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::hints::format_destination;
use crate::base::Language;
use crate::dsl::syntax::tokens::{KEYWORDS, TokenKind, Tokens};
use crate::dsl::syntax::tree::ProcessEvent;
use crate::dsl::syntax::{BUILTINS, DIRECTIVES};
use crate::runtime::{Availability, Primitive, Profile, RUNTIMES};

const PROPERTY_NAMES: &[&str] = &[
    "length", "message", "code", "name", "status", "value", "reason", "errors",
];
const NEW_PROMISE_SNIPPET: &str = "promise { resolve, reject => $0 }";

/// What a completion inserts. It selects the editor's icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum CompletionKind {
    /// A scheduling keyword.
    Primitive,
    Keyword,
    Function,
    Variable,
    Property,
    Constant,
}

/// One item of a completion list.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Completion {
    pub(crate) label: String,
    pub(crate) kind: CompletionKind,
    /// The text to insert instead of `label`, with `$1` and `${1:text}` as tab stops.
    pub(crate) snippet: Option<String>,
    /// A signature, or a phase and queue.
    pub(crate) detail: Option<String>,
    pub(crate) help: Option<&'static str>,
}

impl Completion {
    fn new(label: &str, kind: CompletionKind) -> Completion {
        Completion {
            label: label.into(),
            kind,
            snippet: None,
            detail: None,
            help: None,
        }
    }
}

/// Returns the completions for a cursor at `offset` in `text`. JavaScript gets only directives.
pub(crate) fn list_completions(text: &str, offset: usize, language: Language, profile: &Profile) -> Vec<Completion> {
    let tokens = Tokens::tokenize(text);
    // The token that is being typed, or else the first one after the cursor.
    let mut cursor_index = tokens
        .list
        .partition_point(|token| (token.span.start as usize) < offset);
    if let Some(token) = tokens.list[..cursor_index].last() {
        let token_end = token.span.end as usize;
        let prefix = &text[token.span.start as usize..offset];
        match token.kind {
            TokenKind::Comment if offset < token_end || offset == token_end && !prefix.ends_with("*/") => {
                return complete_directive(prefix);
            }
            TokenKind::Name | TokenKind::Keyword if offset <= token_end => cursor_index -= 1,
            TokenKind::Number | TokenKind::Unclosed if offset <= token_end => return Vec::new(),
            _ if offset < token_end => return Vec::new(),
            _ => {}
        }
    }
    if language != Language::Loop {
        return Vec::new();
    }

    match tokens.token_text(cursor_index.wrapping_sub(1)) {
        "let" | "fn" | "for" => Vec::new(),
        "." => PROPERTY_NAMES
            .iter()
            .map(|name| Completion::new(name, CompletionKind::Property))
            .collect(),
        "on" => ProcessEvent::ALL
            .iter()
            .map(|event| Completion::new(event.name(), CompletionKind::Constant))
            .collect(),
        "new" => {
            let mut completion = Completion::new("promise", CompletionKind::Primitive);
            completion.snippet = Some(NEW_PROMISE_SNIPPET.into());
            vec![completion]
        }
        _ => {
            let variables = complete_variables(&tokens, cursor_index);
            let mut builtins = complete_builtins(profile);
            builtins.retain(|builtin| variables.iter().all(|variable| variable.label != builtin.label));
            [variables, complete_keywords(profile), builtins].concat()
        }
    }
}

/// Completes a directive's name or a runtime. `comment_prefix` is the comment up to the cursor.
fn complete_directive(comment_prefix: &str) -> Vec<Completion> {
    let Some(directive_text) = comment_prefix
        .trim_start_matches(['/', '#', ' ', '\t'])
        .strip_prefix('@')
    else {
        return Vec::new();
    };
    match directive_text.split_once(' ') {
        Some(("runtime", _)) => RUNTIMES
            .iter()
            .map(|profile| Completion::new(profile.name, CompletionKind::Constant))
            .collect(),
        Some(_) => Vec::new(),
        None => {
            let mut completions = Vec::new();
            for directive in DIRECTIVES {
                let mut completion = Completion::new(directive.name, CompletionKind::Keyword);
                completion.help = Some(directive.help);
                if !directive.example_value.is_empty() {
                    completion.snippet = Some(format!("{} ${{1:{}}}", directive.name, directive.example_value));
                }
                completions.push(completion);
            }
            completions
        }
    }
}

fn is_available(primitive: Primitive, profile: &Profile) -> bool {
    match primitive.info().availability {
        Availability::Everywhere => true,
        Availability::Node(_) => !profile.is_browser(),
        Availability::Browser(_) => profile.is_browser(),
    }
}

fn complete_keywords(profile: &Profile) -> Vec<Completion> {
    let mut completions = Vec::new();
    for keyword in KEYWORDS {
        let mut completion = Completion::new(keyword, CompletionKind::Keyword);
        completion.snippet = get_snippet_suffix(keyword).map(|suffix| format!("{keyword} {suffix}"));
        if let Some(primitive) = Primitive::from_keyword(keyword) {
            if !is_available(primitive, profile) {
                continue;
            }
            completion.kind = CompletionKind::Primitive;
            completion.detail = Some(format_destination(primitive, profile));
            completion.help = Some(primitive.info().help);
        }
        completions.push(completion);
    }
    completions
}

/// Returns the snippet that follows `keyword`, if it has one.
fn get_snippet_suffix(keyword: &str) -> Option<&'static str> {
    match keyword {
        "timeout" | "interval" => Some("${1:0} { $0 }"),
        "readFile" => Some("{ err, data => $0 }"),
        "then" => Some("{ ${1:value} => $0 }"),
        "catch" => Some("{ ${1:e} => $0 }"),
        "on" => Some("${1:exit} { $0 }"),
        "new" => Some(NEW_PROMISE_SNIPPET),
        "thenable" => Some("{ resolve, reject => $0 }"),
        "log" => Some("\"$1\""),
        "let" => Some("${1:name} = $0"),
        "fn" => Some("${1:name}($2) {\n\t$0\n}"),
        "if" | "while" => Some("${1:condition} {\n\t$0\n}"),
        "for" => Some("${1:i} in ${2:0..3} {\n\t$0\n}"),
        "try" => Some("{\n\t$1\n} catch { e =>\n\t$0\n}"),
        "await" => None,
        _ if Primitive::from_keyword(keyword).is_some() => Some("{ $0 }"),
        _ => None,
    }
}

fn complete_builtins(profile: &Profile) -> Vec<Completion> {
    BUILTINS
        .iter()
        .filter(|info| {
            info.builtin
                .primitive()
                .is_none_or(|primitive| is_available(primitive, profile))
        })
        .map(|info| Completion {
            label: info.name.into(),
            kind: CompletionKind::Function,
            snippet: Some(format!("{}($0)", info.name)),
            detail: Some(format!("{}({})", info.name, info.parameter_name)),
            help: Some(info.builtin.help()),
        })
        .collect()
}

/// A declared name, as token indices.
struct Declaration {
    name_index: usize,
    /// The `{` that opens its scope, or `None` at the top level.
    scope_index: Option<usize>,
}

/// Returns the names that are in scope at the token at `cursor_index`, innermost first.
fn complete_variables(tokens: &Tokens, cursor_index: usize) -> Vec<Completion> {
    let contains_cursor = |brace_index: usize| {
        let close_index = tokens.list[brace_index].matching_bracket();
        brace_index < cursor_index && close_index.is_none_or(|close_index| cursor_index <= close_index)
    };
    let mut declarations = find_declarations(tokens);
    declarations.retain(|declaration| {
        declaration.name_index != cursor_index && declaration.scope_index.is_none_or(contains_cursor)
    });
    declarations.sort_by_key(|declaration| Reverse(declaration.scope_index));

    let mut listed_names = FxHashSet::default();
    let mut completions = Vec::new();
    for Declaration { name_index, .. } in declarations {
        let name = tokens.token_text(name_index);
        if listed_names.insert(name) {
            let is_function = tokens.token_text(name_index.wrapping_sub(1)) == "fn";
            let kind = if is_function {
                CompletionKind::Function
            } else {
                CompletionKind::Variable
            };
            completions.push(Completion::new(name, kind));
        }
    }
    completions
}

fn find_declarations(tokens: &Tokens) -> Vec<Declaration> {
    let is_name = |index: &usize| tokens.token_kind(*index) == Some(TokenKind::Name);
    let filter_names = |range: Range<usize>| range.filter(is_name).collect::<Vec<_>>();

    let mut declarations = Vec::new();
    let mut open_braces = Vec::new();
    // A function's parameters and a loop's variable belong to the block that follows them.
    let mut pending_names = Vec::new();
    for (index, token) in tokens.list.iter().enumerate() {
        let mut declared_names = Vec::new();
        match tokens.token_text(index) {
            "{" => {
                open_braces.push(index);
                declared_names = std::mem::take(&mut pending_names);
            }
            "}" => {
                open_braces.pop();
            }
            "let" | "fn" => declared_names = filter_names(index + 1..index + 2),
            "for" => pending_names.extend(filter_names(index + 1..index + 2)),
            "(" if [1, 2]
                .iter()
                .any(|distance| tokens.token_text(index.wrapping_sub(*distance)) == "fn") =>
            {
                pending_names.extend(filter_names(index..token.matching_bracket().unwrap_or(index)));
            }
            "=>" => {
                let is_parameter_token = |index: &usize| is_name(index) || tokens.token_text(*index) == ",";
                let token_count = (0..index).rev().take_while(is_parameter_token).count();
                declared_names = filter_names(index - token_count..index);
            }
            _ => {}
        }
        let scope_index = open_braces.last().copied();
        declarations.extend(declared_names.into_iter().map(|name_index| Declaration {
            name_index,
            scope_index,
        }));
    }
    declarations
}

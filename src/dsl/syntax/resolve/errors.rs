//! The errors that name resolution finds, and their diagnostics.

use super::scopes::Scopes;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::errors::{
    add_suggestion, create_insertion, create_replacement, create_span, find_closest_match,
};
use crate::dsl::syntax::tokens::KEYWORDS;
use crate::dsl::syntax::tree::Expression;
use crate::dsl::syntax::{BUILTINS, Builtin};

/// An error that is found without running the program.
pub(super) enum ResolveError<'a> {
    /// No binding is in scope for a name. `is_assigned` tells an assignment from a read.
    UnknownName {
        is_assigned: bool,
    },
    DuplicateDeclaration {
        first_declaration: Span,
    },
    /// The variable of a `for x in list` is assigned to.
    AssignmentToElement {
        declaration: Span,
    },
    /// `break` or `continue` has no loop in its own function.
    JumpOutsideLoop,
    AwaitOutsideAsync {
        function_span: Span,
    },
    MethodCall {
        name: &'a str,
    },
    WrongArgumentCount {
        builtin: Builtin,
        arguments: &'a [Expression],
    },
}

impl ResolveError<'_> {
    /// Returns the diagnostic for this error at `span` in `text`. `scopes` is the resolver's state at that point.
    pub(super) fn to_diagnostic(&self, span: Span, text: &str, scopes: &Scopes) -> Diagnostic {
        let excerpt = &text[span.range()];
        match *self {
            ResolveError::UnknownName { is_assigned } => report_unknown_name(span, is_assigned, text, scopes),
            ResolveError::DuplicateDeclaration { first_declaration } => Diagnostic::error(
                DiagnosticCode::DuplicateDeclaration,
                span,
                format!("`{excerpt}` is already declared here"),
            )
            .with_label("declared again")
            .with_related(first_declaration, "first declared here")
            .with_help("Choose another name, or assign to it without `let`."),
            ResolveError::AssignmentToElement { declaration } => Diagnostic::error(
                DiagnosticCode::InvalidAssignment,
                span,
                format!("`{excerpt}` cannot be assigned to"),
            )
            .with_related(declaration, "it stands for each element of the list")
            .with_help("Copy it into a name of your own with `let`."),
            ResolveError::JumpOutsideLoop => {
                let error = Diagnostic::error(
                    DiagnosticCode::InvalidControlFlow,
                    span,
                    format!("`{excerpt}` is not inside a loop"),
                );
                if scopes.functions.iter().all(|function| function.loop_depth == 0) {
                    return error.with_help("It belongs in the braces of a `for` or a `while`.");
                }
                error
                    .with_help("A callback is a function of its own, so it cannot act on the loop around it.")
                    .with_fix("Leave the callback with `return`", create_replacement(span, "return"))
            }
            ResolveError::AwaitOutsideAsync { function_span } => {
                let message = "`await` works only in an `async` function or callback";
                Diagnostic::error(DiagnosticCode::InvalidControlFlow, span, message)
                    .with_related(
                        create_span(function_span.start, function_span.start + 1),
                        "this one is not `async`",
                    )
                    .with_fix("Make it `async`", create_insertion(function_span.start, "async "))
            }
            ResolveError::MethodCall { name } => Diagnostic::error(
                DiagnosticCode::JavaScriptInLoop,
                span,
                format!("`.{name}(…)` is a method, and `.loop` has none"),
            )
            .with_help("Properties can only be read. For methods, save the program as a `.js` file."),
            ResolveError::WrongArgumentCount { builtin, arguments } => report_argument_count(span, builtin, arguments),
        }
    }
}

fn report_unknown_name(span: Span, is_assigned: bool, text: &str, scopes: &Scopes) -> Diagnostic {
    let name = &text[span.range()];
    if !is_assigned && let Some(builtin) = Builtin::from_name(name) {
        let parameter_name = builtin.info().parameter_name;
        return Diagnostic::error(
            DiagnosticCode::InvalidBuiltinCall,
            span,
            format!("The built-in `{name}` can only be called"),
        )
        .with_help(format!(
            "Write `{name}({parameter_name})`, or declare a `{name}` of your own."
        ));
    }

    let error = Diagnostic::error(DiagnosticCode::UnknownName, span, format!("`{name}` is not defined"))
        .with_label("unknown name");
    let candidates = scopes
        .iter_visible_names()
        .chain(BUILTINS.iter().map(|info| info.name))
        .chain(KEYWORDS.iter().copied());
    let is_number = matches!(name, "NaN" | "Infinity");
    if !is_number && let Some(suggestion) = find_closest_match(name, candidates) {
        return add_suggestion(error, Some(suggestion));
    }
    if let Some(inner_binding) = scopes.bindings.iter().rfind(|binding| binding.name == name) {
        return error
            .with_related(inner_binding.span, "this one exists only inside its own braces")
            .with_help("Declare it further out, so that both places can see it.");
    }

    let previous_character = text[..span.start as usize]
        .trim_end_matches([' ', '\t'])
        .chars()
        .next_back();
    let starts_statement = matches!(previous_character, None | Some('\n' | ';' | '{'));
    let is_simple_assignment = is_assigned && text[span.end as usize..].trim_start().starts_with('=');
    match name {
        _ if is_simple_assignment && starts_statement => error.with_fix(
            format!("Declare it: `let {name} = …`"),
            create_insertion(span.start, "let "),
        ),
        "NaN" => error.with_fix("Write `(0 / 0)`", create_replacement(span, "(0 / 0)")),
        "Infinity" => error.with_fix("Write `(1 / 0)`", create_replacement(span, "(1 / 0)")),
        _ if name.starts_with(char::is_uppercase) || matches!(name, "process" | "window" | "document") => {
            error.with_help("`.loop` has none of JavaScript's globals. For those, save the program as a `.js` file.")
        }
        _ => error.with_help(format!(
            "Declare it with `let {name} = …`. If it is text, put it in quotes."
        )),
    }
}

fn report_argument_count(span: Span, builtin: Builtin, arguments: &[Expression]) -> Diagnostic {
    let name = builtin.info().name;
    let parameter_name = builtin.info().parameter_name;
    let message = format!("`{name}` takes one argument: `{name}({parameter_name})`");
    let error = Diagnostic::error(DiagnosticCode::InvalidBuiltinCall, span, message)
        .with_label(format!("this call gives {}", arguments.len()));
    match arguments {
        [first, .., last] if parameter_name == "list" => {
            let edits = [
                create_insertion(first.span.start, "["),
                create_insertion(last.span.end, "]"),
            ]
            .concat();
            error.with_fix("Put them in a list", edits)
        }
        _ => error,
    }
}

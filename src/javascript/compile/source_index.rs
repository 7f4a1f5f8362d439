//! Indexes the calls, names and loops of a file, for the editor and for positioning errors.

use std::ops::Range;

use oxc::ast::AstKind;
use oxc::ast::ast::UnaryOperator;
use oxc::span::GetSpan;

use super::callee::{BUILTIN_NAME_DEPTH, describe_expression, find_name_span};
use super::parse::ParsedFile;
use crate::base::source::Span;
use crate::runtime::Primitive;

/// A call that schedules a callback or prints, judged by its callee's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CallSite {
    /// The token that names the callee.
    pub span: Span,
    /// What the call does.
    pub role: CallRole,
}

/// What a [`CallSite`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallRole {
    /// It schedules a callback.
    Schedules(Primitive),
    /// It writes to stdout or stderr.
    Prints,
}

/// All ranges are in the stripped text.
#[derive(Debug, Default)]
pub(super) struct SourceIndex {
    pub call_sites: Vec<CallSite>,
    /// Each identifier, property name and string literal.
    pub names: Vec<Range<u32>>,
    /// The identifiers that are operands of `typeof`.
    pub typeof_operands: Vec<String>,
    /// Each loop and function, outermost first, with the span that reports a step limit inside it.
    pub repeatable_regions: Vec<(Range<u32>, Span)>,
}

pub(super) fn build_index(file: &ParsedFile) -> SourceIndex {
    let mut index = SourceIndex::default();
    for node in file.semantic.nodes().iter() {
        let range = node.span().start..node.span().end;
        match node.kind() {
            AstKind::CallExpression(call) => {
                if let Some(role) = classify_callee(&describe_expression(&call.callee, BUILTIN_NAME_DEPTH)) {
                    index.call_sites.push(CallSite {
                        span: find_name_span(file, &call.callee),
                        role,
                    });
                }
            }
            AstKind::AwaitExpression(_) => {
                let span = file.stripped.map_token(range.start);
                index.call_sites.push(CallSite {
                    span,
                    role: CallRole::Schedules(Primitive::Await),
                });
            }
            AstKind::IdentifierName(_)
            | AstKind::IdentifierReference(_)
            | AstKind::PrivateIdentifier(_)
            | AstKind::StringLiteral(_) => index.names.push(range),
            AstKind::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
                if let Some(operand) = unary.argument.get_identifier_reference() {
                    index.typeof_operands.push(operand.name.to_string());
                }
            }
            kind if kind.is_iteration_statement() => {
                index
                    .repeatable_regions
                    .push((range.clone(), file.stripped.map_token(range.start)));
            }
            kind if kind.is_function_like() => {
                index
                    .repeatable_regions
                    .push((range.clone(), file.stripped.map_function_range(range)));
            }
            _ => {}
        }
    }
    index
}

/// Returns the role of a callee, given its `description` such as `console.log`.
pub(super) fn classify_callee(description: &str) -> Option<CallRole> {
    let (receiver, name) = description.rsplit_once('.').unwrap_or(("", description));
    let primitive = match (receiver, name) {
        ("console", "time" | "groupEnd" | "countReset" | "clear") => return None,
        ("console", _) | ("process.stdout" | "process.stderr", "write") => return Some(CallRole::Prints),
        (_, "setTimeout") => Primitive::Timeout,
        (_, "setInterval") => Primitive::Interval,
        (_, "setImmediate") => Primitive::Immediate,
        (_, "nextTick") => Primitive::Tick,
        (_, "queueMicrotask") => Primitive::Microtask,
        (_, "requestAnimationFrame") => Primitive::Frame,
        (_, "postMessage") => Primitive::PostMessage,
        ("fs.promises", "readFile") => Primitive::Read,
        (_, "readFile") => Primitive::ReadFile,
        ("fs" | "fs.promises", "stat") => Primitive::Stat,
        (_, "pbkdf2") => Primitive::Pbkdf2,
        (_, "scrypt") => Primitive::Scrypt,
        ("process", "on" | "once") => Primitive::On,
        ("", _) => return None,
        (_, "then") => Primitive::Then,
        (_, "catch") => Primitive::Catch,
        (_, "finally") => Primitive::Finally,
        _ => return None,
    };
    Some(CallRole::Schedules(primitive))
}

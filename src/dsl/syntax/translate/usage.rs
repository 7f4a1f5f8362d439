//! Finds which features a program uses, and so what its translation needs.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::Helper;
use crate::dsl::syntax::tree::*;
use crate::dsl::syntax::{Builtin, Node};
use crate::runtime::{Primitive, Profile};

/// The features that one program uses.
#[derive(Default)]
pub(super) struct UsageAnalysis {
    pub(super) is_browser: bool,
    pub(super) primitives: FxHashSet<Primitive>,
    pub(super) builtins: FxHashSet<Builtin>,
    /// The helpers that the prelude must define.
    pub(super) helpers: BTreeSet<Helper>,
    /// Whether it reads a file other than its own.
    pub(super) reads_other_files: bool,
    /// Whether a `fn` is declared in the block of an `if`, a loop or a `try`.
    pub(super) has_block_functions: bool,
    pub(super) may_print_errors: bool,
    /// For each binding that always holds one handle, the primitive that created the handle.
    handle_origins: FxHashMap<BindingId, Primitive>,
    /// For each binding, how many of its uses are calls.
    call_counts: FxHashMap<BindingId, usize>,
}

/// The features that decide whether a program can print an error.
#[derive(Default)]
struct ErrorUsage {
    prints_non_literals: bool,
    /// Whether the program can obtain an error as a value.
    obtains_errors: bool,
    /// Whether it can throw an error by accident, into a promise that it might print.
    may_throw: bool,
    has_promises: bool,
}

impl UsageAnalysis {
    pub(super) fn from_tree(tree: &Tree, profile: &Profile) -> UsageAnalysis {
        let mut usage = UsageAnalysis {
            is_browser: profile.is_browser(),
            ..UsageAnalysis::default()
        };
        let mut error_usage = ErrorUsage {
            may_throw: tree.bindings.iter().any(|binding| binding.may_be_uninitialized),
            ..ErrorUsage::default()
        };
        let mut cleared_handles = Vec::new();
        tree.walk(|node| {
            error_usage.record_node(node);
            match node {
                Node::Statement(statement) => usage.record_statement(tree, statement),
                Node::Expression(expression) => {
                    usage.record_expression(expression);
                    if let ExpressionKind::Builtin {
                        builtin: Builtin::Clear,
                        arguments,
                        ..
                    } = &expression.kind
                    {
                        cleared_handles.extend(arguments.first());
                    }
                }
                _ => {}
            }
        });

        // `clear` needs its helper only if the kind of a handle is not known until it runs.
        let has_non_timer_handles =
            usage.primitives.contains(&Primitive::Immediate) || usage.primitives.contains(&Primitive::Frame);
        if !has_non_timer_handles
            || cleared_handles
                .iter()
                .all(|handle| usage.find_handle_origin(handle).is_some())
        {
            usage.helpers.remove(&Helper::Clear);
            usage.helpers.remove(&Helper::Frame);
        }
        usage.may_print_errors = error_usage.may_print_errors();
        usage
    }

    /// Returns the primitive that created `handle`, if that is known statically.
    pub(super) fn find_handle_origin(&self, handle: &Expression) -> Option<Primitive> {
        match &handle.kind {
            ExpressionKind::Schedule(schedule) => Some(schedule.primitive),
            ExpressionKind::Name(name) => self.handle_origins.get(&name.binding).copied(),
            _ => None,
        }
    }

    /// Whether `binding_id` has a use in `tree` that is not a call.
    pub(super) fn is_used_as_value(&self, tree: &Tree, binding_id: BindingId) -> bool {
        let call_count = self.call_counts.get(&binding_id).copied().unwrap_or_default();
        tree.binding(binding_id).uses.len() > call_count
    }

    fn record_statement(&mut self, tree: &Tree, statement: &Statement) {
        if let StatementKind::Let {
            name,
            value: Some(value),
        } = &statement.kind
            && let ExpressionKind::Schedule(schedule) = &value.kind
            && !tree.binding(name.binding).is_reassigned
        {
            self.handle_origins.insert(name.binding, schedule.primitive);
        }
        Node::Statement(statement).visit_children(&mut |child| {
            if let Node::Block(block) = child {
                let is_function = |statement: &Statement| matches!(statement.kind, StatementKind::Function { .. });
                self.has_block_functions |= block.statements.iter().any(is_function);
            }
        });
    }

    fn record_expression(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Schedule(schedule) => {
                self.primitives.insert(schedule.primitive);
                self.helpers.extend(Helper::for_primitive(schedule.primitive));
                self.reads_other_files |= schedule.primitive == Primitive::ReadFile && schedule.argument.is_some();
            }
            ExpressionKind::Builtin { builtin, arguments, .. } => {
                self.builtins.insert(*builtin);
                self.helpers.extend(Helper::for_builtin(*builtin));
                self.reads_other_files |= *builtin == Builtin::Read && !arguments.is_empty();
            }
            ExpressionKind::Chain { head, links } => {
                if let (ExpressionKind::Name(name), LinkKind::Call(_)) = (&head.kind, &links[0].kind) {
                    *self.call_counts.entry(name.binding).or_default() += 1;
                }
            }
            _ => {}
        }
    }
}

impl ErrorUsage {
    fn may_print_errors(&self) -> bool {
        self.prints_non_literals && (self.obtains_errors || self.may_throw && self.has_promises)
    }

    fn record_node(&mut self, node: Node) {
        match node {
            Node::Statement(statement) => match &statement.kind {
                StatementKind::Try {
                    catch: Some((parameter, _)),
                    ..
                } => self.obtains_errors |= parameter.is_some(),
                StatementKind::ForEach { .. } => self.may_throw = true,
                _ => {}
            },
            Node::Function(function) => self.has_promises |= function.is_async,
            Node::Link(link) => match &link.kind {
                LinkKind::Handler {
                    primitive, callback, ..
                } => {
                    self.has_promises = true;
                    self.obtains_errors |= *primitive == Primitive::Catch && !callback.parameters.is_empty();
                }
                LinkKind::Index(_) | LinkKind::Member(_) => self.may_throw = true,
                LinkKind::Call(_) => {}
            },
            Node::Expression(expression) => self.record_expression(expression),
            Node::Block(_) => {}
        }
    }

    fn record_expression(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Log { arguments, .. } => {
                use ExpressionKind::{Boolean, Number, Template, Text};
                let is_literal =
                    |argument: &Expression| matches!(argument.kind, Number(_) | Text(_) | Template(_) | Boolean(_));
                self.prints_non_literals |= !arguments.iter().all(is_literal);
            }
            ExpressionKind::Builtin { builtin, .. } => {
                self.obtains_errors |= matches!(
                    builtin,
                    Builtin::Error | Builtin::Read | Builtin::Any | Builtin::AllSettled
                );
            }
            ExpressionKind::Schedule(schedule) => {
                self.has_promises |= schedule.primitive == Primitive::Promise;
                let passes_error = matches!(
                    schedule.primitive,
                    Primitive::ReadFile | Primitive::Pending | Primitive::On
                );
                self.obtains_errors |= passes_error && !schedule.callback.parameters.is_empty();
            }
            ExpressionKind::NewPromise(_) => self.has_promises = true,
            _ => {}
        }
    }
}

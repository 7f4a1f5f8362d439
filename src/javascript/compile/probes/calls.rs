//! Probes that make a call's site current between the evaluation of its arguments and the call itself.

use oxc::ast::AstKind;
use oxc::ast::ast::{Argument, Expression, ImportExpression};
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, Span as Range};

use super::{Instrumenter, ProbeLevel, SiteId, SiteKind};
use crate::javascript::compile::callee::{MESSAGE_DEPTH, describe_expression, find_name_span};
use crate::javascript::compile::parse::is_async_function;
use crate::javascript::compile::random_uses::classify_random_use;
use crate::runtime::Primitive;

const PROMISE_COMBINATORS: &[&str] = &["all", "allSettled", "any", "race"];

impl Instrumenter<'_> {
    /// Instruments the call or `new` expression `node_id`.
    pub(super) fn instrument_call(&mut self, node_id: NodeId, callee: &Expression, arguments: &[Argument]) {
        let is_traced = self.level == ProbeLevel::Traced;
        let kind = self.file.semantic.nodes().kind(node_id);
        // A function of this file records any position with its own probes.
        if !is_traced && matches!(kind, AstKind::CallExpression(_)) && self.file.find_local_function(callee).is_some() {
            return;
        }
        let last_argument = arguments.last();
        // Only an error about the argument needs its value, and most such errors come from these built-ins.
        let is_builtin_call = self.creates_promise(callee) || matches!(kind, AstKind::NewExpression(_));
        let stores_operand = last_argument
            .and_then(Argument::as_expression)
            .is_some_and(|argument| is_traced || is_builtin_call || !(argument.is_function() || argument.is_literal()));
        let site = self.add_call_site(node_id, callee, stores_operand);
        let frame = self.get_frame_argument(node_id);
        let can_wrap = self.can_wrap_call(node_id);
        if is_traced && can_wrap {
            self.edits.wrap(kind.span(), format!(" __$.returned({site},"), ")");
        }

        let empty_spread = if is_traced {
            format!("...__$.at({site},{frame},__$.e)")
        } else {
            format!("...(__$.s={site},__$.e)")
        };
        match last_argument {
            Some(Argument::SpreadElement(spread)) => self.edits.wrap(spread.span, "", format!(",{empty_spread}")),
            Some(argument) if stores_operand => self.wrap_storing_operand(site, frame, argument.span()),
            Some(argument) => self.edits.wrap(argument.span(), format!("(__$.s={site},"), ")"),
            None if kind.span().end == callee.span().end => {
                self.edits.wrap(kind.span(), "", format!("({empty_spread})"))
            }
            None if !is_traced && can_wrap && is_property_path(callee) && self.try_prefix_call(node_id, site) => {}
            None => self.edits.insert(kind.span().end - 1, empty_spread),
        }
    }

    /// Rewrites `import(specifier)` to `__$.import(site, specifier)`.
    pub(super) fn instrument_dynamic_import(&mut self, expression: &ImportExpression) {
        let site = self.add_keyword_site(expression.span.start);
        self.edits.insert(expression.span.start, " __$.");
        self.edits.insert(expression.source.span().start, format!("{site},"));
    }

    fn add_call_site(&mut self, node_id: NodeId, callee: &Expression, stores_operand: bool) -> SiteId {
        let description = describe_expression(callee, MESSAGE_DEPTH);
        let promise_method = match description.rsplit_once('.') {
            Some((_, "then")) => Some(Primitive::Then),
            Some((_, "catch")) => Some(Primitive::Catch),
            Some((_, "finally")) => Some(Primitive::Finally),
            _ => None,
        };
        let kind = SiteKind::Call {
            callee: description.into(),
            promise_method,
            creates_promise: self.creates_promise(callee),
            random_use: classify_random_use(self.file, node_id),
            adds_local_reactions: self.adds_local_reactions(node_id, callee, promise_method),
            clock_use: self.clock.uses.get(&node_id).copied().unwrap_or_default(),
        };
        self.add_site(find_name_span(self.file, callee), kind, stores_operand)
    }

    /// Sets the site before the whole call, which is faster than spreading an empty array into its arguments.
    ///
    /// Returns `false` if that would start a statement with `(`, which could continue the previous line.
    fn try_prefix_call(&mut self, node_id: NodeId, site: SiteId) -> bool {
        let nodes = self.file.semantic.nodes();
        let range: Range = nodes.kind(node_id).span();
        if matches!(nodes.parent_kind(node_id), AstKind::ExpressionStatement(_)) {
            self.edits.insert(range.start, format!(" __$.s={site},"));
            return true;
        }
        let mut ancestors = nodes
            .ancestor_kinds(node_id)
            .take_while(|kind| kind.span().start == range.start);
        if ancestors.any(|kind| matches!(kind, AstKind::ExpressionStatement(_))) {
            return false;
        }
        self.edits.wrap(range, format!("(__$.s={site},"), ")");
        true
    }

    /// Returns whether each promise reaction that the call `node_id` adds has a local footprint when it is fulfilled.
    fn adds_local_reactions(&self, node_id: NodeId, callee: &Expression, promise_method: Option<Primitive>) -> bool {
        let (Some(call), Expression::StaticMemberExpression(member)) =
            (self.file.semantic.nodes().kind(node_id).as_call_expression(), callee)
        else {
            return false;
        };
        // The entry probe of a function literal reports whether it writes.
        let is_function_literal = |argument: &Argument| argument.as_expression().is_some_and(Expression::is_function);
        match promise_method {
            Some(Primitive::Catch) => true,
            Some(Primitive::Then) => call.arguments.first().is_none_or(is_function_literal),
            _ => {
                self.file.is_global(&member.object, "Promise")
                    && matches!(member.property.name.as_str(), "all" | "allSettled")
            }
        }
    }

    fn creates_promise(&self, callee: &Expression) -> bool {
        if let Expression::StaticMemberExpression(member) = callee {
            return self.file.is_global(&member.object, "Promise")
                && PROMISE_COMBINATORS.contains(&member.property.name.as_str());
        }
        match self.file.resolve_symbol(callee) {
            Some(symbol) => is_async_function(self.file.semantic.symbol_declaration(symbol).kind()),
            None => callee.is_specific_id("Promise"),
        }
    }

    /// Wrapping part of an optional chain, or of the callee of `new`, would change its meaning.
    fn can_wrap_call(&self, node_id: NodeId) -> bool {
        let nodes = self.file.semantic.nodes();
        let start = nodes.kind(node_id).span().start;
        let continues_chain = |kind: &AstKind| {
            kind.span().start == start
                && (kind.is_member_expression_kind()
                    || matches!(kind, AstKind::CallExpression(_) | AstKind::TaggedTemplateExpression(_)))
        };
        match nodes.ancestor_kinds(node_id).find(|kind| !continues_chain(kind)) {
            Some(AstKind::NewExpression(new)) => new.callee.span().start != start,
            Some(AstKind::ChainExpression(_)) => false,
            _ => true,
        }
    }
}

/// Returns whether `expression` has the form `a.b.c`, whose evaluation contains no call.
fn is_property_path(expression: &Expression) -> bool {
    match expression {
        Expression::Identifier(_) | Expression::ThisExpression(_) => true,
        Expression::StaticMemberExpression(member) => is_property_path(&member.object),
        Expression::PrivateFieldExpression(member) => is_property_path(&member.object),
        _ => false,
    }
}

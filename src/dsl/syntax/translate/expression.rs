//! The translation of expressions. Each primitive and built-in function is written from its template.

use super::JsWriter;
use super::prelude::Helper;
use crate::dsl::syntax::tree::*;
use crate::dsl::syntax::{Builtin, with_stack};
use crate::runtime::Primitive;

// These extend the scale of `BinaryOperator::precedence` at both ends.
const ASSIGNMENT_PRECEDENCE: u8 = 0;
const PREFIX_PRECEDENCE: u8 = 7;
/// That of an expression which needs no parentheses before a `.` or a call.
const PRIMARY_PRECEDENCE: u8 = 8;

fn get_precedence(expression: &Expression) -> u8 {
    match &expression.kind {
        ExpressionKind::Function(_) | ExpressionKind::Assign { .. } => ASSIGNMENT_PRECEDENCE,
        ExpressionKind::Binary { rest, .. } => rest[0].0.precedence(),
        // `1.length` would be read as a number with a decimal point.
        ExpressionKind::Unary(..) | ExpressionKind::Await { .. } | ExpressionKind::Number(_) => PREFIX_PRECEDENCE,
        _ => PRIMARY_PRECEDENCE,
    }
}

/// What replaces `$A` in a template.
#[derive(Clone, Copy)]
enum TemplateArgument<'a> {
    Expression(&'a Expression),
    JavaScript(&'a str),
}

impl JsWriter<'_> {
    /// Writes `prefix`, `expression` and `suffix`.
    pub(super) fn write_delimited(&mut self, prefix: &str, expression: &Expression, suffix: &str) {
        self.write_str(prefix);
        self.write_expression(expression);
        self.write_str(suffix);
    }

    /// Writes `expression`, in parentheses if its precedence is below `min_precedence`.
    pub(super) fn write_operand(&mut self, expression: &Expression, min_precedence: u8) {
        if get_precedence(expression) < min_precedence {
            self.write_delimited("(", expression, ")");
        } else {
            self.write_expression(expression);
        }
    }

    /// Writes `expression` without parentheses around it.
    pub(super) fn write_expression(&mut self, expression: &Expression) {
        use ExpressionKind::*;
        let source_text = &self.source_text[expression.span.range()];
        with_stack(|| match &expression.kind {
            // JavaScript has no units, and Node 10 has no numeric separators.
            Number(value) if source_text.contains(['_', 's']) => self.write_str(ryu_js::Buffer::new().format(*value)),
            Number(_) | Text(_) | Boolean(_) | Null | Undefined => self.write_str(source_text),
            Template(parts) => self.write_template_literal(parts),
            List(items) => self.write_list("[", items, "]"),
            Name(name) => self.write_name(*name),
            Group(inner) => self.write_delimited("(", inner, ")"),
            Function(function) => self.write_arrow_function(function),
            AsyncBlock(function) => self.expand_template("($B)()", None, Some(function)),
            NewPromise(function) => self.expand_template("new Promise($B)", None, Some(function)),
            Thenable(function) => self.expand_template("({ then: $B })", None, Some(function)),
            Schedule(schedule) => self.write_schedule(schedule),
            Log { arguments, .. } => self.write_list("console.log(", arguments, ")"),
            Builtin { builtin, arguments, .. } => self.write_builtin_call(*builtin, arguments.first()),
            Await { value, .. } => {
                self.write_str("await ");
                self.write_operand(value, PREFIX_PRECEDENCE);
            }
            Unary(operator, value) => {
                self.write_str(operator.token_text());
                // Two equal signs would become `++` or `--`.
                let repeats_sign =
                    *operator != UnaryOperator::Not && matches!(value.kind, Unary(inner, _) if inner == *operator);
                self.write_operand(
                    value,
                    if repeats_sign {
                        PRIMARY_PRECEDENCE
                    } else {
                        PREFIX_PRECEDENCE
                    },
                );
            }
            Binary { first, rest } => {
                let precedence = get_precedence(expression);
                self.write_operand(first, precedence);
                for (operator, operand) in rest {
                    self.output.extend([" ", operator.javascript_token(), " "]);
                    self.write_operand(operand, precedence + 1);
                }
            }
            Assign { name, operator, value } => {
                self.write_name(*name);
                self.output
                    .extend([" ", operator.map_or("", BinaryOperator::token_text), "= "]);
                self.write_expression(value);
            }
            Chain { head, links } => self.write_chain(head, links),
        });
    }

    fn write_template_literal(&mut self, parts: &[TemplatePart]) {
        self.write_str("`");
        for part in parts {
            match part {
                TemplatePart::Value(value) => self.write_delimited("${", value, "}"),
                TemplatePart::Text(text) => self.write_template_text(text),
            }
        }
        self.write_str("`");
    }

    fn write_template_text(&mut self, text: &str) {
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '`' | '\\' => self.output.extend(['\\', character]),
                '$' if characters.peek() == Some(&'{') => self.write_str("\\$"),
                '\n' | '\r' | '\t' => self.output.extend(character.escape_default()),
                _ if character.is_control() => self.output.extend(character.escape_unicode()),
                _ => self.output.push(character),
            }
        }
    }

    fn write_list(&mut self, prefix: &str, items: &[Expression], suffix: &str) {
        self.write_str(prefix);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.write_str(", ");
            }
            self.write_expression(item);
        }
        self.write_str(suffix);
    }

    fn write_arrow_function(&mut self, function: &Function) {
        if function.is_async {
            self.write_str("async ");
        }
        self.write_parameters(&function.parameters);
        self.write_block(" => ", &function.body);
    }

    /// Writes `head` and its `links`. A handler that starts a line in the source starts one here too.
    fn write_chain(&mut self, head: &Expression, links: &[Link]) {
        self.write_operand(head, PRIMARY_PRECEDENCE);
        let mut previous_end = head.span.end;
        for link in links {
            let gap = &self.source_text[previous_end as usize..link.span.start as usize];
            if matches!(link.kind, LinkKind::Handler { .. }) && gap.contains('\n') {
                self.indentation_level += 1;
                self.start_line();
                self.write_link(link);
                self.indentation_level -= 1;
            } else {
                self.write_link(link);
            }
            previous_end = link.span.end;
        }
    }

    pub(super) fn write_link(&mut self, link: &Link) {
        match &link.kind {
            LinkKind::Call(arguments) => self.write_list("(", arguments, ")"),
            LinkKind::Index(index) => self.write_delimited("[", index, "]"),
            LinkKind::Member(name) => self.output.extend([".", name]),
            LinkKind::Handler {
                primitive, callback, ..
            } => {
                self.expand_template(primitive.info().javascript_template, None, Some(callback));
            }
        }
    }

    /// Returns the JavaScript for the path of the program's own file.
    fn get_own_path(&self) -> TemplateArgument<'static> {
        TemplateArgument::JavaScript(if self.is_module {
            "new URL(import.meta.url)"
        } else {
            "__filename"
        })
    }

    fn write_schedule(&mut self, schedule: &Schedule) {
        let argument = match (&schedule.argument, schedule.event) {
            (Some(argument), _) => TemplateArgument::Expression(argument),
            (_, Some(event)) => TemplateArgument::JavaScript(&format!("\"{}\"", event.name())),
            _ if schedule.primitive == Primitive::ReadFile => self.get_own_path(),
            _ => TemplateArgument::JavaScript("0"),
        };
        let helper = Helper::for_primitive(schedule.primitive);
        let template = match helper.and_then(|helper| self.names.get_helper_name(helper)) {
            Some(helper_name) => &format!("{helper_name}($B)"),
            None => schedule.primitive.info().javascript_template,
        };
        self.expand_template(template, Some(argument), Some(&schedule.callback));
    }

    fn write_builtin_call(&mut self, builtin: Builtin, argument: Option<&Expression>) {
        let helper_name = Helper::for_builtin(builtin).and_then(|helper| self.names.get_helper_name(helper));
        let handle_origin = argument.and_then(|handle| self.usage.find_handle_origin(handle));
        let template = match (helper_name, builtin, handle_origin) {
            (Some(helper_name), ..) => &format!("{helper_name}($A)"),
            (_, Builtin::Clear, Some(Primitive::Interval)) => "clearInterval($A)",
            (_, Builtin::Clear, Some(Primitive::Immediate)) => "clearImmediate($A)",
            (_, Builtin::Clear, Some(Primitive::Frame)) => "cancelAnimationFrame($A)",
            _ => builtin.javascript_template(),
        };
        let argument = match argument {
            Some(argument) => TemplateArgument::Expression(argument),
            None if builtin == Builtin::Read => self.get_own_path(),
            None => TemplateArgument::JavaScript(""),
        };
        self.expand_template(template, Some(argument), None);
    }

    /// Writes `template`, with `argument` for `$A` and `callback` for `$B`.
    ///
    /// The user's text goes straight to the output, so a `$A` in it is not expanded.
    fn expand_template(&mut self, template: &str, argument: Option<TemplateArgument>, callback: Option<&Function>) {
        let mut segments = template.split('$');
        self.write_str(segments.next().expect("a split has a first segment"));
        for segment in segments {
            let (placeholder, text) = segment.split_at(1);
            match (placeholder, argument, callback) {
                ("B", _, Some(callback)) => self.write_arrow_function(callback),
                (_, Some(TemplateArgument::JavaScript(code)), _) => self.write_str(code),
                (_, Some(TemplateArgument::Expression(receiver)), _) if text.starts_with('.') => {
                    self.write_operand(receiver, PRIMARY_PRECEDENCE);
                }
                (_, Some(TemplateArgument::Expression(value)), _) => self.write_expression(value),
                _ => unreachable!("`{template}` has no value for `${placeholder}`"),
            }
            self.write_str(text);
        }
    }
}

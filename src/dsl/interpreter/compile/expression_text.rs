//! The text that V8 prints for an expression in "... is not a function" and "... is not iterable".

use super::Compiler;
use super::expressions::strip_parentheses;
use crate::dsl::interpreter::code::ExpressionText;
use crate::dsl::interpreter::instruction::Pc;
use crate::dsl::syntax::tree::{Expression, ExpressionKind, Link, LinkKind, TemplatePart};
use crate::runtime::Primitive;
use crate::semantics::number::number_to_string;

const INTERMEDIATE_VALUE: &str = "(intermediate value)";
/// A deeper subexpression is printed as [`INTERMEDIATE_VALUE`], so that all texts together take linear space.
const MAX_DEPTH: u8 = 6;

impl Compiler<'_> {
    /// Stores the text at `prefix_index` followed by `suffix`, and returns the new index.
    pub(super) fn add_expression_text(&mut self, prefix_index: Option<u32>, suffix: String) -> u32 {
        self.code.expression_texts.push(ExpressionText { prefix_index, suffix });
        self.code.expression_texts.len() as u32 - 1
    }

    /// Stores the text of `expression`, and returns its index.
    pub(super) fn add_text_for_expression(&mut self, expression: &Expression) -> u32 {
        self.add_expression_text(None, self.format_expression(expression, MAX_DEPTH))
    }

    /// Stores the text at `prefix_index` followed by that of `link`, and returns the new index.
    pub(super) fn add_text_for_link(&mut self, prefix_index: u32, link: &Link) -> u32 {
        self.add_expression_text(Some(prefix_index), self.format_link(link, MAX_DEPTH))
    }

    /// Makes the errors of the instruction `pc` show the text at `text_index` for its operand.
    pub(super) fn set_operand_text(&mut self, pc: Pc, text_index: u32) {
        self.code.sites[pc as usize].expression_index = Some(text_index);
    }

    fn format_link(&self, link: &Link, max_depth: u8) -> String {
        match &link.kind {
            LinkKind::Call(_) => "(...)".into(),
            LinkKind::Member(name) => format!(".{name}"),
            LinkKind::Index(key) => match &key.kind {
                ExpressionKind::Text(name) => format!(".{name}"),
                _ => format!("[{}]", self.format_expression(key, max_depth)),
            },
            LinkKind::Handler { primitive, .. } => format!(".{}(...)", primitive.info().javascript_name),
        }
    }

    fn format_expression(&self, expression: &Expression, max_depth: u8) -> String {
        let Some(child_depth) = max_depth.checked_sub(1) else {
            return INTERMEDIATE_VALUE.into();
        };
        let format_child = |child| self.format_expression(child, child_depth);
        match &strip_parentheses(expression).kind {
            ExpressionKind::Number(number) => number_to_string(*number),
            ExpressionKind::Text(text) => format!("\"{text}\""),
            ExpressionKind::Boolean(boolean) => boolean.to_string(),
            ExpressionKind::Null => "null".into(),
            ExpressionKind::Undefined => "undefined".into(),
            ExpressionKind::Name(name) | ExpressionKind::Assign { name, .. } => {
                self.tree.binding(name.binding).name.clone()
            }
            ExpressionKind::Template(parts) => {
                let mut text = String::new();
                for part in parts {
                    if let TemplatePart::Value(value) = part {
                        text.push_str(&format_child(value));
                    }
                }
                text
            }
            ExpressionKind::List(items) => {
                let item_texts: Vec<String> = items.iter().map(format_child).collect();
                format!("[{}]", item_texts.join(","))
            }
            ExpressionKind::Unary(operator, operand) => format!("({}{})", operator.token_text(), format_child(operand)),
            ExpressionKind::Binary { first, rest } => {
                let mut text = format_child(first);
                for (operator, operand) in rest {
                    text.push_str(&format!(" {} {}", operator.javascript_token(), format_child(operand)));
                }
                format!("({text})")
            }
            ExpressionKind::Chain { head, links } => {
                let mut text = format_child(head);
                for link in links {
                    text.push_str(&self.format_link(link, child_depth));
                }
                text
            }
            ExpressionKind::Log { .. } => "console.log(...)".into(),
            ExpressionKind::Schedule(schedule) => match schedule.primitive {
                Primitive::Promise => "Promise.resolve(...).then(...)".into(),
                primitive => format!("{}(...)", primitive.info().javascript_name),
            },
            ExpressionKind::Builtin { builtin, .. } => match builtin.javascript_template().split_once("($A") {
                Some((callee, _)) if !callee.starts_with("new ") => format!("{callee}(...)"),
                _ => INTERMEDIATE_VALUE.into(),
            },
            ExpressionKind::Thenable(_) => format!("{{{INTERMEDIATE_VALUE}}}"),
            ExpressionKind::AsyncBlock(_) => format!("{INTERMEDIATE_VALUE}(...)"),
            _ => INTERMEDIATE_VALUE.into(),
        }
    }
}

//! Builds expressions by precedence climbing, from the flat sequences of operands and operators in the grammar.

use std::iter::Peekable;

use pest::iterators::{Pair, Pairs};

use super::{TreeBuilder, build_name, get_span, take_optional, take_required};
use crate::base::source::Span;
use crate::dsl::syntax::errors::{ParseResult, SyntaxError, get_prefix_span};
use crate::dsl::syntax::grammar::Rule;
use crate::dsl::syntax::literal;
use crate::dsl::syntax::operators::is_assignment;
use crate::dsl::syntax::tree::*;
use crate::runtime::Primitive;

/// The remaining operands, operators and links of one `expression` pair.
type ExpressionParts<'i> = Peekable<Pairs<'i, Rule>>;

impl TreeBuilder<'_> {
    pub(super) fn build_expression(&mut self, pair: Pair<Rule>) -> ParseResult<Expression> {
        self.build_assignment(&mut pair.into_inner().peekable())
    }

    /// Builds an expression inside another one.
    fn build_subexpression(&mut self, pair: Pair<Rule>) -> ParseResult<Expression> {
        self.build_nested(get_span(&pair), |builder| builder.build_expression(pair))
    }

    fn build_assignment(&mut self, parts: &mut ExpressionParts) -> ParseResult<Expression> {
        let target = self.build_binary(parts, BinaryOperator::Or.precedence())?;
        let Some(operator_pair) = parts.next_if(|pair| is_assignment(pair.as_str())) else {
            return Ok(target);
        };
        let operator_span = get_span(&operator_pair);
        let operator = BinaryOperator::from_token(operator_pair.as_str().trim_end_matches('='));
        let ExpressionKind::Name(name) = target.kind else {
            let equals_span = if operator.is_none() { Some(operator_span) } else { None };
            let error = SyntaxError::InvalidAssignmentTarget {
                target: &target.kind,
                equals_span,
            };
            return Err(error.to_diagnostic(target.span).into());
        };
        let value = Box::new(self.build_nested(operator_span, |builder| builder.build_assignment(parts))?);
        Ok(Expression {
            span: target.span.extend_to(value.span),
            kind: ExpressionKind::Assign { name, operator, value },
        })
    }

    /// Builds operands that are joined by operators of `min_precedence` or higher.
    fn build_binary(&mut self, parts: &mut ExpressionParts, min_precedence: u8) -> ParseResult<Expression> {
        let mut expression = self.build_operand(parts)?;
        while let Some(precedence) = peek_operator(parts).map(BinaryOperator::precedence)
            && precedence >= min_precedence
        {
            let mut span = expression.span;
            let mut rest = Vec::new();
            while let Some(operator) = peek_operator(parts)
                && operator.precedence() == precedence
            {
                parts.next();
                let operand = self.build_binary(parts, precedence + 1)?;
                span = span.extend_to(operand.span);
                rest.push((operator, operand));
            }
            let first = Box::new(expression);
            expression = Expression {
                span,
                kind: ExpressionKind::Binary { first, rest },
            };
        }
        Ok(expression)
    }

    /// Builds a primary expression with its prefix operators and postfix links.
    fn build_operand(&mut self, parts: &mut ExpressionParts) -> ParseResult<Expression> {
        let first_pair = parts.next().expect("the grammar requires an operand");
        if first_pair.as_rule() == Rule::prefix {
            let prefix_span = get_span(&first_pair);
            let value = Box::new(self.build_nested(prefix_span, |builder| builder.build_operand(parts))?);
            let span = prefix_span.extend_to(value.span);
            let kind = match first_pair.as_str() {
                "!" => ExpressionKind::Unary(UnaryOperator::Not, value),
                "-" => ExpressionKind::Unary(UnaryOperator::Negate, value),
                "+" => ExpressionKind::Unary(UnaryOperator::Plus, value),
                _ => ExpressionKind::Await {
                    keyword_span: prefix_span,
                    value,
                },
            };
            return Ok(Expression { span, kind });
        }

        let head = self.build_primary(first_pair)?;
        let mut links = Vec::new();
        while let Some(link_pair) = parts.next_if(|pair| pair.as_rule() != Rule::operator) {
            links.push(self.build_link(link_pair)?);
        }
        let Some(last_link) = links.last() else {
            return Ok(head);
        };
        let span = head.span.extend_to(last_link.span);
        let head = Box::new(head);
        Ok(Expression {
            span,
            kind: ExpressionKind::Chain { head, links },
        })
    }

    fn build_primary(&mut self, pair: Pair<Rule>) -> ParseResult<Expression> {
        let span = get_span(&pair);
        let source_text = &self.text[span.range()];
        let kind = match pair.as_rule() {
            Rule::name => ExpressionKind::Name(build_name(pair)),
            Rule::number => ExpressionKind::Number(literal::parse_number(source_text, span)?),
            Rule::text => {
                let content = &source_text[1..source_text.len() - 1];
                ExpressionKind::Text(literal::unescape_string(content, span.range().start + 1)?)
            }
            Rule::constant => match source_text {
                "null" => ExpressionKind::Null,
                "undefined" => ExpressionKind::Undefined,
                _ => ExpressionKind::Boolean(source_text == "true"),
            },
            Rule::template => ExpressionKind::Template(self.build_template(pair)?),
            Rule::group => ExpressionKind::Group(self.build_subexpression(get_only_child(pair))?.into()),
            Rule::list => ExpressionKind::List(self.build_items(pair)?),
            Rule::log | Rule::log_call => ExpressionKind::Log {
                keyword_span: get_prefix_span(span, "log"),
                arguments: self.build_items(pair)?,
            },
            Rule::function => ExpressionKind::Function(self.build_function(span, pair.into_inner())?),
            Rule::async_block => ExpressionKind::AsyncBlock(self.build_function(span, pair.into_inner())?),
            Rule::new_promise => ExpressionKind::NewPromise(self.build_callback(get_only_child(pair))?.into()),
            Rule::thenable => ExpressionKind::Thenable(self.build_callback(get_only_child(pair))?.into()),
            Rule::schedule => ExpressionKind::Schedule(self.build_schedule(pair)?.into()),
            rule => unreachable!("{rule:?} is not a primary expression"),
        };
        Ok(Expression { span, kind })
    }

    /// Builds the elements of a list, or the arguments of a call.
    fn build_items(&mut self, pair: Pair<Rule>) -> ParseResult<Vec<Expression>> {
        pair.into_inner().map(|item| self.build_subexpression(item)).collect()
    }

    fn build_template(&mut self, pair: Pair<Rule>) -> ParseResult<Vec<TemplatePart>> {
        let mut parts = Vec::new();
        for part in pair.into_inner() {
            if part.as_rule() == Rule::expression {
                parts.push(TemplatePart::Value(self.build_subexpression(part)?));
            } else if !part.as_str().is_empty() {
                let text = literal::unescape_string(part.as_str(), part.as_span().start())?;
                parts.push(TemplatePart::Text(text));
            }
        }
        Ok(parts)
    }

    fn build_link(&mut self, pair: Pair<Rule>) -> ParseResult<Link> {
        let span = get_span(&pair);
        let kind = match pair.as_rule() {
            Rule::call => LinkKind::Call(self.build_items(pair)?),
            Rule::index => LinkKind::Index(self.build_subexpression(get_only_child(pair))?),
            Rule::member => LinkKind::Member(pair.as_str()[1..].trim_start().to_owned()),
            Rule::handler => {
                let (primitive, keyword_span) = read_primitive(&pair);
                let callback = Box::new(self.build_callback(get_only_child(pair))?);
                LinkKind::Handler {
                    primitive,
                    keyword_span,
                    callback,
                }
            }
            rule => unreachable!("{rule:?} is not a link"),
        };
        Ok(Link { span, kind })
    }

    fn build_schedule(&mut self, pair: Pair<Rule>) -> ParseResult<Schedule> {
        let (primitive, keyword_span) = read_primitive(&pair);
        let mut parts = pair.into_inner();
        let event = take_optional(&mut parts, Rule::event)
            .map(parse_process_event)
            .transpose()?;
        let argument = take_optional(&mut parts, Rule::expression)
            .map(|argument| self.build_subexpression(argument))
            .transpose()?;
        let callback = self.build_callback(take_required(&mut parts))?;
        Ok(Schedule {
            primitive,
            keyword_span,
            argument,
            event,
            callback,
        })
    }
}

fn peek_operator(parts: &mut ExpressionParts) -> Option<BinaryOperator> {
    BinaryOperator::from_token(parts.peek()?.as_str())
}

fn get_only_child(pair: Pair<Rule>) -> Pair<Rule> {
    take_required(&mut pair.into_inner())
}

/// Returns the primitive whose keyword starts `pair`, and the span of that keyword.
fn read_primitive(pair: &Pair<Rule>) -> (Primitive, Span) {
    let keyword_length = pair.as_str().bytes().take_while(u8::is_ascii_alphabetic).count();
    let keyword = &pair.as_str()[..keyword_length];
    let primitive = Primitive::from_keyword(keyword).expect("the grammar's scheduling keywords are primitives");
    (primitive, get_prefix_span(get_span(pair), keyword))
}

fn parse_process_event(pair: Pair<Rule>) -> ParseResult<ProcessEvent> {
    let name = pair.as_str();
    match ProcessEvent::ALL.into_iter().find(|event| event.name() == name) {
        Some(event) => Ok(event),
        None => Err(SyntaxError::UnknownEvent { name }.to_diagnostic(get_span(&pair)).into()),
    }
}

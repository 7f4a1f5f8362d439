//! Builds the tree from pest's pairs. Names are left to [`resolve`](super::resolve).

mod expression;

use pest::iterators::{Pair, Pairs};

use super::errors::{ParseResult, SyntaxError, create_span};
use super::grammar::Rule;
use super::tokens::{TokenKind, Tokens};
use super::tree::*;
use super::{MAX_NESTING, with_stack};
use crate::base::source::Span;

/// The state of one pass over the pairs.
struct TreeBuilder<'a> {
    text: &'a str,
    /// The number of function ids in use, including that of the top level.
    function_count: u32,
    current_depth: usize,
    max_depth: usize,
}

/// Builds the tree from `pairs`, the result of the `program` rule on `tokens`.
pub(super) fn build_tree(mut pairs: Pairs<Rule>, tokens: &Tokens) -> ParseResult<Tree> {
    let mut builder = TreeBuilder {
        text: tokens.text,
        function_count: 1,
        current_depth: 0,
        max_depth: 0,
    };
    let statements = builder.build_statements(take_required(&mut pairs).into_inner())?;
    let comments = tokens.list.iter().filter(|token| token.kind == TokenKind::Comment);
    Ok(Tree {
        body: Block {
            span: Span::new(0, tokens.text.len()),
            statements,
        },
        comments: comments.map(|token| token.span).collect(),
        tokens: tokens.list.clone(),
        bindings: Vec::new(),
        function_count: builder.function_count,
        depth: builder.max_depth,
    })
}

fn get_span(pair: &Pair<Rule>) -> Span {
    let span = pair.as_span();
    Span::new(span.start(), span.end())
}

/// Takes the next of `pairs`, which the grammar guarantees.
fn take_required<'i>(pairs: &mut Pairs<'i, Rule>) -> Pair<'i, Rule> {
    pairs.next().expect("the grammar requires this part")
}

/// Takes the next of `pairs` if it matched `rule`.
fn take_optional<'i>(pairs: &mut Pairs<'i, Rule>, rule: Rule) -> Option<Pair<'i, Rule>> {
    if pairs.peek()?.as_rule() == rule {
        pairs.next()
    } else {
        None
    }
}

fn build_name(pair: Pair<Rule>) -> Name {
    Name {
        span: get_span(&pair),
        binding: BindingId::UNKNOWN,
    }
}

impl TreeBuilder<'_> {
    /// Runs `build` one level deeper. Past [`MAX_NESTING`], it fails at the start of `span`.
    fn build_nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        self.current_depth += 1;
        self.max_depth = self.max_depth.max(self.current_depth);
        if self.current_depth > MAX_NESTING {
            return Err(SyntaxError::NestingTooDeep
                .to_diagnostic(create_span(span.start, span.start + 1))
                .into());
        }
        let result = with_stack(|| build(self));
        self.current_depth -= 1;
        result
    }

    fn build_statements(&mut self, pairs: Pairs<Rule>) -> ParseResult<Vec<Statement>> {
        pairs
            .filter(|pair| pair.as_rule() != Rule::EOI)
            .map(|pair| self.build_statement(pair))
            .collect()
    }

    fn build_block(&mut self, pair: Pair<Rule>) -> ParseResult<Block> {
        self.build_block_from_statements(get_span(&pair), pair.into_inner())
    }

    fn build_block_from_statements(&mut self, span: Span, statements: Pairs<Rule>) -> ParseResult<Block> {
        let statements = self.build_nested(span, |builder| builder.build_statements(statements))?;
        Ok(Block { span, statements })
    }

    fn build_optional_block(&mut self, parts: &mut Pairs<Rule>) -> ParseResult<Option<Block>> {
        take_optional(parts, Rule::block)
            .map(|pair| self.build_block(pair))
            .transpose()
    }

    fn build_optional_expression(&mut self, parts: &mut Pairs<Rule>) -> ParseResult<Option<Expression>> {
        take_optional(parts, Rule::expression)
            .map(|pair| self.build_expression(pair))
            .transpose()
    }

    fn build_statement(&mut self, pair: Pair<Rule>) -> ParseResult<Statement> {
        let span = get_span(&pair);
        let rule = pair.as_rule();
        if rule == Rule::expression {
            let kind = StatementKind::Expression(self.build_expression(pair)?);
            return Ok(Statement { span, kind });
        }

        let mut parts = pair.into_inner();
        let kind = match rule {
            Rule::let_statement => StatementKind::Let {
                name: build_name(take_required(&mut parts)),
                value: self.build_optional_expression(&mut parts)?,
            },
            Rule::return_statement => StatementKind::Return(self.build_optional_expression(&mut parts)?),
            Rule::throw_statement => StatementKind::Throw(self.build_expression(take_required(&mut parts))?),
            Rule::jump if &self.text[span.range()] == "break" => StatementKind::Break,
            Rule::jump => StatementKind::Continue,
            Rule::declaration => StatementKind::Function {
                name: build_name(take_required(&mut parts)),
                function: self.build_function(span, parts)?,
            },
            Rule::while_statement => StatementKind::While {
                condition: self.build_expression(take_required(&mut parts))?,
                body: self.build_block(take_required(&mut parts))?,
            },
            Rule::for_statement => self.build_for_statement(parts)?,
            Rule::if_statement => self.build_if_statement(parts)?,
            Rule::try_statement => self.build_try_statement(span, parts)?,
            _ => unreachable!("{rule:?} is not a statement"),
        };
        Ok(Statement { span, kind })
    }

    fn build_if_statement(&mut self, mut parts: Pairs<Rule>) -> ParseResult<StatementKind> {
        let mut branches = Vec::new();
        while let Some(condition) = self.build_optional_expression(&mut parts)? {
            branches.push((condition, self.build_block(take_required(&mut parts))?));
        }
        let else_block = self.build_optional_block(&mut parts)?;
        Ok(StatementKind::If { branches, else_block })
    }

    fn build_for_statement(&mut self, mut parts: Pairs<Rule>) -> ParseResult<StatementKind> {
        let name = build_name(take_required(&mut parts));
        take_optional(&mut parts, Rule::in_keyword);
        let start = self.build_expression(take_required(&mut parts))?;
        let end = self.build_optional_expression(&mut parts)?;
        let body = self.build_block(take_required(&mut parts))?;
        Ok(match end {
            Some(end) => StatementKind::ForRange {
                name,
                start,
                end: Box::new(end),
                body,
            },
            None => StatementKind::ForEach {
                name,
                list: start,
                body,
            },
        })
    }

    fn build_try_statement(&mut self, span: Span, mut parts: Pairs<Rule>) -> ParseResult<StatementKind> {
        let body = self.build_block(take_required(&mut parts))?;
        let mut catch = None;
        if let Some(catch_pair) = take_optional(&mut parts, Rule::catch_block) {
            let catch_span = get_span(&catch_pair);
            let mut catch_parts = catch_pair.into_inner();
            let parameter = take_optional(&mut catch_parts, Rule::name).map(build_name);
            catch = Some((parameter, self.build_block_from_statements(catch_span, catch_parts)?));
        }
        let finally = self.build_optional_block(&mut parts)?;
        if catch.is_none() && finally.is_none() {
            return Err(SyntaxError::IncompleteTry.to_diagnostic(span).into());
        }
        Ok(StatementKind::Try { body, catch, finally })
    }

    /// Builds the `fn` or `async` block at `span`. `parts` are its parameters, if it has any, and its block.
    fn build_function(&mut self, span: Span, mut parts: Pairs<Rule>) -> ParseResult<Box<Function>> {
        let parameters = match take_optional(&mut parts, Rule::parameters) {
            Some(list) => list.into_inner().map(build_name).collect(),
            None => Vec::new(),
        };
        let block = take_required(&mut parts);
        self.define_function(span, parameters, get_span(&block), block.into_inner())
            .map(Box::new)
    }

    fn build_callback(&mut self, pair: Pair<Rule>) -> ParseResult<Function> {
        let span = get_span(&pair);
        let brace_offset = pair.as_str().find('{').expect("a callback has braces");
        let body_span = create_span(span.start + brace_offset as u32, span.end);
        let mut parts = pair.into_inner();
        let mut parameters = Vec::new();
        while let Some(parameter) = take_optional(&mut parts, Rule::name) {
            parameters.push(build_name(parameter));
        }
        self.define_function(span, parameters, body_span, parts)
    }

    /// Gives the function at `span` the next id, and builds its body from `statements`.
    fn define_function(
        &mut self,
        span: Span,
        parameters: Vec<Name>,
        body_span: Span,
        statements: Pairs<Rule>,
    ) -> ParseResult<Function> {
        let id = FunctionId(self.function_count);
        self.function_count += 1;
        Ok(Function {
            id,
            span,
            is_async: self.text[span.range()].starts_with("async"),
            parameters,
            body: self.build_block_from_statements(body_span, statements)?,
            captures: Vec::new(),
        })
    }
}

//! JavaScript's keywords, operators and arrow functions.

use super::{JsScanner, create_error, report_equivalent, report_no_equivalent};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::errors::{create_insertion, create_replacement, create_span};
use crate::dsl::syntax::tokens::TokenKind;

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

impl JsScanner<'_> {
    /// Reports the token at `index`, if it belongs to a JavaScript construct other than a call or a loop header.
    pub(super) fn report_construct(&self, index: usize) -> Option<Diagnostic> {
        let token_text = self.token_text(index);
        let span = self.get_span(index, index);
        let is_free = self.is_free(index);
        let has_operand = matches!(
            self.tokens.token_kind(index + 1),
            Some(TokenKind::Name | TokenKind::Keyword | TokenKind::Text)
        );
        let has_inline_operand = has_operand && !self.starts_line(index + 1);
        let has_parentheses = self.token_text(index + 1) == "(";
        let hint = match token_text {
            "===" => self.report_token_replacement(index, "=="),
            "!==" => self.report_token_replacement(index, "!="),
            "++" | "--" => self.report_update(index)?,
            "=>" => self.report_arrow_function(index)?,
            "catch" if is_free => self.report_catch_parameter(index)?,
            "const" | "var" if is_free && has_inline_operand => self.report_declaration(index, "let"),
            "function" if is_free && (has_operand || has_parentheses) => self.report_declaration(index, "fn"),
            "of" if self.token_text(index.wrapping_sub(2)) == "for" => self.report_token_replacement(index, "in"),
            "class" | "import" | "export" | "typeof" | "yield" if is_free && has_inline_operand => {
                create_error(span, format!("`.loop` has no `{token_text}`"))
                    .with_help("For all of JavaScript, save the program as a `.js` file.")
            }
            "require" if is_free && has_parentheses => {
                create_error(span, "`.loop` has no `require`").with_help("`readFile` and the other words are built in.")
            }
            _ if token_text.starts_with(CURLY_QUOTES) => report_curly_quotes(token_text, span),
            _ => return None,
        };
        Some(hint)
    }

    fn report_token_replacement(&self, index: usize, replacement: &str) -> Diagnostic {
        let span = self.get_span(index, index);
        report_equivalent(
            span,
            self.token_text(index),
            replacement,
            Some(create_replacement(span, replacement)),
        )
    }

    /// Reports the `const`, `var` or `function` at `index`, which `keyword` replaces if the scoping stays the same.
    fn report_declaration(&self, index: usize, keyword: &str) -> Diagnostic {
        let name_index = index + 1;
        let is_unbraced_body = self.get_previous(index) == "else"
            || self.get_previous(index) == ")" && !self.starts_line(index)
            || !self.is_at_statement_level(index);
        let result = match self.token_text(index) {
            "const" => self.check_constant(name_index),
            "var" if is_unbraced_body => Err("a `let` here would not be visible after this statement".to_owned()),
            "var" => self.check_block_scoping(name_index, self.get_function_range(name_index)),
            _ if self.is_name(name_index) && self.is_at_statement_level(index) => self.check_function_scope(name_index),
            _ => Ok(()),
        };
        match result {
            Ok(()) => self.report_token_replacement(index, keyword),
            Err(reason) => report_no_equivalent(self.get_span(index, index), self.token_text(index), &reason),
        }
    }

    /// Reports a `catch (e) {` that starts at `index`.
    fn report_catch_parameter(&self, index: usize) -> Option<Diagnostic> {
        let close = self.find_closing_bracket(index + 1, "(")?;
        if close != index + 3 || self.token_text(close + 1) != "{" {
            return None;
        }
        let span = self.get_span(index, close + 1);
        let name = self.token_text(index + 2);
        let header = format!("catch {{ {name} =>");
        let edits = create_replacement(span, &header);
        Some(report_equivalent(
            span,
            &format!("catch ({name}) {{ … }}"),
            &format!("{header} … }}"),
            Some(edits),
        ))
    }

    /// Reports the arrow function whose `=>` is at `arrow`. The `{ a => … }` of a `.loop` callback is not one.
    fn report_arrow_function(&self, arrow: usize) -> Option<Diagnostic> {
        let parameters_end = arrow.checked_sub(1)?;
        let parameters_start = match self.tokens.list[parameters_end].matching_bracket() {
            Some(open) if self.token_text(parameters_end) == ")" => open,
            _ => parameters_end,
        };
        let has_parentheses = parameters_start < parameters_end;
        let previous_text = self.get_previous(parameters_start);
        let span = self.get_span(parameters_start, arrow);

        if has_parentheses && previous_text == "{" {
            let names = self.get_text(parameters_start, parameters_end).trim_matches(['(', ')']);
            let replacement = if names.is_empty() {
                String::new()
            } else {
                format!("{names} =>")
            };
            let edits = create_replacement(span, &replacement);
            return Some(report_equivalent(span, "{ (a, b) => … }", "{ a, b => … }", Some(edits)));
        }
        if !has_parentheses && !matches!(previous_text, "=" | "(" | "return" | "async") {
            return None;
        }

        let function = self.parse_function(parameters_start, self.find_expression_end(arrow + 1)?)?;
        let header = format!("fn ({}) {{", function.parameters);
        let edits = if function.is_block {
            create_replacement(self.get_span(parameters_start, function.body_index), &header)
        } else {
            let (prefix, suffix) = if self.needs_parentheses(&function) {
                ("(", ") }")
            } else {
                ("", " }")
            };
            let body_span = self.get_span(function.body_index, function.last_index);
            // The replaced text reaches the body, because a line break after `return` would end the statement.
            let header_edit = create_replacement(
                create_span(span.start, body_span.start),
                &format!("{header} return {prefix}"),
            );
            [header_edit, create_insertion(body_span.end, suffix)].concat()
        };
        Some(report_equivalent(
            span,
            "(a) => { … }",
            &format!("{header} … }}"),
            Some(edits),
        ))
    }
}

fn report_curly_quotes(token_text: &str, span: Span) -> Diagnostic {
    let content =
        token_text.trim_matches(|character| CURLY_QUOTES.contains(&character) || matches!(character, '"' | '\''));
    let literal = format!("\"{}\"", content.replace('"', "\\\""));
    Diagnostic::error(
        DiagnosticCode::InvalidLiteral,
        span,
        "Curly quotes do not make a string",
    )
    .with_label("a word processor or a web page bent these quotes")
    .with_fix("Use straight quotes: \"…\"", create_replacement(span, &literal))
}

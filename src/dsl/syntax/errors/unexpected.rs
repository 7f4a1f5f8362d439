//! The diagnostic for the token at which the grammar failed, chosen from the tokens around it.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{
    KEEP_JAVASCRIPT, SyntaxError, add_suggestion, create_insertion, create_replacement, create_span,
    find_closest_match, truncate_text,
};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::Builtin;
use crate::dsl::syntax::grammar::Rule;
use crate::dsl::syntax::tokens::{KEYWORDS, TokenKind, Tokens};
use crate::runtime::Primitive;

/// A parse failure. A `distance` in its methods counts tokens from the unexpected one, and is negative before it.
struct ParseFailure<'a> {
    /// The tokens without trivia.
    tokens: Tokens<'a>,
    /// The index of the unexpected token. At the end of the text it is the number of tokens.
    token_index: usize,
    expected_rules: &'a [Rule],
}

/// Reports the `error` that pest gave for `tokens`.
pub(crate) fn report_unexpected_token(tokens: &Tokens, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return SyntaxError::NestingTooDeep.to_diagnostic(Span::NONE);
    };
    let tokens = tokens.filter_tokens(|token| !token.is_trivia());
    let failure = ParseFailure {
        token_index: tokens.find_token_index(offset),
        tokens,
        expected_rules: positives,
    };
    failure
        .report_reserved_name()
        .or_else(|| failure.report_missing_braces())
        .or_else(|| failure.report_misspelt_keyword())
        .or_else(|| failure.report_misplaced_token())
        .unwrap_or_else(|| failure.report_expected_rule())
}

fn create_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(DiagnosticCode::UnexpectedToken, span, message)
}

/// Returns a help that shows the syntax of the construct that starts with `keyword`.
fn get_syntax_help(keyword: &str) -> Option<String> {
    let example = match keyword {
        "let" => "let name = value",
        "fn" => "fn name(a, b) { … }",
        "if" | "else" => "if a { … } else if b { … } else { … }",
        "while" => "while condition { … }",
        "for" | "in" => "for i in 0..3 { … }` or `for x in list { … }",
        "try" => "try { … } catch { e => … } finally { … }",
        "new" => "new promise { resolve, reject => … }",
        "thenable" => "thenable { resolve, reject => … }",
        "async" => "async { … }` or `async fn name() { … }",
        "on" => "on exit { … }",
        "log" => "log a, b",
        "await" => "await value",
        "timeout" | "interval" => &format!("{keyword} 10 {{ … }}"),
        "then" | "catch" | "finally" => &format!("promise {{ … }} {keyword} {{ … }}"),
        _ if Primitive::from_keyword(keyword).is_some() => &format!("{keyword} {{ … }}"),
        _ => return None,
    };
    Some(format!("Write it like this: `{example}`"))
}

impl ParseFailure<'_> {
    fn get_text(&self, distance: isize) -> &str {
        self.tokens.token_text(self.token_index.wrapping_add_signed(distance))
    }

    fn get_kind(&self, distance: isize) -> Option<TokenKind> {
        self.tokens.token_kind(self.token_index.wrapping_add_signed(distance))
    }

    /// Returns the span of the token at `distance`. A line break cannot be underlined, so it gives the token before.
    fn get_span(&self, distance: isize) -> Span {
        let end_index = (self.token_index.saturating_add_signed(distance) + 1).min(self.tokens.list.len());
        let token = self.tokens.list[..end_index]
            .iter()
            .rfind(|token| token.kind != TokenKind::Newline);
        token.map_or(Span::NONE, |token| token.span)
    }

    fn is_expected(&self, rule: Rule) -> bool {
        self.expected_rules.contains(&rule)
    }

    /// Describes the unexpected token for a message.
    fn describe_token(&self) -> String {
        match self.get_kind(0) {
            None => "the end of the file".into(),
            Some(TokenKind::Newline) => "the end of the line".into(),
            Some(TokenKind::Close | TokenKind::Middle) => format!("`{}`", &self.get_text(0)[..1]),
            _ => format!("`{}`", truncate_text(self.get_text(0))),
        }
    }

    /// Returns the indices of the earlier tokens in the same statement or list item, last first, skipping brackets.
    fn iter_preceding_tokens(&self) -> impl Iterator<Item = usize> {
        let get_previous = |index: &usize| {
            let previous_index = index.checked_sub(1)?;
            let token = self.tokens.list.get(previous_index)?;
            if matches!(token.kind, TokenKind::Open | TokenKind::Middle | TokenKind::Newline)
                || matches!(self.tokens.token_text(previous_index), ";" | "=>")
            {
                return None;
            }
            Some(token.matching_bracket().unwrap_or(previous_index))
        };
        std::iter::successors(get_previous(&self.token_index), get_previous)
    }

    fn is_statement_start(&self) -> bool {
        self.iter_preceding_tokens().next().is_none()
    }

    /// Returns the index of the nearest earlier keyword that starts a construct.
    fn find_construct_keyword(&self) -> Option<usize> {
        self.iter_preceding_tokens().find(|index| {
            self.tokens.token_kind(*index) == Some(TokenKind::Keyword)
                && get_syntax_help(self.tokens.token_text(*index)).is_some()
        })
    }

    /// Returns the distance to the last token of the statement, unless the statement has already ended.
    fn find_statement_end(&self) -> Option<isize> {
        let mut index = self.token_index;
        while !matches!(
            self.tokens.token_kind(index),
            None | Some(TokenKind::Newline | TokenKind::Close | TokenKind::Middle)
        ) && !matches!(
            self.tokens.token_text(index),
            ";" | "else" | "then" | "catch" | "finally"
        ) {
            index = self.tokens.list[index].matching_bracket().unwrap_or(index) + 1;
        }
        let distance = index.checked_sub(self.token_index + 1)?;
        Some(distance as isize)
    }

    /// Sets the help of `error` to the syntax of the construct whose keyword is at `keyword_index`.
    fn add_syntax_help(&self, mut error: Diagnostic, keyword_index: Option<usize>) -> Diagnostic {
        error.help = keyword_index.and_then(|index| get_syntax_help(self.tokens.token_text(index)));
        error
    }

    fn report_reserved_name(&self) -> Option<Diagnostic> {
        let is_declaration = matches!(self.get_text(-1), "let" | "fn" | "for") || self.expected_rules == [Rule::name];
        let distance = match (self.get_kind(-1), self.get_kind(0)) {
            (_, Some(TokenKind::Keyword)) if is_declaration || self.get_text(1) == "=>" => 0,
            (Some(TokenKind::Keyword), _)
                if matches!(self.get_text(0), "=" | "=>" | ",") && self.get_text(-1) != "let" =>
            {
                -1
            }
            _ => return None,
        };
        let keyword = self.get_text(distance);
        let message = format!("`{keyword}` is a reserved word, so it cannot be a name");
        let help = format!(
            "Choose another name, such as `my{}{}`.",
            keyword[..1].to_uppercase(),
            &keyword[1..]
        );
        Some(create_error(self.get_span(distance), message).with_help(help))
    }

    fn report_missing_braces(&self) -> Option<Diagnostic> {
        let is_block = self.is_expected(Rule::block) || self.is_expected(Rule::catch_block);
        if !is_block && !self.is_expected(Rule::callback) {
            return None;
        }
        let keyword_index = self.find_construct_keyword()?;
        let keyword = match self.tokens.token_text(keyword_index) {
            "in" => "for",
            keyword => keyword,
        };
        let body_kind = if is_block { "a block" } else { "a callback" };
        let error = create_error(self.get_span(0), format!("`{keyword}` needs {body_kind} in braces"))
            .with_label(format!("expected `{{`, but found {}", self.describe_token()));

        let next_distance = (0..).find(|distance| self.get_kind(*distance) != Some(TokenKind::Newline))?;
        if self.get_text(next_distance) == "{" {
            let gap = create_span(self.get_span(-1).end, self.get_span(next_distance).start);
            let error = error.with_label("the `{` must be on this line");
            let has_comment = !self.tokens.text[gap.range()].trim().is_empty();
            return Some(if has_comment {
                error
            } else {
                error.with_fix("Move the `{` up", create_replacement(gap, " "))
            });
        }

        let Some(last_distance) = self.find_unbraced_body_end(keyword_index, is_block) else {
            return Some(self.add_syntax_help(error, Some(keyword_index)));
        };
        let body_span = self
            .get_span(last_distance.min(0))
            .extend_to(self.get_span(last_distance));
        let is_function_name = !is_block && last_distance <= 0 && self.get_kind(last_distance) == Some(TokenKind::Name);
        let (prefix, suffix) = match keyword {
            _ if !is_function_name => ("{ ", " }"),
            "then" | "catch" if self.get_text(last_distance) == "value" => ("{ result => return ", "(result) }"),
            "then" | "catch" => ("{ value => return ", "(value) }"),
            _ => ("{ ", "() }"),
        };
        Some(self.add_wrapping_fix(error, body_span, prefix, suffix))
    }

    /// Returns the distance to the last token of the body of the construct at `keyword_index`, if braces can go around it.
    fn find_unbraced_body_end(&self, keyword_index: usize, is_block: bool) -> Option<isize> {
        if self.get_text(0) == "," {
            return None;
        }
        let Some(last_distance) = self.find_statement_end() else {
            // A single name after `timeout` was parsed as its delay.
            let follows_name =
                !is_block && self.get_kind(-1) == Some(TokenKind::Name) && self.token_index == keyword_index + 2;
            return if follows_name { Some(-1) } else { None };
        };
        // An `else` belongs to the nearest `if`, and braces around that `if` would pass it to the outer one.
        if is_block && (0..=last_distance).any(|distance| self.get_text(distance) == "if") {
            return None;
        }
        Some(last_distance)
    }

    /// Adds to `error` a fix that puts `prefix` and `suffix` around `body_span`.
    fn add_wrapping_fix(&self, error: Diagnostic, body_span: Span, prefix: &str, suffix: &str) -> Diagnostic {
        let previous_index = self.tokens.find_token_index(body_span.start as usize).wrapping_sub(1);
        let keyword = match self.tokens.token_kind(previous_index) {
            Some(TokenKind::Keyword) => format!("{} ", self.tokens.token_text(previous_index)),
            _ => String::new(),
        };
        let body = truncate_text(&self.tokens.text[body_span.range()]);
        let edits = [
            create_insertion(body_span.start, prefix),
            create_insertion(body_span.end, suffix),
        ]
        .concat();
        error.with_fix(format!("Write `{keyword}{prefix}{body}{suffix}`"), edits)
    }

    /// Reports a name in the position of a keyword, as in `timout 5 { … }` or `busy 5`.
    fn report_misspelt_keyword(&self) -> Option<Diagnostic> {
        let is_variable =
            |distance| self.get_kind(distance) == Some(TokenKind::Name) && self.get_text(distance - 1) != ".";
        let distance = if is_variable(-1) {
            let is_operand = matches!(
                self.get_kind(0),
                Some(TokenKind::Name | TokenKind::Keyword | TokenKind::Number | TokenKind::Text)
            );
            if !is_operand && self.get_text(0) != "{" || matches!(self.get_text(-2), "let" | "for" | "fn") {
                return None;
            }
            if is_operand && Builtin::from_name(self.get_text(-1)).is_some() {
                return self.report_missing_parentheses();
            }
            -1
        } else if is_variable(0) && self.get_text(1) == "{" {
            0
        } else {
            return None;
        };

        let name = self.get_text(distance);
        let suggestion = find_closest_match(name, KEYWORDS.iter().copied());
        let is_keyword_position = self.get_text(0) == "{" && self.iter_preceding_tokens().count() == 1;
        if suggestion.is_none() && !is_keyword_position {
            return None;
        }
        let error = create_error(
            self.get_span(distance),
            format!("`{}` is not a word of `.loop`", truncate_text(name)),
        )
        .with_help("A callback follows a word such as `timeout`, `immediate`, `tick` or `promise`.");
        Some(add_suggestion(error, suggestion))
    }

    /// Reports a built-in function that is directly followed by its argument.
    fn report_missing_parentheses(&self) -> Option<Diagnostic> {
        let name = self.get_text(-1);
        let name_span = self.get_span(-1);
        let argument_end = self.get_span(self.find_statement_end()?).end;
        let gap = create_span(name_span.end, self.get_span(0).start);
        let edits = [create_replacement(gap, "("), create_insertion(argument_end, ")")].concat();
        let message = format!("`{name}` is a function, so its argument goes in parentheses");
        Some(create_error(name_span, message).with_fix(format!("Write `{name}(…)`"), edits))
    }

    /// Reports a token that has a specific explanation wherever it is unexpected.
    fn report_misplaced_token(&self) -> Option<Diagnostic> {
        let token_text = self.get_text(0);
        let span = self.get_span(0);
        let report = |message: &str| create_error(span, message);
        let report_with_syntax = |message: &str| self.add_syntax_help(report(message), Some(self.token_index));
        let follows_operand = self.tokens.ends_operand(self.token_index.wrapping_sub(1));
        let error = match token_text {
            "{" if self.is_statement_start() || self.is_expected(Rule::expression) && self.get_text(-1) != ".." => {
                let help = "They follow a word such as `tick`, `if` or `fn`. `.loop` has no objects: use a list, or a `.js` file.";
                report("Braces cannot stand alone").with_help(help)
            }
            "else" => report_with_syntax("This `else` does not follow the block of an `if`"),
            "then" | "catch" | "finally" if !self.is_expected(Rule::handler) => {
                report_with_syntax(&format!("This `{token_text}` does not follow a promise"))
            }
            "=>" => report("Only a callback names its parameters with `=>`")
                .with_help("They come first in its braces: `readFile { err, data => … }`. A `catch` block has one."),
            "?" | ":" => {
                report(&format!("`.loop` has no `{token_text}`")).with_help("Choose with `if a { … } else { … }`.")
            }
            "**" | "??" | "?." | "^" | "~" => report(&format!("`.loop` has no `{token_text}` operator"))
                .with_help("For all of JavaScript, save the program as a `.js` file."),
            "&" | "|" => report(&format!("`.loop` has no bitwise `{token_text}` operator")).with_help(format!(
                "The logical operator is `{token_text}{token_text}`. {KEEP_JAVASCRIPT}"
            )),
            "." if self.get_kind(1) == Some(TokenKind::Number) && !follows_operand => {
                report("A number starts with a digit").with_fix("Add a 0", create_insertion(span.start, "0"))
            }
            "." if !self.is_statement_start() => report("Expected a property's name after this `.`"),
            "+" | "*" | "/" | "%" | "&&" | "||" | "==" | "!=" | "<" | ">"
                if self.get_kind(-1) == Some(TokenKind::Newline) =>
            {
                report(&format!("A line cannot start with `{token_text}`"))
                    .with_help("Put it at the end of the line before.")
            }
            _ => {
                let character = token_text.chars().next()?;
                if self.get_kind(0) != Some(TokenKind::Symbol) || character.is_ascii_graphic() {
                    return None;
                }
                report(&format!(
                    "The character U+{:04X} has no meaning here",
                    u32::from(character)
                ))
                .with_fix("Remove it", create_replacement(span, ""))
            }
        };
        Some(error)
    }

    /// Reports that `expected` should be in the position of the unexpected token.
    fn report_expected(&self, expected: &str) -> Diagnostic {
        create_error(
            self.get_span(0),
            format!("Expected {expected}, but found {}", self.describe_token()),
        )
    }

    /// Reports what the grammar expected, when there is no more specific explanation.
    fn report_expected_rule(&self) -> Diagnostic {
        if self.is_expected(Rule::operator)
            || self.is_expected(Rule::statement_end) && !self.is_expected(Rule::expression)
        {
            return self.report_token_after_operand();
        }
        let previous_text = self.get_text(-1);
        let expected = match self.expected_rules {
            [Rule::name] => "a name",
            [Rule::in_keyword] => "`in`",
            [Rule::event] => "the name of an event",
            [Rule::parameters] | [Rule::parameters, Rule::name] | [Rule::name, Rule::parameters] => {
                "names in parentheses, with commas between them"
            }
            _ if matches!(self.get_text(0), "new" | "async" | "fn") => {
                let error = create_error(
                    self.get_span(0),
                    format!("This {} is not complete", self.describe_token()),
                );
                return self.add_syntax_help(error, Some(self.token_index));
            }
            _ if !self.is_statement_start() => &format!("a value after `{}`", truncate_text(previous_text)),
            _ if matches!(previous_text, "(" | "[") || previous_text.ends_with("${") => "a value",
            _ => "a statement",
        };
        self.add_syntax_help(self.report_expected(expected), self.find_construct_keyword())
    }

    /// Reports a token that follows a complete operand.
    fn report_token_after_operand(&self) -> Diagnostic {
        let is_operand = matches!(
            self.get_kind(0),
            Some(TokenKind::Name | TokenKind::Number | TokenKind::Text)
        );
        let keyword_index = self.find_construct_keyword();
        let is_in_log = keyword_index.is_some_and(|index| self.tokens.token_text(index) == "log");
        let is_in_brackets = !self.is_expected(Rule::statement_end);
        let operand_end = self.get_span(-1).end;
        if is_operand && (is_in_log || is_in_brackets) {
            self.report_expected("a comma or an operator")
                .with_fix("Add a comma", create_insertion(operand_end, ","))
        } else if is_in_brackets {
            self.report_expected("a closing bracket")
        } else if is_operand || self.get_kind(0) == Some(TokenKind::Keyword) {
            self.report_expected("the end of the statement")
                .with_fix("Separate the two with `;`", create_insertion(operand_end, ";"))
        } else {
            self.add_syntax_help(self.report_expected("the end of the statement"), keyword_index)
        }
    }
}

//! Diagnostics for brackets, quotes and comments that are not closed.

use super::{create_insertion, create_replacement, get_prefix_span};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::tokens::{TokenKind, Tokens, get_closing_bracket};

fn create_error(span: Span, message: String) -> Diagnostic {
    Diagnostic::error(DiagnosticCode::UnbalancedDelimiter, span, message)
}

/// Reports the unclosed string, template or comment at `index`.
pub(crate) fn report_unclosed_literal(tokens: &Tokens, index: usize) -> Diagnostic {
    let span = tokens.list[index].span;
    let token_text = tokens.token_text(index);
    let (literal_kind, delimiter) = match &token_text[..1] {
        "/" => ("comment", "*/"),
        "`" | "}" => ("template", "`"),
        quote => ("string", quote),
    };
    let first_line = token_text.lines().next().unwrap_or_default().trim_end();
    let error = create_error(
        get_prefix_span(span, first_line),
        format!("This {literal_kind} is never closed"),
    );

    if literal_kind == "string"
        && let Some((offset, curly_quote)) = first_line.match_indices(['”', '“', '’', '‘']).next_back()
    {
        let quote_start = span.range().start + offset;
        let edits = create_replacement(Span::new(quote_start, quote_start + curly_quote.len()), delimiter);
        return error
            .with_label("a curly quote does not close it")
            .with_fix("Use a straight quote", edits);
    }

    // Brackets at the end of the line most likely close the code around the string.
    let content_length = first_line.trim_end_matches([' ', ')', '}', ']', ';']).len().max(1);
    let edits = create_insertion(span.start + content_length as u32, delimiter);
    error
        .with_label("it starts here")
        .with_fix(format!("Close it with {delimiter}"), edits)
}

/// Reports the most likely cause of the imbalance in `tokens`, which must have an unmatched bracket.
pub(crate) fn report_unbalanced_brackets(tokens: &Tokens) -> Diagnostic {
    // The index of each open bracket, and the indentation of its line.
    let mut open_brackets = Vec::new();
    // The first bracket whose match is indented less than itself, and so was meant for an outer bracket.
    let mut misaligned_bracket = None;
    let mut indentation = 0;
    for (index, token) in tokens.list.iter().enumerate() {
        if index > 0 && tokens.token_kind(index - 1) == Some(TokenKind::Newline) {
            indentation = get_leading_whitespace(&tokens.text[tokens.list[index - 1].span.end as usize..]).len();
        }
        match token.kind {
            TokenKind::Open => open_brackets.push((index, indentation)),
            TokenKind::Close => {
                let Some((open_index, open_indentation)) = open_brackets.pop() else {
                    return report_extra_bracket(tokens, index);
                };
                if token.matching_bracket() != Some(open_index) {
                    return report_mismatched_bracket(tokens, open_index, index);
                }
                if indentation < open_indentation {
                    misaligned_bracket.get_or_insert(open_index);
                }
            }
            _ => {}
        }
    }
    let (innermost_index, _) = open_brackets
        .pop()
        .expect("every closing bracket matched, so an opening one did not");
    report_unclosed_bracket(tokens, misaligned_bracket.unwrap_or(innermost_index))
}

/// Returns the opening bracket at `index` as a message shows it, and the character that closes it.
fn describe_bracket<'a>(tokens: &Tokens<'a>, index: usize) -> (&'a str, char) {
    let token_text = tokens.token_text(index);
    match get_closing_bracket(token_text) {
        '`' => ("${", '}'),
        closing_bracket => (token_text, closing_bracket),
    }
}

fn report_extra_bracket(tokens: &Tokens, index: usize) -> Diagnostic {
    let span = tokens.list[index].span;
    create_error(
        span,
        format!("This `{}` closes nothing", &tokens.token_text(index)[..1]),
    )
    .with_fix("Remove it", create_replacement(span, ""))
}

fn report_mismatched_bracket(tokens: &Tokens, open_index: usize, close_index: usize) -> Diagnostic {
    if tokens.list[open_index].matching_bracket().is_some() {
        return report_extra_bracket(tokens, close_index);
    }
    let (opening_bracket, expected_bracket) = describe_bracket(tokens, open_index);
    let span = tokens.list[close_index].span;
    let actual_bracket = &tokens.token_text(close_index)[..1];
    let error = create_error(
        span,
        format!("Expected `{expected_bracket}`, but found `{actual_bracket}`"),
    )
    .with_related(
        tokens.list[open_index].span,
        format!("this `{opening_bracket}` is still open"),
    );

    let count_tokens = |kind| tokens.list.iter().filter(|token| token.kind == kind).count();
    let expected_bracket = expected_bracket.to_string();
    if count_tokens(TokenKind::Open) == count_tokens(TokenKind::Close) {
        return error.with_fix(
            format!("Change it to `{expected_bracket}`"),
            create_replacement(span, &expected_bracket),
        );
    }
    let previous_token = tokens.list[..close_index].iter().rfind(|token| token.is_significant());
    let offset = previous_token.map_or(span.start, |token| token.span.end);
    error.with_fix(
        format!("Add the `{expected_bracket}`"),
        create_insertion(offset, &expected_bracket),
    )
}

fn report_unclosed_bracket(tokens: &Tokens, open_index: usize) -> Diagnostic {
    let (opening_bracket, closing_bracket) = describe_bracket(tokens, open_index);
    let span = tokens.list[open_index].span;
    let indentation = get_line_indentation(tokens.text, span.start);

    // It most likely ends before the next line that is not indented further than its own.
    let mut last_index = open_index;
    let mut is_multiline = false;
    let mut starts_line = false;
    for (index, token) in tokens.list.iter().enumerate().skip(open_index + 1) {
        if token.kind == TokenKind::Newline {
            starts_line = true;
        } else if !token.is_trivia() {
            if starts_line && get_line_indentation(tokens.text, token.span.start).len() <= indentation.len() {
                break;
            }
            is_multiline |= starts_line;
            starts_line = false;
            last_index = index;
        }
    }

    let inserted_text = match closing_bracket {
        '}' if is_multiline => format!("\n{indentation}}}"),
        '}' => " }".to_owned(),
        _ => closing_bracket.to_string(),
    };
    let edits = create_insertion(tokens.list[last_index].span.end, &inserted_text);
    create_error(span, format!("This `{opening_bracket}` is never closed"))
        .with_label(format!("it needs a `{closing_bracket}`"))
        .with_fix(format!("Add the `{closing_bracket}`"), edits)
}

/// Returns the indentation of the line of `text` that contains `offset`.
fn get_line_indentation(text: &str, offset: u32) -> &str {
    let line_start = text[..offset as usize]
        .rfind('\n')
        .map_or(0, |newline_offset| newline_offset + 1);
    get_leading_whitespace(&text[line_start..])
}

fn get_leading_whitespace(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
}

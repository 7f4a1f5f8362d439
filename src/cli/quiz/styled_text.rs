//! Converts source listings and feedback to styled ratatui rows, wrapped to a width.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::ansi_text::sanitize_source_line;
use crate::cli::terminal::escape_controls;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::quiz::{Listing, Paragraph, ParagraphStyle};
use crate::runtime::{PRIMITIVES, Primitive};

/// The JavaScript keywords that the `.loop` lexer classifies as names.
const JAVASCRIPT_KEYWORDS: &[&str] = &[
    "const", "var", "function", "class", "import", "export", "from", "of", "yield", "typeof", "extends", "this",
];
/// The additional indentation of the continuation rows of a wrapped source line.
const HANGING_INDENT: usize = 4;
const MIN_LINE_NUMBER_WIDTH: usize = 2;
const GUTTER_SEPARATOR_WIDTH: usize = 2;

/// Returns `listing` with line numbers and syntax highlighting, wrapped to `width` columns so that nothing is clipped.
///
/// The gutter of each line in `highlighted_line_numbers` is highlighted.
pub(super) fn build_source_rows(
    listing: &Listing,
    highlighted_line_numbers: &[usize],
    width: usize,
) -> Vec<Line<'static>> {
    let max_line_number = listing.line_numbers.last().copied().unwrap_or(1);
    let number_width = max_line_number.to_string().len().max(MIN_LINE_NUMBER_WIDTH);
    let gutter_width = number_width + GUTTER_SEPARATOR_WIDTH;
    let text_width = width.saturating_sub(gutter_width).max(2 * HANGING_INDENT);

    let mut rows = Vec::new();
    for ((line_number, line), spans) in listing.iter_lines().zip(highlight_syntax(&listing.text)) {
        let sanitized_line = sanitize_source_line(line);
        let line_indent = sanitized_line.len() - sanitized_line.trim_start_matches(' ').len();
        let continuation_indent = (line_indent + HANGING_INDENT).min(text_width / 2);
        for (row_index, row_spans) in wrap_spans(spans, text_width, continuation_indent)
            .into_iter()
            .enumerate()
        {
            let number_label = match row_index {
                0 => format!("{line_number:>number_width$}"),
                _ => " ".repeat(number_width),
            };
            let mut row = if highlighted_line_numbers.contains(&line_number) {
                vec![number_label.yellow().bold(), "▌ ".yellow()]
            } else {
                vec![number_label.dim(), "  ".into()]
            };
            row.extend(row_spans);
            rows.push(Line::from(row));
        }
    }
    rows
}

/// Returns the styled spans of each line of `source_text`.
fn highlight_syntax(source_text: &str) -> Vec<Vec<Span<'static>>> {
    let mut lines = Vec::new();
    let mut current_line = Vec::new();
    let mut append_text = |text: &str, style: Style| {
        for (index, segment) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut current_line));
            }
            current_line.push(Span::styled(sanitize_source_line(segment), style));
        }
    };

    let mut copied_offset = 0;
    for token in &Tokens::tokenize(source_text).list {
        let range = token.span.range();
        let token_text = &source_text[range.clone()];
        append_text(&source_text[copied_offset..range.start], Style::new());
        append_text(token_text, get_token_style(token.kind, token_text));
        copied_offset = range.end;
    }
    append_text(&source_text[copied_offset..], Style::new());
    lines.push(current_line);
    lines
}

fn get_token_style(kind: TokenKind, token_text: &str) -> Style {
    match kind {
        TokenKind::Name | TokenKind::Keyword if is_primitive_name(token_text) => Style::new().cyan().bold(),
        TokenKind::Keyword if token_text != "log" => Style::new().magenta(),
        TokenKind::Name if JAVASCRIPT_KEYWORDS.contains(&token_text) => Style::new().magenta(),
        TokenKind::Text | TokenKind::Middle => Style::new().green(),
        TokenKind::Open | TokenKind::Close if token_text.contains('`') => Style::new().green(),
        TokenKind::Number => Style::new().yellow(),
        TokenKind::Comment => Style::new().dim(),
        _ => Style::new(),
    }
}

/// Returns whether `token_text` names a scheduling primitive, in `.loop` or in JavaScript.
fn is_primitive_name(token_text: &str) -> bool {
    if Primitive::from_keyword(token_text).is_some() {
        return true;
    }
    PRIMITIVES.iter().any(|info| {
        let unqualified_name = info.javascript_name.rsplit('.').next();
        info.primitive != Primitive::Adopt && unqualified_name == Some(token_text)
    })
}

/// Returns `paragraphs` with styled labels and code spans, wrapped to `width` columns.
pub(super) fn build_feedback_rows(paragraphs: &[Paragraph], width: usize) -> Vec<Line<'static>> {
    let mut rows = Vec::new();
    for paragraph in paragraphs {
        let label_style = match paragraph.style {
            ParagraphStyle::Success => Style::new().green().bold(),
            ParagraphStyle::Error => Style::new().red().bold(),
            ParagraphStyle::Notice => Style::new().yellow().bold(),
            ParagraphStyle::Explanation => Style::new().cyan().bold(),
            ParagraphStyle::Detail => Style::new().dim(),
        };
        let indent = if paragraph.style == ParagraphStyle::Detail {
            "  "
        } else {
            ""
        };
        let separator = if paragraph.label.is_empty() { "" } else { " " };
        let label = format!("{indent}{}{separator}", paragraph.label);

        let mut spans = vec![Span::styled(label, label_style)];
        spans.extend(highlight_code_spans(&escape_controls(&paragraph.text)));
        rows.extend(wrap_spans(spans, width, 2 * indent.len()).into_iter().map(Line::from));
    }
    rows
}

/// Replaces each pair of backticks in `text` with a colour. Text with an unpaired backtick is unchanged.
fn highlight_code_spans(text: &str) -> Vec<Span<'static>> {
    if text.matches('`').count() % 2 == 1 {
        return vec![Span::raw(text.to_owned())];
    }
    let mut spans = Vec::new();
    for (index, segment) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        let style = if is_code { Style::new().cyan() } else { Style::new() };
        spans.push(Span::styled(segment.to_owned(), style));
    }
    spans
}

/// Wraps `spans` to `width` columns, where `textwrap` wraps their text, and indents the continuation rows.
fn wrap_spans(spans: Vec<Span<'static>>, width: usize, continuation_indent: usize) -> Vec<Vec<Span<'static>>> {
    let full_text: String = spans.iter().map(|span| span.content.as_ref()).collect();
    if full_text.width() <= width {
        return vec![spans];
    }
    let indent = " ".repeat(continuation_indent);
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);

    // Wrapping inserts and removes only spaces, so the other characters keep their sequence of styles.
    let mut non_space_styles = spans.iter().flat_map(|span| {
        let character_count = span.content.chars().filter(|character| *character != ' ').count();
        std::iter::repeat_n(span.style, character_count)
    });
    let mut rows = Vec::new();
    for row_text in textwrap::wrap(&full_text, options) {
        let mut row: Vec<Span> = Vec::new();
        for character in row_text.chars() {
            let style = match character {
                ' ' => Style::new(),
                _ => non_space_styles.next().unwrap_or_default(),
            };
            match row.last_mut() {
                Some(last_span) if last_span.style == style => last_span.content.to_mut().push(character),
                _ => row.push(Span::styled(character.to_string(), style)),
            }
        }
        rows.push(row);
    }
    rows
}

//! Markdown output in which a program's text is never interpreted as markup.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// Escapes `text` so that no part of it is markup, a link or an editor's `$(icon)`.
pub(super) fn escape_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let starts_link = character == '/' && escaped.ends_with(':') || character == '.' && escaped.ends_with("www");
        if starts_link || "\\`*_[]<>&~|$@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}

/// Escapes a sentence that has code in backticks and program output in double quotes.
///
/// Output may contain either delimiter, so a part can be misclassified. Each part is escaped for the form that it
/// takes, so the result is still safe.
pub(super) fn escape_sentence(text: &str) -> String {
    let mut escaped = String::new();
    let mut remaining = text;
    while let Some(start) = remaining.find(['`', '"']) {
        let delimiter = &remaining[start..=start];
        let Some(content_length) = remaining[start + 1..].find(delimiter) else {
            break;
        };
        let end = start + 1 + content_length;
        // The fences of two adjacent code spans would merge.
        let follows_code_span = start == 0 && escaped.ends_with('`');
        if delimiter == "`" && content_length > 0 && !follows_code_span {
            escaped += &escape_text(&remaining[..start]);
            escaped += &format_inline_code(&remaining[start + 1..end]);
        } else {
            escaped += &escape_text(&remaining[..=end]);
        }
        remaining = &remaining[end + 1..];
    }
    escaped + &escape_text(remaining)
}

/// Formats `sentences` as a bulleted list.
pub(super) fn format_list(sentences: &[String]) -> String {
    let items: Vec<String> = sentences
        .iter()
        .map(|sentence| format!("- {}", escape_sentence(sentence)))
        .collect();
    items.join("\n")
}

/// Formats `code` as a code span on one line.
pub(super) fn format_inline_code(code: &str) -> String {
    let fence = create_fence(code, 1);
    let code = code.replace(char::is_control, " ");
    let padding = if fence.len() > 1 || code.is_empty() { " " } else { "" };
    format!("{fence}{padding}{code}{padding}{fence}")
}

/// Formats `code` as a fenced block that is highlighted as `language`.
pub(super) fn format_code_block(language: &str, code: &str) -> String {
    let fence = create_fence(code, 3);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// Returns at least `min_length` backticks, and more than any run of backticks in `code`.
fn create_fence(code: &str, min_length: usize) -> String {
    let run_lengths = code.split(|character| character != '`').map(str::len);
    "`".repeat(run_lengths.map(|length| length + 1).fold(min_length, usize::max))
}

/// Returns the text that `markdown` renders as, with its paragraphs and list items on lines of their own.
pub(super) fn strip_markup(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(content) | Event::Code(content) => text.push_str(&content),
            Event::Start(Tag::Item) => text.push_str("- "),
            Event::End(TagEnd::Paragraph) => text.push_str("\n\n"),
            Event::SoftBreak | Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::CodeBlock) => text.push('\n'),
            _ => {}
        }
    }
    text.trim_end().to_owned()
}

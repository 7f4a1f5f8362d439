//! Extracts a program from text that was copied from a web page, a chat or a document.
//!
//! A valid program is never changed. Otherwise, what surrounds the program is replaced with blanks, so that each line
//! and column of the result is that of the user's text.

mod decorations;
mod language;
mod lines;
mod markdown;
mod quotes;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::base::Language;
use language::SyntaxCheck;
use lines::Excerpt;

/// What is known about a text before it is read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PasteOptions {
    /// The language, if a flag or a file extension names it.
    pub(crate) language: Option<Language>,
    /// Whether the text is a Markdown document, and so is never a program itself.
    pub(crate) is_markdown: bool,
    /// The code block to take, counted from 1.
    pub(crate) block_number: Option<usize>,
}

/// A program, and how it differs from the text that it came from.
#[derive(Debug)]
pub(crate) struct Extraction {
    pub(crate) text: String,
    pub(crate) language: Language,
    /// Empty if `text` is the original.
    pub(crate) changes: Vec<Change>,
}

/// One kind of decoration that was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Everything but the code block that starts on this line.
    Markdown {
        line_number: usize,
    },
    QuoteMarkers,
    Labels,
    LineNumbers,
    ScriptTags,
    TypographicQuotes,
    InvisibleCharacters,
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::Markdown { line_number } => write!(formatter, "the Markdown around the code on line {line_number}"),
            Change::QuoteMarkers => formatter.write_str("`>` quoting"),
            Change::Labels => formatter.write_str("the labels of a copy button"),
            Change::LineNumbers => formatter.write_str("line numbers"),
            Change::ScriptTags => formatter.write_str("`<script>` tags"),
            Change::TypographicQuotes => formatter.write_str("typographic quotes (read as straight ones)"),
            Change::InvisibleCharacters => formatter.write_str("invisible characters"),
        }
    }
}

/// Why a text has no single program.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PasteError {
    #[error("it has no code block in .loop, JavaScript or TypeScript")]
    NoCodeBlock,
    /// Holds the line number and the first line of each block.
    #[error("it has {} code blocks; choose one with `--block N`:{}", .0.len(), format_blocks(.0))]
    SeveralCodeBlocks(Vec<(usize, String)>),
    #[error("there is no code block {block_number}: it has {block_count}")]
    NoSuchCodeBlock { block_number: usize, block_count: usize },
}

fn format_blocks(blocks: &[(usize, String)]) -> String {
    let mut text = String::new();
    for (index, (line_number, preview)) in blocks.iter().enumerate() {
        text += &format!(
            "\n  {}  line {line_number}: {}",
            index + 1,
            preview.replace(char::is_control, " ")
        );
    }
    text
}

impl Extraction {
    /// Returns one line that says what was removed, if anything was.
    pub(crate) fn describe_changes(&self) -> Option<String> {
        let descriptions: Vec<String> = self.changes.iter().map(Change::to_string).collect();
        match descriptions.split_last()? {
            (last, []) => Some(format!("removed {last}")),
            (last, others) => Some(format!("removed {} and {last}", others.join(", "))),
        }
    }
}

/// Returns the program in `text`. One with syntax errors is returned too, for the compiler to report on.
pub(crate) fn extract_program(text: &str, options: PasteOptions) -> Result<Extraction, PasteError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let has_fence = text.contains("```") || text.contains("~~~");
    let is_block_required = options.is_markdown || options.block_number.is_some();
    let mut languages = language::list_candidates(options.language, None);

    let mut excerpt = Excerpt::from_text(text);
    let mut changes = decorations::remove_decorations(&mut excerpt);
    if !is_block_required {
        let is_undecorated = changes.is_empty() && !has_fence && !text.contains(quotes::is_stray_character);
        let language = match options.language {
            Some(language) if is_undecorated => Some(language),
            _ => languages
                .iter()
                .copied()
                .find(|language| language::is_valid_as_written(text, *language)),
        };
        if let Some(mut language) = language {
            if options.language.is_none() && language == Language::Js && language::resembles_loop(text) {
                language = Language::Loop;
            }
            return Ok(Extraction {
                text: text.to_owned(),
                language,
                changes: Vec::new(),
            });
        }
    }

    let is_page = !options.is_markdown && language::resembles_html(text);
    if (has_fence && !is_page || is_block_required)
        && let Some(block) = markdown::select_block(text, options)?
    {
        languages = language::list_candidates(options.language, block.language);
        changes = vec![Change::Markdown {
            line_number: block.line_number,
        }];
        excerpt = block.excerpt;
        let code = excerpt.join_lines();
        if !languages
            .iter()
            .any(|language| language::is_valid_as_written(&code, *language))
        {
            changes.extend(decorations::remove_decorations(&mut excerpt));
        }
    }
    if options.language.is_none() && language::resembles_html(&excerpt.join_lines()) {
        languages = vec![Language::Html];
    }
    let mut extraction = finish_extraction(&excerpt, &languages, changes);
    if extraction.changes.is_empty() {
        extraction.text = text.to_owned();
    }
    Ok(extraction)
}

/// Takes `excerpt` in the first of `languages` in which it is valid once its stray characters are replaced.
fn finish_extraction(excerpt: &Excerpt, languages: &[Language], mut changes: Vec<Change>) -> Extraction {
    let code = excerpt.join_lines();
    let repair_code = |language| (language, quotes::replace_stray_characters(&code, language));
    let valid_candidate = languages
        .iter()
        .copied()
        .map(repair_code)
        .find(|(language, (code, _))| SyntaxCheck::run(code, *language).is_valid);
    let (language, (code, replacements)) =
        valid_candidate.unwrap_or_else(|| repair_code(language::guess_language(&code, languages)));
    changes.extend(replacements);
    let literal_ranges = SyntaxCheck::run(&code, language).literal_ranges;
    Extraction {
        text: excerpt.restore_columns(&code, &literal_ranges),
        language,
        changes,
    }
}

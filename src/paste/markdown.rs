//! The code blocks of a Markdown text.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::language::SyntaxCheck;
use super::lines::Excerpt;
use super::{PasteError, PasteOptions};
use crate::base::Language;

const MAX_PREVIEW_CHARS: usize = 60;

/// The code block that was selected.
pub(super) struct SelectedBlock<'a> {
    pub(super) excerpt: Excerpt<'a>,
    /// The language that its info string names.
    pub(super) language: Option<Language>,
    /// The line on which its code starts, counted from 1.
    pub(super) line_number: usize,
}

/// A code block in any language.
struct CodeBlock {
    /// The first word of its info string, or `None` for an indented block.
    info: Option<String>,
    /// The byte ranges of its code, which exclude the markers of the quotes and lists around it.
    ranges: Vec<Range<usize>>,
    code: String,
}

impl CodeBlock {
    fn find_language(&self) -> Option<Language> {
        match self.info.as_deref()?.to_ascii_lowercase().as_str() {
            "node" | "nodejs" | "ecmascript" | "es6" | "jsx" => Some(Language::Js),
            name => Language::from_name(name),
        }
    }

    /// Whether it is labelled as a program, or has no label and is not just a list of output lines.
    fn is_program(&self) -> bool {
        if self.code.trim().is_empty() {
            return false;
        }
        if self.info.as_ref().is_some_and(|info| !info.is_empty()) {
            return self.find_language().is_some();
        }
        self.code.contains(['(', '{'])
            || self.code.contains("log") && SyntaxCheck::run(&self.code, Language::Loop).is_valid
    }

    fn find_line_number(&self, text: &str) -> usize {
        text[..self.ranges[0].start].matches('\n').count() + 1
    }

    fn format_preview(&self) -> String {
        self.code
            .trim_start()
            .lines()
            .next()
            .unwrap_or_default()
            .chars()
            .take(MAX_PREVIEW_CHARS)
            .collect()
    }
}

/// Returns the only program in `text`, or the one that `options` selects.
///
/// Returns `None` if `text` has no fenced block and `options` do not say that it must have one.
pub(super) fn select_block(text: &str, options: PasteOptions) -> Result<Option<SelectedBlock<'_>>, PasteError> {
    let mut blocks = list_blocks(text);
    if !options.is_markdown {
        // In a program, indentation does not start a code block.
        blocks.retain(|block| block.info.is_some());
        if blocks.is_empty() && options.block_number.is_none() {
            return Ok(None);
        }
    }
    blocks.retain(CodeBlock::is_program);

    let block = match (options.block_number, &blocks[..]) {
        (_, []) => return Err(PasteError::NoCodeBlock),
        (None, [block]) => block,
        (None, _) => {
            let previews = blocks
                .iter()
                .map(|block| (block.find_line_number(text), block.format_preview()));
            return Err(PasteError::SeveralCodeBlocks(previews.collect()));
        }
        (Some(block_number), _) => blocks
            .get(block_number.wrapping_sub(1))
            .ok_or(PasteError::NoSuchCodeBlock {
                block_number,
                block_count: blocks.len(),
            })?,
    };
    Ok(Some(SelectedBlock {
        excerpt: Excerpt::from_ranges(text, &block.ranges),
        language: block.find_language(),
        line_number: block.find_line_number(text),
    }))
}

fn list_blocks(text: &str) -> Vec<CodeBlock> {
    let mut blocks = Vec::new();
    let mut open_block = None;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = match kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',', '{', ':']).next().map(String::from),
                    CodeBlockKind::Indented => None,
                };
                open_block = Some(CodeBlock {
                    info,
                    ranges: Vec::new(),
                    code: String::new(),
                });
            }
            Event::Text(code) => {
                if let Some(block) = &mut open_block {
                    block.code += &code;
                    block.ranges.push(range);
                }
            }
            Event::End(TagEnd::CodeBlock) => blocks.extend(open_block.take()),
            // A chat accepts fences on the lines of the code itself, which CommonMark reads as a code span.
            Event::Code(_) if text[range.clone()].starts_with("```") => {
                let fence_length = text[range.clone()].bytes().take_while(|byte| *byte == b'`').count();
                let code_range = range.start + fence_length..range.end - fence_length;
                let code = text[code_range.clone()].to_owned();
                blocks.push(CodeBlock {
                    info: Some(String::new()),
                    ranges: vec![code_range],
                    code,
                });
            }
            _ => {}
        }
    }
    blocks
}

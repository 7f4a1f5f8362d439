//! What the syntax of one JavaScript or TypeScript text tells, without compiling it or reading its imports.

use std::ops::Range;

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::UnaryOperator;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{Semantic, SemanticBuilder};
use oxc::span::{GetSpan, SourceType};
use rustc_hash::FxHashMap;

use super::MAX_SOURCE_BYTES;
use super::nesting::{check_bracket_depth, with_parser_stack};

/// The result of parsing a text.
#[derive(Default)]
pub(crate) struct Outline {
    /// Each name that is used without a declaration, and whether `typeof` tests it anywhere.
    pub(crate) free_names: FxHashMap<String, bool>,
    /// The specifiers of the `import` declarations.
    pub(crate) imports: Vec<String>,
    /// The byte ranges of the string literals, and of the texts of the template literals.
    pub(crate) literal_ranges: Vec<Range<usize>>,
    /// Whether it parses only because three backticks are an empty template followed by another template.
    pub(crate) has_fence_template: bool,
}

/// The text has a syntax error, as a script and as a module.
pub(crate) struct OutlineError {
    /// The byte offset of the error that is further into the text.
    pub(crate) offset: usize,
}

impl Outline {
    /// Parses `text` as a script, or else as a module.
    pub(crate) fn parse(text: &str, is_typescript: bool) -> Result<Outline, OutlineError> {
        if text.len() > MAX_SOURCE_BYTES || check_bracket_depth(text, 0).is_err() {
            return Err(OutlineError { offset: 0 });
        }
        with_parser_stack(text, || {
            let script_error = match parse_as(text, SourceType::cjs().with_typescript(is_typescript)) {
                Ok(outline) => return Ok(outline),
                Err(error) => error,
            };
            parse_as(text, SourceType::mjs().with_typescript(is_typescript)).map_err(|error| OutlineError {
                offset: error.offset.max(script_error.offset),
            })
        })
    }
}

fn parse_as(text: &str, source_type: SourceType) -> Result<Outline, OutlineError> {
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, text, source_type).with_options(options).parse();
    // oxc skips a zero-width space, which V8 rejects.
    let mut irregular_offsets = parsed.irregular_whitespaces.iter().map(|span| span.start as usize);
    if let Some(offset) = irregular_offsets.find(|offset| text[*offset..].starts_with('\u{200b}')) {
        return Err(OutlineError { offset });
    }
    if let Some(error) = parsed.diagnostics.errors().next() {
        let offset = error.labels.iter().map(|label| label.offset() as usize).max();
        return Err(OutlineError {
            offset: offset.unwrap_or(0),
        });
    }
    Ok(collect_outline(
        text,
        &SemanticBuilder::new()
            .with_build_nodes(true)
            .build(&parsed.program)
            .semantic,
    ))
}

fn collect_outline(text: &str, semantic: &Semantic) -> Outline {
    let mut outline = Outline::default();
    let nodes = semantic.nodes();
    for node in nodes.iter() {
        let range = node.span().start as usize..node.span().end as usize;
        match node.kind() {
            AstKind::IdentifierReference(name) if semantic.is_reference_to_global_variable(name) => {
                let is_tested = matches!(
                    nodes.parent_kind(node.id()),
                    AstKind::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof
                );
                *outline.free_names.entry(name.name.to_string()).or_default() |= is_tested;
            }
            AstKind::ImportDeclaration(import) => outline.imports.push(import.source.value.to_string()),
            AstKind::StringLiteral(_) => outline.literal_ranges.push(range),
            AstKind::TemplateLiteral(template) => {
                outline.has_fence_template |= text[range.start..].starts_with("```");
                for element in &template.quasis {
                    // The range includes the delimiters, as that of a string does.
                    outline
                        .literal_ranges
                        .push(element.span.start as usize - 1..element.span.end as usize + 1);
                }
            }
            _ => {}
        }
    }
    outline
}

//! Strips TypeScript's types, and maps the result back to the source.

use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast_visit::Visit;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::semantic::SemanticBuilder;
use oxc::span::{GetSpan, SourceType};
use oxc::transformer::{TransformOptions, Transformer};
use rustc_hash::FxHashMap;

use super::parse::{convert_errors, parse_program};
use super::positions::{LineStarts, OffsetMap, StrippedSource};
use crate::base::diagnostic::Diagnostic;

/// Compiles the TypeScript in `typed` to JavaScript.
pub(super) fn strip_types(typed: &StrippedSource) -> Result<StrippedSource, Vec<Diagnostic>> {
    let allocator = Allocator::default();
    let mut program = parse_program(&allocator, typed, SourceType::ts().with_unambiguous(true))?;
    let mut function_ends = FunctionEnds::default();
    function_ends.visit_program(&program);

    let analysis = SemanticBuilder::new()
        .with_enum_eval(true)
        .with_check_syntax_error(true)
        .build(&program);
    convert_errors(analysis.diagnostics, typed)?;
    let scoping = analysis.semantic.into_scoping();
    let transformer = Transformer::new(&allocator, Path::new(""), &TransformOptions::default());
    convert_errors(transformer.build_with_scoping(scoping, &mut program).diagnostics, typed)?;
    // oxc adds `export {}` if only types were imported, which Node does not count as module syntax.
    program
        .body
        .retain(|statement| !(statement.is_module_declaration() && statement.span().is_unspanned()));

    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        source_map_path: Some(PathBuf::new()),
        ..CodegenOptions::default()
    };
    let generated = Codegen::new().with_options(options).build(&program);
    let generated_lines = LineStarts::new(&generated.code);
    let typed_lines = LineStarts::new(&typed.text);
    let mut to_source = OffsetMap::default();
    for token in generated.map.iter().flat_map(|source_map| source_map.get_tokens()) {
        to_source.push_copied(
            generated_lines.find_offset(
                &generated.code,
                token.get_dst_line(),
                token.get_dst_col(),
                char::len_utf16,
            ),
            typed_lines.find_offset(&typed.text, token.get_src_line(), token.get_src_col(), char::len_utf16),
        );
    }
    Ok(StrippedSource {
        file: typed.file,
        text: generated.code.into(),
        to_source,
        function_ends: function_ends.by_start,
    })
}

#[derive(Default)]
struct FunctionEnds {
    by_start: FxHashMap<u32, u32>,
}

impl<'a> Visit<'a> for FunctionEnds {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        if kind.is_function_like() || matches!(kind, AstKind::MethodDefinition(_) | AstKind::ObjectProperty(_)) {
            self.by_start.insert(kind.span().start, kind.span().end);
        }
    }
}

//! Parses a file, reports its syntax errors, and detects whether it is an ES module.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{Expression, Program};
use oxc::diagnostics::{Diagnostics, OxcDiagnostic};
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{AstNode, NodeId, Semantic, SemanticBuilder, SymbolFlags, SymbolId};
use oxc::span::{GetSpan, SourceType};

use super::ModuleFormat;
use super::positions::StrippedSource;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::runtime::{Feature, Profile};

const MAX_ERROR_COUNT: usize = 20;

/// The parameters of the function that Node wraps around a CommonJS file.
pub(super) const WRAPPER_PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

/// The input of each analysis pass.
pub(super) struct ParsedFile<'a> {
    pub stripped: &'a StrippedSource,
    pub semantic: Semantic<'a>,
    pub format: ModuleFormat,
}

impl<'a> ParsedFile<'a> {
    /// Returns the innermost function that contains `node_id`.
    pub(crate) fn find_enclosing_function(&self, node_id: NodeId) -> Option<AstKind<'a>> {
        self.semantic
            .nodes()
            .ancestor_kinds(node_id)
            .find(|kind| kind.is_function_like())
    }

    pub(crate) fn is_in_async_function(&self, node_id: NodeId) -> bool {
        self.find_enclosing_function(node_id).is_some_and(is_async_function)
    }

    /// Returns the binding that `expression` refers to, if it is an identifier that this file declares.
    pub(crate) fn resolve_symbol(&self, expression: &Expression) -> Option<SymbolId> {
        let reference_id = expression.get_identifier_reference()?.reference_id();
        self.semantic.scoping().get_reference(reference_id).symbol_id()
    }

    /// Iterates over the nodes inside `node_id`, in source order with parents first.
    pub(crate) fn list_descendants(&self, node_id: NodeId) -> impl Iterator<Item = &AstNode<'a>> {
        // Ids are assigned in that order, so the descendants end at the first node whose parent precedes `node_id`.
        let nodes = self.semantic.nodes();
        let later_ids = (node_id.index() + 1..nodes.len()).map(NodeId::new);
        later_ids
            .take_while(move |later_id| nodes.parent_id(*later_id) >= node_id)
            .map(|later_id| nodes.get_node(later_id))
    }

    /// Returns the function or arrow function of this file that `callee` always names.
    pub(crate) fn find_local_function(&self, callee: &Expression) -> Option<NodeId> {
        let symbol = self.resolve_symbol(callee)?;
        let scoping = self.semantic.scoping();
        if scoping.symbol_is_mutated(symbol) || !scoping.symbol_redeclarations(symbol).is_empty() {
            return None;
        }
        let declaration = self.semantic.symbol_declaration(symbol);
        match declaration.kind() {
            AstKind::Function(_) => Some(declaration.id()),
            AstKind::VariableDeclarator(declarator) if scoping.symbol_flags(symbol).is_const_variable() => {
                Some(declarator.init.as_ref().filter(|init| init.is_function())?.node_id())
            }
            _ => None,
        }
    }

    /// Returns whether `expression` is the identifier `name`, and this file does not declare it.
    pub(crate) fn is_global(&self, expression: &Expression, name: &str) -> bool {
        expression.is_specific_id(name) && self.resolve_symbol(expression).is_none()
    }
}

pub(super) fn is_async_function(kind: AstKind) -> bool {
    match kind {
        AstKind::Function(function) => function.r#async,
        AstKind::ArrowFunctionExpression(arrow) => arrow.r#async,
        _ => false,
    }
}

/// Parses `stripped` as `format`.
pub(super) fn parse_as<'a>(
    allocator: &'a Allocator,
    stripped: &'a StrippedSource,
    format: ModuleFormat,
) -> Result<ParsedFile<'a>, Vec<Diagnostic>> {
    let is_module = format == ModuleFormat::Module;
    let source_type = if is_module {
        SourceType::mjs()
    } else {
        SourceType::cjs()
    };
    let program = allocator.alloc(parse_program(allocator, stripped, source_type)?);
    let analysis = SemanticBuilder::new()
        .with_build_nodes(true)
        .with_check_syntax_error(true)
        .build(program);
    convert_errors(analysis.diagnostics, stripped)?;
    if format == ModuleFormat::CommonJs {
        check_wrapper_parameters(&analysis.semantic, stripped)?;
    }
    if !is_module && let Some(statement) = program.body.iter().find(|statement| statement.is_module_declaration()) {
        let span = stripped.map_token(statement.span().start);
        let error = Diagnostic::error(DiagnosticCode::JavaScriptSyntax, span, "this needs an ES module");
        return Err(vec![error.with_help("name the file `.mjs`, or pass `--module`")]);
    }
    Ok(ParsedFile {
        stripped,
        semantic: analysis.semantic,
        format,
    })
}

/// Parses `stripped` as `script_format` or, as Node does if that fails, as an ES module.
pub(super) fn parse_detecting_format<'a>(
    allocator: &'a Allocator,
    stripped: &'a StrippedSource,
    script_format: ModuleFormat,
) -> Result<ParsedFile<'a>, Vec<Diagnostic>> {
    let script_errors = match parse_as(allocator, stripped, script_format) {
        Ok(file) => return Ok(file),
        Err(errors) => errors,
    };
    // The format whose first error is later is the one that the author intended.
    let get_first_span = |errors: &[Diagnostic]| errors.first().map(|error| error.span);
    parse_as(allocator, stripped, ModuleFormat::Module).map_err(|module_errors| {
        if get_first_span(&module_errors) > get_first_span(&script_errors) {
            module_errors
        } else {
            script_errors
        }
    })
}

/// CommonJS code is a function body, so it cannot redeclare that function's parameters lexically.
fn check_wrapper_parameters(semantic: &Semantic, stripped: &StrippedSource) -> Result<(), Vec<Diagnostic>> {
    let scoping = semantic.scoping();
    let is_redeclaration = |symbol: &SymbolId| {
        WRAPPER_PARAMETERS.contains(&scoping.symbol_name(*symbol))
            && scoping
                .symbol_flags(*symbol)
                .intersects(SymbolFlags::BlockScopedVariable | SymbolFlags::Class)
    };
    let Some(symbol) = scoping
        .iter_bindings_in(scoping.root_scope_id())
        .filter(is_redeclaration)
        .min()
    else {
        return Ok(());
    };
    let span = stripped.map_token(scoping.symbol_span(symbol).start);
    let message = format!("CommonJS has already declared `{}`", scoping.symbol_name(symbol));
    let error = Diagnostic::error(DiagnosticCode::JavaScriptSyntax, span, message);
    Err(vec![error.with_help("choose another name, or pass `--module`")])
}

pub(super) fn parse_program<'a>(
    allocator: &'a Allocator,
    stripped: &'a StrippedSource,
    source_type: SourceType,
) -> Result<Program<'a>, Vec<Diagnostic>> {
    let options = ParseOptions {
        parse_regular_expression: true,
        allow_return_outside_function: !source_type.is_module(),
        ..ParseOptions::default()
    };
    let parsed = Parser::new(allocator, &stripped.text, source_type)
        .with_options(options)
        .parse();
    convert_errors(parsed.diagnostics, stripped)?;
    Ok(parsed.program)
}

/// Fails with the errors among oxc's `diagnostics`, if there are any.
pub(super) fn convert_errors(diagnostics: Diagnostics, stripped: &StrippedSource) -> Result<(), Vec<Diagnostic>> {
    let errors: Vec<_> = diagnostics
        .errors()
        .take(MAX_ERROR_COUNT)
        .map(|error| convert_error(error, stripped))
        .collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn convert_error(error: &OxcDiagnostic, stripped: &StrippedSource) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(DiagnosticCode::JavaScriptSyntax, Span::NONE, error.message.to_string());
    diagnostic.help = error.help.as_ref().map(ToString::to_string);
    let primary_index = error.labels.iter().position(|label| label.primary()).unwrap_or(0);
    for (index, label) in error.labels.iter().enumerate() {
        let span = stripped.map_range(label.offset()..label.offset() + label.len());
        let text = label.label().unwrap_or("here");
        if index == primary_index {
            diagnostic = Diagnostic {
                span,
                ..diagnostic.with_label(text)
            };
        } else {
            diagnostic = diagnostic.with_related(span, text);
        }
    }
    diagnostic
}

/// Rejects syntax that the engine does not run as `profile` does.
pub(super) fn check_syntax_support(file: &ParsedFile, profile: &Profile) -> Result<(), Vec<Diagnostic>> {
    let unsupported_on_runtime = |construct: &str| {
        (
            DiagnosticCode::UnsupportedOnRuntime,
            format!("{construct} is not modelled on {}", profile.name),
        )
    };
    if file.format == ModuleFormat::Module && !profile.supports(Feature::Modules) {
        let message = format!("{} has no ES modules", profile.name);
        return Err(vec![Diagnostic::error(
            DiagnosticCode::UnsupportedOnRuntime,
            Span::NONE,
            message,
        )]);
    }
    for node in file.semantic.nodes().iter() {
        let (code, message) = match node.kind() {
            AstKind::Decorator(_) => (DiagnosticCode::UnsupportedSyntax, "decorators are not supported".into()),
            AstKind::VariableDeclaration(declaration)
                if declaration.kind.is_using() && !profile.supports(Feature::UsingDeclarations) =>
            {
                unsupported_on_runtime("a `using` declaration")
            }
            AstKind::ForOfStatement(statement) if statement.r#await && profile.await_wraps_promises => {
                unsupported_on_runtime("`for await`")
            }
            AstKind::Function(function) if function.r#async && function.generator && profile.await_wraps_promises => {
                unsupported_on_runtime("an async generator")
            }
            AstKind::YieldExpression(expression)
                if expression.delegate
                    && !profile.supports(Feature::AsyncDelegation)
                    && file.is_in_async_function(node.id()) =>
            {
                unsupported_on_runtime("`yield*` in an async generator")
            }
            _ => continue,
        };
        return Err(vec![Diagnostic::error(
            code,
            file.stripped.map_token(node.span().start),
            message,
        )]);
    }
    Ok(())
}

//! Lists the modules that a file requests by a string literal.

use oxc::ast::AstKind;
use oxc::ast::ast::{Argument, Expression, ImportDeclaration, ImportDeclarationSpecifier, StringLiteral, WithClause};

use super::parse::ParsedFile;
use crate::base::source::Span;

/// How a module is requested, which selects the resolution algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImportKind {
    /// `require(specifier)`
    Require,
    /// An `import` or `export … from` declaration.
    Static,
    /// `import(specifier)`
    Dynamic,
}

#[derive(Debug)]
pub(crate) struct Import {
    pub specifier: String,
    /// The string literal.
    pub span: Span,
    pub kind: ImportKind,
    /// The exports that the file uses by name.
    pub names: Vec<String>,
    /// Whether the file can reach exports that are not in `names`.
    pub uses_namespace: bool,
    /// The value of `type` in `with { type: "json" }`.
    pub type_attribute: Option<String>,
}

pub(super) fn collect_imports(file: &ParsedFile) -> Vec<Import> {
    let create_import = |literal: &StringLiteral, kind| Import {
        specifier: literal.value.to_string(),
        span: file.stripped.map_range(literal.span.start..literal.span.end),
        kind,
        names: Vec::new(),
        uses_namespace: false,
        type_attribute: None,
    };
    let mut imports = Vec::new();
    for node in file.semantic.nodes().iter() {
        match node.kind() {
            AstKind::CallExpression(call) if file.is_global(&call.callee, "require") => {
                if let Some(Argument::StringLiteral(literal)) = call.arguments.first() {
                    imports.push(create_import(literal, ImportKind::Require));
                }
            }
            AstKind::ImportExpression(expression) => {
                if let Expression::StringLiteral(literal) = &expression.source {
                    imports.push(create_import(literal, ImportKind::Dynamic));
                }
            }
            AstKind::ImportDeclaration(declaration) => {
                let mut import = create_import(&declaration.source, ImportKind::Static);
                import.type_attribute = find_type_attribute(declaration.with_clause.as_deref());
                collect_used_names(file, declaration, &mut import);
                imports.push(import);
            }
            AstKind::ExportFromDeclaration(export) => {
                let names = export
                    .specifiers
                    .iter()
                    .map(|specifier| specifier.local.name().to_string())
                    .collect();
                let type_attribute = find_type_attribute(export.with_clause.as_deref());
                imports.push(Import {
                    names,
                    type_attribute,
                    ..create_import(&export.source, ImportKind::Static)
                });
            }
            AstKind::ExportAllDeclaration(export) => {
                let type_attribute = find_type_attribute(export.with_clause.as_deref());
                imports.push(Import {
                    uses_namespace: true,
                    type_attribute,
                    ..create_import(&export.source, ImportKind::Static)
                });
            }
            _ => {}
        }
    }
    imports
}

fn collect_used_names(file: &ParsedFile, declaration: &ImportDeclaration, import: &mut Import) {
    for specifier in declaration.specifiers.iter().flatten() {
        match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) => import.names.push(named.imported.name().to_string()),
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(namespace) => {
                for reference in file.semantic.symbol_references(namespace.local.symbol_id()) {
                    match file.semantic.nodes().parent_kind(reference.node_id()) {
                        AstKind::StaticMemberExpression(member) => import.names.push(member.property.name.to_string()),
                        _ => import.uses_namespace = true,
                    }
                }
            }
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {}
        }
    }
}

fn find_type_attribute(clause: Option<&WithClause>) -> Option<String> {
    let attribute = clause?
        .with_entries
        .iter()
        .find(|attribute| attribute.key.as_arena_str() == "type")?;
    Some(attribute.value.value.to_string())
}

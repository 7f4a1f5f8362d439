//! Detects the named exports of a CommonJS file, by the syntactic patterns that Node's ES module loader recognizes.

use oxc::ast::AstKind;
use oxc::ast::ast::{Argument, CallExpression, Expression, MemberExpression, ObjectExpression, ObjectPropertyKind};
use oxc::span::GetSpan;

use super::parse::ParsedFile;

#[derive(Debug, Default)]
pub(crate) struct CommonJsExports {
    pub names: Vec<String>,
    /// The specifiers of the modules whose exports this file also has.
    pub reexports: Vec<String>,
}

/// Like Node, this ignores scopes and control flow.
pub(super) fn detect_exports(file: &ParsedFile) -> CommonJsExports {
    let mut exports = CommonJsExports::default();
    for node in file.semantic.nodes().iter() {
        match node.kind() {
            AstKind::AssignmentExpression(assignment) if assignment.operator.is_assign() => {
                let Some(target) = assignment.left.as_member_expression() else {
                    continue;
                };
                if is_exports_object(target.object()) {
                    exports.names.extend(target.static_property_name().map(String::from));
                } else if is_module_exports(target) {
                    exports.reexports = Vec::from_iter(get_required_specifier(&assignment.right));
                    if let Expression::ObjectExpression(object) = &assignment.right {
                        add_object_literal(file, object, &mut exports);
                    }
                }
            }
            AstKind::CallExpression(call) => add_call(file, call, &mut exports),
            _ => {}
        }
    }
    exports
}

fn is_module_exports(member: &MemberExpression) -> bool {
    member.is_specific_member_access("module", "exports")
}

fn is_exports_object(expression: &Expression) -> bool {
    expression.is_specific_id("exports") || expression.as_member_expression().is_some_and(is_module_exports)
}

/// Returns `specifier` if `expression` is `require("specifier")`.
fn get_required_specifier(expression: &Expression) -> Option<String> {
    let Expression::CallExpression(call) = expression else {
        return None;
    };
    match call.arguments.first() {
        Some(Argument::StringLiteral(literal)) if call.callee.is_specific_id("require") => {
            Some(literal.value.to_string())
        }
        _ => None,
    }
}

/// Node's lexer stops at the first property whose value is not a single identifier or keyword.
fn add_object_literal(file: &ParsedFile, object: &ObjectExpression, exports: &mut CommonJsExports) {
    for property in &object.properties {
        let property = match property {
            ObjectPropertyKind::ObjectProperty(property) => property,
            ObjectPropertyKind::SpreadProperty(spread) => {
                exports.reexports.extend(get_required_specifier(&spread.argument));
                continue;
            }
        };
        let is_identifier_character = |ch: char| ch == '$' || unicode_ident::is_xid_continue(ch);
        let value_text = property.value.span().source_text(&file.stripped.text);
        let starts_with_identifier = value_text.starts_with(|ch: char| is_identifier_character(ch) && !ch.is_numeric());
        // The lexer takes the first token of a method as its name, even if that token is `async` or `get`.
        let has_modifier = property.span.start != property.key.span().start;
        if property.computed || has_modifier || !(starts_with_identifier || property.method) {
            return;
        }
        exports.names.extend(property.key.static_name().map(String::from));
        if !value_text.chars().all(is_identifier_character) {
            return;
        }
    }
}

/// Handles `Object.defineProperty(exports, "name", …)`, and the `export *` helpers of TypeScript and Babel.
fn add_call(file: &ParsedFile, call: &CallExpression, exports: &mut CommonJsExports) {
    let get_argument = |index: usize| call.arguments.get(index).and_then(Argument::as_expression);
    let Some(first_argument) = get_argument(0) else { return };
    if call.callee.is_specific_member_access("Object", "defineProperty") && is_exports_object(first_argument) {
        if let Some(Expression::StringLiteral(name)) = get_argument(1) {
            exports.names.push(name.value.to_string());
        }
    } else if matches!(call.callee_name(), Some("__export" | "__exportStar")) {
        exports.reexports.extend(get_required_specifier(first_argument));
    } else if call.callee_name() == Some("forEach") && call.span.source_text(&file.stripped.text).contains("exports") {
        exports.reexports.extend(find_enumerated_module(file, &call.callee));
    }
}

/// Returns `specifier` if `callee` is `Object.keys(name).forEach`, and `name` is initialized by `require("specifier")`.
fn find_enumerated_module(file: &ParsedFile, callee: &Expression) -> Option<String> {
    let Expression::CallExpression(keys_call) = callee.as_member_expression()?.object() else {
        return None;
    };
    if !keys_call.callee.is_specific_member_access("Object", "keys") {
        return None;
    }
    let symbol = file.resolve_symbol(keys_call.arguments.first()?.as_expression()?)?;
    let AstKind::VariableDeclarator(declarator) = file.semantic.symbol_declaration(symbol).kind() else {
        return None;
    };
    get_required_specifier(declarator.init.as_ref()?)
}

//! How a name is declared and assigned, from tokens alone.
//!
//! There is no tree to resolve names in, so all variables of one name count as one. That can withhold a fix that
//! would have been correct.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::JsScanner;
use crate::dsl::syntax::operators::is_assignment;
use crate::dsl::syntax::tokens::TokenKind;

impl<'a> JsScanner<'a> {
    /// Returns the indices of the names that declare a variable, a function or a parameter.
    pub(super) fn find_declarations(&self) -> FxHashSet<usize> {
        let mut declarations = FxHashSet::default();
        for index in 0..self.tokens.list.len() {
            match self.token_text(index) {
                // `const fs = require("fs")` names Node's module, whose functions have `.loop` equivalents.
                "let" | "const" | "var" if self.token_text(index + 3) == "require" => {}
                "let" | "const" | "var" | "fn" | "function" | "for" => declarations.extend([index + 1]),
                "=>" => match self.find_callback_parameters(index) {
                    Some(parameters) => declarations.extend(parameters),
                    None => declarations.extend(index.checked_sub(1)),
                },
                "(" => {
                    let Some(close) = self.find_closing_bracket(index, "(") else {
                        continue;
                    };
                    let is_catch_clause = self.get_previous(index) == "catch" && self.token_text(close + 1) == "{";
                    if self.token_text(close + 1) == "=>" || is_catch_clause || self.is_function_parameter_list(index) {
                        declarations.extend(self.split_list(index, close, ",").iter().map(|parameter| parameter.0));
                    }
                }
                _ => {}
            }
        }
        declarations.retain(|index| {
            matches!(
                self.tokens.token_kind(*index),
                Some(TokenKind::Name | TokenKind::Keyword)
            )
        });
        declarations
    }

    /// Returns the indices in `range` at which `name` is a variable, not a property.
    pub(super) fn find_occurrences(&self, name: &str, range: Range<usize>) -> Vec<usize> {
        range
            .filter(|index| self.token_text(*index) == name && self.get_previous(*index) != ".")
            .collect()
    }

    /// Returns the indices at which `name` is declared or assigned, in the whole file.
    pub(super) fn find_definitions(&self, name: &str) -> Vec<usize> {
        let mut occurrences = self.find_occurrences(name, 0..self.tokens.list.len());
        occurrences.retain(|index| self.declarations.contains(index) || self.is_assigned(*index));
        occurrences
    }

    /// Whether the name at `index` is the target of an assignment, of `++` or of `--`.
    fn is_assigned(&self, index: usize) -> bool {
        let is_update = |operator| matches!(operator, "++" | "--");
        is_assignment(self.token_text(index + 1))
            || is_update(self.token_text(index + 1)) && !self.starts_line(index + 1)
            || is_update(self.get_previous(index)) && !self.starts_line(index)
    }

    /// Checks that `let` can replace the `const` that declares the name at `index`.
    pub(super) fn check_constant(&self, index: usize) -> Result<(), String> {
        let name = self.token_text(index);
        let occurrences = self.find_occurrences(name, self.get_block_range(index));
        let is_declaration = |other: usize| matches!(self.get_previous(other), "let" | "const" | "var");
        if occurrences
            .iter()
            .any(|other| !is_declaration(*other) && self.is_assigned(*other))
        {
            return Err(format!(
                "assigning to `{name}` throws a `TypeError`, and `let` would allow it"
            ));
        }
        Ok(())
    }

    /// Checks that the function declared with the name at `index` is used only in its own block.
    pub(super) fn check_function_scope(&self, index: usize) -> Result<(), String> {
        let name = self.token_text(index);
        let block = self.get_block_range(index);
        let function = self.get_function_range(index);
        let occurrences = self.find_occurrences(name, function.clone());
        if block.end != function.end && occurrences.iter().any(|other| !block.contains(other)) {
            return Err(format!(
                "JavaScript also declares `{name}` outside this block, and `fn` does not"
            ));
        }
        Ok(())
    }

    /// Checks that `let` can declare the name at `index`, which JavaScript makes visible in all of `scope`.
    pub(super) fn check_block_scoping(&self, index: usize, scope: Range<usize>) -> Result<(), String> {
        let name = self.token_text(index);
        let block = self.get_block_range(index);
        let function = self.get_function_range(index);
        let mut uses = self.find_occurrences(name, scope.clone());
        uses.retain(|other| *other != index);

        if uses
            .iter()
            .any(|other| self.get_previous(*other) == "var" && self.get_function_range(*other) == function)
        {
            return Err(format!(
                "each `var {name}` is the same variable, and each `let` would be a new one"
            ));
        }
        if uses.iter().any(|other| !block.contains(other)) {
            return Err(format!(
                "`{name}` is also used outside this block, where a `let` is not visible"
            ));
        }

        let declaration_end = self.find_expression_end(index).unwrap_or(index);
        // A timer's callback cannot run until the handle has been assigned.
        let is_timer = matches!(
            self.token_text(index + 2),
            "setTimeout" | "setInterval" | "timeout" | "interval"
        );
        let initialised_from = if is_timer { index } else { declaration_end };
        if uses.iter().any(|other| *other <= initialised_from)
            || self.may_call_hoisted_function(block.start..declaration_end + 1, &uses)
        {
            return Err(format!(
                "`{name}` may be used before this declaration, where a `let` throws"
            ));
        }

        let mut blocks = self
            .iter_enclosing_brackets(index)
            .take_while(|open| *open >= scope.start);
        let is_repeated = blocks.any(|open| self.is_loop_body(open) || scope != function);
        let keeps_value = self.token_text(index + 1) != "=" || block.clone().any(|other| self.starts_function(other));
        if is_repeated && keeps_value && !uses.is_empty() {
            return Err(format!(
                "every run of this block shares one `{name}`, and `let` would give each its own"
            ));
        }
        Ok(())
    }

    /// Whether `range` names a function that is declared after it, while one of `uses` is inside a later function.
    fn may_call_hoisted_function(&self, range: Range<usize>, uses: &[usize]) -> bool {
        let is_later_function =
            |index: &&usize| **index >= range.end && matches!(self.get_previous(**index), "function" | "fn");
        let later_functions: FxHashSet<&str> = self
            .declarations
            .iter()
            .filter(is_later_function)
            .map(|index| self.token_text(*index))
            .collect();
        uses.iter()
            .any(|index| self.get_function_range(*index).start >= range.end)
            && range
                .into_iter()
                .any(|index| later_functions.contains(self.token_text(index)))
    }

    /// Whether every definition of `name` gives it a number, so that `+= 1` cannot concatenate.
    pub(super) fn is_always_number(&self, name: &str) -> bool {
        self.find_definitions(name).into_iter().all(|index| {
            let value = index + 2 + usize::from(self.token_text(index + 2) == "-");
            let is_literal = self.tokens.token_kind(value) == Some(TokenKind::Number);
            match self.token_text(index + 1) {
                "=" | "+=" => is_literal && self.find_expression_end(value) == Some(value),
                "in" => is_literal && self.token_text(value + 1) == "..",
                _ => !self.declarations.contains(&index),
            }
        })
    }

    /// Whether the name at `index` holds one function from this point on, so that it can be read later instead.
    pub(super) fn is_constant_function(&self, index: usize) -> bool {
        let definitions = self.find_definitions(self.token_text(index));
        let is_in_scope = |definition: &usize| {
            self.is_executor_parameter(*definition) || self.get_block_range(*definition).contains(&index)
        };
        let defines_function = |definition: &usize| match self.get_previous(*definition) {
            "function" | "fn" => true,
            "let" | "const" | "var" => *definition < index && self.is_initialised_with_function(*definition),
            _ => self.is_executor_parameter(*definition),
        };
        definitions.iter().any(is_in_scope) && definitions.iter().all(defines_function)
    }

    /// Whether the name at `index` is followed by `=` and a function literal.
    fn is_initialised_with_function(&self, index: usize) -> bool {
        let function = self
            .find_expression_end(index + 2)
            .and_then(|last| self.parse_function(index + 2, last));
        self.token_text(index + 1) == "=" && function.is_some_and(|function| !function.is_name)
    }

    /// Whether the name at `index` declares the `resolve` or `reject` parameter of a promise's executor.
    fn is_executor_parameter(&self, index: usize) -> bool {
        let is_in_header = |other: usize| {
            matches!(self.token_text(other), "(" | "{" | "function" | "fn" | "async") || self.token_text(other) == ","
        };
        let first_parameter = if self.get_previous(index) == "," {
            index.saturating_sub(2)
        } else {
            index
        };
        let callee = (0..first_parameter).rfind(|other| !is_in_header(*other));
        self.declarations.contains(&index)
            && callee.is_some_and(|callee| {
                matches!(self.token_text(callee), "Promise" | "promise") && self.get_previous(callee) == "new"
            })
    }
}

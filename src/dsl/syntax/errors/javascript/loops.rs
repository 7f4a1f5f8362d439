//! JavaScript's `for (…)` headers, `++` and `--`.

use super::{JsScanner, ScanMatch, report_equivalent, report_no_equivalent};
use crate::base::diagnostic::Diagnostic;
use crate::dsl::syntax::errors::truncate_text;
use crate::dsl::syntax::tokens::TokenKind;

impl JsScanner<'_> {
    /// Reports the `for (…)` at `index`.
    pub(super) fn report_for_header(&self, index: usize) -> Option<ScanMatch> {
        if self.token_text(index) != "for" {
            return None;
        }
        let close = self.find_closing_bracket(index + 1, "(")?;
        let span = self.get_span(index, close);
        let diagnostic = match self.convert_for_header(index + 1, close) {
            Ok(header) => report_equivalent(span, "for (…)", &truncate_text(&header), Some(vec![(span, header)])),
            Err(reason) => report_no_equivalent(span, "for (…)", &reason),
        };
        Some(ScanMatch::new(diagnostic, close + 1))
    }

    /// Returns the `.loop` header for the parentheses from `open` to `close`, or the reason why there is none.
    fn convert_for_header(&self, open: usize, close: usize) -> Result<String, String> {
        let keyword = self.token_text(open + 1);
        let is_declared = matches!(keyword, "let" | "const" | "var");
        let variable = open + 1 + usize::from(is_declared);
        let name = self.token_text(variable);
        let values = match self.token_text(variable + 1) {
            "in" => return Err("JavaScript's `for … in` gives the keys, and `.loop`'s gives the values".into()),
            "of" if variable + 2 < close => self.get_text(variable + 2, close - 1).to_owned(),
            "=" if keyword == "const" => return Err(format!("incrementing `const {name}` throws a `TypeError`")),
            _ => self
                .convert_range(variable, open, close)
                .ok_or("a range counts up by 1 while the counter is `<` its end, and any other loop needs `while`")?,
        };
        if !is_declared {
            return Err(format!(
                "it assigns to an outer `{name}`, and `for {name} in` declares a new one"
            ));
        }
        if keyword == "var" {
            self.check_loop_variable(variable, close)?;
        }
        Ok(format!("for {name} in {values}"))
    }

    /// Returns `start..end` if the header from `open` to `close` counts the name at `variable` up by 1.
    fn convert_range(&self, variable: usize, open: usize, close: usize) -> Option<String> {
        let [initialiser, condition, update] = self.split_list(open, close, ";")[..] else {
            return None;
        };
        let name = self.token_text(variable);
        if self.token_text(variable + 1) != "=" || self.token_text(condition.0) != name {
            return None;
        }
        let start = self.get_arithmetic_text(variable + 2, initialiser.1)?;
        let end = self.get_arithmetic_text(condition.0 + 2, condition.1)?;
        let update: Vec<&str> = (update.0..=update.1).map(|index| self.token_text(index)).collect();
        let is_increment = update == [name, "++"] || update == ["++", name];
        let is_addition = update == [name, "+=", "1"] && self.is_always_number(name);
        if !is_increment && !is_addition {
            return None;
        }
        match self.token_text(condition.0 + 1) {
            "<" => Some(format!("{start}..{end}")),
            // `i <= end` is `i < end + 1` only for integers.
            "<=" if start.parse::<i32>().is_ok() && end.parse::<i32>().is_ok() && self.is_always_number(name) => {
                Some(format!("{start}..{end} + 1"))
            }
            _ => None,
        }
    }

    /// Returns the text from `first` to `last`, if all of its operators bind tighter than `<`.
    fn get_arithmetic_text(&self, first: usize, last: usize) -> Option<&str> {
        let is_arithmetic = |index: usize| {
            self.tokens.token_kind(index) != Some(TokenKind::Symbol)
                || matches!(self.token_text(index), "+" | "-" | "*" | "/" | "%" | ".")
        };
        if first > last || !self.iter_outer_tokens(first, last).all(is_arithmetic) {
            return None;
        }
        Some(self.get_text(first, last))
    }

    /// Checks that a copy for each iteration can replace the `var` at `variable`, in the header that ends at `close`.
    fn check_loop_variable(&self, variable: usize, close: usize) -> Result<(), String> {
        let name = self.token_text(variable);
        let body_end = self
            .find_closing_bracket(close + 1, "{")
            .or_else(|| self.find_expression_end(close + 1))
            .unwrap_or(close);
        if (variable..=body_end).any(|index| self.starts_function(index)) {
            return Err(format!(
                "the callbacks share one `var {name}`, and `.loop` gives each iteration its own"
            ));
        }
        let header = self.split_list(variable - 2, close, ";");
        let initialiser_end = header.first().map_or(variable, |initialiser| initialiser.1);
        let occurrences = self.find_occurrences(name, self.get_function_range(variable));
        if occurrences
            .iter()
            .any(|index| *index != variable && !(initialiser_end + 1..=body_end).contains(index))
        {
            return Err(format!(
                "`var {name}` is also used outside the loop, where `.loop`'s variable is not visible"
            ));
        }
        if occurrences
            .iter()
            .any(|index| *index != variable && self.get_previous(*index) == "var")
        {
            return Err(format!("the loop's body declares the same `var {name}` again"));
        }
        Ok(())
    }

    /// Reports the `++` or `--` at `operator`.
    pub(super) fn report_update(&self, operator: usize) -> Option<Diagnostic> {
        let previous = operator.wrapping_sub(1);
        let follows_operand = self.is_name(previous) || self.token_text(previous) == "]";
        let is_postfix = follows_operand && !self.starts_line(operator);
        let variable = if is_postfix { previous } else { operator + 1 };
        if !is_postfix && !self.is_name(variable) {
            return None;
        }
        let first = operator.min(variable);
        let last = operator.max(variable);
        let span = self.get_span(first, last);
        let name = self.token_text(variable);
        let is_member =
            name == "]" || self.get_previous(variable) == "." || matches!(self.token_text(variable + 1), "." | "[");
        if is_member {
            return Some(report_no_equivalent(
                span,
                self.token_text(operator),
                "lists and properties cannot be changed",
            ));
        }

        let assignment = match self.token_text(operator) {
            "--" => format!("{name} -= 1"),
            _ if self.is_always_number(name) => format!("{name} += 1"),
            // `++` converts a string to a number, where `+=` would concatenate.
            _ => format!("{name} = +{name} + 1"),
        };
        let javascript = truncate_text(self.get_text(first, last));
        let replacement = if self.starts_statement(first) && self.ends_statement(last) {
            assignment
        } else if is_postfix {
            let reason = format!("its value is the old `{name}`, and the value of `{assignment}` is the new one");
            return Some(report_no_equivalent(span, &javascript, &reason));
        } else {
            format!("({assignment})")
        };
        Some(report_equivalent(
            span,
            &javascript,
            &replacement,
            Some(vec![(span, replacement.clone())]),
        ))
    }
}

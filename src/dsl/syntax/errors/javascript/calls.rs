//! Calls of JavaScript's functions, such as `setTimeout(() => { … }, 0)`, `.then(…)` and `console.log(…)`.

use super::{JsScanner, ScanMatch, report_equivalent, report_no_equivalent};
use crate::base::diagnostic::Diagnostic;
use crate::dsl::syntax::errors::{create_replacement, create_span};
use crate::dsl::syntax::tokens::TokenKind;
use crate::dsl::syntax::{BUILTINS, Builtin};
use crate::runtime::{PRIMITIVES, Primitive};

/// The token counts of `Promise.resolve().then`, `a.b`, `new A` and `a`. The longest is first, because
/// `Promise.resolve().then` starts with `Promise.resolve`.
const CALLEE_LENGTHS: [usize; 4] = [7, 3, 2, 1];

/// What `.loop` has instead of one of JavaScript's functions.
#[derive(Clone, Copy)]
pub(super) enum Equivalent {
    Primitive(Primitive),
    NewPromise,
    /// `log`, or the built-in function with this name.
    Function(&'static str),
}

impl Equivalent {
    fn from_callee(callee: &str) -> Option<Equivalent> {
        let equivalent = match callee {
            "console.log" | "console.info" | "console.error" | "console.warn" => Equivalent::Function("log"),
            "clearInterval" | "clearImmediate" | "cancelAnimationFrame" => Equivalent::Function("clear"),
            "Error" => Equivalent::Function("error"),
            "new Promise" | "new promise" => Equivalent::NewPromise,
            "nextTick" => Equivalent::Primitive(Primitive::Tick),
            "readfile" => Equivalent::Primitive(Primitive::ReadFile),
            _ => return Equivalent::find_in_tables(callee),
        };
        Some(equivalent)
    }

    /// Finds the built-in function, or the primitive with a callback, whose JavaScript calls `callee`.
    fn find_in_tables(callee: &str) -> Option<Equivalent> {
        for info in BUILTINS {
            if info.builtin.javascript_template().strip_suffix("($A)") == Some(callee) {
                return Some(Equivalent::Function(info.name));
            }
        }
        PRIMITIVES
            .iter()
            .filter(|info| info.javascript_template.contains("$B") && !info.keyword.is_empty())
            .find(|info| info.javascript_name == callee || info.keyword == callee)
            .map(|info| Equivalent::Primitive(info.primitive))
    }
}

/// The tokens in front of a call's parentheses.
struct Callee {
    first_index: usize,
    last_index: usize,
    /// The tokens' text without comments or extra spaces.
    text: String,
}

impl JsScanner<'_> {
    /// Reports the call that starts at `index`, if its callee has a `.loop` counterpart.
    pub(super) fn report_call(&self, index: usize) -> Option<ScanMatch> {
        if self.token_text(index) == "." {
            return self.report_method_call(index);
        }
        let is_identifier = matches!(
            self.tokens.token_kind(index),
            Some(TokenKind::Name | TokenKind::Keyword)
        );
        if !is_identifier || !self.is_free(index) {
            return None;
        }
        let is_compound = self.token_text(index + 1) == "." || self.token_text(index) == "new";
        let lengths: &[usize] = if is_compound { &CALLEE_LENGTHS } else { &[1] };
        lengths.iter().find_map(|length| {
            let last_index = index + length - 1;
            if self.token_text(last_index + 1) != "(" && !self.is_name(last_index) {
                return None;
            }
            let callee = self.read_callee(index, last_index);
            self.report_callee(&callee, Equivalent::from_callee(&callee.text)?)
        })
    }

    fn read_callee(&self, first_index: usize, last_index: usize) -> Callee {
        let get_part = |index| match self.token_text(index) {
            "new" => "new ",
            token_text => token_text,
        };
        Callee {
            first_index,
            last_index,
            text: (first_index..=last_index).map(get_part).collect(),
        }
    }

    /// Reports a method of a promise or of a timer, whose `.` is at `dot`.
    fn report_method_call(&self, dot: usize) -> Option<ScanMatch> {
        let name = self.token_text(dot + 1);
        if matches!(name, "then" | "catch" | "finally") && matches!(self.token_text(dot + 2), "(" | "{") {
            return self.report_callee(&self.read_callee(dot, dot + 1), Equivalent::from_callee(name)?);
        }
        if !Builtin::from_name(name)?.javascript_template().starts_with("$A.") {
            return None;
        }
        let close = self.find_closing_bracket(dot + 2, "(")?;
        let span = self.get_span(dot, close);
        let javascript = format!(".{name}()");
        if let Err(reason) = self.check_not_shadowed(name) {
            return Some(ScanMatch::new(report_no_equivalent(span, &javascript, &reason), close));
        }

        let receiver = dot.wrapping_sub(1);
        let is_variable = self.is_name(receiver) && self.get_previous(receiver) != ".";
        let equivalent = format!(
            "{name}({})",
            if is_variable {
                self.token_text(receiver)
            } else {
                "handle"
            }
        );
        let has_arguments = close > dot + 3;
        let edits = if is_variable && !has_arguments {
            Some(create_replacement(self.get_span(receiver, close), &equivalent))
        } else {
            None
        };
        Some(ScanMatch::new(
            report_equivalent(span, &javascript, &equivalent, edits),
            close,
        ))
    }

    fn report_callee(&self, callee: &Callee, equivalent: Equivalent) -> Option<ScanMatch> {
        let hint = match equivalent {
            Equivalent::Function(name) => self.report_function_call(callee, name),
            Equivalent::Primitive(primitive @ (Primitive::Pending | Primitive::Close | Primitive::Mutation))
                if callee.text == primitive.info().javascript_name =>
            {
                let reason = format!("`{} {{ … }}` stands for one fixed use of it", primitive.info().keyword);
                report_no_equivalent(
                    self.get_span(callee.first_index, callee.last_index),
                    &callee.text,
                    &reason,
                )
            }
            Equivalent::Primitive(primitive) => {
                return self.report_callback_call(callee, equivalent, primitive.info().keyword);
            }
            Equivalent::NewPromise => return self.report_callback_call(callee, equivalent, "new promise"),
        };
        Some(ScanMatch::new(hint, callee.last_index + 1))
    }

    /// Reports a call of `callee`, whose counterpart is the function `replacement`.
    fn report_function_call(&self, callee: &Callee, replacement: &str) -> Diagnostic {
        let span = self.get_span(callee.first_index, callee.last_index);
        let open = callee.last_index + 1;
        if let Err(reason) = self.check_function_call(&callee.text, open, replacement) {
            return report_no_equivalent(span, &callee.text, &reason);
        }
        // With a space before its parenthesis, `log` would take the rest of the statement.
        let edits = create_replacement(create_span(span.start, self.tokens.list[open].span.start), replacement);
        report_equivalent(
            span,
            &format!("{}(…)", callee.text),
            &format!("{replacement}(…)"),
            Some(edits),
        )
    }

    /// Reports a use of `callee`, whose counterpart `equivalent` is written `keyword` and takes a callback.
    fn report_callback_call(&self, callee: &Callee, equivalent: Equivalent, keyword: &str) -> Option<ScanMatch> {
        let span = self.get_span(callee.first_index, callee.last_index);
        let open = callee.last_index + 1;
        let is_loop_keyword = callee.text == keyword;
        let touches_receiver = callee.text.starts_with('.')
            && self.tokens.text[..span.start as usize].ends_with(|character: char| !character.is_whitespace());
        let replacement = if touches_receiver {
            format!(" {keyword}")
        } else {
            keyword.to_owned()
        };

        let Some(close) = self.find_closing_bracket(open, "(") else {
            if is_loop_keyword {
                return None;
            }
            let edits = create_replacement(span, &replacement);
            return Some(ScanMatch::new(
                report_equivalent(span, &callee.text, keyword, Some(edits)),
                open,
            ));
        };
        // `timeout (5) { … }` and `timeout (delay)` are `.loop`, and `catch (e) { … }` is reported as a construct.
        let is_delay = matches!(keyword, "timeout" | "interval") && close == open + 2;
        if is_loop_keyword && (self.token_text(close + 1) == "{" || is_delay) {
            return None;
        }

        let javascript = format!("{}(…)", callee.text);
        match self.convert_callback_call(callee.first_index, open, close, equivalent, &replacement) {
            Ok(call) => {
                let hint = report_equivalent(span, &javascript, call.summary.trim_start(), Some(call.edits));
                Some(ScanMatch::new(hint, call.next_index))
            }
            Err(_) if is_loop_keyword => None,
            Err(reason) => {
                let hint = report_no_equivalent(self.get_span(callee.first_index, open), &javascript, &reason);
                Some(ScanMatch::new(hint, open))
            }
        }
    }

    /// Checks that `replacement` does what `callee` does with the arguments in the parentheses at `open`.
    fn check_function_call(&self, callee: &str, open: usize, replacement: &str) -> Result<(), String> {
        if matches!(callee, "console.error" | "console.warn") {
            return Err("it writes to stderr, and `log` writes to stdout".into());
        }
        if self.token_text(open) != "(" {
            return Err(format!("`{replacement}` can only be called, and is not a value"));
        }
        let (Some(builtin), Some(close)) = (Builtin::from_name(replacement), self.find_closing_bracket(open, "("))
        else {
            return Ok(());
        };
        self.check_not_shadowed(replacement)?;
        let argument_count = self.split_list(open, close, ",").len();
        if !builtin.info().argument_count.contains(&argument_count) {
            return Err(format!(
                "`{replacement}` takes one argument, and this call has {argument_count}"
            ));
        }
        if builtin == Builtin::Clear && !self.is_matching_handle(callee, open + 1, close - 1) {
            return Err("`clear` cancels every kind of handle, and this one may be of another kind".into());
        }
        Ok(())
    }

    fn check_not_shadowed(&self, builtin_name: &str) -> Result<(), String> {
        if self.is_declared(builtin_name) {
            return Err(format!(
                "the program's own `{builtin_name}` would shadow the built-in function"
            ));
        }
        Ok(())
    }

    /// Whether the tokens from `first` to `last` can only be a handle of the kind that `callee` cancels.
    fn is_matching_handle(&self, callee: &str, first: usize, last: usize) -> bool {
        let get_canceller = |index: usize| match self.token_text(index) {
            "setTimeout" | "setInterval" | "timeout" | "interval" => Some("clearTimeout"),
            "setImmediate" | "immediate" => Some("clearImmediate"),
            "requestAnimationFrame" | "frame" => Some("cancelAnimationFrame"),
            _ => None,
        };
        let expected = if callee == "clearInterval" {
            "clearTimeout"
        } else {
            callee
        };
        if (0..self.tokens.list.len())
            .filter_map(get_canceller)
            .all(|canceller| canceller == expected)
        {
            return true;
        }
        let defines_matching_handle = |index: usize| match self.token_text(index + 1) {
            "=" => get_canceller(index + 2) == Some(expected) || self.token_text(index + 2) == "null",
            _ => matches!(self.get_previous(index), "let" | "var") && self.ends_statement(index),
        };
        first == last
            && self
                .find_definitions(self.token_text(first))
                .into_iter()
                .all(defines_matching_handle)
    }
}

//! From a JavaScript call with a callback argument to a `.loop` primitive with a callback in braces.

use super::JsScanner;
use super::calls::Equivalent;
use crate::dsl::syntax::errors::{Edits, create_span};
use crate::dsl::syntax::tokens::TokenKind;
use crate::dsl::syntax::tree::ProcessEvent;
use crate::runtime::Primitive;

/// A JavaScript function literal, or a name or property path that may hold a function.
pub(super) struct FunctionSyntax<'a> {
    is_async: bool,
    /// The text of the parameters, without parentheses.
    pub(super) parameters: &'a str,
    /// The `{` of its block, or the first token of its expression or name.
    pub(super) body_index: usize,
    pub(super) last_index: usize,
    pub(super) is_block: bool,
    pub(super) is_name: bool,
    /// The `name` of `function name() { … }`.
    own_name: Option<&'a str>,
}

/// The `.loop` form of one call.
pub(super) struct ConvertedCall {
    /// The new text, with `…` for the callback's body.
    pub(super) summary: String,
    pub(super) edits: Edits,
    /// The index of the first token that may hold further JavaScript.
    pub(super) next_index: usize,
}

impl<'a> JsScanner<'a> {
    /// Parses the tokens from `first` to `last` as a function.
    pub(super) fn parse_function(&self, first: usize, last: usize) -> Option<FunctionSyntax<'a>> {
        if (first..=last).all(|index| self.is_name(index) || self.token_text(index) == ".") {
            return Some(FunctionSyntax {
                is_async: false,
                parameters: "",
                body_index: first,
                last_index: last,
                is_block: false,
                is_name: true,
                own_name: None,
            });
        }

        let is_async = self.token_text(first) == "async";
        let mut parameters_start = first + usize::from(is_async);
        let is_arrow = !matches!(self.token_text(parameters_start), "function" | "fn");
        let mut own_name = None;
        if !is_arrow {
            parameters_start += 1;
            if self.is_name(parameters_start) {
                own_name = Some(self.token_text(parameters_start));
                parameters_start += 1;
            }
        }
        let parameters_end = if self.is_name(parameters_start) {
            parameters_start
        } else {
            self.find_closing_bracket(parameters_start, "(")?
        };

        let body_index = parameters_end + 1 + usize::from(is_arrow);
        let is_block = self.find_closing_bracket(body_index, "{") == Some(last);
        let has_body = if is_arrow {
            self.token_text(parameters_end + 1) == "=>"
        } else {
            is_block
        };
        if !has_body || body_index > last {
            return None;
        }
        let parameters = self
            .get_text(parameters_start, parameters_end)
            .trim_matches(['(', ')'])
            .trim();
        Some(FunctionSyntax {
            is_async,
            parameters,
            body_index,
            last_index: last,
            is_block,
            is_name: false,
            own_name,
        })
    }

    /// Converts the call that starts at `first` and has its parentheses at `open` and `close`.
    ///
    /// `keyword` is the text that replaces the callee. The error is the reason why `.loop` has no equivalent.
    pub(super) fn convert_callback_call(
        &self,
        first: usize,
        open: usize,
        close: usize,
        target: Equivalent,
        keyword: &str,
    ) -> Result<ConvertedCall, String> {
        let (function, argument) = self.read_arguments(open, close, target)?;
        let parameters = if function.is_name {
            self.get_forwarded_parameters(&function, target, argument)?
        } else {
            self.get_literal_parameters(&function)?.to_owned()
        };
        let arrow = if parameters.is_empty() { "" } else { "=>" };
        let parts = [
            keyword,
            argument,
            if function.is_async { "async {" } else { "{" },
            &parameters,
            arrow,
        ];
        let header = parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let summary = format!("{header} … }}");
        let call_span = self.get_span(first, close);
        let body_span = self.get_span(function.body_index, function.last_index);
        let after_body = create_span(body_span.end, call_span.end);
        if function.is_block {
            let edits = vec![
                (self.get_span(first, function.body_index), header),
                (after_body, String::new()),
            ];
            return Ok(ConvertedCall {
                summary,
                edits,
                next_index: function.body_index + 1,
            });
        }

        // An arrow's value is its result, which matters only to a promise.
        let is_result_used = function.is_async
            || matches!(
                target,
                Equivalent::Primitive(Primitive::Promise | Primitive::Then | Primitive::Catch | Primitive::Finally)
            );
        let return_keyword = if is_result_used && !self.is_single_log_call(&function) {
            "return "
        } else {
            ""
        };
        let (prefix, suffix) = if function.is_name {
            ("", format!("({parameters})"))
        } else if self.needs_parentheses(&function) {
            ("(", ")".to_owned())
        } else {
            ("", String::new())
        };
        let before_body = create_span(call_span.start, body_span.start);
        let edits = vec![
            (before_body, format!("{header} {return_keyword}{prefix}")),
            (after_body, format!("{suffix} }}")),
        ];
        let next_index = if function.is_name {
            function.last_index + 1
        } else {
            function.body_index
        };
        Ok(ConvertedCall {
            summary,
            edits,
            next_index,
        })
    }

    /// Returns the callback, and the text of the delay, path or event, from the arguments between `open` and `close`.
    fn read_arguments(
        &self,
        open: usize,
        close: usize,
        target: Equivalent,
    ) -> Result<(FunctionSyntax<'a>, &'a str), String> {
        let arguments = self.split_list(open, close, ",");
        let get_text = |(first, last): (usize, usize)| self.get_text(first, last);
        let get_string = |(first, last): (usize, usize)| {
            let is_string = first == last && self.tokens.token_kind(first) == Some(TokenKind::Text);
            is_string.then(|| self.token_text(first).trim_matches(['"', '\'', '`']))
        };
        let read_callback = |(first, last): (usize, usize)| {
            self.parse_function(first, last)
                .ok_or("its callback is neither a function literal nor a name")
        };
        match (target, &arguments[..]) {
            (Equivalent::Primitive(Primitive::Timeout | Primitive::Interval), [callback, delay]) => {
                Ok((read_callback(*callback)?, get_text(*delay)))
            }
            (Equivalent::Primitive(Primitive::ReadFile), [path, options @ .., callback]) => {
                let function = read_callback(*callback)?;
                let is_same_data = match options {
                    [] => !self.may_use_second_parameter(&function),
                    [encoding] => matches!(get_string(*encoding), Some("utf8" | "utf-8")),
                    _ => false,
                };
                if !is_same_data {
                    return Err("`readFile` always decodes the file as UTF-8, and takes no options".into());
                }
                Ok((
                    function,
                    if get_text(*path) == "__filename" {
                        ""
                    } else {
                        get_text(*path)
                    },
                ))
            }
            (Equivalent::Primitive(Primitive::On), [event, callback]) => {
                let event =
                    get_string(*event).filter(|name| ProcessEvent::ALL.iter().any(|event| event.name() == *name));
                let event =
                    event.ok_or("`on` takes `exit`, `beforeExit`, `uncaughtException` or `unhandledRejection`")?;
                Ok((read_callback(*callback)?, event))
            }
            (Equivalent::Primitive(Primitive::ReadFile), [_]) if self.get_previous(open - 1) == "." => {
                Err("it needs a path and a callback".into())
            }
            (_, [callback]) => Ok((read_callback(*callback)?, "")),
            _ => Err("the `.loop` form takes one callback, and passes it no extra arguments".into()),
        }
    }

    fn may_use_second_parameter(&self, function: &FunctionSyntax) -> bool {
        let is_used = |name: &str| {
            !self
                .find_occurrences(name.trim(), function.body_index..function.last_index + 1)
                .is_empty()
        };
        function.is_name || function.parameters.split(',').nth(1).is_some_and(is_used)
    }

    /// Returns the parameters of a function literal, if a `.loop` callback can replace the literal.
    fn get_literal_parameters(&self, function: &FunctionSyntax<'a>) -> Result<&'a str, String> {
        if let Some(name) = function.own_name
            && !self
                .find_occurrences(name, function.body_index..function.last_index + 1)
                .is_empty()
        {
            return Err(format!(
                "the callback refers to itself as `{name}`, and a `.loop` callback has no name"
            ));
        }
        if function.parameters.contains(['=', '[', '{', '.']) {
            return Err("a `.loop` parameter is a plain name, with no default value or pattern".into());
        }
        Ok(function.parameters)
    }

    /// Returns the parameters of a callback that passes all of its arguments on to the named `function`.
    fn get_forwarded_parameters(
        &self,
        function: &FunctionSyntax,
        target: Equivalent,
        event: &str,
    ) -> Result<String, String> {
        let name = self.get_text(function.body_index, function.last_index);
        // `readFile` passes one argument or two, and only a variadic function can tell the difference.
        let is_log = name == "console.log"
            && self.is_free(function.body_index)
            && !matches!(target, Equivalent::Primitive(Primitive::ReadFile));
        let is_variable = function.body_index == function.last_index;
        let is_constant = is_log || is_variable && self.is_constant_function(function.body_index);
        if !is_constant {
            return Err(format!(
                "JavaScript reads `{name}` now and a `.loop` callback would read it later, \
                 which is the same only for a function that is never reassigned"
            ));
        }
        let parameters: &[&str] = match target {
            Equivalent::Primitive(Primitive::On) if event.starts_with("un") => &["reason", "origin"],
            Equivalent::Primitive(Primitive::Promise) if is_log => &["value"],
            Equivalent::Primitive(Primitive::Then | Primitive::Catch | Primitive::On | Primitive::Frame) => &["value"],
            Equivalent::Primitive(Primitive::ReadFile) => &["err", "data"],
            Equivalent::NewPromise => &["resolve", "reject"],
            _ => &[],
        };
        let avoid_shadowing = |parameter: &&str| {
            if *parameter == name {
                format!("{parameter}2")
            } else {
                (*parameter).to_owned()
            }
        };
        Ok(parameters.iter().map(avoid_shadowing).collect::<Vec<_>>().join(", "))
    }

    /// Whether the expression body of `function` is one call of `console.log` or `log`, whose value is `undefined`.
    fn is_single_log_call(&self, function: &FunctionSyntax) -> bool {
        let callee_end = match self.token_text(function.body_index) {
            "console" if self.is_free(function.body_index) => function.body_index + 2,
            "log" => function.body_index,
            _ => return false,
        };
        callee_end == function.last_index || self.find_closing_bracket(callee_end + 1, "(") == Some(function.last_index)
    }

    /// Whether a line break in the expression body of `function` would end the statement once it is in braces.
    pub(super) fn needs_parentheses(&self, function: &FunctionSyntax) -> bool {
        self.iter_outer_tokens(function.body_index, function.last_index)
            .skip(1)
            .any(|index| {
                let is_handler = |index: usize| matches!(self.token_text(index), "then" | "catch" | "finally");
                self.starts_line(index) && !is_handler(index) && !is_handler(index + 1)
            })
    }
}

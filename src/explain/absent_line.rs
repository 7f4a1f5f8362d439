//! Why no order prints a text.

use super::analysis::Analysis;
use super::explainer::TraceExplainer;
use super::explanation::{Explanation, Rule};
use super::source_text::{FileTokens, find_promise_constructor};
use super::text::{contains_word, quote_output};
use super::unexecuted::{UnexecutedCallback, UnexecutedCause};
use crate::base::source::Span;
use crate::dsl::syntax::tokens::TokenKind;
use crate::event_loop::{GuestEvent, Termination};
use crate::runtime::Primitive;
use crate::trace::Event;

/// The names of the functions, and the `.loop` keyword, that print.
const PRINT_FUNCTION_NAMES: &[&str] = &["log", "error", "warn", "info", "debug", "write"];

/// A literal of the program that resembles an output line.
pub(super) struct Literal<'a> {
    tokens: FileTokens<'a>,
    index: usize,
    /// The print call that has the literal in its arguments.
    print_span: Option<Span>,
    /// Whether the literal is the whole line.
    pub(super) is_exact: bool,
}

impl Literal<'_> {
    fn span(&self) -> Span {
        self.tokens.get_span(self.index)
    }

    pub(super) fn is_print_argument(&self) -> bool {
        self.print_span.is_some()
    }
}

impl Analysis {
    /// Explains why no order prints the line `text`. Returns `None` if the program holds no evidence for a reason.
    pub(crate) fn explain_absent_line(&self, text: &str) -> Option<Explanation> {
        let text = text.trim();
        let mut explanation = (self.explain_line_beyond_slack(text))
            .or_else(|| self.explain_value_of_shared_variable(text))
            .or_else(|| self.explain_unprinted_literal(&self.find_unprinted_literal(text)?))?;
        explanation.summary = match explanation.rule {
            Rule::BeyondSlack => format!("{} prints only on a slow machine", quote_output(text)),
            _ if !self.prediction.complete => {
                format!("{} prints in none of the orders that were found", quote_output(text))
            }
            _ if self.prediction.margin == crate::predict::Margin::None => {
                format!("{} never prints", quote_output(text))
            }
            _ => format!("{} does not print", quote_output(text)),
        };
        Some(explanation)
    }

    fn explain_line_beyond_slack(&self, text: &str) -> Option<Explanation> {
        let order = self.prediction.margin_order.as_ref()?;
        let line = order.lines.iter().find(|line| contains_word(&line.text, text))?;
        let reason = format!(
            "It takes a machine that is held up for {0} ms, and the search allows for {1} ms. `--slack {0}` includes that order.",
            order.slip, self.program.slack
        );
        let mut explanation = Explanation::new(Rule::BeyondSlack, "", reason);
        explanation.values.push(("slip_ms", order.slip as i64));
        explanation.add_label(line.span, format!("prints {} in that order", quote_output(&line.text)));
        Some(explanation)
    }

    fn explain_value_of_shared_variable(&self, text: &str) -> Option<Explanation> {
        self.find_shared_variables().iter().find_map(|variable| {
            let line_index = variable
                .output_with_let
                .iter()
                .position(|line| contains_word(&line.text, text))?;
            Some(self.explain_shared_variable(variable, line_index))
        })
    }

    /// Returns the literal that is most like `text`, unless it is in a call that prints in some order.
    pub(super) fn find_unprinted_literal(&self, text: &str) -> Option<Literal<'_>> {
        let has_printed = |span: Span| {
            let mut lines = self.prediction.orders.iter().flat_map(|order| &order.lines);
            lines.any(|line| line.span == span)
        };
        let mut best_literal = None;
        let mut best_rank = None;
        for (file_index, source) in (0..).zip(&self.sources) {
            let tokens = FileTokens::new(file_index, source);
            let mut best_in_file = None;
            for index in 0..tokens.tokens.list.len() {
                let is_number = tokens.tokens.token_kind(index) == Some(TokenKind::Number);
                let content = if is_number {
                    Some(tokens.get_text(index))
                } else {
                    tokens.get_literal_text(index)
                };
                let Some(content) = content.filter(|content| !content.is_empty()) else {
                    continue;
                };
                let is_exact = content == text;
                if !is_exact && (is_number || !contains_word(text, content) && !contains_word(content, text)) {
                    continue;
                }
                let print_span = find_print_call(&tokens, index).map(|index| tokens.get_span(index));
                let rank = Some((is_exact, print_span.is_some(), content.len().min(text.len())));
                if rank > best_rank && !print_span.is_some_and(has_printed) {
                    best_rank = rank;
                    best_in_file = Some((index, print_span, is_exact));
                }
            }
            if let Some((index, print_span, is_exact)) = best_in_file {
                best_literal = Some(Literal {
                    tokens,
                    index,
                    print_span,
                    is_exact,
                });
            }
        }
        best_literal
    }

    fn explain_unprinted_literal(&self, literal: &Literal) -> Option<Explanation> {
        let explainer = self.explainer(0);
        let cause = if explainer.trace.is_truncated && !self.prediction.orders[0].exceeds_step_limit() {
            None
        } else {
            explainer.explain_unreached_literal(literal)
        };
        let Some(print_span) = literal.print_span else {
            return cause;
        };
        let mut explanation = cause.unwrap_or_else(|| self.explain_unreached_call(print_span));
        if self.prediction.orders.len() > 1 && explanation.rule != Rule::CallNotReached {
            explanation.add_step("That is the reason in order 1. The call prints in none of the other orders either.");
        }
        explanation.add_label(print_span, "prints nothing");
        Some(explanation)
    }

    /// States what is known of a print call at `print_span` that has no unexecuted callback around it.
    fn explain_unreached_call(&self, print_span: Span) -> Explanation {
        let location = self.explainer(0).describe_location(print_span);
        let mut explanation = Explanation::new(
            Rule::CallNotReached,
            "",
            format!("The program does not get to the call on {location}."),
        );
        if matches!(self.prediction.orders[0].termination, Termination::Finished { .. }) {
            explanation.add_step("A condition, a `return` or a throw goes round it, or nothing calls its function.");
        } else {
            let termination = self.explain_termination(0);
            explanation.reason += &format!(" {}. {}", termination.summary, termination.reason);
            explanation.labels = termination.labels;
            explanation.steps = termination.steps;
        }
        explanation
    }
}

/// Returns the name of the print call that has the token at `index` in its own arguments.
fn find_print_call(tokens: &FileTokens, index: usize) -> Option<usize> {
    let mut operand_index = index;
    let mut brackets = tokens.iter_enclosing_brackets(index);
    loop {
        let open_index = brackets.next();
        // In `.loop`, `log` needs no parentheses.
        let statement_start = open_index.map_or(0, |open_index| open_index + 1);
        let keyword_index = (statement_start..operand_index).rfind(|index| {
            tokens.tokens.token_kind(*index) == Some(TokenKind::Keyword) && tokens.get_text(*index) == "log"
        });
        if let Some(keyword_index) = keyword_index.filter(|keyword_index| {
            tokens.find_statement_rest(*keyword_index).contains(&index) && tokens.get_text(keyword_index + 1) != "("
        }) {
            return Some(keyword_index);
        }

        operand_index = open_index?;
        let callee_index = operand_index.checked_sub(1)?;
        let callee = tokens.get_text(callee_index);
        match tokens.get_text(operand_index) {
            "(" if callee == "log" => return Some(callee_index),
            "(" if PRINT_FUNCTION_NAMES.contains(&callee) && tokens.get_text(callee_index.wrapping_sub(1)) == "." => {
                return Some(callee_index);
            }
            "{" => return None,
            _ => {}
        }
    }
}

impl TraceExplainer<'_> {
    /// Returns what kept the code around `literal` from running, or from having an effect, in this trace.
    fn explain_unreached_literal(&self, literal: &Literal) -> Option<Explanation> {
        let executed_spans = self.collect_executed_spans();
        let mut callbacks = self.list_unexecuted_callbacks();
        callbacks.retain(|callback| !executed_spans.contains(&callback.span));
        let enclosing_callbacks = callbacks.iter().filter(|callback| {
            let skipped_tokens = callback.find_skipped_tokens(&literal.tokens);
            // The arguments of a skipped call are still evaluated, so the literal must be inside a function.
            skipped_tokens.is_some_and(|range| {
                range.contains(&literal.index)
                    && (callback.primitive == Primitive::Await || literal.is_print_argument())
            })
        });
        if let Some(callback) = enclosing_callbacks.max_by_key(|callback| callback.span) {
            return Some(self.explain_callback_chain(*callback, &callbacks));
        }
        (self.explain_uncalled_enclosing_listener(literal))
            .or_else(|| self.explain_throwing_await(literal))
            .or_else(|| self.explain_ignored_resolution(literal))
            .or_else(|| self.explain_unexecuted_named_function(literal, &callbacks))
    }

    /// Explains `callback`, and adds the other `callbacks` that may be what its promise waits for.
    fn explain_callback_chain(&self, callback: UnexecutedCallback, callbacks: &[UnexecutedCallback]) -> Explanation {
        let mut explanation = self.explain_unexecuted_callback(callback);
        if explanation.rule == Rule::PromiseUnsettled {
            let is_cancelled = |other: &&UnexecutedCallback| {
                matches!(
                    other.cause,
                    UnexecutedCause::Unreferenced(_) | UnexecutedCause::Cleared(_)
                )
            };
            if let Some(other) = callbacks.iter().find(is_cancelled) {
                explanation.add_step(format!(
                    "In the same run: {}",
                    self.explain_unexecuted_callback(*other).reason
                ));
            }
        }
        explanation
    }

    fn explain_uncalled_enclosing_listener(&self, literal: &Literal) -> Option<Explanation> {
        literal.print_span?;
        let mut subscriptions = Vec::new();
        for (record_index, record) in self.trace.records.iter().enumerate() {
            if let Event::Guest(GuestEvent::Subscribe { span, .. }) = record.event
                && let Some(index) = literal.tokens.find_token(span)
                && literal.tokens.find_callback_range(index).contains(&literal.index)
            {
                subscriptions.push((span, record_index));
            }
        }
        let (innermost_span, record_index) = *subscriptions.iter().max()?;
        let is_never_called = (subscriptions.iter().filter(|(span, _)| *span == innermost_span))
            .all(|(_, record_index)| self.find_uncalled_listener(*record_index).is_some());
        if !is_never_called {
            return None;
        }
        Some(self.explain_uncalled_listener(&self.find_uncalled_listener(record_index)?))
    }

    /// Finds an earlier `await` in a block around `literal` that got a rejection each time that it resumed.
    fn explain_throwing_await(&self, literal: &Literal) -> Option<Explanation> {
        let mut awaits: Vec<(Span, bool)> = (self.trace.execution_order.iter())
            .filter(|job_index| self.job(**job_index).primitive == Some(Primitive::Await))
            .map(|job_index| (self.job(*job_index).span, self.details(*job_index).is_rejected))
            .collect();
        awaits.sort();
        // `false` sorts first, so this retains a fulfilment if there is one.
        awaits.dedup_by_key(|(span, _)| *span);
        let (span, _) = awaits.into_iter().rfind(|(span, is_rejected)| {
            let index = literal.tokens.find_token(*span);
            *is_rejected && index.is_some_and(|index| literal.tokens.find_block_rest(index).contains(&literal.index))
        })?;
        let reason = format!(
            "the promise of the `await`{} is rejected, so the `await` throws, and the rest of its block is skipped.",
            self.format_location_suffix(span)
        );
        let mut explanation = Explanation::new(Rule::AwaitThrows, "", reason);
        explanation.add_label(span, "throws here");
        Some(explanation)
    }

    /// Finds a call of `resolve` or `reject` around `literal` that comes after its promise is resolved.
    fn explain_ignored_resolution(&self, literal: &Literal) -> Option<Explanation> {
        let tokens = &literal.tokens;
        let literal_span = literal.span();
        let contains_literal =
            |span: Span| span.file == literal_span.file && span.range().contains(&(literal_span.start as usize));
        let (executor, constructor_span) = (self.index.frames.iter())
            .filter(|frame| contains_literal(frame.span))
            .filter_map(|frame| Some((frame, find_promise_constructor(frame.span, self.sources)?)))
            .max_by_key(|(frame, _)| frame.span)?;
        let executor_start = tokens.find_token(executor.span)?;
        let parameters: Vec<&str> = (executor_start..literal.index)
            .take_while(|index| !["=>", ")"].contains(&tokens.get_text(*index)))
            .filter(|index| tokens.tokens.token_kind(*index) == Some(TokenKind::Name))
            .map(|index| tokens.get_text(index))
            .collect();
        let is_resolving_call =
            |index: &usize| parameters.contains(&tokens.get_text(*index)) && tokens.get_text(index + 1) == "(";
        let call_index = (tokens.iter_enclosing_brackets(literal.index))
            .filter_map(|open_index| open_index.checked_sub(1))
            .find(is_resolving_call)?;

        let earlier_call = (executor_start..call_index).filter(is_resolving_call).find(|index| {
            tokens.starts_statement(*index)
                && tokens.find_block_rest(*index).contains(&call_index)
                && !self.is_in_other_function(tokens.get_span(*index), tokens.get_span(call_index))
        });
        let cause = match earlier_call {
            Some(index) => format!("{} has already settled it", self.describe_call(tokens.get_span(index))),
            None if self.is_settled_before_entry(constructor_span, literal_span) => {
                "it is already settled by then".into()
            }
            None => return None,
        };
        let call_span = tokens.get_span(call_index);
        let reason = format!(
            "a promise settles only once. {} has no effect, since {cause}.",
            self.describe_call(call_span)
        );
        let mut explanation = Explanation::new(Rule::AlreadyResolved, "", reason);
        explanation.add_label(call_span, "has no effect");
        if let Some(index) = earlier_call {
            explanation.add_label(tokens.get_span(index), "comes first");
        }
        Some(explanation)
    }

    /// Returns the definition of the innermost function around `span` that was entered.
    fn find_entered_function(&self, span: Span) -> Option<Span> {
        let definitions = self.index.frames.iter().map(|frame| frame.span);
        definitions
            .filter(|definition| {
                definition.file == span.file && definition.start <= span.start && span.end <= definition.end
            })
            .max()
    }

    fn is_in_other_function(&self, first_span: Span, second_span: Span) -> bool {
        self.find_entered_function(first_span) != self.find_entered_function(second_span)
    }

    /// Returns whether the constructor at `constructor_span` made one promise, which settled before the function
    /// around `span` was first entered.
    fn is_settled_before_entry(&self, constructor_span: Span, span: Span) -> bool {
        let mut promises = Vec::new();
        let mut settle_record = None;
        for (record_index, record) in self.trace.records.iter().enumerate() {
            match record.event {
                Event::Guest(GuestEvent::Create { promise, span })
                    if span.file == constructor_span.file
                        && constructor_span.range().contains(&(span.start as usize)) =>
                {
                    promises.push(promise)
                }
                Event::Guest(GuestEvent::Settle { promise, .. }) if promises.contains(&promise) => {
                    settle_record = Some(record_index)
                }
                _ => {}
            }
        }
        let definition = self.find_entered_function(span);
        let first_entry = self.index.frames.iter().find(|frame| Some(frame.span) == definition);
        promises.len() == 1
            && first_entry.zip(settle_record).is_some_and(|(frame, settle_record)| {
                settle_record < frame.enter_record && find_promise_constructor(frame.span, self.sources).is_none()
            })
    }

    /// Finds one of `callbacks` that was given, by name, a function that holds `literal` and was not entered.
    fn explain_unexecuted_named_function(
        &self,
        literal: &Literal,
        callbacks: &[UnexecutedCallback],
    ) -> Option<Explanation> {
        literal.print_span?;
        let tokens = &literal.tokens;
        let mut names = Vec::new();
        for open_index in tokens.iter_enclosing_brackets(literal.index) {
            let line_start = (0..open_index)
                .rfind(|index| tokens.tokens.token_kind(*index) == Some(TokenKind::Newline))
                .map_or(0, |index| index + 1);
            let declaration = (line_start..open_index)
                .find(|index| ["function", "fn", "const", "let", "var"].contains(&tokens.get_text(*index)));
            names.extend(declaration.map(|index| tokens.get_text(index + 1)));
        }
        names.retain(|name| {
            name.starts_with(char::is_alphabetic) && self.index.frames.iter().all(|frame| *frame.name != **name)
        });

        let callback = callbacks.iter().find(|callback| {
            let mut skipped_tokens = callback.find_skipped_tokens(tokens).unwrap_or_default();
            skipped_tokens.any(|index| names.contains(&tokens.get_text(index)))
        })?;
        Some(self.explain_callback_chain(*callback, callbacks))
    }
}

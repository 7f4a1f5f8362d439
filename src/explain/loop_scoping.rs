//! Reruns a program with `let` in place of `var` in its `for` loops, which shows whether callbacks share a variable.

use super::analysis::Analysis;
use super::explanation::{Explanation, Rule};
use super::source_text::FileTokens;
use super::text::{contains_word, quote_output};
use crate::base::source::{Source, Span};
use crate::host::Schedule;
use crate::predict::Budget;
use crate::program::Program;
use crate::run;
use crate::trace::OutputLine;

/// The keyword that declares the variable of a `for` loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopKeyword {
    Var,
    Let,
}

/// A `var` of a `for` loop that changes the output by being shared.
pub(super) struct SharedVariable {
    name: String,
    span: Span,
    /// The baseline output with `let` in place of the `var`.
    pub(super) output_with_let: Vec<OutputLine>,
}

/// Returns the index in `tokens` of each `keyword` that begins the head of a `for` loop.
fn find_loop_keywords(tokens: &FileTokens, keyword: LoopKeyword) -> Vec<usize> {
    let keyword_text = if keyword == LoopKeyword::Var { "var" } else { "let" };
    (2..tokens.tokens.list.len())
        .filter(|index| {
            [index - 2, index - 1, *index].map(|index| tokens.get_text(index)) == ["for", "(", keyword_text]
        })
        .collect()
}

/// Loads `program` with the `var` or `let` at each of `spans` replaced by the other. All spans stay valid, since both
/// keywords have three bytes.
fn replace_keywords(program: &Program, spans: &[Span]) -> Option<Program> {
    let source = &program.source;
    let mut text = source.text.to_string();
    for span in spans {
        let replacement = if &text[span.range()] == "var" { "let" } else { "var" };
        text.replace_range(span.range(), replacement);
    }
    let changed_source = Source::new(&source.name, source.path.clone(), &text);
    Program::load_from(program.files.file_system().clone(), changed_source, program.options).ok()
}

/// Returns `program` with the other keyword in each `for` loop of its main file that has `keyword`, or `None` if there
/// is no such loop or the result does not load.
pub(crate) fn swap_loop_keyword(program: &Program, keyword: LoopKeyword) -> Option<Program> {
    let tokens = FileTokens::new(0, &program.source);
    let spans: Vec<Span> = find_loop_keywords(&tokens, keyword)
        .into_iter()
        .map(|index| tokens.get_span(index))
        .collect();
    if spans.is_empty() {
        return None;
    }
    replace_keywords(program, &spans)
}

impl Analysis {
    /// Returns each loop variable with whose `let` the callbacks of the first order print other text from the same calls.
    pub(super) fn find_shared_variables(&self) -> Vec<SharedVariable> {
        /// Each loop costs one run.
        const MAX_LOOP_COUNT: usize = 4;

        if !contains_word(&self.program.source.text, "var") {
            return Vec::new();
        }
        let tokens = FileTokens::new(0, &self.program.source);
        let baseline = &self.prediction.orders[0].lines;
        let mut variables = Vec::new();
        for index in find_loop_keywords(&tokens, LoopKeyword::Var)
            .into_iter()
            .take(MAX_LOOP_COUNT)
        {
            let Some(program) = replace_keywords(&self.program, &[tokens.get_span(index)]) else {
                continue;
            };
            let result = run::simulate(&program, Schedule::calm(), Budget::QUICK.run);
            let has_same_calls = result
                .lines
                .iter()
                .map(|line| line.span)
                .eq(baseline.iter().map(|line| line.span));
            if has_same_calls && result.lines != *baseline {
                variables.push(SharedVariable {
                    name: tokens.get_text(index + 1).into(),
                    span: tokens.get_span(index),
                    output_with_let: result.lines,
                });
            }
        }
        variables
    }

    /// Explains why line `line_index` of the first order is not what `variable` would give with `let`.
    pub(super) fn explain_shared_variable(&self, variable: &SharedVariable, line_index: usize) -> Explanation {
        let explainer = self.explainer(0);
        let name = &variable.name;
        let line = &self.prediction.orders[0].lines[line_index];
        let value_clause = if super::source_text::find_argument_text(line.span, &self.sources) == Some(name) {
            format!("and it is {} by the time that they run", line.text)
        } else {
            "and read it only when they run".into()
        };
        let reason = format!(
            "`var` on {} makes one `{name}` for the whole loop. The callbacks share it, {value_clause}.",
            explainer.describe_location(variable.span)
        );
        let summary = format!(
            "{} prints {}",
            explainer.describe_location(line.span),
            quote_output(&line.text)
        );
        let mut explanation = Explanation::new(
            Rule::SharedLoopVariable,
            super::text::capitalize_sentence(&summary),
            reason,
        );
        explanation.add_step(format!(
            "With `let`, each round has its own `{name}`, and line {} of the output is {} instead of {}.",
            line_index + 1,
            quote_output(&variable.output_with_let[line_index].text),
            quote_output(&line.text)
        ));
        explanation.add_label(variable.span, format!("one `{name}` for all rounds"));
        explanation.add_label(line.span, format!("prints {}", quote_output(&line.text)));
        explanation
    }
}

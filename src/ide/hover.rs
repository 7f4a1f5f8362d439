//! The hover for the call under the cursor: when it runs or prints, why, and its JavaScript.

use serde::{Deserialize, Serialize};

use super::analysis::{DocumentAnalysis, RunAnalysis};
use super::hints::{format_position, get_fixed_phase, is_implicit, is_in_document};
use super::markdown;
use crate::base::Language;
use crate::base::source::Span;
use crate::dsl::syntax::tokens::Tokens;
use crate::dsl::syntax::tree::{Expression, ExpressionKind, LinkKind};
use crate::dsl::syntax::{self, Builtin, Node, Tree};
use crate::explain::{self, OutputPosition};
use crate::runtime::{Phase, Primitive};

const MAX_TRANSLATION_CHARACTERS: usize = 600;

/// The explanation of the token at `span`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hover {
    pub(crate) span: Span,
    pub(crate) markdown: String,
}

impl Hover {
    /// Returns the text without markup, for an editor that does not render Markdown.
    pub(crate) fn to_plain_text(&self) -> String {
        markdown::strip_markup(&self.markdown)
    }
}

/// The JavaScript of one `.loop` call.
struct CallTranslation {
    javascript: String,
    /// The callee, if it is a built-in function.
    builtin: Option<Builtin>,
}

impl DocumentAnalysis {
    /// Returns the hover for a cursor at `offset`, if it is on a call that schedules or prints, or on a built-in.
    pub(crate) fn create_hover(&self, offset: usize) -> Option<Hover> {
        let call_index = self.create_call_index();
        let span = self.find_traced_span(offset).or(call_index.find_identifier(offset))?;
        let call = self
            .list_scheduling_calls(&call_index)
            .into_iter()
            .find(|call| call.span == span);
        let primitive = call
            .map(|call| call.primitive)
            .or(self.find_site(span).map(|site| site.primitive));
        let output_description = self.run.as_ref().and_then(|run| describe_output(run, span));

        let mut paragraphs = match (primitive, output_description) {
            (Some(primitive), None) => self.describe_scheduling_call(span, primitive),
            // A call such as `then(console.log)` both schedules and prints.
            (Some(primitive), Some(output_description)) if call.is_some() => {
                let mut paragraphs = self.describe_scheduling_call(span, primitive);
                paragraphs.push(output_description);
                paragraphs
            }
            (_, output_description) => self.describe_other_call(span, output_description),
        };
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        if paragraphs.is_empty() {
            return None;
        }
        if let Some(reason) = &self.truncation_reason {
            paragraphs.push(format!(
                "*The analysis was cut short: {}.*",
                markdown::escape_text(reason)
            ));
        }
        Some(Hover {
            span,
            markdown: paragraphs.join("\n\n"),
        })
    }

    /// Returns the smallest span around `offset` that the run recorded as a call, whatever its text is.
    fn find_traced_span(&self, offset: usize) -> Option<Span> {
        let run = self.run.as_ref()?;
        let visible_sites = run
            .sites
            .iter()
            .filter(|(_, site)| self.language != Language::Loop || !is_implicit(site.primitive));
        visible_sites
            .map(|(span, _)| *span)
            .chain(run.positions.keys().copied())
            .filter(|span| is_in_document(*span) && span.contains_cursor(offset))
            .min_by_key(|span| (span.end - span.start, span.start))
    }

    fn describe_scheduling_call(&self, span: Span, primitive: Primitive) -> Vec<String> {
        let mut paragraphs = vec![
            self.format_heading(span, primitive),
            markdown::escape_sentence(primitive.info().help),
            self.describe_execution(span),
        ];
        if let Some(translation) = self.translate_call(span) {
            paragraphs.push(markdown::format_code_block("javascript", &translation.javascript));
        } else if self.language == Language::Loop {
            let template = primitive
                .info()
                .javascript_template
                .replace("$B", "() => { … }")
                .replace("$A", "…");
            paragraphs.push(markdown::format_code_block("javascript", &template));
        }
        paragraphs
    }

    fn describe_other_call(&self, span: Span, output_description: Option<String>) -> Vec<String> {
        let mut paragraphs = Vec::from_iter(output_description);
        if let Some(translation) = self.translate_call(span) {
            if let Some(builtin) = translation.builtin {
                paragraphs.push(markdown::escape_sentence(builtin.help()));
            }
            paragraphs.push(markdown::format_code_block("javascript", &translation.javascript));
        }
        paragraphs
    }

    /// Formats the call at `span` with its phases and queue.
    fn format_heading(&self, span: Span, primitive: Primitive) -> String {
        let fixed_phase = get_fixed_phase(primitive, &self.profile);
        let phases = match self.find_site(span) {
            Some(site) if !site.phases.is_empty() => &site.phases[..],
            _ => fixed_phase.as_slice(),
        };
        let describe_phase = |phase: &Phase| match phase {
            Phase::Script => "after the script".to_owned(),
            _ if fixed_phase.is_none() => format!("in the {} phase", phase.name()),
            _ => format!("{} phase", phase.name()),
        };
        let phase_list = phases.iter().map(describe_phase).collect::<Vec<_>>().join(", ");

        let call = markdown::format_inline_code(&self.source.text[span.range()]);
        let queue_name = primitive.info().queue.name();
        if fixed_phase.is_some() {
            format!("{call} → **{phase_list}**, {queue_name}")
        } else if phases.is_empty() {
            format!("{call} → **{queue_name}**")
        } else {
            format!("{call} → **{queue_name}**, {phase_list}")
        }
    }

    /// Describes when the callback of the call at `span` runs. The result is empty if the program was not run.
    fn describe_execution(&self, span: Span) -> String {
        let Some(run) = &self.run else {
            return String::new();
        };
        match run.sites.get(&span) {
            Some(site) => markdown::format_list(&run.explanation.describe_call_site(span, site)),
            None if run.is_exhaustive => "It never runs: the program does not reach this call.".into(),
            None => "The runs that were followed do not reach this call.".into(),
        }
    }

    /// Translates the `.loop` call whose keyword or callee is at `span`.
    fn translate_call(&self, span: Span) -> Option<CallTranslation> {
        match self.get_program() {
            Some(program) => self.translate_call_in_tree(program.tree()?, span, program.is_module),
            None if self.language == Language::Loop => {
                let (tree, _) = syntax::parse_tokens(&Tokens::tokenize(&self.source.text));
                self.translate_call_in_tree(&tree?, span, false)
            }
            None => None,
        }
    }

    fn translate_call_in_tree(&self, tree: &Tree, span: Span, is_module: bool) -> Option<CallTranslation> {
        let node = find_call_node(tree, span)?;
        let mut javascript = syntax::expression_to_javascript(tree, &self.source, is_module, node);
        if let Some((end_offset, _)) = javascript.char_indices().nth(MAX_TRANSLATION_CHARACTERS) {
            javascript.replace_range(end_offset.., "…");
        }
        let builtin = match node {
            Node::Expression(Expression {
                kind: ExpressionKind::Builtin { builtin, .. },
                ..
            }) => Some(*builtin),
            _ => None,
        };
        Some(CallTranslation { javascript, builtin })
    }
}

/// Returns the innermost call in `tree` whose keyword or callee is at `callee_span`.
fn find_call_node(tree: &Tree, callee_span: Span) -> Option<Node<'_>> {
    let mut call_node = None;
    tree.walk(|node| {
        let is_match = match node {
            Node::Link(link) => {
                matches!(link.kind, LinkKind::Handler { keyword_span, .. } if keyword_span == callee_span)
            }
            Node::Expression(expression) => is_call_at(expression, callee_span),
            _ => false,
        };
        if is_match {
            call_node = Some(node);
        }
    });
    call_node
}

fn is_call_at(expression: &Expression, callee_span: Span) -> bool {
    match &expression.kind {
        ExpressionKind::NewPromise(executor) => {
            expression.span.start <= callee_span.start && callee_span.end <= executor.span.start
        }
        ExpressionKind::Schedule(_)
        | ExpressionKind::Log { .. }
        | ExpressionKind::Builtin { .. }
        | ExpressionKind::Await { .. }
        | ExpressionKind::AsyncBlock(_)
        | ExpressionKind::Thenable(_) => expression.span.start == callee_span.start,
        _ => false,
    }
}

/// Describes the output position of the call at `span`, and its reason. Returns `None` if the call prints nothing.
fn describe_output(run: &RunAnalysis, span: Span) -> Option<String> {
    let position = run.positions.get(&span)?;
    let mut sentences = describe_first_line(run, span, position);
    if position.line_count > 1 {
        sentences.push(format!(
            "It prints {} in all.",
            explain::format_count(position.line_count, "line")
        ));
    }
    if !position.is_certain {
        sentences.push("In some orders it does not print.".into());
    }
    let heading = markdown::escape_text(&format_position(position));
    Some(format!("**{heading}**\n\n{}", markdown::format_list(&sentences)))
}

/// Describes the first line that the call at `span` prints, in the first order in which it prints.
fn describe_first_line(run: &RunAnalysis, span: Span, position: &OutputPosition) -> Vec<String> {
    for (order_index, order) in run.explanation.prediction.orders.iter().enumerate() {
        let Some(line_index) = order.lines.iter().position(|line| line.span == span) else {
            continue;
        };
        let text = explain::quote_output(&order.lines[line_index].text);
        let (earliest, latest) = position.first_line_range;
        let mut sentences = vec![if earliest == latest {
            format!("It prints {text} as line {earliest} of the output.")
        } else {
            format!("It prints {text} between line {earliest} and line {latest}, as a race decides.")
        }];
        let explainer = run.explanation.explainer(order_index);
        if line_index < explainer.trace.printed_lines.len() {
            sentences.push(explainer.explain_line(line_index).to_paragraph());
        }
        return sentences;
    }
    Vec::new()
}

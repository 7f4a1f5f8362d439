//! Compares a program's `@expect` lines with its prediction.

use indexmap::IndexSet;

use super::text::format_count;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::Expectation;
use crate::predict::Prediction;
use crate::program::Program;

/// The maximum number of missing orders that a message lists.
const MAX_LISTED_ORDER_COUNT: usize = 8;
/// The maximum number of orders among which the one nearest to an impossible order is searched for.
const MAX_COMPARED_ORDER_COUNT: usize = 100;

/// Returns errors unless the `@expect` lines of `program`, if it has any, are exactly the orders of `prediction`.
pub(crate) fn check_expectations(program: &Program, prediction: &Prediction) -> Vec<Diagnostic> {
    let expectations = &program.directives.expects;
    let Some(last_expectation) = expectations.last() else {
        return Vec::new();
    };
    if !prediction.complete {
        let message = match prediction.sampled_inputs.first() {
            Some(input) if !prediction.is_cut_short => {
                format!(
                    "The `@expect` lines cannot be confirmed: {}",
                    input.describe(&program.sources())
                )
            }
            _ => "The search was cut short, so the `@expect` lines cannot be confirmed".into(),
        };
        return vec![
            Diagnostic::error(DiagnosticCode::SearchLimit, last_expectation.span, message).with_label("not confirmed"),
        ];
    }

    let mut predicted_orders = IndexSet::new();
    for order in &prediction.orders {
        // A directive cannot show the spaces around a line.
        let lines: Vec<&str> = order.stdout().into_iter().map(str::trim).collect();
        predicted_orders.insert(Expectation::join_lines(&lines).trim().to_owned());
    }
    let expected_orders: Vec<String> = expectations
        .iter()
        .map(|expectation| Expectation::join_lines(&expectation.lines).trim().to_owned())
        .collect();

    let mut errors = Vec::new();
    for (expectation, expected_order) in expectations.iter().zip(&expected_orders) {
        if !predicted_orders.contains(expected_order) {
            let message = format!("{} cannot print this order", program.profile.name);
            let help = format!(
                "The nearest that it can print: {}",
                find_nearest_order(&predicted_orders, expected_order)
            );
            let error = Diagnostic::error(DiagnosticCode::ExpectationMismatch, expectation.span, message);
            errors.push(error.with_label("not a possible order").with_help(help));
        }
    }
    predicted_orders.retain(|order| !expected_orders.contains(order));
    if !predicted_orders.is_empty() {
        errors.push(create_missing_orders_error(
            &program.source.text,
            last_expectation.span,
            &predicted_orders,
        ));
    }
    errors
}

/// Returns the one of `orders` that has the longest common prefix with `expected_order`.
fn find_nearest_order<'a>(orders: &'a IndexSet<String>, expected_order: &str) -> &'a str {
    let count_common_bytes = |order: &&String| {
        order
            .bytes()
            .zip(expected_order.bytes())
            .take_while(|(left, right)| left == right)
            .count()
    };
    orders
        .iter()
        .take(MAX_COMPARED_ORDER_COUNT)
        .max_by_key(count_common_bytes)
        .expect("a prediction has an order")
}

/// Returns an error whose fix adds `missing_orders` to `source_text`, after the directive at `last_span`.
fn create_missing_orders_error(source_text: &str, last_span: Span, missing_orders: &IndexSet<String>) -> Diagnostic {
    let directive_end = last_span.end as usize;
    let line_end = source_text[directive_end..]
        .find(['\r', '\n'])
        .map_or(source_text.len(), |offset| directive_end + offset);
    let format_directives = |max_count: usize, newline: &str| -> String {
        missing_orders
            .iter()
            .take(max_count)
            .map(|order| format!("{newline}// @expect {order}"))
            .collect()
    };
    let ellipsis = if missing_orders.len() > MAX_LISTED_ORDER_COUNT {
        "\n…"
    } else {
        ""
    };
    let newline = if source_text.contains("\r\n") { "\r\n" } else { "\n" };

    let message = format!(
        "No `@expect` line lists {}",
        format_count(missing_orders.len(), "possible order")
    );
    Diagnostic::error(DiagnosticCode::ExpectationMismatch, last_span, message)
        .with_label("more should follow")
        .with_help(format!(
            "Add:{}{ellipsis}",
            format_directives(MAX_LISTED_ORDER_COUNT, "\n")
        ))
        .with_fix(
            "Add the missing `@expect` lines",
            vec![(Span::new(line_end, line_end), format_directives(usize::MAX, newline))],
        )
}

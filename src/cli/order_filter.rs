//! Finding a few orders among many: `predict --failing` and `--grep`, and the summary by how the runs end.

use indexmap::IndexMap;

use super::order_table::{self, Verbosity};
use super::terminal::{BOLD, DIM, YELLOW, escape_controls, format_paragraph};
use crate::event_loop::Termination;
use crate::explain::format_count;
use crate::predict::{Order, Prediction};

/// The number of matching orders that are shown without `--full`.
const MAX_DISPLAYED_ORDER_COUNT: usize = 5;
const MAX_TERMINATION_GROUP_COUNT: usize = 8;

/// The flags that select orders. An order must satisfy both.
#[derive(clap::Args)]
pub(super) struct OrderFilter {
    /// Only orders that crash, exit with a code other than 0 or leave an await unsettled; exit with 1 if there is one
    #[arg(long = "failing")]
    only_failures: bool,
    /// Only orders with a line that contains TEXT
    #[arg(long = "grep", value_name = "TEXT", allow_hyphen_values = true)]
    required_text: Option<String>,
}

impl OrderFilter {
    /// Returns the indices of the matching orders, or `None` if no flag is given.
    pub(super) fn select_orders(&self, prediction: &Prediction) -> Option<Vec<usize>> {
        if !self.only_failures && self.required_text.is_none() {
            return None;
        }
        Some(
            (0..prediction.orders.len())
                .filter(|index| self.matches_order(&prediction.orders[*index]))
                .collect(),
        )
    }

    /// Returns whether `prediction` makes the command exit with 1.
    pub(super) fn finds_failure(&self, prediction: &Prediction) -> bool {
        self.only_failures && prediction.orders.iter().any(|order| self.matches_order(order))
    }

    fn matches_order(&self, order: &Order) -> bool {
        let mut texts = order.lines.iter().map(|line| &*line.text).chain(order.fatal_message());
        let has_text = self
            .required_text
            .as_ref()
            .is_none_or(|required_text| texts.any(|text| text.contains(required_text)));
        has_text && (!self.only_failures || order.is_failure())
    }

    /// Formats the orders of `prediction` at `selected_indices`, each under its number among all orders.
    pub(super) fn format_selection(
        &self,
        prediction: &Prediction,
        selected_indices: &[usize],
        verbosity: Verbosity,
    ) -> String {
        let criterion = match &self.required_text {
            Some(text) if self.only_failures => format!("Failing, and printing \"{}\"", escape_controls(text)),
            Some(text) => format!("Printing \"{}\"", escape_controls(text)),
            None => "Failing".into(),
        };
        let total = format_count(prediction.orders.len(), "order");
        let mut text = format!("{BOLD}{criterion}:{BOLD:#} {} of {total}\n", selected_indices.len());

        let displayed_count = if verbosity == Verbosity::Full {
            usize::MAX
        } else {
            MAX_DISPLAYED_ORDER_COUNT
        };
        for order_index in selected_indices.iter().take(displayed_count) {
            let order = &prediction.orders[*order_index];
            text += &format!(
                "\n  {DIM}Order {}{DIM:#}\n",
                order_table::format_heading(*order_index, order)
            );
            text += &order_table::format_table(std::slice::from_ref(order), verbosity);
        }
        if let Some(first_index) = selected_indices.first() {
            let mut advice = format!(
                "`loopdsl run --order {}` runs the first, given the same file and flags.",
                first_index + 1
            );
            if selected_indices.len() > displayed_count {
                advice += &format!(
                    " `--full` shows the other {}.",
                    selected_indices.len() - displayed_count
                );
            }
            text += "\n";
            text += &format_paragraph("", &advice);
        }
        text
    }
}

/// Formats the number of `orders` that end in each way. The result is empty if they all end alike.
pub(super) fn format_termination_groups(orders: &[Order]) -> String {
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (order_index, order) in orders.iter().enumerate() {
        groups.entry(describe_termination(order)).or_default().push(order_index);
    }
    if groups.len() == 1 {
        return String::new();
    }
    let mut text = format!("\n{BOLD}How they end:{BOLD:#}\n");
    for (description, order_indices) in groups.iter().take(MAX_TERMINATION_GROUP_COUNT) {
        let order_count = format_count(order_indices.len(), "order");
        text += &format!(
            "  {order_count}: {description} {DIM}(the first is order {}){DIM:#}\n",
            order_indices[0] + 1
        );
    }
    if groups.len() > MAX_TERMINATION_GROUP_COUNT {
        text += &format!(
            "  {DIM}… {}{DIM:#}\n",
            format_count(groups.len() - MAX_TERMINATION_GROUP_COUNT, "more way")
        );
    }
    if orders.iter().any(Order::is_failure) {
        text += "`--failing` lists the ones that fail.\n";
    }
    text
}

/// Formats the first order beyond the slack. The result is empty unless that order is a failure.
pub(super) fn format_margin_failure(prediction: &Prediction) -> String {
    let Some(order) = prediction.find_margin_failure() else {
        return String::new();
    };
    format!(
        "\n{YELLOW}If the machine falls {slip} ms behind, it fails{YELLOW:#} (`--slack {slip}` includes this order):\n{}",
        order_table::format_table(std::slice::from_ref(order), Verbosity::Abbreviated),
        slip = order.slip,
    )
}

fn describe_termination(order: &Order) -> String {
    match (&order.termination, order.termination.exit_code()) {
        (Termination::Crashed { error, .. }, _) => {
            format!(
                "crash with {}",
                escape_controls(error.thrown.text.lines().next().unwrap_or_default())
            )
        }
        (Termination::Finished { is_unsettled: true, .. }, _) => "a top-level `await` never settles".into(),
        (_, Some(exit_code)) => format!("exit code {exit_code}"),
        (_, None) => "still running at the limit".into(),
    }
}

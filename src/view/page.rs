//! The HTML page: the viewer's template, with the data of each order in it.

use super::data::{PageData, SourceFile};
use super::diagram::LoopDiagram;
use super::orders::pack_orders;
use super::tables::InternTables;
use super::{ViewOptions, format_runtime_label};
use crate::dsl::syntax::tokens::KEYWORDS;
use crate::explain::{self, Analysis};
use crate::predict::Order;

const TEMPLATE: &str = include_str!("../../editors/viewer/dist/page.html");
const DATA_PLACEHOLDER: &str = "{\"data\":null}";

/// A page, with what a user must know before publishing it.
pub(crate) struct RenderedPage {
    pub(crate) html: String,
    /// The files whose source it embeds, relative to the program's directory.
    pub(crate) file_names: Vec<String>,
}

/// Renders one self-contained HTML file that steps through each order of `analysis`.
pub(crate) fn render_page(analysis: &Analysis, options: ViewOptions) -> RenderedPage {
    let data = create_page_data(analysis, options);
    // Without a `<`, nothing in the data can end its element or open a comment.
    let json = serde_json::to_string(&data)
        .expect("the data has a JSON form")
        .replace('<', "\\u003c");
    RenderedPage {
        html: TEMPLATE.replacen(DATA_PLACEHOLDER, &json, 1),
        file_names: data
            .files
            .into_iter()
            .filter(|file| !file.text.is_empty())
            .map(|file| file.name)
            .collect(),
    }
}

/// Computes everything that the page of `analysis` shows.
pub(super) fn create_page_data(analysis: &Analysis, options: ViewOptions) -> PageData {
    let program = &analysis.program;
    let diagram = LoopDiagram::new(&program.profile);
    let mut tables = InternTables::new(program);
    let traces = pack_orders(analysis, options, &diagram, &mut tables);
    let initial_trace = traces.iter().position(|trace| trace.order_index == options.order_index);

    let mut notices = Vec::new();
    for notice in list_notices(analysis, traces.len()) {
        notices.push(tables.redact_paths(&notice).into_owned());
    }
    if tables.has_redacted_path {
        notices.push("Absolute paths are shown relative to the program's directory.".into());
    }

    PageData {
        runtime: format_runtime_label(program),
        files: tables
            .list_referenced_files()
            .into_iter()
            .map(|index| embed_file(analysis, index))
            .collect(),
        keywords: program.tree().map(|_| KEYWORDS.to_vec()),
        notices,
        nodes: diagram.nodes,
        queues: diagram.queues,
        order_count: analysis.prediction.orders.len(),
        initial_trace_index: initial_trace.expect("the requested order is always packed"),
        hides_future_output: options.hides_future_output,
        traces,
        locations: tables.list_locations(&analysis.sources),
        texts: tables.into_texts(),
    }
}

/// Returns the source with index `file_index` as the page shows it. A JSON module is data, so it has only its name.
fn embed_file(analysis: &Analysis, file_index: u32) -> SourceFile {
    let source = &analysis.sources[file_index as usize];
    let name = analysis.program.files.get_relative_name(source);
    let is_data = file_index > 0 && name.to_ascii_lowercase().ends_with(".json");
    let text = if is_data {
        String::new()
    } else {
        source.text.to_string()
    };
    SourceFile { name, text }
}

/// Lists the caveats of the prediction as a whole, of whose orders the page holds `packed_order_count`.
fn list_notices(analysis: &Analysis, packed_order_count: usize) -> Vec<String> {
    let prediction = &analysis.prediction;
    let mut notices = Vec::new();
    if prediction.is_cut_short && !prediction.orders.iter().any(Order::exceeds_step_limit) {
        notices.push("The search used up its budget, so there may be more orders than these.".into());
    }
    for input in &prediction.sampled_inputs {
        // A page may be published, so it does not give the path of the call.
        notices.push(format!("Sampled: {}", input.describe(&[])));
    }
    let order_count = prediction.orders.len();
    if packed_order_count < order_count {
        notices.push(format!(
            "This page holds {packed_order_count} of the {order_count} orders, those that need the least delay. \
             `--order` adds any other."
        ));
    }
    notices.extend(
        prediction
            .warnings
            .iter()
            .map(|warning| explain::create_warning_diagnostic(warning).message),
    );
    notices
}

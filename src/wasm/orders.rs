//! The requests that search for a program's orders, explain them and draw them.

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, DocumentCache};
use super::error::{RequestError, RequestResult};
use crate::explain::{self, Analysis};
use crate::predict::Budget;
use crate::program::Options;
use crate::view::{self, ViewOptions};

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum OrdersRequest {
    Predict,
    /// Answers as `why --json` does for the arguments `line_names`.
    Explain {
        line_names: Vec<String>,
    },
    CompareRuntimes,
    /// Renders the step-through page. An `order_index` that does not exist selects the first order.
    RenderPage {
        order_index: usize,
    },
    RenderSlides {
        order_index: usize,
    },
}

#[derive(Default)]
pub(super) struct OrdersService {
    analysis_cache: DocumentCache<Analysis>,
}

impl OrdersService {
    pub(super) fn handle_request(&mut self, document: Document, request: OrdersRequest) -> RequestResult {
        match request {
            OrdersRequest::Predict => Ok(describe_prediction(self.get_analysis(document)?)),
            OrdersRequest::Explain { line_names } => {
                let analysis = self.get_analysis(document)?;
                let arguments: Vec<&str> = line_names.iter().map(String::as_str).collect();
                Ok(analysis.create_report(&arguments)?.to_json(analysis))
            }
            OrdersRequest::CompareRuntimes => compare_runtimes(&document),
            OrdersRequest::RenderPage { order_index } => {
                let analysis = self.get_analysis(document)?;
                let options =
                    create_view_options(analysis, order_index).or_else(|_| create_view_options(analysis, 0))?;
                Ok(json!(view::render_page(analysis, options).html))
            }
            OrdersRequest::RenderSlides { order_index } => {
                let analysis = self.get_analysis(document)?;
                let options = create_view_options(analysis, order_index)?;
                Ok(json!(view::render_slides(analysis, options).documents))
            }
        }
    }

    fn get_analysis(&mut self, document: Document) -> Result<&Analysis, RequestError> {
        self.analysis_cache.get_or_compute(document, Document::analyse_program)
    }
}

/// Returns the JSON of `predict --json`, with the sentences that `predict` prints around its table.
fn describe_prediction(analysis: &Analysis) -> Value {
    let sampled_inputs = analysis.prediction.sampled_inputs.iter();
    let sampling_notes: Vec<String> = sampled_inputs.map(|input| input.describe(&analysis.sources)).collect();
    json!({
        "prediction": analysis.create_prediction_json(None, None),
        "orderLabels": list_order_labels(analysis),
        "margin": analysis.describe_margin(),
        "isCutShort": analysis.prediction.is_cut_short,
        "samplingNotes": sampling_notes,
    })
}

/// Returns the condition under which each order happens.
fn list_order_labels(analysis: &Analysis) -> Vec<String> {
    let orders = analysis.prediction.orders.iter().enumerate();
    orders
        .map(|(order_index, order)| explain::describe_slip(order_index, order.slip))
        .collect()
}

fn compare_runtimes(document: &Document) -> RequestResult {
    let source = document.to_source()?;
    let options = document.to_options()?;
    let load_program = |profile| {
        let runtime = Some(profile);
        document.compile_source(source.clone(), Options { runtime, ..options })
    };
    let (groups, rejections) = explain::group_by_runtime(load_program, Budget::DEFAULT);

    let mut groups_json = Vec::new();
    for mut group in groups {
        let runtime_names: Vec<&str> = group.members.iter().map(|(program, _)| program.profile.name).collect();
        let (program, prediction) = group.members.swap_remove(0);
        let analysis = Analysis::from_budget(program, prediction, Budget::DEFAULT);
        groups_json.push(json!({
            "runtimes": runtime_names,
            "changes": group.changes,
            "prediction": analysis.create_prediction_json(None, None),
            "orderLabels": list_order_labels(&analysis),
        }));
    }
    let mut rejections_json = Vec::new();
    for (profile, diagnostics) in &rejections {
        let reason = diagnostics.first().map(|diagnostic| &diagnostic.message);
        rejections_json.push(json!({ "runtime": profile.name, "reason": reason }));
    }
    Ok(json!({ "groups": groups_json, "refused": rejections_json }))
}

fn create_view_options(analysis: &Analysis, order_index: usize) -> Result<ViewOptions, RequestError> {
    let order_count = analysis.prediction.orders.len();
    if order_index >= order_count {
        return Err(RequestError::NoSuchOrder {
            order_number: order_index.saturating_add(1),
            order_count,
        });
    }
    Ok(ViewOptions {
        order_index,
        effort: 1,
        hides_future_output: false,
    })
}

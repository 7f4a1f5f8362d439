//! What happens at each call of a program, for hovers and hints.

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::explainer::{SCRIPT_JOB, TraceExplainer};
use super::text::format_count;
use crate::base::source::Span;
use crate::runtime::{Phase, Primitive, Queue};

/// A scheduling call that the program reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CallSite {
    pub(crate) primitive: Primitive,
    pub(crate) queue: Queue,
    /// The phases in which its callback runs.
    pub(crate) phases: Vec<Phase>,
    /// How often its callback runs in order `order_index`, as far as the trace goes.
    pub(crate) run_count: usize,
    /// The first order in which it runs, or else in which it is reached.
    pub(crate) order_index: usize,
    /// Its first job in the trace of that order.
    pub(crate) job_index: Option<usize>,
    /// Whether it is known to run in no order.
    pub(crate) never_runs: bool,
}

/// Where the lines of a print call are in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutputPosition {
    /// The lowest and the highest number, from 1, of its first line over all orders.
    pub(crate) first_line_range: (usize, usize),
    /// The maximum number of lines that it prints in one order.
    pub(crate) line_count: usize,
    /// Whether it prints in every order.
    pub(crate) is_certain: bool,
}

impl CallSite {
    fn new(primitive: Primitive, order_index: usize, job_index: Option<usize>) -> CallSite {
        CallSite {
            primitive,
            queue: primitive.info().queue,
            phases: Vec::new(),
            run_count: 0,
            order_index,
            job_index,
            never_runs: false,
        }
    }
}

impl Analysis {
    /// Returns the calls that the traced orders reach, by the span of each primitive's name.
    pub(crate) fn find_call_sites(&self) -> FxHashMap<Span, CallSite> {
        // The language adds these jobs itself, at the span of a call that may have a job of its own.
        let is_internal = |primitive| matches!(primitive, Primitive::Adopt | Primitive::Reaction);
        let mut sites = FxHashMap::<Span, CallSite>::default();
        for order_index in self.get_traced_orders() {
            let trace = self.trace(order_index);
            for (job_index, job) in trace.jobs.iter().enumerate().filter(|(_, job)| !job.span.is_none()) {
                let Some(primitive) = job.primitive else { continue };
                let create_site = || CallSite::new(primitive, order_index, Some(job_index));
                let site = sites.entry(job.span).or_insert_with(create_site);
                let Some(start_record) = job.start_record else { continue };
                if is_internal(primitive) && !is_internal(site.primitive) {
                    continue;
                }
                if site.run_count == 0 || is_internal(site.primitive) && !is_internal(primitive) {
                    *site = create_site();
                }
                site.run_count += usize::from(site.order_index == order_index);
                let phase = trace.records[start_record].phase;
                if !site.phases.contains(&phase) {
                    site.phases.push(phase);
                }
            }
        }
        for (order_index, callback) in self.list_never_executed_callbacks() {
            let site = CallSite::new(callback.primitive, order_index, None);
            sites.insert(
                callback.span,
                CallSite {
                    never_runs: true,
                    ..site
                },
            );
        }
        sites
    }

    /// Returns the position of each print call's lines, by the span of its name.
    pub(crate) fn find_output_positions(&self) -> FxHashMap<Span, OutputPosition> {
        let mut positions = FxHashMap::<Span, OutputPosition>::default();
        let mut order_counts = FxHashMap::<Span, usize>::default();
        for order in &self.prediction.orders {
            let mut line_counts = FxHashMap::<Span, usize>::default();
            for (line_number, line) in (1..).zip(&order.lines) {
                let position = positions.entry(line.span).or_insert(OutputPosition {
                    first_line_range: (line_number, line_number),
                    line_count: 0,
                    is_certain: false,
                });
                let line_count = line_counts.entry(line.span).or_default();
                *line_count += 1;
                position.line_count = position.line_count.max(*line_count);
                if *line_count == 1 {
                    let (min_number, max_number) = position.first_line_range;
                    position.first_line_range = (min_number.min(line_number), max_number.max(line_number));
                    let order_count = order_counts.entry(line.span).or_default();
                    *order_count += 1;
                    position.is_certain = *order_count == self.prediction.orders.len();
                }
            }
        }
        positions
    }

    /// Describes `site`, which is at `span`: when it is queued, when it runs, what it waits for and what it races with.
    pub(crate) fn describe_call_site(&self, span: Span, site: &CallSite) -> Vec<String> {
        let explainer = self.explainer(site.order_index);
        let Some(job_index) = site
            .job_index
            .filter(|job_index| explainer.job(*job_index).start_record.is_some())
        else {
            let mut sentences = vec![
                if site.never_runs {
                    "It never runs."
                } else {
                    "It does not run as far as the analysis went."
                }
                .into(),
            ];
            let callback = explainer
                .list_unexecuted_callbacks()
                .into_iter()
                .find(|callback| callback.span == span);
            sentences.extend(callback.map(|callback| explainer.explain_unexecuted_callback(callback).to_paragraph()));
            return sentences;
        };

        let mut sentences = Vec::new();
        if site.order_index != 0 {
            sentences.push(format!(
                "It does not run in order 1. This is order {}.",
                site.order_index + 1
            ));
        }
        sentences.extend(explainer.describe_job_history(job_index));
        if site.run_count > 1 {
            let bound = if explainer.trace.is_truncated { "at least " } else { "" };
            sentences.push(format!(
                "It runs {bound}{}; this is the first.",
                format_count(site.run_count, "time")
            ));
        }
        for race in self.races() {
            let other_span = match race.spans {
                (own_span, other_span) | (other_span, own_span) if own_span == span && !other_span.is_none() => {
                    other_span
                }
                _ => continue,
            };
            sentences.push(format!(
                "It races with the call on {}. {}",
                explainer.describe_location(other_span),
                race.cause
            ));
        }
        sentences
    }
}

impl TraceExplainer<'_> {
    /// Describes when job `job_index`, which has started, was queued and ran, and why it followed its predecessor.
    fn describe_job_history(&self, job_index: usize) -> Vec<String> {
        let job = self.job(job_index);
        let mut sentences = vec![match job.parent {
            Some(SCRIPT_JOB) => format!("Queued by {}.", self.describe_job(SCRIPT_JOB)),
            _ => format!(
                "Queued {}, by {}.",
                self.describe_time(job.queue_record),
                self.describe_parent(job_index)
            ),
        }];
        if let Some(due_ms) = job.due_ms {
            sentences.push(format!(
                "Its delay is {}, so it is due at {due_ms} ms.",
                self.describe_delay(job_index)
            ));
        }

        let start_record = self.get_start_record(job_index);
        let execution_order = &self.trace.execution_order;
        let position = execution_order.partition_point(|other| self.get_start_record(*other) < start_record);
        sentences.push(format!(
            "Runs {}, as callback {position} of {}.",
            self.describe_time(start_record),
            execution_order.len() - 1
        ));

        let previous_job = execution_order[position - 1];
        if self.is_ancestor(previous_job, job_index) || job.queue == Queue::Listeners {
            sentences.push(self.describe_job_start(job_index));
        } else {
            let names = [previous_job, job_index].map(|index| self.describe_job(index));
            let reason = self.describe_decision(&self.decide_order(previous_job, job_index), &names);
            sentences.push(format!("It runs after {}. {reason}", names[0]));
        }
        sentences
    }
}

//! The data of a page. To keep it small, rows are serialized as arrays, and texts and locations are interned.
//!
//! `editors/viewer/src/schema.ts` is generated from these types: see `schema.rs`.

use serde::{Serialize, Serializer};

use super::diagram::{PhaseNode, QueueView};

/// An index into [`PageData::texts`].
pub(super) type TextIndex = usize;
/// An index into [`PageData::locations`], or `None` for the runtime's own code.
pub(super) type LocationIndex = Option<usize>;

/// Declares structs that are serialized as arrays of their fields, and in TypeScript as labelled tuples.
macro_rules! define_rows {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(super) struct $name { $($(#[$field_doc])* pub(super) $field: $type,)* }

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    ($(&self.$field,)*).serialize(serializer)
                }
            }

            #[cfg(test)]
            impl super::schema::TypeScriptType for $name {
                fn format_type() -> String {
                    concat!(stringify!($name), "Row").into()
                }
            }
        )*

        /// Returns the TypeScript declaration of each row.
        #[cfg(test)]
        pub(super) fn declare_rows() -> Vec<String> {
            use super::schema::{TypeScriptType, to_camel_case};

            vec![$({
                let elements = [$(format!("  {}: {},\n", to_camel_case(stringify!($field)), <$type>::format_type())),*];
                format!("type {} = [\n{}];", $name::format_type(), elements.concat())
            }),*]
        }
    };
}

define_rows! {
    /// A range of a file, counted from 1 and in UTF-16 code units, as browsers and editors count.
    struct Location {
        /// An index into [`PageData::files`].
        file_index: u32,
        line: u32,
        column: u32,
        end_line: u32,
        end_column: u32,
    }

    /// The state of the loop just after one event.
    struct Step {
        turn: u64,
        clock_ms: i64,
        /// An index into [`PageData::nodes`].
        node_index: usize,
        /// The item that is on the call stack.
        running_item: Option<usize>,
        /// The top frame of the call stack, above the running item.
        top_frame: Option<usize>,
        /// The item that the step moves or changes.
        affected_item: Option<usize>,
        location: LocationIndex,
        description: TextIndex,
    }

    /// One entry of a callback in a queue, and its execution.
    struct Item {
        label: TextIndex,
        location: LocationIndex,
        /// An index into [`PageData::queues`].
        queue_index: usize,
        /// The item that queued this one.
        parent_item: Option<usize>,
        /// The item that represented this callback while its promise was pending.
        waiter_item: Option<usize>,
        enqueue_step: usize,
        dequeue_step: Option<usize>,
        start_step: Option<usize>,
        end_step: Option<usize>,
        delay_ms: Option<u32>,
        due_ms: Option<i64>,
    }

    /// A call of one of the program's functions.
    struct Frame {
        name: TextIndex,
        location: LocationIndex,
        caller_frame: Option<usize>,
    }

    /// The status of an item from a step on, such as how many round trips it has made.
    struct Badge {
        item_index: usize,
        step_index: usize,
        text: TextIndex,
    }

    /// A line of output, and the step that prints it.
    struct OutputLine {
        text: TextIndex,
        is_error: bool,
        step_index: usize,
    }

    /// The step at which another trace differs from this one, and what decides between them.
    struct Divergence {
        step_index: usize,
        other_trace_index: usize,
        other_step_index: usize,
        description: TextIndex,
    }
}

/// Everything that a page shows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageData {
    pub(super) runtime: String,
    /// The main file, and then each other file that a location refers to.
    pub(super) files: Vec<SourceFile>,
    /// The reserved words, for a `.loop` program.
    pub(super) keywords: Option<Vec<&'static str>>,
    pub(super) notices: Vec<String>,
    pub(super) nodes: Vec<PhaseNode>,
    pub(super) queues: Vec<QueueView>,
    /// The number of predicted orders, which may exceed the number of traces.
    pub(super) order_count: usize,
    /// The trace that the page opens on.
    pub(super) initial_trace_index: usize,
    /// Whether the lines that are still to be printed are hidden at first.
    pub(super) hides_future_output: bool,
    pub(super) traces: Vec<PackedTrace>,
    pub(super) texts: Vec<String>,
    pub(super) locations: Vec<Location>,
}

/// A file that the page shows.
#[derive(Serialize)]
pub(super) struct SourceFile {
    /// The path relative to the program's directory.
    pub(super) name: String,
    pub(super) text: String,
}

/// The trace of one order, as a sequence of steps.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PackedTrace {
    /// An index into the prediction's orders.
    pub(super) order_index: usize,
    pub(super) slip_ms: u64,
    /// The index of the text that describes the schedule.
    pub(super) schedule: TextIndex,
    /// The index of the text that summarizes how the run ends.
    pub(super) termination: TextIndex,
    /// Whether the run continues after the last step.
    pub(super) is_truncated: bool,
    pub(super) steps: Vec<Step>,
    pub(super) items: Vec<Item>,
    /// For each queue, every item that is ever in it, in the order in which they would be dequeued.
    pub(super) items_by_queue: Vec<Vec<usize>>,
    pub(super) frames: Vec<Frame>,
    pub(super) badges: Vec<Badge>,
    pub(super) output: Vec<OutputLine>,
    pub(super) divergences: Vec<Divergence>,
    /// For each record up to the last step, the step that shows it or else the latest step before it.
    #[serde(skip)]
    pub(super) step_by_record: Vec<usize>,
}

impl PackedTrace {
    /// Returns the step of record `record_index`, or the last step if the record comes after it.
    pub(super) fn find_step(&self, record_index: usize) -> usize {
        self.step_by_record
            .get(record_index)
            .copied()
            .unwrap_or(self.steps.len().saturating_sub(1))
    }
}

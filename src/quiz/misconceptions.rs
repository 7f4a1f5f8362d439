//! The table of misconceptions about the event loop, with the model and the feedback text of each.

use super::Topic;
use crate::host::Schedule;
use crate::predict::{Budget, predict};
use crate::program::Program;
use crate::run;
use crate::runtime::MisconceptionModel;
use crate::trace::OutputLine;

/// An incorrect model of the event loop that the quiz can simulate and diagnose.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Misconception {
    pub(crate) model: MisconceptionModel,
    /// The stable identifier in `--json` output and in stored progress.
    pub(crate) id: &'static str,
    /// States the misconception, as a clause that follows "if".
    pub(crate) description: &'static str,
    /// States the actual behaviour.
    pub(crate) correction: &'static str,
    /// A hint that does not reveal the answer.
    pub(crate) hint: &'static str,
    pub(crate) topic: Topic,
    /// Whether `model` changes the semantics of promises or `await`, which only the `.loop` interpreter supports.
    requires_dsl_interpreter: bool,
}

/// All misconceptions, most specific first. If several produce an answer, the feedback reports the first.
pub(crate) const MISCONCEPTIONS: &[Misconception] = &[
    Misconception {
        model: MisconceptionModel::PromisesBeforeTicks,
        id: "promises-before-ticks",
        description: "promises ran before ticks",
        correction: "After the script and after each callback, Node empties the nextTick queue first, and only then the microtask queue.",
        hint: "Ticks and promises wait in two queues. Which one does Node look at first?",
        topic: Topic::Ticks,
        requires_dsl_interpreter: false,
    },
    Misconception {
        model: MisconceptionModel::ExecutorIsAsync,
        id: "executor-is-async",
        description: "a promise's executor ran later",
        correction: "The function given to a new promise runs at once, like any other call. Only the `then` callbacks wait.",
        hint: "Does making a promise put off anything, or is it only `then` that does?",
        topic: Topic::Promises,
        requires_dsl_interpreter: true,
    },
    Misconception {
        model: MisconceptionModel::AsyncStartsLater,
        id: "async-starts-later",
        description: "an async function started later",
        correction: "An async function starts at once, and runs like any other until its first `await`.",
        hint: "How far does an async function get before its caller goes on?",
        topic: Topic::Await,
        requires_dsl_interpreter: true,
    },
    Misconception {
        model: MisconceptionModel::ReturnedPromiseIsFree,
        id: "returned-promise-is-free",
        description: "returning a promise cost no extra turns",
        correction: "Resolving a promise with another promise takes two more microtasks: one to subscribe to it, and one to pass its value on.",
        hint: "Returning a promise is slower than returning a value. By how many microtasks?",
        topic: Topic::Chains,
        requires_dsl_interpreter: true,
    },
    Misconception {
        model: MisconceptionModel::ChainRunsAtOnce,
        id: "chain-runs-at-once",
        description: "a chain ran to its end in one go",
        correction: "Each link of a chain is queued only when the link before it has run, so it waits behind every microtask that is already there.",
        hint: "When does the second link of a chain join the queue?",
        topic: Topic::Chains,
        requires_dsl_interpreter: true,
    },
    Misconception {
        model: MisconceptionModel::TickInterruptsMicrotasks,
        id: "tick-interrupts-microtasks",
        description: "a new tick interrupted the microtasks",
        correction: "Once Node has begun on the microtask queue it empties it. A tick that is queued meanwhile waits until then.",
        hint: "Once the microtasks have begun, can anything get in between them?",
        topic: Topic::Ticks,
        requires_dsl_interpreter: false,
    },
    Misconception {
        model: MisconceptionModel::NoDrainBetweenCallbacks,
        id: "no-drain-between-callbacks",
        description: "queued ticks and microtasks waited for the end of the phase",
        correction: "What a callback queues as a tick or a microtask runs before the next timer or immediate. In Node, that has been so since version 11.",
        hint: "What happens between one callback and the next of the same kind?",
        topic: Topic::Timers,
        requires_dsl_interpreter: false,
    },
    Misconception {
        model: MisconceptionModel::TimeoutBeforeImmediate,
        id: "timeout-before-immediate",
        description: "a timeout of 0 always ran before an immediate",
        correction: "It depends on where the loop stands. From an I/O callback or a timer, it reaches the check phase before it runs a new timer, so the immediate wins.",
        hint: "Which phase is the loop in when these are scheduled, and which comes next?",
        topic: Topic::Phases,
        requires_dsl_interpreter: false,
    },
    Misconception {
        model: MisconceptionModel::AwaitBlocks,
        id: "await-blocks",
        description: "`await` held up the whole program",
        correction: "`await` pauses only its own function. The caller goes on at once, and the rest of the function runs later, as a microtask.",
        hint: "At an `await` the function pauses. Who runs next?",
        topic: Topic::Await,
        requires_dsl_interpreter: true,
    },
    Misconception {
        model: MisconceptionModel::TicksAreMicrotasks,
        id: "ticks-are-microtasks",
        description: "ticks and promises shared a queue",
        correction: "Ticks have a queue of their own. Node empties one queue completely before it turns to the other, and goes back and forth until both are empty.",
        hint: "Keep two lists, one for ticks and one for microtasks, and empty one at a time.",
        topic: Topic::Ticks,
        requires_dsl_interpreter: false,
    },
    Misconception {
        model: MisconceptionModel::ImmediateIsImmediate,
        id: "immediate-is-immediate",
        description: "an immediate ran ahead of every phase",
        correction: "Despite its name, an immediate waits for the check phase, and one that is queued during that phase waits for the next turn.",
        hint: "An immediate has a phase of its own. What does the loop pass on the way there?",
        topic: Topic::Phases,
        requires_dsl_interpreter: false,
    },
    Misconception {
        model: MisconceptionModel::OneQueue,
        id: "one-queue",
        description: "every callback waited in one queue",
        correction: "There are several queues, and the order of scheduling counts only within each. Microtasks run as soon as the stack is empty, and the loop's own callbacks after them.",
        hint: "Sort the callbacks by the queue that each joins, then take the queues in turn.",
        topic: Topic::Stack,
        requires_dsl_interpreter: false,
    },
];

impl Misconception {
    /// Iterates over the misconceptions whose models can run `program`.
    pub(super) fn iter_supported(program: &Program) -> impl Iterator<Item = &'static Misconception> {
        let is_dsl_program = program.tree().is_some();
        MISCONCEPTIONS
            .iter()
            .filter(move |misconception| is_dsl_program || !misconception.requires_dsl_interpreter)
    }

    /// Returns the baseline output of `program` under this model, or `None` if the run does not terminate.
    pub(super) fn simulate_baseline(&self, program: &Program) -> Option<Vec<OutputLine>> {
        simulate_baseline(&program.with_misconception(self.model))
    }

    /// Returns the outputs of the terminating orders of `program` under this model, within [`Budget::QUICK`].
    pub(super) fn predict_outputs(&self, program: &Program) -> Vec<Vec<OutputLine>> {
        let Ok(prediction) = predict(&program.with_misconception(self.model), Budget::QUICK) else {
            return Vec::new();
        };
        prediction
            .orders
            .into_iter()
            .filter(|order| !order.exceeds_step_limit())
            .map(|order| order.lines)
            .collect()
    }
}

/// Returns the output of `program` under the baseline schedule, or `None` if the run ends without an exit code.
pub(super) fn simulate_baseline(program: &Program) -> Option<Vec<OutputLine>> {
    let result = run::simulate(program, Schedule::calm(), Budget::QUICK.run);
    result.summary.termination.exit_code()?;
    Some(result.lines)
}

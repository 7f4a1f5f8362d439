//! What differs between runtimes, and between the real loop and a wrong mental model of it, as data.

use super::DynamicImportTiming;

/// The behaviour of one runtime, such as `node24` or `browser`.
///
/// [`Profile::from_name`] returns the profile of a runtime, and the default is that of `node24`. No other code tests a
/// version number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    /// The name that `--runtime` takes.
    pub name: &'static str,
    /// Node's major version, or `None` for the browser.
    pub(crate) major_version: Option<u32>,
    /// Whether timers run before the loop and then last in each turn, not first. Since libuv 1.45.
    pub(crate) timers_run_last: bool,
    /// Whether the timers phase starts again if its last drain read the clock and found a timer due. Until libuv 1.45.
    pub(crate) timers_phase_repeats: bool,
    /// Whether each timer list has a libuv timer of its own, rather than an entry in a priority queue.
    pub(crate) timer_handle_per_list: bool,
    /// Whether the poll samples the clock again before it sleeps, so that earlier work does not make it oversleep.
    pub(crate) updates_time_before_poll: bool,
    /// How many times the pending queue may run again after the poll.
    pub(crate) max_pending_reruns: u8,
    /// Whether ticks and microtasks run between two timers of a list, or two immediates. Since Node 11.
    pub(crate) drains_between_callbacks: bool,
    /// Whether `await` wraps even a native promise in a new one, which makes it take three microtasks.
    pub(crate) await_wraps_promises: bool,
    /// Whether an unhandled rejection ends the process. Since Node 15.
    pub(crate) rejections_are_fatal: bool,
    /// Whether rejections are reported as a batch, which a listener cannot shorten by handling one and loses by throwing.
    pub(crate) reports_rejections_in_bulk: bool,
    /// Whether a module's top level starts in the poll phase, once the pool has read it.
    pub(crate) module_starts_in_poll: bool,
    /// Microtasks between the failure of a module's top level and the uncaught error.
    pub(crate) module_failure_microtask_count: u8,
    /// Whether `exit` listeners are given the code 13 of a top-level `await` that never settled.
    pub(crate) exit_listeners_see_unsettled: bool,
    /// The initial size of the thread pool, which `UV_THREADPOOL_SIZE` sets.
    pub(crate) pool_thread_count: u16,
    /// Whether a file of one chunk is opened, read and closed in one step of the thread pool rather than four.
    pub(crate) reads_in_one_pool_step: bool,
    /// The maximum number of bytes that one pool step of `fs.readFile` reads.
    pub(crate) read_chunk_bytes: u64,
    /// The maximum number of bytes that one pool step of `fs.promises.readFile` reads.
    pub(crate) promise_read_chunk_bytes: u64,
    /// Whether `fs.promises.readFile` reads once more to find the end.
    pub(crate) promise_reads_past_end: bool,
    /// Microtasks between the last pool step of `fs.promises.readFile` and the settling of its promise.
    pub(crate) promise_read_microtask_counts: ReadMicrotaskCounts,
    /// Whether a delay that is negative or `NaN` emits a warning.
    pub(crate) warns_of_invalid_delays: bool,
    /// The number of listeners of an `AbortSignal` beyond which Node emits a warning, or 0 for no limit.
    pub(crate) abort_signal_listener_limit: u8,
    /// Whether `_onTimeout` and `_onImmediate` of a cleared handle are `null`, and not `undefined`.
    pub(crate) cleared_callback_is_null: bool,
    /// Whether `for await` closes a generator that yields a rejected promise.
    pub(crate) closes_on_rejection: bool,
    /// How long `import()` takes. `None` if it is not modelled.
    pub(crate) dynamic_import_timing: Option<DynamicImportTiming>,
    /// Whether V8's error messages are those of Node 10.
    pub(crate) has_legacy_error_messages: bool,
    /// The features that the runtime lacks, or implements in a way that is not modelled.
    pub(crate) unsupported_features: &'static [Feature],
    /// A wrong mental model to follow instead of the real behaviour.
    pub(crate) misconception: Option<MisconceptionModel>,
}

/// A number of microtasks for each outcome of a file read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ReadMicrotaskCounts {
    pub succeeded: u8,
    pub open_failed: u8,
    pub read_failed: u8,
}

/// A feature that not every runtime supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Modules,
    QueueMicrotask,
    PromiseAny,
    PromiseAllSettled,
    PromiseWithResolvers,
    PromiseTry,
    ArrayFromAsync,
    /// `yield*` in an async generator, which took a microtask more until Node 20.
    AsyncDelegation,
    /// `ref`, `unref` and `refresh`.
    HandleMethods,
    FractionalDelays,
    UncaughtExceptionListeners,
    /// Node 10 gives each timer list an id and hooks of its own.
    AsyncHooks,
    /// `timers/promises`, `AbortController` and the like.
    NewerLibraries,
    /// `using` and `await using` declarations.
    UsingDeclarations,
    /// `require` of an ES module.
    RequireOfModule,
    /// The export `module.exports` of an imported CommonJS file.
    ModuleExportsName,
}

/// A wrong mental model of the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MisconceptionModel {
    // Read by the loop.
    PromisesBeforeTicks,
    /// Ticks and microtasks share a queue.
    TicksAreMicrotasks,
    /// Every callback joins one queue, and runs in the order in which it was scheduled.
    OneQueue,
    TickInterruptsMicrotasks,
    NoDrainBetweenCallbacks,
    /// A timeout of 0 always runs before an immediate, even after I/O.
    TimeoutBeforeImmediate,
    /// An immediate runs right after the current callback's drain, ahead of every phase.
    ImmediateIsImmediate,
    // Read by the `.loop` interpreter.
    ExecutorIsAsync,
    ChainRunsAtOnce,
    AsyncStartsLater,
    AwaitBlocks,
    ReturnedPromiseIsFree,
}

pub(crate) const NODE24: Profile = Profile {
    name: "node24",
    major_version: Some(24),
    timers_run_last: true,
    timers_phase_repeats: false,
    timer_handle_per_list: false,
    updates_time_before_poll: true,
    max_pending_reruns: 8,
    drains_between_callbacks: true,
    await_wraps_promises: false,
    rejections_are_fatal: true,
    reports_rejections_in_bulk: true,
    module_starts_in_poll: false,
    module_failure_microtask_count: 4,
    exit_listeners_see_unsettled: true,
    pool_thread_count: 4,
    reads_in_one_pool_step: false,
    read_chunk_bytes: 512 << 10,
    promise_read_chunk_bytes: 512 << 10,
    promise_reads_past_end: false,
    promise_read_microtask_counts: ReadMicrotaskCounts {
        succeeded: 9,
        open_failed: 5,
        read_failed: 11,
    },
    warns_of_invalid_delays: true,
    abort_signal_listener_limit: 0,
    cleared_callback_is_null: true,
    closes_on_rejection: true,
    dynamic_import_timing: Some(DynamicImportTiming::NODE24),
    has_legacy_error_messages: false,
    unsupported_features: &[],
    misconception: None,
};
pub(crate) const NODE26: Profile = Profile {
    name: "node26",
    major_version: Some(26),
    reads_in_one_pool_step: true,
    cleared_callback_is_null: false,
    promise_read_microtask_counts: ReadMicrotaskCounts {
        succeeded: 1,
        open_failed: 1,
        read_failed: 1,
    },
    ..NODE24
};
pub(crate) const NODE22: Profile = Profile {
    name: "node22",
    major_version: Some(22),
    warns_of_invalid_delays: false,
    closes_on_rejection: false,
    dynamic_import_timing: Some(DynamicImportTiming::NODE22),
    unsupported_features: &[
        Feature::PromiseTry,
        Feature::ModuleExportsName,
        Feature::UsingDeclarations,
    ],
    ..NODE24
};
pub(crate) const NODE20: Profile = Profile {
    name: "node20",
    major_version: Some(20),
    abort_signal_listener_limit: 10,
    module_starts_in_poll: true,
    module_failure_microtask_count: 3,
    dynamic_import_timing: Some(DynamicImportTiming::NODE20),
    exit_listeners_see_unsettled: false,
    unsupported_features: &[
        Feature::PromiseTry,
        Feature::PromiseWithResolvers,
        Feature::ArrayFromAsync,
        Feature::ModuleExportsName,
        Feature::UsingDeclarations,
    ],
    ..NODE22
};
pub(crate) const NODE18: Profile = Profile {
    name: "node18",
    major_version: Some(18),
    timers_run_last: false,
    module_failure_microtask_count: 6,
    dynamic_import_timing: Some(DynamicImportTiming::NODE18),
    promise_read_microtask_counts: ReadMicrotaskCounts {
        open_failed: 2,
        ..NODE20.promise_read_microtask_counts
    },
    timers_phase_repeats: true,
    reports_rejections_in_bulk: false,
    unsupported_features: &[
        Feature::PromiseTry,
        Feature::PromiseWithResolvers,
        Feature::ArrayFromAsync,
        Feature::ModuleExportsName,
        Feature::UsingDeclarations,
        Feature::AsyncDelegation,
        Feature::RequireOfModule,
    ],
    ..NODE20
};
pub(crate) const NODE10: Profile = Profile {
    name: "node10",
    major_version: Some(10),
    timer_handle_per_list: true,
    updates_time_before_poll: false,
    max_pending_reruns: 0,
    drains_between_callbacks: false,
    await_wraps_promises: true,
    rejections_are_fatal: false,
    read_chunk_bytes: 8 << 10,
    promise_read_chunk_bytes: 16 << 10,
    promise_reads_past_end: true,
    has_legacy_error_messages: true,
    dynamic_import_timing: None,
    unsupported_features: &[
        Feature::Modules,
        Feature::QueueMicrotask,
        Feature::PromiseAny,
        Feature::PromiseAllSettled,
        Feature::PromiseWithResolvers,
        Feature::PromiseTry,
        Feature::ArrayFromAsync,
        Feature::ModuleExportsName,
        Feature::UsingDeclarations,
        Feature::AsyncDelegation,
        Feature::RequireOfModule,
        Feature::HandleMethods,
        Feature::FractionalDelays,
        Feature::UncaughtExceptionListeners,
        Feature::AsyncHooks,
        Feature::NewerLibraries,
    ],
    ..NODE18
};
pub(crate) const BROWSER: Profile = Profile {
    name: "browser",
    major_version: None,
    module_failure_microtask_count: 1,
    dynamic_import_timing: None,
    rejections_are_fatal: false,
    ..NODE24
};

/// Every runtime, oldest first.
pub(crate) const RUNTIMES: &[Profile] = &[NODE10, NODE18, NODE20, NODE22, NODE24, NODE26, BROWSER];

impl Default for Profile {
    fn default() -> Profile {
        NODE24
    }
}

impl Profile {
    /// Returns the runtime called `name`, in any letter case.
    pub fn from_name(name: &str) -> Option<Profile> {
        RUNTIMES
            .iter()
            .find(|profile| profile.name.eq_ignore_ascii_case(name))
            .copied()
    }

    /// Returns whether the runtime is the browser rather than a version of Node.
    pub fn is_browser(&self) -> bool {
        self.major_version.is_none()
    }

    pub(crate) fn supports(&self, feature: Feature) -> bool {
        !self.unsupported_features.contains(&feature)
    }

    pub(crate) fn has_misconception(&self, model: MisconceptionModel) -> bool {
        self.misconception == Some(model)
    }
}

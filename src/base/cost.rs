//! The cost of each operation in steps.
//!
//! Limits count steps rather than time, so that a result is the same on every machine and under any load. One step
//! is about 10 ns of a release build. A constant named `X_PER_STEP` is a divisor: that many `X` cost one step.

// The loop and one run.

/// One call of `EventLoop::step`.
pub(crate) const LOOP_STEP: u64 = 8;
/// Keeping one write of a bounded run, beyond one step for each of its bytes.
pub(crate) const OUTPUT_WRITE: u64 = 40;
/// Keeping one record of a trace.
pub(crate) const TRACE_RECORD: u64 = 30;

/// The `.loop` interpreter, which counts in a finer unit: the cost of one bytecode instruction.
pub(crate) mod interpreter {
    /// Converts the costs in this module to steps.
    pub(crate) const INSTRUCTIONS_PER_STEP: u64 = 4;

    /// Creating an interpreter, apart from its slots.
    pub(crate) const START: u64 = 200;
    /// Initializing the slots of a new interpreter, or saving those of a function that is re-entered.
    pub(crate) const BULK_SLOTS_PER_INSTRUCTION: u64 = 8;
    /// One call from the event loop.
    pub(crate) const CALLBACK: u64 = 8;
    /// Calling a function, apart from its inputs.
    pub(crate) const CALL: u64 = 3;
    /// Copying parameters and captured variables in a call.
    pub(crate) const INPUTS_PER_INSTRUCTION: u64 = 2;
    /// Saving and restoring the slots of a coroutine.
    pub(crate) const COROUTINE_SLOTS_PER_INSTRUCTION: u64 = 4;

    /// Allocating a job for the event loop.
    pub(crate) const JOB: u64 = 3;
    /// Allocating a promise.
    pub(crate) const PROMISE: u64 = 3;
    /// Subscribing a promise combinator to one input.
    pub(crate) const COMBINATOR_INPUT: u64 = 8;
    /// Scheduling a timer, an immediate or an animation frame.
    pub(crate) const HANDLE: u64 = 12;
    /// Requesting a file.
    pub(crate) const FILE_REQUEST: u64 = 100;

    /// Allocating a list.
    pub(crate) const LIST: u64 = 10;
    /// Allocating a record.
    pub(crate) const RECORD: u64 = 20;
    /// Looking up a property by name.
    pub(crate) const PROPERTY: u64 = 10;
    /// Searching the names of inherited properties.
    pub(crate) const NAME_BYTES_PER_INSTRUCTION: u64 = 2;

    /// Allocating a string, apart from its code units.
    pub(crate) const STRING: u64 = 4;
    /// Copying code units into a new string.
    pub(crate) const COPIED_UNITS_PER_INSTRUCTION: u64 = 8;
    /// Flattening or comparing strings.
    pub(crate) const SCANNED_UNITS_PER_INSTRUCTION: u64 = 4;
    /// Converting a string to UTF-8.
    pub(crate) const ENCODED_UNITS_PER_INSTRUCTION: u64 = 2;
    /// Converting one item of a list to a string.
    pub(crate) const JOINED_ITEM: u64 = 8;

    /// Printing a line. Each of its bytes costs one more.
    pub(crate) const PRINT: u64 = 40;
    /// Describing one value to the formatter, or serializing it as JSON.
    pub(crate) const FORMATTED_VALUE: u64 = 10;
}

// The JavaScript engine.

/// Creating a QuickJS runtime and installing the globals.
pub(crate) const JS_ENGINE_START: u64 = 25_000;
/// One call of the guest by the loop.
pub(crate) const JS_CALL: u64 = 30;
/// The 10,000 calls and branches between two of QuickJS's interrupt checks.
pub(crate) const JS_INTERRUPT: u64 = 30_000;
/// Syntax nodes that a loop evaluates, beyond its calls and branches.
pub(crate) const JS_LOOP_NODES_PER_STEP: u64 = 3;
/// Bytes that QuickJS allocates, which stand for the copying that its built-ins do.
pub(crate) const JS_ALLOCATED_BYTES_PER_STEP: u64 = 32;
/// Elements that a built-in such as `indexOf` reads or writes one at a time.
pub(crate) const JS_VISITED_ELEMENTS_PER_STEP: u64 = 2;
/// Elements that a built-in such as `shift` moves as one block.
pub(crate) const JS_MOVED_ELEMENTS_PER_STEP: u64 = 32;
/// Bytes of bytecode that a guest loads.
pub(crate) const JS_BYTECODE_BYTES_PER_STEP: u64 = 2;
/// Bytes of UTF-8 that are decoded.
pub(crate) const JS_DECODED_BYTES_PER_STEP: u64 = 16;
/// Iterations of a loop that only adds up its counter, which Rust computes.
pub(crate) const JS_SUMMED_ITERATIONS_PER_STEP: u64 = 1000;
/// One call from JavaScript into Rust.
pub(crate) const JS_OP: u64 = 10;
/// One byte that `JSON.parse` reads.
pub(crate) const JS_JSON_BYTE: u64 = 2;
/// One call of `then`.
pub(crate) const JS_THEN: u64 = 80;
/// One promise job.
pub(crate) const JS_PROMISE_JOB: u64 = 10;
/// Queueing a tick or a microtask.
pub(crate) const JS_QUEUE_CALLBACK: u64 = 30;
/// Creating a timer, an immediate, a frame, a message or a file request.
pub(crate) const JS_CREATE_HANDLE: u64 = 150;
/// Parsing one DOM node, or matching it against a selector.
pub(crate) const JS_DOM_NODE: u64 = 100;
/// Telling the loop of work that takes time.
pub(crate) const JS_COMPUTE_REQUEST: u64 = 20;
/// One write to a stream, without its bytes.
pub(crate) const JS_PRINT: u64 = 100;
/// Describing one object to the formatter, without its properties.
pub(crate) const JS_INSPECT_OBJECT: u64 = 200;
/// Describing one property to the formatter.
pub(crate) const JS_INSPECT_PROPERTY: u64 = 20;
/// Looking up one module specifier.
pub(crate) const JS_RESOLVE_MODULE: u64 = 50;
/// One synchronous file operation, without its bytes.
pub(crate) const JS_SYNCHRONOUS_FILE_OPERATION: u64 = 1000;

// The search.

/// One step of the loop on the symbolic host.
pub(crate) const SYMBOLIC_LOOP_STEP: u64 = 20;
/// Performing the work of a pool job.
pub(crate) const POOL_JOB: u64 = 100;
/// Building the key of a state, apart from its length.
pub(crate) const STATE_KEY: u64 = 100;
pub(crate) const KEY_WORDS_PER_STEP: u64 = 2;
/// Adding one alternative to the frontier, apart from the length of its path.
pub(crate) const FRONTIER_ENTRY: u64 = 2;
pub(crate) const PATH_CHOICES_PER_STEP: u64 = 64;
/// Testing whether a zone implies a constraint, apart from its size.
pub(crate) const ZONE_QUERY: u64 = 2;
pub(crate) const QUERIED_BOUNDS_PER_STEP: u64 = 32;
/// Splitting a zone on a constraint, apart from its size.
pub(crate) const ZONE_SPLIT: u64 = 20;
pub(crate) const SPLIT_BOUNDS_PER_STEP: u64 = 8;
/// Testing whether one zone subsumes another, apart from their size.
pub(crate) const ZONE_SUBSUMPTION: u64 = 8;
/// For subsumption and projection, which scan the bounds once.
pub(crate) const SCANNED_BOUNDS_PER_STEP: u64 = 16;
/// Following one node of the history trie.
pub(crate) const HISTORY_NODE_VISIT: u64 = 4;
/// Sending one recorded action to the loop.
pub(crate) const ACTION_REPLAY: u64 = 2;
/// Adding one node to the history trie.
pub(crate) const HISTORY_NODE_INSERT: u64 = 30;
pub(crate) const GUEST_BYTES_COPIED_PER_STEP: u64 = 16;
/// Assembling one output line of an order.
pub(crate) const ORDER_LINE: u64 = 12;
pub(crate) const HISTORY_NODES_SCANNED_PER_STEP: u64 = 2;

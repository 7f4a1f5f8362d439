//! The one table of scheduling primitives: their names, their queues and the runtimes that have them.

use serde::Serialize;

use crate::runtime::{Phase, Queue};

/// A scheduling primitive: an operation that makes a callback run later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Primitive {
    Timeout,
    Interval,
    Sleep,
    Pending,
    ReadFile,
    Read,
    Stat,
    Pbkdf2,
    Scrypt,
    RandomBytes,
    Immediate,
    Close,
    Tick,
    Microtask,
    Promise,
    Then,
    Catch,
    Finally,
    Await,
    /// The job that calls `then` on a promise or thenable that another promise was resolved with.
    Adopt,
    /// A reaction that the language adds itself, as `Promise.all` does to each of its inputs.
    Reaction,
    On,
    Frame,
    PostMessage,
    Mutation,
    /// The HTML parser's task that runs a `<script>` element.
    PageScript,
    /// The HTML parser's task that reaches the end of the page.
    Parser,
    DomContentLoaded,
    Load,
    /// The time that passes before a user's click.
    UserPause,
    Click,
    /// The step of a task that follows a microtask checkpoint, such as an event's next listener.
    Continuation,
}

/// The runtimes that have a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Availability {
    Everywhere,
    /// Node alone, with the browser's nearest equivalent.
    Node(Primitive),
    /// The browser alone, with Node's nearest equivalent.
    Browser(Primitive),
}

/// One row of [`PRIMITIVES`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrimitiveInfo {
    pub primitive: Primitive,
    /// The `.loop` keyword, or an empty string if `.loop` has none.
    pub keyword: &'static str,
    /// The name of the JavaScript function or operator.
    pub javascript_name: &'static str,
    /// The equivalent JavaScript, with `$B` for its callback and `$A` for its delay, path, event or value.
    pub javascript_template: &'static str,
    /// The phase of Node's loop that runs the callback, or `None` if it runs in whichever phase is current.
    pub phase: Option<Phase>,
    pub queue: Queue,
    pub availability: Availability,
    /// One sentence for hovers and completions.
    pub help: &'static str,
}

macro_rules! define_primitives {
    ($($primitive:ident $keyword:literal $name:literal $template:literal $phase:expr, $queue:ident $availability:expr, $help:literal;)*) => {
        /// Every primitive, in the order of [`Primitive`].
        pub(crate) const PRIMITIVES: &[PrimitiveInfo] = {
            use {Availability::*, Phase::*};
            &[$(PrimitiveInfo {
                primitive: Primitive::$primitive, keyword: $keyword, javascript_name: $name, javascript_template: $template,
                phase: $phase, queue: Queue::$queue, availability: $availability, help: $help,
            }),*]
        };
    };
}

define_primitives! {
    Timeout "timeout" "setTimeout" "setTimeout($B, $A)" Some(Timers), Timers Everywhere,
        "Runs once, when its delay has passed.";
    Interval "interval" "setInterval" "setInterval($B, $A)" Some(Timers), Timers Everywhere,
        "Runs again and again, a delay apart, until it is cleared.";
    Sleep "sleep" "setTimeout" "new Promise((resolve) => setTimeout(resolve, $A))" Some(Timers), Timers Everywhere,
        "A promise that a timer fulfils.";
    Pending "pending" "net.connect" "net.connect(\"/no/such.sock\").on(\"error\", $B)" Some(Pending), Pending Node(Primitive::PostMessage),
        "Runs when libuv reports a system error that it had put off.";
    ReadFile "readFile" "fs.readFile" "fs.readFile($A, \"utf8\", $B)" Some(Poll), Pool Node(Primitive::PostMessage),
        "Reads a file on the thread pool, then runs with the error or the text.";
    Read "read" "fs.promises.readFile" "fs.promises.readFile($A, \"utf8\")" Some(Poll), Pool Node(Primitive::Sleep),
        "A promise of a file's text, read on the thread pool.";
    Stat "" "fs.stat" "fs.stat($A, $B)" Some(Poll), Pool Node(Primitive::PostMessage),
        "Asks the thread pool about a file.";
    Pbkdf2 "" "crypto.pbkdf2" "crypto.pbkdf2($A, $B)" Some(Poll), Pool Node(Primitive::PostMessage),
        "Derives a key on the thread pool, and occupies one of its threads meanwhile.";
    Scrypt "" "crypto.scrypt" "crypto.scrypt($A, $B)" Some(Poll), Pool Node(Primitive::PostMessage),
        "Derives a key on the thread pool, and occupies one of its threads meanwhile.";
    RandomBytes "" "crypto.randomBytes" "crypto.randomBytes($A, $B)" Some(Poll), Pool Node(Primitive::PostMessage),
        "Fills a buffer with random bytes on the thread pool.";
    Immediate "immediate" "setImmediate" "setImmediate($B)" Some(Check), Immediates Node(Primitive::PostMessage),
        "Runs in the next check phase, right after the loop has polled for I/O.";
    Close "close" "socket.destroy" "net.connect(\"/no/such.sock\").on(\"close\", $B).destroy()" Some(Close), Closing Node(Primitive::PostMessage),
        "Runs when a handle has closed. The handle that was closed last goes first.";
    Tick "tick" "process.nextTick" "process.nextTick($B)" None, Ticks Node(Primitive::Microtask),
        "Runs as soon as the current callback ends, ahead of promises.";
    Microtask "microtask" "queueMicrotask" "queueMicrotask($B)" None, Microtasks Everywhere,
        "Runs before the loop goes on, in line with promise callbacks.";
    Promise "promise" "Promise.resolve().then" "Promise.resolve().then($B)" None, Microtasks Everywhere,
        "Runs as a microtask, and gives a promise of its result.";
    Then "then" "then" ".then($B)" None, Microtasks Everywhere,
        "Becomes a microtask once the promise is fulfilled.";
    Catch "catch" "catch" ".catch($B)" None, Microtasks Everywhere,
        "Becomes a microtask once the promise is rejected.";
    Finally "finally" "finally" ".finally($B)" None, Microtasks Everywhere,
        "Becomes a microtask once the promise settles, either way.";
    Await "await" "await" "await $A" None, Microtasks Everywhere,
        "Pauses this function. The rest of it becomes a microtask once the value is ready.";
    Adopt "" "resolve" "resolve($A)" None, Microtasks Everywhere,
        "A promise that is resolved with another promise first spends a microtask subscribing to it.";
    Reaction "" "promise job" "" None, Microtasks Everywhere,
        "A step that passes one promise's result on to another.";
    On "on" "process.on" "process.on($A, $B)" None, Listeners Node(Primitive::Timeout),
        "Runs when the process emits the event.";
    Frame "frame" "requestAnimationFrame" "requestAnimationFrame($B)" Some(Render), Frames Browser(Primitive::Immediate),
        "Runs just before the browser next paints.";
    PostMessage "postMessage" "postMessage" "(({ port1, port2 }) => { port1.onmessage = $B; port2.postMessage(0); })(new MessageChannel())" Some(Task), Messages Browser(Primitive::Immediate),
        "Runs as a task of its own, with no delay.";
    Mutation "mutation" "MutationObserver" "((node) => { new MutationObserver($B).observe(node, { characterData: true }); node.data = \"1\"; })(document.createTextNode(\"\"))" None, Microtasks Browser(Primitive::Microtask),
        "Runs in the one microtask that tells every observer of changes to the page.";
    PageScript "" "<script>" "" Some(Task), PageTasks Browser(Primitive::Immediate),
        "Runs when the parser has read it, or after the parser has finished if it is deferred.";
    Parser "" "HTML parser" "" Some(Task), PageTasks Browser(Primitive::Immediate),
        "Reads the rest of the page.";
    DomContentLoaded "" "DOMContentLoaded" "" Some(Task), PageTasks Browser(Primitive::Immediate),
        "Fires once the page is parsed and its deferred scripts have run.";
    Load "" "load" "" Some(Task), PageTasks Browser(Primitive::Immediate),
        "Fires in a task after that of `DOMContentLoaded`.";
    UserPause "" "user's pause" "" Some(Timers), Timers Browser(Primitive::Timeout),
        "The time that passes before the user clicks.";
    Click "" "click" "" Some(Task), PageTasks Browser(Primitive::Immediate),
        "A user's click is a task, and microtasks run after each of its listeners.";
    Continuation "" "rest of the task" "" None, Continuations Browser(Primitive::Microtask),
        "Runs once the microtask queue is empty, before any other task.";
}

impl Primitive {
    pub(crate) fn info(self) -> &'static PrimitiveInfo {
        &PRIMITIVES[self as usize]
    }

    /// Returns the primitive whose `.loop` keyword is `keyword`.
    pub(crate) fn from_keyword(keyword: &str) -> Option<Primitive> {
        PRIMITIVES
            .iter()
            .find(|info| !keyword.is_empty() && info.keyword == keyword)
            .map(|info| info.primitive)
    }
}

#[test]
fn table_is_in_enum_order() {
    assert!(
        PRIMITIVES
            .iter()
            .enumerate()
            .all(|(index, info)| info.primitive as usize == index)
    );
}

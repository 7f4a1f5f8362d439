//! The APIs that Node and browsers share.

pub(super) mod console;
pub(super) mod emitter_trace;
pub(super) mod encoding;
mod microtask;
pub(super) mod performance;
pub(super) mod url;

use crate::javascript::engine::{Exports, Extension, include_script};
use crate::runtime::Feature;

pub(super) const EXTENSIONS: &[&Extension] = &[
    &console::EXTENSION,
    &console::TABLE,
    &microtask::EXTENSION,
    &performance::EXTENSION,
    &url::EXTENSION,
    &EVENT_TARGET,
    &ABORT,
    &STRUCTURED_CLONE,
];

static EVENT_TARGET: Extension = Extension {
    name: "web/event-target",
    exports: Exports::Script {
        bytecode: include_script!("web/event-target"),
        ops: &[
            ("reportSubscription", emitter_trace::report_subscription),
            ("reportEmit", emitter_trace::report_emit),
        ],
    },
    globals: &["EventTarget", "Event", "CustomEvent", "DOMException"],
    api_objects: &["EventTarget.prototype", "Event.prototype"],
    required_feature: Some(Feature::NewerLibraries),
    ..Extension::EMPTY
};

static ABORT: Extension = Extension {
    name: "web/abort",
    exports: Exports::Script {
        bytecode: include_script!("web/abort"),
        ops: &[],
    },
    globals: &["AbortController", "AbortSignal"],
    api_objects: &["AbortController.prototype", "AbortSignal", "AbortSignal.prototype"],
    required_feature: Some(Feature::NewerLibraries),
    ..Extension::EMPTY
};

static STRUCTURED_CLONE: Extension = Extension {
    name: "web/structured-clone",
    exports: Exports::Script {
        bytecode: include_script!("web/structured-clone"),
        ops: &[],
    },
    globals: &["structuredClone"],
    required_feature: Some(Feature::NewerLibraries),
    ..Extension::EMPTY
};

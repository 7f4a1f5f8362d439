//! A browser's globals. They include the page: its nodes, its load events and the user's clicks.

pub(in crate::javascript) mod errors;
pub(in crate::javascript) mod page;
mod selectors;
mod timers;
mod window;

use crate::javascript::engine::{Arguments, Engine, Exports, Extension, JsResult, Value, include_script};
use crate::runtime::Primitive;

pub(super) const EXTENSIONS: &[&Extension] = &[
    &errors::EXTENSION,
    &timers::EXTENSION,
    &window::EXTENSION,
    &page::EXTENSION,
    &NODES,
    &MUTATIONS,
    &ATTRIBUTE_VIEWS,
];

static NODES: Extension = Extension {
    name: "dom/nodes",
    exports: Exports::Script {
        bytecode: include_script!("dom/nodes"),
        ops: &[
            ("matchSelector", selectors::match_selector),
            ("parseFragment", selectors::parse_html_fragment),
        ],
    },
    globals: &["document", "MouseEvent"],
    ..Extension::EMPTY
};

static MUTATIONS: Extension = Extension {
    name: "dom/mutations",
    exports: Exports::Script {
        bytecode: include_script!("dom/mutations"),
        ops: &[("queueMutationMicrotask", queue_mutation_microtask)],
    },
    globals: &["MutationObserver"],
    ..Extension::EMPTY
};

static ATTRIBUTE_VIEWS: Extension = Extension {
    name: "dom/attribute-views",
    exports: Exports::Script {
        bytecode: include_script!("dom/attribute-views"),
        ops: &[],
    },
    ..Extension::EMPTY
};

/// `queueMutationMicrotask(notifyObservers)`
fn queue_mutation_microtask(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let notify_observers = arguments.get(0).clone();
    let origin = engine.get_origin(Primitive::Mutation);
    engine.queue_microtask(origin, move |engine| {
        engine.call(&notify_observers, &engine.undefined(), &[]).map(drop)
    });
    Ok(engine.undefined())
}

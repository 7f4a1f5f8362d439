//! Makes QuickJS's built-ins behave as V8's do, and ties those that read the environment to the model.

mod async_generators;
mod builtins;
mod iteration;
mod json;
mod linear_builtins;

use crate::javascript::engine::{Exports, Extension, include_script};

pub(super) const EXTENSIONS: &[&Extension] = &[
    &DATE,
    &LOCALE,
    &FROM_ASYNC,
    &WEAK_REFERENCES,
    &async_generators::EXTENSION,
    &iteration::EXTENSION,
    &json::EXTENSION,
    &linear_builtins::EXTENSION,
    &builtins::EXTENSION,
];

static DATE: Extension = Extension {
    name: "language/date",
    exports: Exports::Script {
        bytecode: include_script!("language/date"),
        ops: &[("now", |engine, _| engine.to_value(engine.read_date_ms()? as f64))],
    },
    globals: &["Date"],
    api_objects: &["Date", "Date.prototype"],
    ..Extension::EMPTY
};

static LOCALE: Extension = Extension {
    name: "language/locale",
    exports: Exports::Script {
        bytecode: include_script!("language/locale"),
        ops: &[],
    },
    globals: &[
        "Number.prototype.toLocaleString",
        "BigInt.prototype.toLocaleString",
        "String.prototype.localeCompare",
    ],
    ..Extension::EMPTY
};

static FROM_ASYNC: Extension = Extension {
    name: "language/from-async",
    exports: Exports::Script {
        bytecode: include_script!("language/from-async"),
        ops: &[],
    },
    globals: &["Array.fromAsync"],
    ..Extension::EMPTY
};

static WEAK_REFERENCES: Extension = Extension {
    name: "language/weak-references",
    exports: Exports::Script {
        bytecode: include_script!("language/weak-references"),
        ops: &[],
    },
    globals: &["WeakRef", "FinalizationRegistry"],
    ..Extension::EMPTY
};

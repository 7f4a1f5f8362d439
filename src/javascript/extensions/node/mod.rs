//! Node's globals and built-in modules.

pub(in crate::javascript) mod async_hooks;
mod crypto;
mod environment;
mod events;
mod fs;
mod key_derivation;
pub(in crate::javascript) mod process;
mod stdio;
mod ticks;
mod timers;
mod util;
mod warnings;

use super::web::encoding;
use crate::javascript::engine::{Exports, Extension, ObjectExt, include_script};

pub(super) const EXTENSIONS: &[&Extension] = &[
    &GLOBAL,
    &ASSERT,
    &async_hooks::EXTENSION,
    &BUFFER,
    &crypto::EXTENSION,
    &DEEP_EQUAL,
    &ENCODINGS,
    &environment::EXTENSION,
    &events::EXTENSION,
    &events::PROMISES,
    &fs::EXTENSION,
    &fs::PROMISES,
    &PATH,
    &process::EXTENSION,
    &stdio::EXTENSION,
    &timers::EXTENSION,
    &timers::PROMISES,
    &util::EXTENSION,
    &util::FUNCTIONS,
    &warnings::EXTENSION,
];

static GLOBAL: Extension = Extension {
    name: "node/global",
    on_start: Some(|engine| engine.global().define_property("global", engine.global())),
    ..Extension::EMPTY
};

static ASSERT: Extension = Extension {
    name: "node/assert",
    exports: Exports::Script {
        bytecode: include_script!("node/assert"),
        ops: &[],
    },
    modules: &[("assert", Some("assert")), ("assert/strict", Some("strict"))],
    load_micros: 9000,
    ..Extension::EMPTY
};

static BUFFER: Extension = Extension {
    name: "node/buffer",
    exports: Exports::Script {
        bytecode: include_script!("node/buffer"),
        ops: &[],
    },
    globals: &["Buffer"],
    modules: &[("buffer", None)],
    api_objects: &["Buffer", "Buffer.prototype"],
    ..Extension::EMPTY
};

static ENCODINGS: Extension = Extension {
    name: "node/encodings",
    exports: Exports::Script {
        bytecode: include_script!("node/encodings"),
        ops: &[
            ("decodeUtf8", encoding::decode_utf8),
            ("encodeUtf8", encoding::encode_utf8),
            ("formatBytes", encoding::format_bytes),
        ],
    },
    ..Extension::EMPTY
};

static DEEP_EQUAL: Extension = Extension {
    name: "node/deep-equal",
    exports: Exports::Script {
        bytecode: include_script!("node/deep-equal"),
        ops: &[],
    },
    ..Extension::EMPTY
};

static PATH: Extension = Extension {
    name: "node/path",
    exports: Exports::Script {
        bytecode: include_script!("node/path"),
        ops: &[],
    },
    modules: &[
        ("path", Some("path")),
        ("path/posix", Some("posix")),
        ("path/win32", Some("win32")),
    ],
    ..Extension::EMPTY
};

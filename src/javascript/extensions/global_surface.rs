//! Matches the global object and the language's built-ins to the real runtime. This extension is installed last.

use std::sync::OnceLock;

use crate::javascript::engine::{ApiPatch, Engine, Extension, JsResult, Object, ObjectExt};
use crate::runtime::RUNTIMES;

pub(super) static EXTENSION: Extension = Extension {
    name: "global_surface",
    on_start: Some(install),
    ..Extension::EMPTY
};

/// The objects of the table that QuickJS defines. The global object is last, because its patch removes some of them.
#[rustfmt::skip]
const BUILTIN_OBJECT_NAMES: &[&str] = &[
    "Array", "Array.prototype", "ArrayBuffer", "ArrayBuffer.prototype", "Atomics", "BigInt", "BigInt.prototype",
    "DataView.prototype", "Error", "Function.prototype", "Iterator", "Iterator.prototype", "JSON", "Map", "Map.prototype", "Math", "Number",
    "Number.prototype", "Object", "Object.prototype", "Promise", "Promise.prototype", "Reflect", "RegExp",
    "RegExp.prototype", "Set.prototype", "SharedArrayBuffer.prototype", "String", "String.prototype", "Symbol",
    "Symbol.prototype", "TypedArray.prototype", "Uint8Array", "Uint8Array.prototype", "WeakMap.prototype",
    "WeakSet.prototype", "globalThis",
];

/// The properties that QuickJS has and no runtime does, by object name.
const ENGINE_ONLY_PROPERTIES: &[(&str, &[&str])] = &[
    (
        "ArrayBuffer.prototype",
        &["immutable", "sliceToImmutable", "transferToImmutable"],
    ),
    ("Function.prototype", &["columnNumber", "fileName", "lineNumber"]),
    ("Iterator.prototype", &["chunks", "windows"]),
];

/// The non-empty patches of each runtime, by object name. Every engine starts alike, so the first one computes them.
static PATCHES: [OnceLock<Vec<(&str, ApiPatch)>>; RUNTIMES.len()] = [const { OnceLock::new() }; RUNTIMES.len()];

fn install(engine: &Engine) -> JsResult<()> {
    if engine.profile.is_browser() {
        // Puzzles about `this` read these from the window.
        engine.global().define_property("name", "")?;
        engine.global().define_property("length", 0)?;
    }
    let runtime_index = RUNTIMES.iter().position(|runtime| runtime.name == engine.profile.name);
    let cached_patches = &PATCHES[runtime_index.expect("every profile is derived from a listed runtime")];
    let patches = match cached_patches.get() {
        Some(patches) => patches,
        None => {
            let patches = compute_patches(engine)?;
            cached_patches.get_or_init(|| patches)
        }
    };
    for (object_name, patch) in patches {
        engine.apply_api_patch(&find_builtin_object(engine, object_name)?, patch)?;
    }
    Ok(())
}

fn compute_patches(engine: &Engine) -> JsResult<Vec<(&'static str, ApiPatch)>> {
    let mut patches = Vec::new();
    for &object_name in BUILTIN_OBJECT_NAMES.iter().filter(|name| Engine::has_builtin(name)) {
        let mut patch = ApiPatch::new(&find_builtin_object(engine, object_name)?, object_name, &engine.profile)?;
        if let Some((_, names)) = ENGINE_ONLY_PROPERTIES.iter().find(|(name, _)| *name == object_name) {
            for name in *names {
                patch.add_removal(name);
            }
        }
        if !patch.is_empty() {
            patches.push((object_name, patch));
        }
    }
    Ok(patches)
}

fn find_builtin_object(engine: &Engine, object_name: &'static str) -> JsResult<Object> {
    match object_name {
        "globalThis" => Ok(engine.global()),
        "TypedArray.prototype" => {
            let prototype = find_builtin_object(engine, "Uint8Array.prototype")?.get_prototype();
            Ok(prototype.expect("`Uint8Array` extends `TypedArray`"))
        }
        _ => {
            let (owner, name) = engine.resolve_global_path(object_name)?;
            owner.get(name)
        }
    }
}

//! The build script includes this file too.

/// The globals that an extension's script sees with their original values, even if the program has replaced them.
pub(crate) const INTRINSIC_NAMES: &[&str] = &[
    "Array",
    "Error",
    "JSON",
    "Map",
    "Number",
    "Object",
    "Promise",
    "Proxy",
    "RangeError",
    "Reflect",
    "Set",
    "String",
    "Symbol",
    "SyntaxError",
    "TypeError",
    "Uint8Array",
    "WeakMap",
];

//! The built-in functions. Their names are not reserved: a program's own binding shadows one.

use std::ops::RangeInclusive;

use crate::runtime::Primitive;

/// A function that a program can call without declaring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    Resolved,
    Rejected,
    All,
    Race,
    Any,
    AllSettled,
    Sleep,
    Read,
    Clear,
    Ref,
    Unref,
    Refresh,
    Busy,
    Exit,
    Error,
}

/// The signature, translation and documentation of a [`Builtin`].
#[derive(Debug)]
pub(crate) struct BuiltinInfo {
    pub(crate) builtin: Builtin,
    pub(crate) name: &'static str,
    /// The name of its one parameter.
    pub(crate) parameter_name: &'static str,
    pub(crate) argument_count: RangeInclusive<usize>,
    /// The JavaScript that it means, with `$A` for its argument. Empty if it is a primitive.
    javascript: &'static str,
    help: &'static str,
}

macro_rules! define_builtins {
    ($($builtin:ident $name:literal $parameter:literal $arguments:expr, $javascript:literal $help:literal;)*) => {
        /// Every built-in function, in the order of [`Builtin`].
        pub(crate) const BUILTINS: &[BuiltinInfo] = &[$(BuiltinInfo {
            builtin: Builtin::$builtin, name: $name, parameter_name: $parameter, argument_count: $arguments,
            javascript: $javascript, help: $help,
        }),*];
    };
}

define_builtins! {
    Resolved "resolved" "value" 0..=1, "Promise.resolve($A)" "A promise that is already fulfilled.";
    Rejected "rejected" "reason" 0..=1, "Promise.reject($A)" "A promise that is already rejected.";
    All "all" "list" 1..=1, "Promise.all($A)" "A promise of every result, or of the first rejection.";
    Race "race" "list" 1..=1, "Promise.race($A)" "A promise that settles as the first of the list does.";
    Any "any" "list" 1..=1, "Promise.any($A)" "A promise of the first result. It is rejected if they all are.";
    AllSettled "allSettled" "list" 1..=1, "Promise.allSettled($A)" "A promise of every outcome, each with a `status`.";
    Sleep "sleep" "ms" 0..=1, "" "";
    Read "read" "path" 0..=1, "" "";
    Clear "clear" "handle" 1..=1, "clearTimeout($A)" "Cancels a timeout, an interval, an immediate or a frame.";
    Ref "ref" "handle" 1..=1, "$A.ref()" "Lets a timer or an immediate keep the loop alive again.";
    Unref "unref" "handle" 1..=1, "$A.unref()" "Stops a timer or an immediate from keeping the loop alive.";
    Refresh "refresh" "handle" 1..=1, "$A.refresh()" "Starts a timer's delay again from now.";
    Busy "busy" "ms" 1..=1, "for (const end = Date.now() + $A; Date.now() < end;);" "Blocks the loop for that long.";
    Exit "exit" "code" 0..=1, "process.exit($A)" "Ends the program now. Only `on exit` listeners still run.";
    Error "error" "message" 0..=1, "new Error($A)" "An error to throw or reject with.";
}

impl Builtin {
    pub(crate) fn info(self) -> &'static BuiltinInfo {
        &BUILTINS[self as usize]
    }

    pub(crate) fn from_name(name: &str) -> Option<Builtin> {
        BUILTINS.iter().find(|info| info.name == name).map(|info| info.builtin)
    }

    /// Returns the scheduling primitive that it is, if it is one.
    pub(crate) fn primitive(self) -> Option<Primitive> {
        Primitive::from_keyword(self.info().name)
    }

    /// Returns the JavaScript that it means, with `$A` for its argument.
    pub(crate) fn javascript_template(self) -> &'static str {
        self.primitive()
            .map_or(self.info().javascript, |primitive| primitive.info().javascript_template)
    }

    pub(crate) fn help(self) -> &'static str {
        self.primitive()
            .map_or(self.info().help, |primitive| primitive.info().help)
    }
}

#[test]
fn table_is_in_enum_order() {
    assert!(
        BUILTINS
            .iter()
            .enumerate()
            .all(|(index, info)| info.builtin as usize == index)
    );
}

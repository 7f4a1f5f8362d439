//! The lines in front of the translated program: only those that it needs.

use super::names::NameMap;
use super::usage::UsageAnalysis;
use crate::dsl::syntax::Builtin;
use crate::runtime::{Primitive, Profile};

/// A function that the prelude defines, for what JavaScript cannot say in one short expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    Sleep,
    Busy,
    Clear,
    /// The browser numbers frames and timers alike, so a frame that `clear` may meet is wrapped.
    Frame,
    PostMessage,
    Mutation,
}

impl Helper {
    pub(super) fn for_primitive(primitive: Primitive) -> Option<Helper> {
        match primitive {
            Primitive::Frame => Some(Helper::Frame),
            Primitive::PostMessage => Some(Helper::PostMessage),
            Primitive::Mutation => Some(Helper::Mutation),
            _ => None,
        }
    }

    pub(super) fn for_builtin(builtin: Builtin) -> Option<Helper> {
        match builtin {
            Builtin::Sleep => Some(Helper::Sleep),
            Builtin::Busy => Some(Helper::Busy),
            Builtin::Clear => Some(Helper::Clear),
            _ => None,
        }
    }

    pub(super) fn default_name(self) -> &'static str {
        match self {
            Helper::Sleep => "sleep",
            Helper::Busy => "busy",
            Helper::Clear => "clear",
            Helper::Frame => "requestFrame",
            Helper::PostMessage => "postTask",
            Helper::Mutation => "afterMutation",
        }
    }

    /// Returns the helper as a JavaScript arrow function.
    pub(super) fn create_definition(self, is_browser: bool) -> String {
        let expand_callback = |primitive: Primitive| primitive.info().javascript_template.replace("$B", "callback");
        match self {
            Helper::Sleep => format!("(ms) => {}", Builtin::Sleep.javascript_template().replace("$A", "ms")),
            Helper::Busy => format!("(ms) => {{ {} }}", Builtin::Busy.javascript_template().replace("$A", "ms")),
            Helper::Clear if is_browser => {
                "(handle) => handle && handle.frame ? cancelAnimationFrame(handle.frame) : clearTimeout(handle)".into()
            }
            Helper::Clear => {
                "(handle) =>\n  handle && handle.constructor.name === \"Immediate\" ? clearImmediate(handle) : clearTimeout(handle)"
                    .into()
            }
            Helper::Frame => format!("(callback) => ({{ frame: {} }})", expand_callback(Primitive::Frame)),
            Helper::PostMessage => format!("(callback) =>\n  {}", expand_callback(Primitive::PostMessage)),
            Helper::Mutation => format!("(callback) =>\n  {}", expand_callback(Primitive::Mutation)),
        }
    }
}

/// Whether [`create_directive_lines`] replaces the directive `name`, which a flag may have overridden.
pub(super) fn is_regenerated_directive(name: &str) -> bool {
    name.eq_ignore_ascii_case("runtime") || name.eq_ignore_ascii_case("module")
}

/// Returns the directives that select `profile` and the module type, unless those are the defaults.
pub(super) fn create_directive_lines(profile: &Profile, is_module: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if profile.name != Profile::default().name {
        lines.push(format!("// @runtime {}", profile.name));
    }
    if is_module {
        lines.push("// @module".into());
    }
    lines
}

/// Returns the imports, settings and helper definitions that a program with `usage` needs.
pub(super) fn create_prelude_lines(usage: &UsageAnalysis, names: &NameMap, is_module: bool) -> Vec<String> {
    let mut lines = Vec::new();
    // In sloppy mode, a function would be visible outside its block.
    if usage.has_block_functions && !is_module {
        lines.push("\"use strict\";".into());
    }

    let uses_primitive = |primitive| usage.primitives.contains(&primitive);
    let node_modules = [
        (
            "fs",
            uses_primitive(Primitive::ReadFile) || usage.builtins.contains(&Builtin::Read),
        ),
        (
            "net",
            uses_primitive(Primitive::Pending) || uses_primitive(Primitive::Close),
        ),
        ("url", is_module && usage.reads_other_files),
    ];
    for (name, is_used) in node_modules {
        if is_used && is_module {
            lines.push(format!("import {name} from \"node:{name}\";"));
        } else if is_used {
            lines.push(format!("const {name} = require(\"{name}\");"));
        }
    }
    if usage.builtins.contains(&Builtin::Read) && !is_module {
        lines.push("fs.promises; // Loading this takes milliseconds, so it happens before any timer is set.".into());
    }
    // Node runs a `.js` file as a module only if its syntax shows that it is one.
    if is_module && lines.is_empty() {
        lines.push("export {};".into());
    }

    if usage.reads_other_files {
        let directory = if is_module {
            "url.fileURLToPath(new URL(\".\", import.meta.url))"
        } else {
            "__dirname"
        };
        lines.push(format!(
            "process.chdir({directory}); // Paths start from the program's folder."
        ));
    }
    if usage.may_print_errors {
        lines.push("Error.stackTraceLimit = 0; // Errors print without their stack.".into());
    }
    for helper in &usage.helpers {
        let name = names.get_helper_name(*helper).expect("every used helper has a name");
        lines.push(format!(
            "const {name} = {};",
            helper.create_definition(usage.is_browser)
        ));
    }
    lines
}

//! The JavaScript and TypeScript guest. Each layer uses only the ones before it:
//!
//! - `compile` parses each file with oxc, resolves its imports and inserts probes, once for any number of guests.
//! - `engine` runs the result on QuickJS, and connects its jobs, positions, clock and limits to the event loop.
//! - `extensions` declares the globals and built-in modules that a program sees.
//! - `guest` implements the calls that the loop makes.

mod compile;
mod engine;
mod extensions;
mod guest;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use self::compile::{CallRole, Code};
pub(crate) use self::compile::{HtmlPage, Outline, Page};
pub(crate) use self::engine::Limits;
pub(crate) use self::guest::{create_guest, with_stack};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::runtime::Profile;
use crate::runtime::environment::Environment;
use crate::vfs::Files;

/// Compiles the program `source`, whose language has the file extension `extension`, and the files that it imports.
///
/// `is_module` overrides the module format. The span of each error is in `source`.
pub(crate) fn compile(
    source: &Source,
    extension: &str,
    files: Arc<Files>,
    environment: Environment,
    profile: &Profile,
    is_module: Option<bool>,
    page: Page,
) -> Result<Arc<Code>, Vec<Diagnostic>> {
    let modules = extensions::list_extensions(profile)
        .into_iter()
        .flat_map(|extension| extension.modules);
    let mut builtin_modules: Vec<&str> = modules.map(|(specifier, _)| *specifier).collect();
    builtin_modules.sort_unstable();
    Code::compile(
        compile::EntryFile {
            source,
            extension,
            is_module,
        },
        files,
        environment,
        *profile,
        builtin_modules,
        page,
    )
    .map(Arc::new)
}

//! Renders the runs of a program: as an HTML page that steps through them, or as SVG slides.
//!
//! Everything that the page shows is computed here, from the trace: what each queue holds, in which order, and each
//! sentence. The page's script, which is built from `editors/viewer`, only draws it.

mod data;
mod diagram;
mod orders;
mod page;
mod redaction;
#[cfg(test)]
mod schema;
mod slides;
mod steps;
mod tables;
#[cfg(test)]
mod tests;

use crate::program::Program;

pub(crate) use page::render_page;
pub(crate) use slides::{SLIDE_MARKER, render_slides};

/// What a page or an SVG shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewOptions {
    /// The order that an SVG shows and a page opens on, as an index into the prediction.
    pub(crate) order_index: usize,
    /// Multiplies the limits on orders and steps.
    pub(crate) effort: usize,
    /// Whether the page opens with the lines that are still to be printed hidden.
    pub(crate) hides_future_output: bool,
}

/// Returns the runtime of `program`, followed by its module type if it is an ES module.
fn format_runtime_label(program: &Program) -> String {
    let module_suffix = if program.is_module { " · module" } else { "" };
    format!("{}{module_suffix}", program.profile.name)
}

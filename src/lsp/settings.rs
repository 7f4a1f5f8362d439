//! The user's settings, from `initializationOptions` and `workspace/didChangeConfiguration`.

use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::ide::{HintKind, Report};
use crate::runtime::Profile;

/// The settings that apply to every document.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    /// The runtime of a document with no `@runtime` directive.
    pub(super) runtime: Profile,
    shows_phase_hints: bool,
    shows_order_hints: bool,
    /// Whether everything that reveals the order is hidden, so that the user can guess first.
    pub(super) is_order_hidden: bool,
}

/// The `runtime` setting names no runtime.
#[derive(Debug, thiserror::Error)]
#[error("loopdsl does not know the runtime in its settings, and uses {fallback_name}.")]
pub(super) struct UnknownRuntimeError {
    fallback_name: &'static str,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            runtime: Profile::default(),
            shows_phase_hints: true,
            shows_order_hints: true,
            is_order_hidden: false,
        }
    }
}

impl Settings {
    /// Applies the keys that are present in `changes`, with or without a `loopdsl` section around them.
    ///
    /// The other keys are applied even if the runtime is unknown.
    pub(super) fn apply_changes(&mut self, changes: &Value) -> Result<(), UnknownRuntimeError> {
        let changes = changes.get("loopdsl").unwrap_or(changes);
        self.shows_phase_hints = changes["hints"]["phases"].as_bool().unwrap_or(self.shows_phase_hints);
        self.shows_order_hints = changes["hints"]["order"].as_bool().unwrap_or(self.shows_order_hints);
        self.is_order_hidden = changes["hidden"].as_bool().unwrap_or(self.is_order_hidden);
        if let Some(runtime_name) = changes["runtime"].as_str() {
            let fallback_name = self.runtime.name;
            self.runtime = Profile::from_name(runtime_name).ok_or(UnknownRuntimeError { fallback_name })?;
        }
        Ok(())
    }

    /// Returns the diagnostics of `report` that these settings display.
    pub(super) fn filter_diagnostics(self, report: &Report) -> impl Iterator<Item = &Diagnostic> {
        let run_diagnostics: &[Diagnostic] = if self.is_order_hidden {
            &[]
        } else {
            &report.run_diagnostics
        };
        report.errors.iter().chain(run_diagnostics)
    }

    pub(super) fn is_hint_visible(&self, kind: HintKind) -> bool {
        let is_enabled = match kind {
            HintKind::Phase => self.shows_phase_hints,
            HintKind::Order => self.shows_order_hints,
            HintKind::Truncation => self.shows_phase_hints || self.shows_order_hints,
        };
        is_enabled && !self.is_order_hidden
    }
}

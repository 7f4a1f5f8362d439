//! The advice for a program that reads a global of the other platform.

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::Completion;
use crate::javascript::engine::{Engine, Extension, JsResult};

pub(super) static EXTENSION: Extension = Extension {
    name: "unsupported_globals",
    on_start: Some(install),
    ..Extension::EMPTY
};

/// Only browsers have these.
const UNSUPPORTED_IN_BROWSER: &str = "confirm prompt location history screen indexedDB caches scheduler Worker \
    SharedWorker XMLHttpRequest FileReader Image Audio requestIdleCallback cancelIdleCallback IntersectionObserver \
    ResizeObserver getComputedStyle matchMedia customElements HTMLElement Element Node Text Document DOMParser \
    KeyboardEvent innerWidth innerHeight devicePixelRatio scrollTo reportError";
const BROWSER_ONLY: &str = "window self document requestAnimationFrame cancelAnimationFrame MutationObserver \
    postMessage addEventListener removeEventListener dispatchEvent alert MouseEvent";
const NODE_ONLY: &str = "process require module exports global Buffer setImmediate clearImmediate __dirname __filename";

fn install(engine: &Engine) -> JsResult<()> {
    engine.set_undefined_global_observer(suggest_other_platform);
    Ok(())
}

/// Aborts the run if the undefined global `name`, which is read at `span`, belongs to the other platform.
fn suggest_other_platform(engine: &Engine, name: &str, span: Span) {
    let (names, platform, runtime) = if engine.profile.is_browser() {
        ([NODE_ONLY, ""], "on Node", "node24")
    } else {
        ([BROWSER_ONLY, UNSUPPORTED_IN_BROWSER], "in a browser", "browser")
    };
    if names
        .into_iter()
        .flat_map(str::split_whitespace)
        .any(|other| other == name)
    {
        let message = format!("`{name}` is modelled only {platform}");
        let help = format!("pass `--runtime {runtime}`, or write `// @runtime {runtime}` in the file");
        let diagnostic = Diagnostic::error(DiagnosticCode::UnsupportedOnRuntime, span, message).with_help(help);
        engine.request_abort(Completion::Aborted(diagnostic.into()));
    }
}

//! The tasks that load a page and deliver the user's clicks. `page.ts` puts them in sequence.

use std::cell::Cell;

use serde_json::json;

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{Origin, Request, Timer};
use crate::javascript::engine::{Arguments, Engine, Exports, Extension, JsResult, Op, Value, ValueExt, include_script};
use crate::runtime::Primitive;

/// The time from the `load` event to the first click, and from each click to the next.
const CLICK_DELAY_MS: f64 = 500.0;

pub(super) static EXTENSION: Extension = Extension {
    name: "dom/page",
    exports: Exports::Script {
        bytecode: include_script!("dom/page"),
        ops: OPS,
    },
    ..Extension::EMPTY
};

const OPS: &[(&str, Op)] = &[
    ("describePage", describe_page),
    ("runScript", run_script),
    ("queuePageTask", queue_page_task),
    ("queueClick", queue_click),
    ("rejectClick", reject_click),
    ("hasFirstTaskEnded", |engine, _| {
        engine.to_value(engine.get_state::<PageState>().has_first_task_ended.get())
    }),
];

#[derive(Default)]
struct PageState {
    has_first_task_ended: Cell<bool>,
}

/// Records that a timer, a message or a frame is starting, so that the page may have loaded by now.
pub(super) fn begin_later_task(engine: &Engine) {
    engine.get_state::<PageState>().has_first_task_ended.set(true);
}

/// Starts to load the page, if the program is HTML or has clicks. For another script that waits until it is observed.
pub(in crate::javascript) fn start_loading(engine: &Engine) -> JsResult<()> {
    let page = &engine.code.page;
    if page.html.is_some() || !page.clicks.is_empty() {
        engine.call_method(&engine.load_extension(&EXTENSION)?, "startLoading", &[])?;
    }
    Ok(())
}

/// `describePage()`, which returns a `PageDescription` as JSON.
fn describe_page(engine: &Engine, _: Arguments) -> JsResult<Value> {
    let page = &engine.code.page;
    let html = page.html.as_ref().map(|html| {
        let scripts = html.scripts.iter();
        let scripts = scripts.map(|script| json!({ "nodeCount": script.node_count, "isDeferred": script.is_deferred }));
        json!({ "nodes": html.nodes, "scripts": scripts.collect::<Vec<_>>() })
    });
    let selectors: Vec<_> = page.clicks.iter().map(|(selector, _)| selector).collect();
    engine.to_value(json!({ "html": html, "clicks": selectors, "isModule": engine.code.is_module() }).to_string())
}

/// `runScript(scriptIndex)`
fn run_script(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let unit = engine.code.get_page_script(arguments.get(0).to_number()? as usize);
    engine.run_page_script(unit.expect("the index is from the page's description"))
}

/// `queuePageTask(kind, callback, scriptIndex)`
fn queue_page_task(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let mut span = Span::NONE;
    let primitive = match arguments.get(0).to_text()?.as_str() {
        "script" => {
            let html = engine.code.page.html.as_ref().expect("only HTML has scripts");
            span = html.scripts[arguments.get(2).to_number()? as usize].span;
            Primitive::PageScript
        }
        "parser" => Primitive::Parser,
        "DOMContentLoaded" => Primitive::DomContentLoaded,
        _ => Primitive::Load,
    };
    queue_task(engine, arguments.get(1).clone(), Origin { primitive, span });
    Ok(engine.undefined())
}

fn queue_task(engine: &Engine, function: Value, origin: Origin) {
    let callback = engine.create_callback_id();
    engine.register_callback(callback, origin.span, move |engine, _| {
        engine.call(&function, &engine.undefined(), &[]).map(drop)
    });
    engine.send_request(Request::PageTask(callback, origin));
}

/// `queueClick(clickIndex, callback)`
///
/// The timer only stands for the user's pause. The click is a task of its own, which starts no chain of timers.
fn queue_click(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let (_, span) = engine.code.page.clicks[arguments.get(0).to_number()? as usize];
    let function = arguments.get(1).clone();
    let callback = engine.create_callback_id();
    engine.register_callback(callback, span, move |engine, _| {
        queue_task(
            engine,
            function,
            Origin {
                primitive: Primitive::Click,
                span,
            },
        );
        Ok(())
    });
    let timer = Timer {
        callback,
        delay: CLICK_DELAY_MS,
        repeats: false,
    };
    engine.send_request(Request::Timer(
        timer,
        Origin {
            primitive: Primitive::UserPause,
            span,
        },
    ));
    Ok(engine.undefined())
}

/// `rejectClick(clickIndex, reason)`
fn reject_click(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let (selector, span) = &engine.code.page.clicks[arguments.get(0).to_number()? as usize];
    let message = format!("`{selector}` {}", arguments.get(1).to_text()?);
    Err(engine.abort_with(Diagnostic::error(DiagnosticCode::InvalidDirective, *span, message)))
}

//! The methods of `__$`, which the code from `compile::probes` calls.
//!
//! Most take a site id, the frame object of the calling function or 0, and an operand that they return.

use super::{Arguments, Engine, JsError, JsResult, Op, Value, ValueExt, loops, memoization, modules};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::javascript::compile::{ITERATIONS_PER_PROBE, PROBE_OBJECT, SiteKind};

const PROBES: &[(&str, Op)] = &[
    ("await", await_operand),
    ("throw", throw_operand),
    ("checkResource", check_resource),
    ("refuseResource", refuse_resource),
    ("import", modules::import_dynamically),
    ("iterate", loops::count_iterations),
    ("memoize", memoization::memoize_function),
    ("skip", loops::skip_iterations),
    ("sum", loops::sum_counter),
];

const TRACING_PROBES: &[(&str, Op)] = &[
    ("at", begin_operation),
    ("returned", finish_call),
    ("enter", enter_function),
    ("suspend", suspend_generator),
];

impl Engine {
    pub(super) fn install_probes(&self) -> JsResult<()> {
        let probe_object = &self.sites.probe_object;
        probe_object.set("v", self.undefined())?;
        probe_object.set("n", ITERATIONS_PER_PROBE)?;
        for counter in ["w", "r", "c"] {
            probe_object.set(counter, 0)?;
        }
        probe_object.set("m", true)?;
        probe_object.set("e", Vec::<Value>::new())?;
        for (name, op) in PROBES.iter().chain(if self.is_traced { TRACING_PROBES } else { &[] }) {
            self.define_probe(name, *op)?;
        }
        // A lexical declaration is not a property of the global object, so reflection does not find it.
        let declaration = format!("let {PROBE_OBJECT};(value)=>{{{PROBE_OBJECT}=value}}");
        let initialize: Value = self.ctx().eval(declaration)?;
        self.call(&initialize, &self.undefined(), &[probe_object.as_value().clone()])
            .map(drop)
    }

    /// Defines the method `name` of `__$`.
    pub(crate) fn define_probe(&self, name: &str, op: Op) -> JsResult<()> {
        self.sites.probe_object.set(name, self.create_closure(op, &[], None)?)
    }

    /// Returns the promise that the function of `frame` must await next, at the site `site_id`, for `operand`.
    pub(crate) fn probe_await(&self, site_id: &Value, frame: &Value, operand: &Value) -> JsResult<Value> {
        self.resume_frame(frame);
        let span = self.get_site_span(site_id);
        if self.is_traced {
            // A thenable operand queues a job of its own.
            self.set_site_unless_in_package(site_id);
        }
        let is_read_only = self
            .find_site(site_id)
            .is_some_and(|site| matches!(site.kind, SiteKind::ReadOnlyAwait));
        let promise = self.prepare_await(span, is_read_only, operand)?;
        self.suspend_frame(frame);
        Ok(promise)
    }

    pub(super) fn set_site_unless_in_package(&self, site_id: &Value) {
        if let (Some(id), Some(site)) = (site_id.as_int(), self.find_site(site_id))
            && !site.span.is_none()
        {
            self.set_current_site(id);
        }
    }
}

/// `__$.await(site, frame, operand)`
fn await_operand(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.probe_await(arguments.get(0), arguments.get(1), arguments.get(2))
}

/// `__$.checkResource(site, frame, resource)`. V8 shares one `await` among a block's missing resources and its others,
/// while QuickJS takes one for each.
fn check_resource(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if !arguments.get(2).is_nullish() {
        return Ok(arguments.get(2).clone());
    }
    let message = "`await using` of `null` or `undefined` beside another resource is not modelled";
    Err(abort_at_resource(engine, arguments, message))
}

/// `__$.refuseResource(site, frame, resource)`
fn refuse_resource(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let message = "`await using` beside `using` is not modelled in a block with a later export or hoisted declaration";
    Err(abort_at_resource(engine, arguments, message))
}

fn abort_at_resource(engine: &Engine, arguments: Arguments, message: &str) -> JsError {
    let diagnostic = Diagnostic::error(
        DiagnosticCode::UnsupportedSyntax,
        engine.get_site_span(arguments.get(0)),
        message,
    );
    engine.abort_with(diagnostic.with_help("give it a block of its own"))
}

/// `__$.throw(site, frame, operand)`
fn throw_operand(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let operand = begin_operation(engine, arguments)?;
    engine.set_throw_span(&operand, engine.get_site_span(arguments.get(0)));
    Ok(operand)
}

/// `__$.at(site, frame, operand)`: the operation at `site` is next.
fn begin_operation(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.resume_frame(arguments.get(1));
    engine.set_current_site(arguments.get(0).as_int().unwrap_or(0));
    engine.sites.probe_object.set("v", arguments.get(2).clone())?;
    Ok(arguments.get(2).clone())
}

/// `__$.returned(site, result)`
fn finish_call(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let result = arguments.get(1);
    engine.flush_events();
    if let Some(site) = engine.find_site(arguments.get(0))
        && matches!(
            site.kind,
            SiteKind::Call {
                creates_promise: true,
                ..
            }
        )
    {
        engine.report_creation(result, site.span);
    }
    Ok(result.clone())
}

/// `__$.enter(site)`: returns the frame object.
fn enter_function(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    match engine.find_site(arguments.get(0)).map(|site| (site.kind, site.span)) {
        Some((SiteKind::Function { name }, span)) => engine.enter_frame(name, span),
        _ => Ok(engine.undefined()),
    }
}

/// `__$.suspend(site, frame, operand)`: a generator yields.
fn suspend_generator(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.resume_frame(arguments.get(1));
    engine.suspend_frame(arguments.get(1));
    Ok(arguments.get(2).clone())
}

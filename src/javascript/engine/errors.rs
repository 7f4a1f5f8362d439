//! Creates errors, and records where each was created and thrown.
//!
//! QuickJS calls `Error.prepareStackTrace` for each new error. The hook installed there gives the error V8's message,
//! and returns its position, which QuickJS stores as the error's stack. The program sees neither.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;

use rquickjs::function::Constructor;

use super::sites::Position;
use super::{Arguments, Attributes, Engine, JsError, JsResult, Object, ObjectExt, Value, ValueExt};
use crate::base::source::Span;
use crate::javascript::compile::UnitId;
use crate::semantics::errors::{ErrorText, GuestError};

/// The number of recently thrown values whose `throw` is remembered.
const MAX_THROW_SPAN_COUNT: usize = 32;

const REGEXP_METHODS: &[&str] = &[
    "exec",
    "test",
    "[Symbol.match]",
    "[Symbol.replace]",
    "[Symbol.search]",
    "[Symbol.split]",
];

/// Receives the name and position of a global that the program reads but that is not defined.
type UndefinedGlobalObserver = fn(&Engine, &str, Span);

#[derive(Default)]
pub(super) struct Errors {
    /// Newest first.
    throw_spans: RefCell<VecDeque<(Value, Span)>>,
    /// QuickJS's getter of `stack`, which returns what the hook returned.
    stack_getter: OnceCell<Value>,
    /// Set while the engine itself creates an error, whose message needs no rewriting.
    is_creating_error: Cell<bool>,
    /// The position that the hook saw last.
    latest_position: RefCell<Option<Position>>,
    undefined_global_observer: Cell<Option<UndefinedGlobalObserver>>,
}

/// The call stack at which an error was created.
pub(super) struct Backtrace {
    /// The innermost position in one of the user's files.
    pub position: Option<Position>,
    /// Whether the innermost frame is the user's, rather than a built-in, an extension or a package.
    pub is_in_user_code: bool,
    /// Whether the innermost frame is a built-in that runs a regular expression.
    is_in_regexp: bool,
}

impl Engine {
    pub(super) fn install_error_hooks(&self) -> JsResult<()> {
        let error_class = self.get_intrinsic("Error")?;
        error_class.set("prepareStackTrace", self.create_hook(observe_new_error)?)?;
        // Replacing QuickJS's accessors keeps the program from changing the hook or its depth.
        error_class.remove("prepareStackTrace")?;
        error_class.define_property("stackTraceLimit", 10)?;
        self.define_methods(
            &error_class,
            &[("captureStackTrace", capture_stack_trace)],
            Attributes::NonEnumerable,
        )?;

        let prototype: Object = error_class.get("prototype")?;
        if let Some(stack) = prototype.get_own_property("stack")? {
            self.errors.stack_getter.get_or_init(|| stack.getter);
        }
        let accessor = self.create_closure(access_stack, &[], None)?;
        prototype.define_accessor("stack", &accessor, &accessor, Attributes::NonEnumerable)
    }

    /// Sets the function that is called when the user's code reads a global that does not exist, and that its file
    /// never tests with `typeof`.
    pub(crate) fn set_undefined_global_observer(&self, observer: UndefinedGlobalObserver) {
        self.errors.undefined_global_observer.set(Some(observer));
    }

    pub(super) fn report_undefined_global(&self, name: &str, position: &Position, span: Span) {
        if let Some(observe) = self.errors.undefined_global_observer.get()
            && !position.unit.tests_type_of(name)
        {
            observe(self, name, span);
        }
    }

    /// Returns the innermost position in the user's files. This is slower and less exact than the current site.
    pub(super) fn capture_position(&self) -> Option<Position> {
        self.errors.latest_position.take();
        self.create_error("Error", "").ok()?;
        self.errors.latest_position.take()
    }

    /// Creates an error of the intrinsic class `class_name`.
    pub(crate) fn create_error(&self, class_name: &str, message: &str) -> JsResult<Object> {
        let class = Constructor::from_value(self.get_intrinsic(class_name)?.into_value())?;
        self.errors.is_creating_error.set(true);
        let error = class.construct((message,));
        self.errors.is_creating_error.set(false);
        error
    }

    /// Creates one of Node's own errors, whose `stack` and `toString()` show its `code`.
    pub(crate) fn create_coded_error(&self, class_name: &str, code: &str, message: &str) -> JsResult<Object> {
        let error = self.create_error(class_name, message)?;
        let summary = self.to_value(format!("{class_name} [{code}]: {message}"))?;
        error.define_property("code", code)?;
        error.define_non_enumerable("stack", summary.clone())?;
        let to_string =
            self.create_named_closure("toString", |_, arguments| Ok(arguments.captures[0].clone()), &[summary])?;
        error.define_non_enumerable("toString", to_string)?;
        Ok(error)
    }

    pub(crate) fn create_error_from_text(&self, text: &ErrorText) -> JsResult<Object> {
        let has_own_class = self.intrinsics.contains_key(text.class_name())?;
        let error = match text.code {
            Some(code) if has_own_class => self.create_coded_error(text.class_name(), code, &text.message)?,
            _ => self.create_error(if has_own_class { text.class_name() } else { "Error" }, &text.message)?,
        };
        if !has_own_class || text.name != text.class_name() {
            error.define_non_enumerable("name", text.name)?;
        }
        if let Some(code) = text.code {
            error.define_property("code", code)?;
        }
        Ok(error)
    }

    /// Throws `error`, or the exception that creating it threw.
    #[must_use]
    pub(crate) fn throw(&self, error: JsResult<Object>) -> JsError {
        match error {
            Ok(error) => self.ctx().throw(error.into_value()),
            Err(exception) => exception,
        }
    }

    #[must_use]
    pub(crate) fn throw_guest_error(&self, error: GuestError) -> JsError {
        self.throw(self.create_error_from_text(&error.to_text(&self.profile)))
    }

    /// Throws Node's `ERR_INVALID_ARG_TYPE`. `expected` follows "must be", as in `of type string`.
    #[must_use]
    pub(crate) fn throw_invalid_argument_type(&self, parameter: &str, expected: &str, received: &Value) -> JsError {
        let received = &self.summarize_value(received);
        self.throw_guest_error(GuestError::InvalidArgumentType {
            parameter,
            expected,
            received,
        })
    }

    /// Returns `value` if it is a function, and otherwise throws Node's error for the callback `parameter`.
    pub(crate) fn check_callback(&self, parameter: &str, value: &Value) -> JsResult<Value> {
        if value.is_function() {
            return Ok(value.clone());
        }
        Err(self.throw_guest_error(GuestError::InvalidCallback {
            parameter,
            received: &self.summarize_value(value),
        }))
    }

    /// Takes the thrown value that `error` stands for. Fails if the run is aborted, which nothing may catch.
    pub(crate) fn catch(&self, error: JsError) -> JsResult<Value> {
        self.check_limits();
        if self.is_aborted() {
            return Err(error);
        }
        match error {
            JsError::Exception => Ok(self.ctx().catch()),
            conversion_error => self
                .create_error("TypeError", &conversion_error.to_string())
                .map(Object::into_value),
        }
    }

    pub(crate) fn set_throw_span(&self, value: &Value, span: Span) {
        let mut throw_spans = self.errors.throw_spans.borrow_mut();
        throw_spans.push_front((value.clone(), span));
        throw_spans.truncate(MAX_THROW_SPAN_COUNT);
    }

    /// Returns where `value` was last thrown or, if it is an error that no `throw` threw, where it was created.
    pub(crate) fn find_throw_span(&self, value: &Value) -> Option<Span> {
        if let Some((_, span)) = self
            .errors
            .throw_spans
            .borrow()
            .iter()
            .find(|(thrown, _)| thrown.same_value(value))
        {
            return Some(*span);
        }
        let [file, start, end] = self.get_stored_stack(value)?.get::<Vec<u32>>().ok()?.try_into().ok()?;
        Some(Span { file, start, end }).filter(|span| !span.is_none())
    }

    /// Returns what the hook returned for `value`, if it is an error that the hook has seen.
    pub(super) fn get_stored_stack(&self, value: &Value) -> Option<Value> {
        if !value.is_error() {
            return None;
        }
        let stack = self.call(self.errors.stack_getter.get()?, value, &[]).ok()?;
        if stack.is_undefined() { None } else { Some(stack) }
    }

    /// Returns `name: message`, as `Error.prototype.toString` does. A getter that throws gives an empty part.
    pub(crate) fn format_error_summary(&self, error: &Object) -> String {
        let get_part = |key: &str| match error.get::<_, Value>(key) {
            Ok(value) if value.is_undefined() => None,
            value => value
                .and_then(|value| value.to_text())
                .map_err(|_| self.ctx().catch())
                .ok(),
        };
        let name = get_part("name").unwrap_or_else(|| "Error".into());
        match get_part("message") {
            Some(message) if name.is_empty() => message,
            Some(message) if !message.is_empty() => format!("{name}: {message}"),
            _ => name,
        }
    }

    /// Returns the `stack` of `error`, which has no frames unless the program assigned some.
    pub(super) fn get_error_stack(&self, error: &Object) -> String {
        let assigned_stack = error.get_own_value("stack").and_then(|stack| stack.as_text());
        assigned_stack.unwrap_or_else(|| self.format_error_summary(error))
    }

    /// Formats a thrown value for the message that nothing caught it.
    pub(crate) fn format_thrown_value(&self, value: &Value) -> String {
        match value.as_object() {
            Some(error) if error.is_error() => self.get_error_stack(error),
            _ => self
                .format_arguments(std::slice::from_ref(value))
                .map_err(|_| self.ctx().catch())
                .unwrap_or_default(),
        }
    }

    fn read_backtrace(&self, call_sites: &Value) -> JsResult<Backtrace> {
        let call_sites: Vec<Object> = call_sites.get()?;
        let mut is_in_regexp = false;
        if let Some(innermost) = call_sites.first().filter(|_| self.is_aborted()) {
            let name = self
                .call_method(innermost, "getFunctionName", &[])?
                .as_text()
                .unwrap_or_default();
            is_in_regexp = REGEXP_METHODS.contains(&name.as_str());
        }
        for (depth, call_site) in call_sites.iter().enumerate() {
            let file_name = self.call_method(call_site, "getFileName", &[])?.as_text();
            let unit = file_name.and_then(|name| self.find_unit(UnitId(name.parse().ok()?)));
            if let Some(unit) = unit.filter(|unit| !unit.is_in_package) {
                let line = self.call_method(call_site, "getLineNumber", &[])?.to_number()? as u32;
                let column = self.call_method(call_site, "getColumnNumber", &[])?.to_number()? as u32;
                let offset = unit.get_instrumented(self.is_traced).map_position(line, column);
                return Ok(Backtrace {
                    position: Some(Position { unit, offset }),
                    is_in_user_code: depth == 0,
                    is_in_regexp,
                });
            }
        }
        Ok(Backtrace {
            position: None,
            is_in_user_code: false,
            is_in_regexp,
        })
    }
}

/// `Error.prepareStackTrace(value, callSites)`. QuickJS also calls it with each value that is thrown.
fn observe_new_error(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let value = arguments.get(0);
    let Some(error) = value
        .as_object()
        .filter(|_| value.is_error() && engine.get_stored_stack(value).is_none())
    else {
        return Ok(engine.null());
    };
    let backtrace = engine.read_backtrace(arguments.get(1))?;
    engine.check_limits();
    if backtrace.is_in_regexp {
        engine.attribute_step_limit_to_regexp();
    }
    engine.meter.locate_abort_reason(|| {
        let region = backtrace
            .position
            .as_ref()
            .and_then(|position| position.unit.find_repeatable_region(position.offset));
        region.unwrap_or_else(|| engine.get_latest_span())
    });
    // The constructor, unlike `Promise.any`, calls this hook before it defines `errors`.
    engine.complete_aggregate_error(value);
    let span = if engine.is_aborted() || engine.errors.is_creating_error.get() {
        engine.get_latest_span()
    } else {
        engine.adapt_error(error, &backtrace)?
    };
    engine.errors.latest_position.replace(backtrace.position);
    engine.to_value(vec![span.file, span.start, span.end])
}

/// `Error.captureStackTrace`. An error needs nothing, since its `stack` has no frames.
fn capture_stack_trace(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if let Some(object) = arguments.get(0).as_object().filter(|object| !object.is_error()) {
        object.define_non_enumerable("stack", engine.format_error_summary(object))?;
    }
    Ok(engine.undefined())
}

/// Both the getter and the setter of `Error.prototype.stack`.
fn access_stack(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    match (arguments.this.as_object(), arguments.values.first()) {
        (Some(error), Some(stack)) => error.define_non_enumerable("stack", stack.clone())?,
        (Some(error), None) => return engine.to_value(engine.format_error_summary(error)),
        (None, _) => {}
    }
    Ok(engine.undefined())
}

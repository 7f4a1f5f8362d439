//! The request queue of async generators.
//!
//! When a generator finishes with several requests queued, QuickJS settles one of them and forgets the rest. So it is
//! given one request at a time, and the others wait here. The next one is passed on at the end of the job that settled
//! the previous one, which is when the specification would resume the generator.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;

use indexmap::IndexMap;
use rquickjs::function::Constructor;
use rquickjs::promise::PromiseState;

use crate::base::cost;
use crate::javascript::engine::{Arguments, Engine, Extension, JsResult, Object, Value, ValueExt};

pub(super) static EXTENSION: Extension = Extension {
    name: "language/async-generators",
    on_start: Some(install),
    ..Extension::EMPTY
};

/// A call of `next`, `return` or `throw` that had to wait.
struct Request {
    method: Value,
    argument: Value,
    resolvers: Resolvers,
}

/// The functions that settle the promise which the program got for a [`Request`].
struct Resolvers {
    resolve: Value,
    reject: Value,
}

#[derive(Default)]
struct Backlog {
    /// Those of the request that QuickJS has now, if that one had to wait.
    active_resolvers: Option<Resolvers>,
    requests: VecDeque<Request>,
}

#[derive(Default)]
struct GeneratorState {
    /// A `WeakMap` from each generator to the promise of its latest request, or to `null` during that call.
    latest_promises: OnceCell<Object>,
    backlogs: RefCell<IndexMap<Value, Backlog>>,
}

fn install(engine: &Engine) -> JsResult<()> {
    let prototype: Object = engine.ctx().eval("(async function*(){}).prototype.__proto__")?;
    for name in ["next", "return", "throw"] {
        engine.wrap_method(&prototype, name, submit_request)?;
    }
    Ok(())
}

fn get_latest_promises(engine: &Engine) -> JsResult<Object> {
    let state = engine.get_state::<GeneratorState>();
    if let Some(map) = state.latest_promises.get() {
        return Ok(map.clone());
    }
    let map = Constructor::from_value(engine.get_intrinsic("WeakMap")?.into_value())?.construct(())?;
    Ok(state.latest_promises.get_or_init(|| map).clone())
}

/// Returns the promise of the latest request of `generator`, or `None` while that request is unfinished.
fn find_finished_request(engine: &Engine, generator: &Value) -> JsResult<Option<Value>> {
    let latest = engine.call_method(&get_latest_promises(engine)?, "get", std::slice::from_ref(generator))?;
    let is_busy = latest.is_null()
        || latest
            .as_promise()
            .is_some_and(|promise| promise.state() == PromiseState::Pending);
    Ok(if is_busy { None } else { Some(latest) })
}

/// `next`, `return` or `throw`.
fn submit_request(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let (method, generator) = (&arguments.captures[0], arguments.this);
    if !generator.is_object() {
        return engine.call(method, generator, arguments.values);
    }
    let state = engine.get_state::<GeneratorState>();
    if !state.backlogs.borrow().contains_key(generator) && find_finished_request(engine, generator)?.is_some() {
        let promise = start_request(engine, generator, method, arguments.get(0))?;
        // The generator may have called its own methods.
        advance_backlog(engine, generator)?;
        return Ok(promise);
    }
    let (promise, resolve, reject) = engine.ctx().promise()?;
    let resolvers = Resolvers {
        resolve: resolve.into_value(),
        reject: reject.into_value(),
    };
    let request = Request {
        method: method.clone(),
        argument: arguments.get(0).clone(),
        resolvers,
    };
    state
        .backlogs
        .borrow_mut()
        .entry(generator.clone())
        .or_default()
        .requests
        .push_back(request);
    engine.set_job_epilogue(advance_all_backlogs);
    Ok(promise.into_value())
}

fn start_request(engine: &Engine, generator: &Value, method: &Value, argument: &Value) -> JsResult<Value> {
    let latest_promises = get_latest_promises(engine)?;
    engine.call_method(&latest_promises, "set", &[generator.clone(), engine.null()])?;
    let promise = engine.call(method, generator, std::slice::from_ref(argument))?;
    engine.call_method(&latest_promises, "set", &[generator.clone(), promise.clone()])?;
    Ok(promise)
}

fn advance_all_backlogs(engine: &Engine) -> JsResult<()> {
    let generators: Vec<Value> = engine
        .get_state::<GeneratorState>()
        .backlogs
        .borrow()
        .keys()
        .cloned()
        .collect();
    for generator in &generators {
        advance_backlog(engine, generator)?;
    }
    Ok(())
}

/// Starts the waiting requests of `generator`, for as long as each one finishes at once.
fn advance_backlog(engine: &Engine, generator: &Value) -> JsResult<()> {
    let state = engine.get_state::<GeneratorState>();
    while state.backlogs.borrow().contains_key(generator) {
        engine.consume_steps(cost::JS_OP)?;
        let Some(finished) = find_finished_request(engine, generator)? else {
            break;
        };
        let resolvers = state.backlogs.borrow_mut()[generator].active_resolvers.take();
        if let (Some(Resolvers { resolve, reject }), Some(result)) = (resolvers, finished.get_promise_result()) {
            let is_rejected = finished
                .as_promise()
                .is_some_and(|promise| promise.state() == PromiseState::Rejected);
            engine.call(
                if is_rejected { &reject } else { &resolve },
                &engine.undefined(),
                &[result],
            )?;
        }
        let request = state.backlogs.borrow_mut()[generator].requests.pop_front();
        let Some(Request {
            method,
            argument,
            resolvers,
        }) = request
        else {
            state.backlogs.borrow_mut().shift_remove(generator);
            break;
        };
        // The program never sees QuickJS's promise for this request, so its rejection is not an unhandled one.
        engine.mark_as_handled(&start_request(engine, generator, &method, &argument)?);
        state.backlogs.borrow_mut()[generator].active_resolvers = Some(resolvers);
    }
    Ok(())
}

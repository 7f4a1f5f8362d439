//! `fs` and `fs/promises`: reading files and their attributes.

use super::BUFFER;
use super::async_hooks::{self, AsyncResource};
use crate::base::diagnostic::Diagnostic;
use crate::base::{DiagnosticCode, cost};
use crate::event_loop::{Request, Stream};
use crate::javascript::engine::{
    Arguments, Attributes, Engine, Exports, Extension, JsResult, Object, ObjectExt, Op, Value, ValueExt,
};
use crate::javascript::extensions::web::{encoding, url};
use crate::runtime::Primitive;
use crate::semantics::arguments::{ArgumentError, check_path};
use crate::semantics::errors::ValueSummary;
use crate::vfs::{FileError, FileOperation, FileOutcome};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/fs",
    exports: Exports::Native(|engine| {
        let fs = engine.create_object()?;
        engine.define_methods(&fs, FUNCTIONS, Attributes::Enumerable)?;
        engine.define_lazy_property(&fs, "promises", Attributes::Enumerable, |engine| {
            engine.load_extension(&PROMISES)
        })?;
        Ok(fs)
    }),
    modules: &[("fs", None)],
    ..Extension::EMPTY
};

pub(super) static PROMISES: Extension = Extension {
    name: "node/fs-promises",
    exports: Exports::Native(|engine| {
        let promises = engine.create_object()?;
        engine.define_methods(&promises, PROMISE_FUNCTIONS, Attributes::Enumerable)?;
        Ok(promises)
    }),
    modules: &[("fs/promises", None)],
    load_micros: 4500,
    ..Extension::EMPTY
};

const FUNCTIONS: &[(&str, Op)] = &[
    ("readFile", |engine, arguments| {
        run_with_callback(engine, arguments, FileOperation::Read)
    }),
    ("stat", |engine, arguments| {
        run_with_callback(engine, arguments, FileOperation::Stat)
    }),
    ("readFileSync", |engine, arguments| {
        run_synchronously(engine, arguments, FileOperation::Read)
    }),
    ("statSync", |engine, arguments| {
        run_synchronously(engine, arguments, FileOperation::Stat)
    }),
    ("existsSync", check_existence),
    ("writeSync", write_synchronously),
];

const PROMISE_FUNCTIONS: &[(&str, Op)] = &[
    ("readFile", |engine, arguments| {
        run_with_promise(engine, arguments, FileOperation::PromiseRead)
    }),
    ("stat", |engine, arguments| {
        run_with_promise(engine, arguments, FileOperation::Stat)
    }),
];

const UNSUPPORTED_OPTIONS: &[&str] = &["signal", "bigint", "throwIfNoEntry"];

/// The result of an operation, or the error that Node gives for it.
type OperationResult = Result<Value, Value>;

struct FileRequest {
    operation: FileOperation,
    path: String,
    /// In lower case.
    encoding: Option<String>,
}

impl FileRequest {
    /// Checks the arguments `(path, options)`.
    fn from_arguments(engine: &Engine, arguments: Arguments, operation: FileOperation) -> JsResult<FileRequest> {
        let path = parse_path(engine, arguments, operation)?;
        for name in UNSUPPORTED_OPTIONS {
            if !arguments.get_option(1, name)?.is_undefined() {
                return Err(engine.abort_unsupported(name));
            }
        }
        if arguments
            .get_option(1, "flag")?
            .as_text()
            .is_some_and(|flag| flag != "r")
        {
            return Err(engine.abort_unsupported("flag"));
        }
        let encoding = match arguments.get(1).as_text() {
            Some(encoding) => Some(encoding),
            None => arguments.get_option(1, "encoding")?.as_text(),
        };
        Ok(FileRequest {
            operation,
            path,
            encoding: encoding.map(|name| name.to_ascii_lowercase()),
        })
    }

    fn convert_outcome(&self, engine: &Engine, outcome: &FileOutcome) -> JsResult<Value> {
        match outcome {
            FileOutcome::Bytes(bytes) => convert_contents(engine, bytes, self.encoding.as_deref()),
            FileOutcome::Stat {
                is_file,
                is_directory,
                size,
            } => {
                let stats = Object::new_proto(engine.ctx().clone(), Some(&get_stats_prototype(engine)?))?;
                stats.define_property("size", *size as f64)?;
                for (name, result) in [
                    ("isFile", *is_file),
                    ("isDirectory", *is_directory),
                    ("isSymbolicLink", false),
                ] {
                    let return_capture: Op = |_, arguments| Ok(arguments.captures[0].clone());
                    let method = engine.create_named_closure(name, return_capture, &[engine.to_value(result)?])?;
                    stats.define_non_enumerable(name, method)?;
                }
                Ok(stats.into_value())
            }
            FileOutcome::Failed(error) => Err(engine.throw(create_system_error(engine, error))),
        }
    }

    /// Sends the request to the thread pool, and calls `deliver` when it has finished.
    fn submit(
        self,
        engine: &Engine,
        deliver: impl FnOnce(&Engine, OperationResult) -> JsResult<()> + 'static,
    ) -> JsResult<()> {
        let origin = engine.get_origin(match self.operation {
            FileOperation::Read => Primitive::ReadFile,
            FileOperation::PromiseRead => Primitive::Read,
            FileOperation::Stat => Primitive::Stat,
        });
        async_hooks::reject_unobserved_operation(engine, origin);
        super::environment::report_pool_use(engine);
        engine.consume_steps(cost::JS_CREATE_HANDLE)?;

        let callback = engine.create_callback_id();
        let request = Request::File {
            callback,
            operation: self.operation,
            path: Some(self.path.as_str().into()),
            origin,
        };
        engine.register_callback(callback, origin.span, move |engine, outcome| {
            let outcome = outcome.expect("the loop passes the outcome of a file request");
            match self.convert_outcome(engine, outcome) {
                Ok(value) => deliver(engine, Ok(value)),
                Err(error) => deliver(engine, Err(engine.catch(error)?)),
            }
        });
        engine.send_request(request);
        Ok(())
    }
}

/// The prototype of the result of `stat`, which has a placeholder for each field that is not modelled.
#[derive(Default)]
struct StatsPrototype(std::cell::OnceCell<Object>);

fn get_stats_prototype(engine: &Engine) -> JsResult<Object> {
    let cached_prototype = engine.get_state::<StatsPrototype>();
    if let Some(prototype) = cached_prototype.0.get() {
        return Ok(prototype.clone());
    }
    let prototype = engine.create_object()?;
    engine.match_api_surface(&prototype, "Stats")?;
    Ok(cached_prototype.0.get_or_init(|| prototype).clone())
}

/// Converts the first argument, which is a string, a `Buffer` or a file URL.
fn parse_path(engine: &Engine, arguments: Arguments, operation: FileOperation) -> JsResult<String> {
    let mut path = arguments.get(0).clone();
    if arguments.get_option(0, "href")?.is_string() {
        path = engine.call_method(&engine.load_extension(&url::EXTENSION)?, "fileURLToPath", &[path])?;
    }
    let summary = encoding::get_text(&path).map_or_else(|| engine.summarize_value(&path), ValueSummary::String);
    check_path(summary, operation, &engine.profile).map_err(|error| match error {
        ArgumentError::Thrown(text) => engine.throw(engine.create_error_from_text(&text)),
        ArgumentError::Unsupported(unsupported) => engine.abort_with(unsupported.to_diagnostic(engine.get_call_span())),
    })
}

/// Returns `bytes` as a `Buffer`, or as a string if there is an `encoding`.
fn convert_contents(engine: &Engine, bytes: &[u8], encoding: Option<&str>) -> JsResult<Value> {
    if matches!(encoding, Some("utf8" | "utf-8")) {
        return encoding::decode_bytes(engine, bytes);
    }
    let buffer_class: Object = engine.load_extension(&BUFFER)?.get("Buffer")?;
    let buffer = engine.call_method(&buffer_class, "from", &[encoding::create_array_buffer(engine, bytes)?])?;
    match encoding {
        Some(encoding) => engine.call_method(&Object::from_value(buffer)?, "toString", &[engine.to_value(encoding)?]),
        None => Ok(buffer),
    }
}

fn create_system_error(engine: &Engine, failure: &FileError) -> JsResult<Object> {
    let error = engine.create_error("Error", &failure.message)?;
    error.define_property("errno", failure.errno)?;
    error.define_property("code", failure.code)?;
    error.define_property("syscall", failure.syscall)?;
    if let Some(path) = &failure.path {
        error.define_property("path", path)?;
    }
    Ok(error)
}

/// `(path, options?, callback)`
fn run_with_callback(engine: &Engine, arguments: Arguments, operation: FileOperation) -> JsResult<Value> {
    let callback_index = if arguments.get(2).is_truthy() { 2 } else { 1 };
    let callback = engine.check_callback("cb", arguments.get(callback_index))?;
    let resource = AsyncResource::new(engine);
    FileRequest::from_arguments(engine, arguments, operation)?.submit(engine, move |engine, result| {
        let callback_arguments = match result {
            Ok(value) => vec![engine.null(), value],
            Err(error) => vec![error],
        };
        resource
            .call(engine, &callback, &engine.undefined(), &callback_arguments)
            .map(drop)
    })?;
    Ok(engine.undefined())
}

/// Node passes the result through more promises than this, but nothing else is queued by then to observe them.
fn run_with_promise(engine: &Engine, arguments: Arguments, operation: FileOperation) -> JsResult<Value> {
    let (promise, resolve, reject) = engine.ctx().promise()?;
    let settle = move |engine: &Engine, result: OperationResult| match result {
        Ok(value) => {
            engine.mark_call_local();
            engine.call(&resolve, &engine.undefined(), &[value]).map(drop)
        }
        Err(error) => engine.call(&reject, &engine.undefined(), &[error]).map(drop),
    };
    match FileRequest::from_arguments(engine, arguments, operation) {
        Ok(request) => request.submit(engine, settle)?,
        Err(error) => {
            settle(engine, Err(engine.catch(error)?))?;
            if operation == FileOperation::PromiseRead {
                // A read first awaits `open`, which is what fails.
                return engine.call_method(&promise, "then", &[]);
            }
        }
    }
    Ok(promise.into_value())
}

fn run_synchronously(engine: &Engine, arguments: Arguments, operation: FileOperation) -> JsResult<Value> {
    let request = FileRequest::from_arguments(engine, arguments, operation)?;
    let span = engine.get_call_span();
    engine.consume_steps(cost::JS_SYNCHRONOUS_FILE_OPERATION)?;
    let outcome = engine.code.files().perform_operation(operation, Some(&request.path));
    let outcome =
        outcome.map_err(|error| engine.abort_with(Diagnostic::error(error.code(), span, error.to_string())))?;
    if operation == FileOperation::Read && matches!(&outcome, FileOutcome::Failed(error) if error.code == "ENOENT") {
        let message = format!("there is no file `{}`, so the read fails", request.path);
        let help = format!("`// @file {} 2KB` supplies a stand-in", request.path);
        engine.emit_warning(Diagnostic::warning(DiagnosticCode::MissingFile, span, message).with_help(help));
    }
    if let FileOutcome::Bytes(bytes) = &outcome {
        engine.report_processed_bytes(bytes.len());
    }
    request.convert_outcome(engine, &outcome)
}

/// `fs.existsSync(path)`
fn check_existence(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    match run_synchronously(engine, arguments, FileOperation::Stat) {
        Ok(_) => engine.to_value(true),
        Err(error) => engine.catch(error).and_then(|_| engine.to_value(false)),
    }
}

/// `fs.writeSync(fd, text, position, encoding)` or `fs.writeSync(fd, bytes, offset, length)`.
///
/// Async hooks print this way, since `console.log` would trigger them again.
fn write_synchronously(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let stream = match arguments.get(0).as_int() {
        Some(1) => Stream::Stdout,
        Some(2) => Stream::Stderr,
        _ => return Err(engine.abort_unsupported_call("`fs.writeSync` is modelled only for stdout and stderr")),
    };
    let data = arguments.get(1);
    let position = arguments.get(if data.is_string() { 2 } else { 4 });
    if position.is_number() || arguments.get(2).is_object() {
        return Err(
            engine.abort_unsupported_call("`fs.writeSync` with a position or an options object is not modelled")
        );
    }

    let encoded_data = super::stdio::encode_chunk(engine, data, arguments.get(3))?;
    let Some(mut bytes) = encoded_data
        .copy_bytes(usize::MAX)
        .or_else(|| data.as_text().map(String::into_bytes))
    else {
        let expected = "of type string or an instance of Buffer, TypedArray, or DataView";
        return Err(engine.throw_invalid_argument_type("buffer", expected, data));
    };
    if !data.is_string() {
        let offset = arguments.get(2).as_number().unwrap_or(0.0);
        let length = arguments.get(3).as_number().unwrap_or(bytes.len() as f64 - offset);
        if !(offset >= 0.0 && length >= 0.0 && offset + length <= bytes.len() as f64) {
            return Err(engine.abort_unsupported_call("`fs.writeSync` with a range outside the buffer is not modelled"));
        }
        bytes = bytes[offset as usize..][..length as usize].to_vec();
    }
    engine.print(stream, &String::from_utf8_lossy(&bytes))?;
    engine.to_value(bytes.len())
}

//! Runs a program's files, and the `require` and `import` between them.

mod commonjs;
mod dynamic_import;
mod esm;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use indexmap::IndexSet;
use rquickjs::promise::PromiseState;
use rustc_hash::FxHashMap;

pub(super) use self::dynamic_import::import_dynamically;
pub(super) use self::esm::ModuleLoader;
use super::quickjs::{Goal, Module, compile_to_bytecode};
use super::{Engine, JsError, JsResult, Object, ObjectExt, Value, ValueExt, promises};
use crate::base::diagnostic::Diagnostic;
use crate::base::{DiagnosticCode, cost};
use crate::event_loop::{Origin, Request};
use crate::javascript::compile::{ImportKind, LoadError, ModuleFormat, NodeError, Target, Unit, UnitId};
use crate::runtime::Primitive;

#[derive(Default)]
pub(super) struct Modules {
    /// `require.cache`
    require_cache: OnceCell<Object>,
    /// `require.main`
    main_module: OnceCell<Object>,
    /// The CommonJS files and ES module graphs that are being evaluated, outermost first.
    evaluating: RefCell<Vec<UnitId>>,
    /// By the name that QuickJS knows them by.
    declared: RefCell<FxHashMap<String, Module>>,
    /// The exports of each wrapper module that has been declared and not yet evaluated.
    wrapper_exports: RefCell<FxHashMap<String, IndexSet<String>>>,
    /// The promise of the entry module's top level, until it settles.
    entry_promise: RefCell<Option<Value>>,
    /// Whether the value that is being thrown is the failure of the entry module.
    is_entry_failure: Cell<bool>,
}

/// A module that a specifier was resolved to.
#[derive(Clone)]
enum LoadedModule {
    Builtin(&'static str),
    File(Arc<Unit>),
}

impl LoadedModule {
    /// Returns the name by which QuickJS knows the module, with all its exports.
    fn get_name(&self) -> String {
        match self {
            LoadedModule::Builtin(specifier) => format!("{specifier}@"),
            LoadedModule::File(unit) => unit.id.0.to_string(),
        }
    }
}

impl Engine {
    /// Runs the top level of the entry file.
    pub(crate) fn run_entry(&self) -> JsResult<()> {
        let entry = self.code.get_entry();
        match entry.format {
            ModuleFormat::Module => {
                self.send_request(Request::ModuleRunning(true));
                let promise = match self.evaluate_module_graph(&LoadedModule::File(entry)) {
                    Ok(evaluation) => evaluation.promise,
                    Err(error) => {
                        self.send_request(Request::ModuleRunning(false));
                        return Err(error);
                    }
                };
                self.modules.entry_promise.replace(Some(promise));
                Ok(())
            }
            ModuleFormat::Script => self.vm.run_script(self.get_bytecode(&entry)?).map(drop),
            ModuleFormat::CommonJs | ModuleFormat::Json => self.require_file(&entry, None).map(drop),
        }
    }

    /// Runs a script of an HTML page. Returns the promise of a module's evaluation, and otherwise `undefined`.
    pub(crate) fn run_page_script(&self, unit: Arc<Unit>) -> JsResult<Value> {
        if unit.format == ModuleFormat::Module {
            return Ok(self.evaluate_module_graph(&LoadedModule::File(unit))?.promise);
        }
        self.vm.run_script(self.get_bytecode(&unit)?)?;
        Ok(self.undefined())
    }

    /// Tells the loop if the entry module has finished, and throws its failure after Node's delay.
    pub(crate) fn check_entry_settled(&self) -> JsResult<()> {
        let is_settled = |promise: &mut Value| promises::get_state(promise) != PromiseState::Pending;
        let Some(promise) = self.modules.entry_promise.borrow_mut().take_if(is_settled) else {
            return Ok(());
        };
        self.send_request(Request::ModuleRunning(false));
        let (PromiseState::Rejected, Some(reason)) = (promises::get_state(&promise), promise.get_promise_result())
        else {
            return Ok(());
        };
        let origin = Origin {
            primitive: Primitive::Reaction,
            span: self.find_throw_span(&reason).unwrap_or_default(),
        };
        let throw_reason = move |engine: &Engine| {
            engine.modules.is_entry_failure.set(true);
            Err(engine.ctx().throw(reason))
        };
        self.run_after_microtasks(
            self.profile.module_failure_microtask_count.into(),
            origin,
            Box::new(throw_reason),
        )
    }

    /// Returns, once, whether the last exception was the entry module's failure, which Node counts as a rejection.
    pub(crate) fn take_is_entry_failure(&self) -> bool {
        self.modules.is_entry_failure.take()
    }

    /// Returns whether a promise that is being rejected now is the one that QuickJS creates for a module's body.
    pub(super) fn is_module_promise(&self) -> bool {
        !self.modules.evaluating.borrow().is_empty() && !self.has_script_frame()
    }

    fn get_bytecode<'a>(&self, unit: &'a Unit) -> JsResult<&'a [u8]> {
        let instrumented = unit.get_instrumented(self.is_traced);
        let goal = if unit.format == ModuleFormat::Module {
            Goal::Module
        } else {
            Goal::Script
        };
        let stack_bytes = self.meter.limits.stack_bytes;
        // QuickJS knows each file by its unit id.
        let compile = || compile_to_bytecode(&unit.id.0.to_string(), &instrumented.text, goal, stack_bytes);
        // The file may be required from deep in a recursion.
        match instrumented
            .bytecode
            .get_or_init(|| stacker::maybe_grow(stack_bytes + (1 << 20), 2 * stack_bytes, compile))
        {
            Ok(bytecode) => {
                self.consume_steps(bytecode.len() as u64 / cost::JS_BYTECODE_BYTES_PER_STEP)?;
                Ok(bytecode)
            }
            Err(reason) => {
                let message = format!("the JavaScript engine cannot compile `{}`: {reason}", unit.source.name);
                Err(self.abort_with(Diagnostic::error(
                    DiagnosticCode::UnsupportedSyntax,
                    self.get_call_span(),
                    message,
                )))
            }
        }
    }

    /// Resolves and compiles the module `specifier`, without running it.
    fn load_module(&self, importer: &Unit, specifier: &str, kind: ImportKind) -> JsResult<LoadedModule> {
        match self.resolve_specifier(importer, specifier, kind)? {
            Target::Builtin(name) => Ok(LoadedModule::Builtin(name)),
            Target::File { path, url_suffix } => match self.code.load_file(&path, &url_suffix) {
                Ok(unit) => Ok(LoadedModule::File(unit)),
                Err(error) => Err(self.throw_load_error(error)),
            },
        }
    }

    fn resolve_specifier(&self, importer: &Unit, specifier: &str, kind: ImportKind) -> JsResult<Target> {
        self.consume_steps(cost::JS_RESOLVE_MODULE)?;
        self.code.resolve(importer, specifier, kind).map_err(|error| {
            if matches!(&error, LoadError::Thrown(error) if error.is_not_found()) && !importer.is_in_package {
                let message = format!("there is no module `{specifier}`, so loading it fails");
                self.emit_warning(Diagnostic::warning(
                    DiagnosticCode::ModuleNotFound,
                    self.get_call_span(),
                    message,
                ));
            }
            self.throw_load_error(error)
        })
    }

    fn throw_load_error(&self, error: LoadError) -> JsError {
        match error {
            LoadError::Thrown(error) => self.throw(self.create_node_error(&error)),
            LoadError::Fatal(diagnostic) => self.abort_with(Diagnostic {
                span: self.get_call_span(),
                ..*diagnostic
            }),
        }
    }

    fn create_node_error(&self, NodeError { class, code, message }: &NodeError) -> JsResult<Object> {
        if code.starts_with("ERR_") {
            return self.create_coded_error(class, code, message);
        }
        let error = self.create_error(class, message)?;
        error.define_property("code", *code)?;
        Ok(error)
    }

    /// Returns the source text of a function, given the `instrumented_text` that QuickJS has for it.
    pub(crate) fn find_original_text(&self, instrumented_text: &str) -> Option<String> {
        let units = (0..).map_while(|id| self.find_unit(UnitId(id)));
        units.filter(|unit| unit.format != ModuleFormat::Json).find_map(|unit| {
            let instrumented = unit.get_instrumented(self.is_traced);
            let start = instrumented.text.find(instrumented_text)?;
            let [start, end] =
                [start, start + instrumented_text.len()].map(|offset| instrumented.map_offset(offset as u32));
            unit.get_stripped_text()
                .get(start as usize..end as usize)
                .map(String::from)
        })
    }
}

//! `import()`, which takes as many microtasks and thread-pool reads as Node's loader does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::LoadedModule;
use super::esm::Evaluation;
use crate::event_loop::{Origin, Request};
use crate::javascript::compile::{ImportKind, ModuleFormat, SiteId, Unit};
use crate::javascript::engine::{Arguments, Engine, JsResult, Op, Value, ValueExt};
use crate::runtime::{DynamicImportTiming, Primitive};
use crate::vfs::FileOperation;

type Continuation = Box<dyn FnOnce(&Engine) -> JsResult<()>>;

#[derive(Default)]
struct ImportState {
    /// By module name, the imports that wait for a module that is being fetched. `None` once it has been.
    fetches: RefCell<FxHashMap<String, Option<Vec<Continuation>>>>,
}

/// One call of `import()`.
#[derive(Clone)]
struct DynamicImport {
    origin: Origin,
    timing: DynamicImportTiming,
    resolve: Value,
    reject: Value,
}

/// `__$.import(site, specifier, options)`
pub(in crate::javascript::engine) fn import_dynamically(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.set_site_unless_in_package(arguments.get(0));
    let site = arguments.get(0).as_int().and_then(|id| SiteId(id as u32).split());
    let importer = site.and_then(|(unit_id, _)| engine.find_unit(unit_id));
    let (Some(importer), Some(timing)) = (importer, engine.profile.dynamic_import_timing) else {
        return Err(engine.abort_unsupported_call(&format!("`import()` is not modelled on {}", engine.profile.name)));
    };
    let (promise, resolve, reject) = engine.ctx().promise()?;
    let import = DynamicImport {
        origin: engine.get_origin(Primitive::Reaction),
        timing,
        resolve: resolve.into_value(),
        reject: reject.into_value(),
    };
    match load_requested_module(engine, &importer, arguments) {
        Ok(module) => import.start(engine, module)?,
        Err(error) => import.settle_after(engine, timing.load_failure, Err(engine.catch(error)?))?,
    }
    Ok(promise.into_value())
}

fn load_requested_module(engine: &Engine, importer: &Unit, arguments: Arguments) -> JsResult<LoadedModule> {
    let specifier = arguments.get(1).to_text()?;
    let type_attribute = match arguments.get_option(2, "with")?.as_object() {
        Some(attributes) => attributes.get::<_, Value>("type")?.as_text(),
        None => None,
    };
    let module = engine.load_module(importer, &specifier, ImportKind::Dynamic)?;
    engine.check_type_attribute(&module, type_attribute.as_deref())?;
    if let LoadedModule::File(unit) = &module {
        engine.load_module_graph(unit)?;
    }
    Ok(module)
}

impl DynamicImport {
    fn start(self, engine: &Engine, module: LoadedModule) -> JsResult<()> {
        let (origin, timing) = (self.origin, self.timing);
        let fetched_module = module.clone();
        let evaluate: Continuation = Box::new(move |engine| self.evaluate(engine, &module));
        let fetch = move |engine: &Engine| fetch_module(engine, &fetched_module, origin, timing, evaluate);
        engine.run_after_microtasks(timing.lookup.into(), origin, Box::new(fetch))
    }

    fn evaluate(self, engine: &Engine, module: &LoadedModule) -> JsResult<()> {
        let Evaluation { promise, namespace } = match engine.evaluate_module_graph(module) {
            Ok(evaluation) => evaluation,
            Err(error) => return self.settle_after(engine, self.timing.settlement, Err(engine.catch(error)?)),
        };
        let captures = [self.resolve, self.reject, namespace.into_value()];
        let create_handler = |op: Op| engine.create_closure(op, &captures, Some(Rc::new((self.origin, self.timing))));
        let handlers = [
            create_handler(|engine, arguments| finish_import(engine, arguments, Ok(arguments.captures[2].clone())))?,
            create_handler(|engine, arguments| finish_import(engine, arguments, Err(arguments.get(0).clone())))?,
        ];
        engine.call_method(&promise.get()?, "then", &handlers).map(drop)
    }

    fn settle_after(&self, engine: &Engine, microtask_count: u8, result: Result<Value, Value>) -> JsResult<()> {
        let (settle, value) = match result {
            Ok(namespace) => (self.resolve.clone(), namespace),
            Err(reason) => (self.reject.clone(), reason),
        };
        let call_settle = move |engine: &Engine| engine.call(&settle, &engine.undefined(), &[value]).map(drop);
        engine.run_after_microtasks(microtask_count.into(), self.origin, Box::new(call_settle))
    }
}

/// A handler of the module's promise, whose first two captures settle the promise of `import()`.
fn finish_import(engine: &Engine, arguments: Arguments, result: Result<Value, Value>) -> JsResult<Value> {
    let (origin, timing) = *arguments.data::<(Origin, DynamicImportTiming)>();
    let import = DynamicImport {
        origin,
        timing,
        resolve: arguments.captures[0].clone(),
        reject: arguments.captures[1].clone(),
    };
    import.settle_after(engine, timing.settlement, result)?;
    Ok(engine.undefined())
}

/// Calls `continuation` once `module` and its dependencies have been fetched. Concurrent imports share one fetch.
fn fetch_module(
    engine: &Engine,
    module: &LoadedModule,
    origin: Origin,
    timing: DynamicImportTiming,
    continuation: Continuation,
) -> JsResult<()> {
    let state = engine.get_state::<ImportState>();
    let name = module.get_name();
    let is_statically_imported = engine.is_module_declared(module);
    let mut fetches = state.fetches.borrow_mut();
    match fetches.get_mut(&name) {
        Some(Some(waiting)) => {
            waiting.push(continuation);
            return Ok(());
        }
        None if !is_statically_imported => fetches.insert(name.clone(), Some(vec![continuation])),
        _ => return engine.run_after_microtasks(1, origin, continuation),
    };
    drop(fetches);

    let finish: Continuation = Box::new(move |engine| {
        let waiting = engine
            .get_state::<ImportState>()
            .fetches
            .borrow_mut()
            .insert(name, None);
        for continuation in waiting.flatten().unwrap_or_default() {
            engine.queue_microtask(origin, continuation);
        }
        Ok(())
    });
    let height = match module {
        LoadedModule::File(unit) if is_read_by_pool(unit, timing) => {
            return Rc::new(PoolFetch::new(origin, timing, finish)).read_file(engine, unit.clone());
        }
        LoadedModule::File(unit) => engine.load_module_graph(unit)?.heights[&unit.id],
        LoadedModule::Builtin(_) => 0,
    };
    let mut microtask_count = u32::from(timing.fetch) + height * u32::from(timing.per_dependency_level);
    if height > 0 {
        microtask_count += u32::from(timing.first_dependency_level_extra);
    }
    engine.run_after_microtasks(microtask_count, origin, finish)
}

fn is_read_by_pool(unit: &Unit, timing: DynamicImportTiming) -> bool {
    if unit.format == ModuleFormat::CommonJs {
        timing.reads_commonjs_in_pool
    } else {
        timing.reads_modules_in_pool
    }
}

/// Reads the files of a module graph through the thread pool, each as soon as its importer has been read.
struct PoolFetch {
    origin: Origin,
    timing: DynamicImportTiming,
    requested: RefCell<Vec<Arc<Unit>>>,
    pending_read_count: Cell<usize>,
    on_finished: RefCell<Option<Continuation>>,
}

impl PoolFetch {
    fn new(origin: Origin, timing: DynamicImportTiming, on_finished: Continuation) -> PoolFetch {
        let on_finished = RefCell::new(Some(on_finished));
        PoolFetch {
            origin,
            timing,
            requested: RefCell::default(),
            pending_read_count: Cell::new(0),
            on_finished,
        }
    }

    fn read_file(self: Rc<Self>, engine: &Engine, unit: Arc<Unit>) -> JsResult<()> {
        self.requested.borrow_mut().push(unit.clone());
        self.pending_read_count.update(|count| count + 1);
        let callback = engine.create_callback_id();
        let origin = Origin {
            primitive: Primitive::Read,
            span: self.origin.span,
        };
        let path = Some(unit.path.to_string_lossy().into());
        engine.register_callback(callback, origin.span, move |engine, _| {
            self.read_dependencies(engine, &unit)
        });
        engine.send_request(Request::File {
            callback,
            operation: FileOperation::PromiseRead,
            path,
            origin,
        });
        Ok(())
    }

    fn read_dependencies(self: Rc<Self>, engine: &Engine, unit: &Unit) -> JsResult<()> {
        for import in unit.imports.iter().filter(|import| import.kind == ImportKind::Static) {
            let module = engine.load_module(unit, &import.specifier, ImportKind::Static)?;
            if let LoadedModule::File(dependency) = &module
                && is_read_by_pool(dependency, self.timing)
                && !engine.is_module_declared(&module)
                && !self
                    .requested
                    .borrow()
                    .iter()
                    .any(|requested| requested.id == dependency.id)
            {
                self.clone().read_file(engine, dependency.clone())?;
            }
        }
        self.pending_read_count.update(|count| count - 1);
        match self
            .on_finished
            .borrow_mut()
            .take_if(|_| self.pending_read_count.get() == 0)
        {
            Some(on_finished) => on_finished(engine),
            None => Ok(()),
        }
    }
}

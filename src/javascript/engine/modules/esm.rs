//! ES modules, and the wrappers through which they import CommonJS, JSON and built-in modules.
//!
//! QuickJS knows a file by its unit id. It knows a built-in module by `<specifier>@<importer's unit id>`, because the
//! wrapper exports only what that importer uses: reading every export would load all the extensions behind them.
//! With no importer, it exports everything.

use std::sync::Arc;

use indexmap::IndexSet;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::module::{Declarations, Exports, ModuleDef};
use rquickjs::promise::PromiseState;
use rustc_hash::FxHashMap;
use url::Url;

use super::LoadedModule;
use crate::javascript::compile::{ImportKind, ModuleFormat, Target, Unit, UnitId};
use crate::javascript::engine::quickjs::{Module, narrow_module, narrow_value};
use crate::javascript::engine::{Arguments, Engine, JsResult, Object, ObjectExt, Value, ValueExt, promises};
use crate::runtime::Feature;
use crate::vfs::convert_path_to_url;

pub(super) struct Evaluation {
    /// Settles when the module and its dependencies have finished. It is marked as handled.
    pub promise: Value,
    pub namespace: Object,
}

/// The files that a module imports statically, directly or not.
#[derive(Default)]
pub(super) struct ModuleGraph {
    /// Each file, the root included, with the length of the longest chain of imports below it.
    pub heights: FxHashMap<UnitId, u32>,
    pub has_top_level_await: bool,
}

impl Engine {
    /// Loads, links and evaluates `root`. Throws if it cannot be loaded or linked.
    pub(super) fn evaluate_module_graph(&self, root: &LoadedModule) -> JsResult<Evaluation> {
        let mut root_id = None;
        if let LoadedModule::File(unit) = root {
            self.load_module_graph(unit)?;
            root_id = Some(unit.id);
        }
        let module = self.declare_module(&root.get_name())?;
        let depth = self.modules.evaluating.borrow().len();
        self.modules.evaluating.borrow_mut().extend(root_id);
        let result = module.eval();
        self.modules.evaluating.borrow_mut().truncate(depth);

        let (module, promise) = match result {
            Ok(evaluated) => evaluated,
            Err(error) => {
                let exception = self.catch(error)?;
                self.rewrite_link_error(&exception)?;
                return Err(self.ctx().throw(exception));
            }
        };
        self.vm.mark_as_handled(&promise);
        Ok(Evaluation {
            promise: promise.into_value(),
            namespace: module.namespace()?,
        })
    }

    /// Loads and checks each static import below `root`, so that QuickJS never meets an error with a partial graph.
    pub(super) fn load_module_graph(&self, root: &Arc<Unit>) -> JsResult<ModuleGraph> {
        let mut graph = ModuleGraph::default();
        self.visit_imports(root, &mut graph)?;
        Ok(graph)
    }

    /// Returns the height of `unit`.
    fn visit_imports(&self, unit: &Arc<Unit>, graph: &mut ModuleGraph) -> JsResult<u32> {
        if let Some(height) = graph.heights.get(&unit.id) {
            return Ok(*height);
        }
        graph.heights.insert(unit.id, 0);
        graph.has_top_level_await |= unit.has_top_level_await;
        let mut height = 0;
        for import in unit.imports.iter().filter(|import| import.kind == ImportKind::Static) {
            let dependency = self.load_module(unit, &import.specifier, ImportKind::Static)?;
            if let Err(error) = self.check_type_attribute(&dependency, import.type_attribute.as_deref()) {
                let exception = self.catch(error)?;
                if !unit.is_in_package {
                    self.set_throw_span(&exception, import.span);
                }
                return Err(self.ctx().throw(exception));
            }
            let dependency_height = match &dependency {
                LoadedModule::File(dependency) => self.visit_imports(dependency, graph)?,
                LoadedModule::Builtin(specifier) => self.load_builtin_module(specifier).map(|_| 0)?,
            };
            height = height.max(dependency_height + 1);
        }
        graph.heights.insert(unit.id, height);
        Ok(height)
    }

    pub(super) fn check_type_attribute(&self, module: &LoadedModule, type_attribute: Option<&str>) -> JsResult<()> {
        let (url, is_json) = match module {
            LoadedModule::Builtin(specifier) => (format!("node:{specifier}"), false),
            LoadedModule::File(unit) if unit.format == ModuleFormat::Json || type_attribute.is_some() => {
                (format_module_url(unit), unit.format == ModuleFormat::Json)
            }
            LoadedModule::File(_) => return Ok(()),
        };
        let (code, message) = match (type_attribute, is_json) {
            (None, false) | (Some("json"), true) => return Ok(()),
            (None, true) => (
                "ERR_IMPORT_ATTRIBUTE_MISSING",
                format!("Module \"{url}\" needs an import attribute of \"type: json\""),
            ),
            (Some("json"), false) => (
                "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE",
                format!("Module \"{url}\" is not of type \"json\""),
            ),
            (Some(other), _) => (
                "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
                format!("Import attribute \"type\" with value \"{other}\" is not supported"),
            ),
        };
        Err(self.throw(self.create_coded_error("TypeError", code, &message)))
    }

    /// Returns what `require` returns for the ES module `unit`.
    pub(super) fn require_es_module(&self, unit: &Arc<Unit>) -> JsResult<Value> {
        let throw_error = |code, message: String| self.throw(self.create_coded_error("Error", code, &message));
        let path = unit.path.display();
        if !self.profile.supports(Feature::RequireOfModule) {
            return Err(throw_error(
                "ERR_REQUIRE_ESM",
                format!("require() of ES Module {path} not supported."),
            ));
        }
        let graph = self.load_module_graph(unit)?;
        if self
            .modules
            .evaluating
            .borrow()
            .iter()
            .any(|id| graph.heights.contains_key(id))
        {
            return Err(throw_error(
                "ERR_REQUIRE_CYCLE_MODULE",
                format!("Cannot require() ES Module {path} in a cycle."),
            ));
        }
        if graph.has_top_level_await {
            let message = "require() cannot be used on an ESM graph with top-level await. Use import() instead.";
            return Err(throw_error("ERR_REQUIRE_ASYNC_MODULE", message.into()));
        }
        let Evaluation { promise, namespace } = self.evaluate_module_graph(&LoadedModule::File(unit.clone()))?;
        if let (PromiseState::Rejected, Some(reason)) = (promises::get_state(&promise), promise.get_promise_result()) {
            return Err(self.ctx().throw(reason));
        }
        if namespace.contains_key("module.exports")? {
            return namespace.get("module.exports");
        }
        if !namespace.contains_key("default")? || namespace.contains_key("__esModule")? {
            return Ok(namespace.into_value());
        }
        // Node re-exports such a module with `__esModule`, by which transpiled code recognizes a default export.
        let id = unit.id.0;
        let facade = format!("export * from '{id}'; export {{ default }} from '{id}'; export const __esModule = true;");
        let (facade, _) = Module::declare(self.ctx().clone(), FACADE_NAME, facade)?.eval()?;
        facade.namespace().map(Object::into_value)
    }

    /// Returns whether an earlier import has loaded `module`.
    pub(super) fn is_module_declared(&self, module: &LoadedModule) -> bool {
        let name = module.get_name();
        let declared = self.modules.declared.borrow();
        match module {
            LoadedModule::Builtin(_) => declared.keys().any(|declared_name| declared_name.starts_with(&name)),
            LoadedModule::File(_) => declared.contains_key(&name),
        }
    }

    fn declare_module(&self, name: &str) -> JsResult<Module> {
        if let Some(module) = self.modules.declared.borrow().get(name) {
            return Ok(module.clone());
        }
        let module = match self.find_unit_by_name(name) {
            Some(unit) if unit.format == ModuleFormat::Module => {
                let module = self.vm.declare_module(self.get_bytecode(&unit)?)?;
                if unit.get_stripped_text().contains("meta") {
                    self.initialize_import_meta(&module.meta()?, &unit)?;
                }
                module
            }
            _ => Module::declare_def::<Wrapper, _>(self.ctx().clone(), name)?,
        };
        self.modules.declared.borrow_mut().insert(name.into(), module.clone());
        Ok(module)
    }

    fn find_unit_by_name(&self, name: &str) -> Option<Arc<Unit>> {
        self.find_unit(UnitId(name.parse().ok()?))
    }

    fn initialize_import_meta(&self, meta: &Object, unit: &Arc<Unit>) -> JsResult<()> {
        meta.define_property("dirname", &*unit.get_directory().to_string_lossy())?;
        meta.define_property("filename", &*unit.path.to_string_lossy())?;
        meta.define_property("main", unit.id == UnitId::ENTRY)?;
        meta.define_property(
            "resolve",
            self.create_named_closure("resolve", resolve_url, &[self.to_value(unit.id.0)?])?,
        )?;
        meta.define_property("url", format_module_url(unit))
    }

    /// Gives QuickJS's error for a missing export V8's message, and the position of the import.
    fn rewrite_link_error(&self, exception: &Value) -> JsResult<()> {
        let Some(error) = exception.as_object() else {
            return Ok(());
        };
        let message = error
            .get_own_value("message")
            .and_then(|message| message.as_text())
            .unwrap_or_default();
        let Some((name, _)) = message
            .strip_prefix("Could not find export '")
            .and_then(|rest| rest.split_once('\''))
        else {
            return Ok(());
        };
        for unit in (0..).map_while(|id| self.find_unit(UnitId(id))) {
            let imports_name = |names: &[String]| names.iter().any(|imported| imported == name);
            if let Some(import) = unit
                .imports
                .iter()
                .find(|import| imports_name(&import.names) || name == "default")
            {
                if !unit.is_in_package {
                    self.set_throw_span(exception, import.span);
                }
                let message = format!(
                    "The requested module '{}' does not provide an export named '{name}'",
                    import.specifier
                );
                return error.define_non_enumerable("message", message);
            }
        }
        Ok(())
    }

    /// Returns the value that the wrapper `name` wraps.
    fn load_wrapped_value(&self, name: &str) -> JsResult<Value> {
        match self.find_unit_by_name(name) {
            Some(unit) => self.require_file(&unit, None),
            None => self.load_builtin_module(name.split_once('@').map_or(name, |(specifier, _)| specifier)),
        }
    }

    /// Lists the exports of the wrapper `name`.
    fn list_wrapper_exports(&self, name: &str) -> JsResult<IndexSet<String>> {
        let mut names = IndexSet::from(["default".to_owned()]);
        match (self.find_unit_by_name(name), name.split_once('@')) {
            (Some(unit), _) if unit.format == ModuleFormat::CommonJs => {
                self.collect_commonjs_exports(&unit, &mut names, &mut Vec::new());
                if self.profile.supports(Feature::ModuleExportsName) {
                    names.insert("module.exports".into());
                }
            }
            (_, Some((specifier, importer))) => {
                self.collect_builtin_exports(specifier, self.find_unit_by_name(importer).as_deref(), &mut names)?;
            }
            _ => {}
        }
        Ok(names)
    }

    fn collect_commonjs_exports(&self, unit: &Unit, names: &mut IndexSet<String>, visited: &mut Vec<UnitId>) {
        visited.push(unit.id);
        names.extend(unit.commonjs_exports.names.iter().cloned());
        for specifier in &unit.commonjs_exports.reexports {
            // Node ignores a re-export that it cannot load.
            if let Ok(Target::File { path, url_suffix }) = self.code.resolve(unit, specifier, ImportKind::Require)
                && let Ok(reexported) = self.code.load_file(&path, &url_suffix)
                && !visited.contains(&reexported.id)
            {
                self.collect_commonjs_exports(&reexported, names, visited);
            }
        }
    }

    /// Adds the exports of the built-in module `specifier` that `importer` uses, or all of them if it is `None`.
    fn collect_builtin_exports(
        &self,
        specifier: &str,
        importer: Option<&Unit>,
        names: &mut IndexSet<String>,
    ) -> JsResult<()> {
        let exports = Object::from_value(self.load_builtin_module(specifier)?)?;
        let mut uses_namespace = importer.is_none();
        for import in importer.map_or(&[][..], |importer| &importer.imports) {
            if import.specifier.trim_start_matches("node:") != specifier {
                continue;
            }
            uses_namespace |= import.uses_namespace;
            for name in &import.names {
                // Reading an export that is not modelled aborts the run. One that is absent fails to link.
                if !exports.get::<_, Value>(name)?.is_undefined() || exports.contains_key(name)? {
                    names.insert(name.clone());
                }
            }
        }
        if uses_namespace {
            for name in exports.keys::<String>() {
                names.insert(name?);
            }
        }
        Ok(())
    }
}

/// The name of each module that `require_es_module` generates. It imports by unit id.
const FACADE_NAME: &str = "facade";

fn format_module_url(unit: &Unit) -> String {
    convert_path_to_url(&unit.path).map(String::from).unwrap_or_default() + &unit.url_suffix
}

/// `import.meta.resolve(specifier)`
fn resolve_url(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let importer = engine
        .find_unit_by_name(&arguments.captures[0].to_text()?)
        .expect("the module has been loaded");
    let specifier = arguments.get(0).to_text()?;
    let joined_url = Url::parse(&format_module_url(&importer)).and_then(|base| base.join(&specifier));
    let url = match joined_url {
        // The file need not exist.
        Ok(url) if specifier.starts_with(['.', '/']) => url.into(),
        _ => match engine.resolve_specifier(&importer, &specifier, ImportKind::Dynamic)? {
            Target::Builtin(name) => format!("node:{name}"),
            Target::File { path, url_suffix } => {
                convert_path_to_url(&path).map(String::from).unwrap_or_default() + &url_suffix
            }
        },
    };
    engine.to_value(url)
}

/// QuickJS's callbacks for the imports of a module.
pub(in crate::javascript::engine) struct ModuleLoader;

impl Resolver for ModuleLoader {
    fn resolve<'js>(
        &mut self,
        _: &rquickjs::Ctx<'js>,
        importer_name: &str,
        specifier: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> JsResult<String> {
        if importer_name == FACADE_NAME {
            return Ok(specifier.into());
        }
        Engine::with_current(|engine| {
            let Some(importer) = engine.find_unit_by_name(importer_name) else {
                return Err(
                    engine.abort_unsupported_call("`import()` in code that is compiled at run time is not modelled")
                );
            };
            Ok(match engine.load_module(&importer, specifier, ImportKind::Static)? {
                LoadedModule::Builtin(specifier) => format!("{specifier}@{importer_name}"),
                LoadedModule::File(unit) => unit.id.0.to_string(),
            })
        })
    }
}

impl Loader for ModuleLoader {
    fn load<'js>(
        &mut self,
        _: &rquickjs::Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> JsResult<rquickjs::Module<'js>> {
        Engine::with_current(|engine| engine.declare_module(name)).map(narrow_module)
    }
}

/// A module whose default export is the value that `require` returns, and whose named exports are its properties.
struct Wrapper;

impl ModuleDef for Wrapper {
    fn declare<'js>(declarations: &Declarations<'js>) -> JsResult<()> {
        let name: String = declarations.module().name()?;
        Engine::with_current(|engine| {
            let export_names = engine.list_wrapper_exports(&name)?;
            for export_name in &export_names {
                declarations.declare(export_name.as_str())?;
            }
            engine.modules.wrapper_exports.borrow_mut().insert(name, export_names);
            Ok(())
        })
    }

    fn evaluate<'js>(_: &rquickjs::Ctx<'js>, exports: &Exports<'js>) -> JsResult<()> {
        let name: String = exports.module().name()?;
        Engine::with_current(|engine| {
            let wrapped = engine.load_wrapped_value(&name)?;
            let export_names = engine.modules.wrapper_exports.borrow_mut().remove(&name);
            for export_name in export_names.iter().flatten() {
                let value = match wrapped.as_object() {
                    _ if export_name == "default" || export_name == "module.exports" => wrapped.clone(),
                    Some(object) => engine.get_export_value(object, export_name)?,
                    None => engine.undefined(),
                };
                exports.export(export_name.as_str(), narrow_value(value))?;
            }
            Ok(())
        })
    }
}

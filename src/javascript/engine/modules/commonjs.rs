//! `require`, and the `module` object of each CommonJS file.

use std::rc::Rc;
use std::sync::Arc;

use super::LoadedModule;
use crate::javascript::compile::{ImportKind, ModuleFormat, Target, Unit, UnitId};
use crate::javascript::engine::{Arguments, Engine, Function, JsResult, Object, ObjectExt, Op, Value, ValueExt};

impl Engine {
    /// Returns `module.exports` of `unit`, which runs unless `require.cache` has it. `parent` is the requiring module.
    pub(super) fn require_file(&self, unit: &Arc<Unit>, parent: Option<&Object>) -> JsResult<Value> {
        let cache = self.get_require_cache()?;
        let filename = unit.path.to_string_lossy();
        if let Some(module) = cache.get::<_, Value>(&*filename)?.as_object() {
            return module.get("exports");
        }
        let module = self.create_module_object(unit, parent)?;
        cache.set(&*filename, module.clone())?;

        let result = match unit.format {
            ModuleFormat::Module => self
                .require_es_module(unit)
                .and_then(|exports| module.set("exports", exports)),
            ModuleFormat::Json => self
                .parse_json_file(unit)
                .and_then(|exports| module.set("exports", exports)),
            ModuleFormat::CommonJs | ModuleFormat::Script => self.run_commonjs_file(unit, &module),
        };
        if let Err(error) = result {
            let exception = self.catch(error)?;
            cache.remove(&*filename)?;
            return Err(self.ctx().throw(exception));
        }
        module.set("loaded", true)?;
        module.get("exports")
    }

    fn get_require_cache(&self) -> JsResult<Object> {
        if let Some(cache) = self.modules.require_cache.get() {
            return Ok(cache.clone());
        }
        let cache = Object::new_proto(self.ctx().clone(), None)?;
        Ok(self.modules.require_cache.get_or_init(|| cache).clone())
    }

    fn create_module_object(&self, unit: &Unit, parent: Option<&Object>) -> JsResult<Object> {
        let filename = unit.path.to_string_lossy();
        let is_main = unit.id == UnitId::ENTRY && unit.format == ModuleFormat::CommonJs && parent.is_none();
        let module = self.create_object()?;
        module.define_property("id", if is_main { "." } else { &filename })?;
        module.define_property("path", &*unit.get_directory().to_string_lossy())?;
        module.define_property("exports", self.create_object()?)?;
        module.define_property("filename", &*filename)?;
        module.define_property("loaded", false)?;
        module.define_property("children", Vec::<Value>::new())?;
        if is_main {
            module.define_non_enumerable("parent", self.null())?;
            self.modules.main_module.get_or_init(|| module.clone());
        } else if let Some(parent) = parent {
            module.define_non_enumerable("parent", parent.clone())?;
            if let Some(siblings) = parent.get::<_, Value>("children")?.as_object() {
                self.call_method(siblings, "push", &[module.as_value().clone()])?;
            }
        }
        Ok(module)
    }

    fn parse_json_file(&self, unit: &Unit) -> JsResult<Value> {
        self.call_method(
            &self.get_intrinsic("JSON")?,
            "parse",
            &[self.to_value(&*unit.source.text)?],
        )
    }

    fn run_commonjs_file(&self, unit: &Arc<Unit>, module: &Object) -> JsResult<()> {
        let wrapper = self.vm.run_script(self.get_bytecode(unit)?)?;
        let require = self.create_require(unit, module)?;
        module.define_non_enumerable("require", require.clone())?;
        let exports: Value = module.get("exports")?;
        let arguments = [
            exports.clone(),
            require.into_value(),
            module.as_value().clone(),
            module.get("filename")?,
            module.get("path")?,
        ];

        self.modules.evaluating.borrow_mut().push(unit.id);
        let result = self.call(&wrapper, &exports, &arguments);
        self.modules.evaluating.borrow_mut().pop();
        result.map(drop)
    }

    fn create_require(&self, unit: &Arc<Unit>, module: &Object) -> JsResult<Function> {
        let create_function = |name: &str, op: Op| {
            let closure = self.create_closure(op, &[module.as_value().clone()], Some(Rc::new(unit.clone())))?;
            Function::from_value(closure)?.with_name(name)
        };
        let require = create_function("require", require)?;
        require.define_property("resolve", create_function("resolve", resolve)?)?;
        require.define_property("main", self.modules.main_module.get().cloned())?;
        require.define_property("cache", self.get_require_cache()?)?;
        Ok(require)
    }
}

/// Checks the first argument, which Node calls `parameter`.
fn get_specifier(engine: &Engine, arguments: Arguments, parameter: &str) -> JsResult<String> {
    match arguments.get(0).as_text() {
        Some(specifier) if specifier.is_empty() => {
            let message = format!("The argument '{parameter}' must be a non-empty string. Received ''");
            Err(engine.throw(engine.create_coded_error("TypeError", "ERR_INVALID_ARG_VALUE", &message)))
        }
        Some(specifier) => Ok(specifier),
        None => Err(engine.throw_invalid_argument_type(parameter, "of type string", arguments.get(0))),
    }
}

/// `require(id)`
fn require(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let importer: &Arc<Unit> = arguments.data();
    let specifier = get_specifier(engine, arguments, "id")?;
    match engine.load_module(importer, &specifier, ImportKind::Require)? {
        LoadedModule::Builtin(name) => engine.load_builtin_module(name),
        LoadedModule::File(unit) => engine.require_file(&unit, arguments.captures[0].as_object()),
    }
}

/// `require.resolve(request)`
fn resolve(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let importer: &Arc<Unit> = arguments.data();
    let specifier = get_specifier(engine, arguments, "request")?;
    if !arguments.get_option(1, "paths")?.is_undefined() {
        return Err(engine.abort_unsupported("paths"));
    }
    match engine.resolve_specifier(importer, &specifier, ImportKind::Require)? {
        Target::Builtin(_) => engine.to_value(specifier),
        Target::File { path, .. } => engine.to_value(&*path.to_string_lossy()),
    }
}

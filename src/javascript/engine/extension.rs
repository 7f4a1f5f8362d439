//! Extensions: the units in which the APIs of Node and of a browser are declared, and loaded on first use.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Arguments, Attributes, Engine, JsResult, Object, ObjectExt, Op, Value, ValueExt, inspect_op};
use crate::base::cost;
use crate::event_loop::Request;
use crate::runtime::{Feature, WorkUnit};

/// Declares one API.
///
/// An extension has one *exports object*, which is created when the program first uses one of its globals or modules,
/// or when another extension loads it.
pub(crate) struct Extension {
    /// The path of its source file below `extensions/`, such as `node/events`. A script passes it to `host.load`.
    pub name: &'static str,
    pub exports: Exports,
    /// The globals that it defines, each of which is the export of the same name. A dotted name such as
    /// `Array.fromAsync` defines a property of a built-in.
    pub globals: &'static [&'static str],
    /// The built-in modules that it defines, each as its specifier and the export that is the module. `None` means
    /// the exports object itself.
    pub modules: &'static [(&'static str, Option<&'static str>)],
    /// The exports, or dotted paths from them, that get the property names of the real runtime, as each module does.
    /// Each is also the object's name in the table of API names.
    pub api_objects: &'static [&'static str],
    /// What the runtime must support for the extension to load.
    pub required_feature: Option<Feature>,
    /// The time that Node takes to load it when it is first used, if that is more than a millisecond.
    pub load_micros: u64,
    /// Runs before every program, so it must be cheap.
    pub on_start: Option<fn(&Engine) -> JsResult<()>>,
}

impl Extension {
    /// The base of a declaration's `..` syntax.
    pub(crate) const EMPTY: Extension = Extension {
        name: "",
        exports: Exports::Native(Engine::create_object),
        globals: &[],
        modules: &[],
        api_objects: &[],
        required_feature: None,
        load_micros: 0,
        on_start: None,
    };
}

/// How the exports object of an [`Extension`] is created.
pub(crate) enum Exports {
    Native(fn(&Engine) -> JsResult<Object>),
    /// By the default export of a TypeScript file, which is called with the `Host` of `host.d.ts` and with `ops`.
    Script {
        /// The result of [`include_script`].
        bytecode: &'static [u8],
        ops: &'static [(&'static str, Op)],
    },
}

/// Embeds the bytecode that the build script compiled from `extensions/<name>.ts`.
macro_rules! include_script {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/extensions/", $name, ".bytecode"))
    };
}
pub(crate) use include_script;

pub(super) struct Registry {
    declarations: Vec<&'static Extension>,
    /// By [`Extension::name`].
    exports: RefCell<FxHashMap<&'static str, Object>>,
    states: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    /// The built-ins that [`Extension::globals`] replaced.
    replaced_builtins: RefCell<FxHashMap<&'static str, Value>>,
    host: OnceCell<Object>,
}

impl Registry {
    pub(crate) fn new(declarations: Vec<&'static Extension>) -> Registry {
        Registry {
            declarations,
            exports: RefCell::default(),
            states: RefCell::default(),
            replaced_builtins: RefCell::default(),
            host: OnceCell::new(),
        }
    }
}

impl Engine {
    pub(super) fn install_extensions(&self) -> JsResult<()> {
        for &extension in &self.extensions.declarations {
            for &path in extension.globals {
                self.install_global(extension, path)?;
            }
            if let Some(on_start) = extension.on_start {
                on_start(self)?;
            }
        }
        Ok(())
    }

    fn install_global(&self, extension: &'static Extension, path: &'static str) -> JsResult<()> {
        let (owner, name) = self.resolve_global_path(path)?;
        if let Some(builtin) = owner.get_own_value(name) {
            self.extensions.replaced_builtins.borrow_mut().insert(path, builtin);
        }
        // Web IDL makes operations enumerable, and interfaces and namespaces not.
        let is_enumerable = name == path && name != "console" && name.starts_with(char::is_lowercase);
        let attributes = if is_enumerable {
            Attributes::Enumerable
        } else {
            Attributes::NonEnumerable
        };
        self.define_lazy_property(&owner, name, attributes, move |engine| {
            engine.load_extension_for(extension, Some(path))?.get::<_, Value>(path)
        })
    }

    /// Splits a dotted `path` from the global object into the object that holds its last part, and that part.
    pub(crate) fn resolve_global_path(&self, path: &'static str) -> JsResult<(Object, &'static str)> {
        let mut owner = self.global();
        let mut name = path;
        while let Some((first, rest)) = name.split_once('.') {
            owner = owner.get(first)?;
            name = rest;
        }
        Ok((owner, name))
    }

    /// Returns whether this build of QuickJS has the built-in at `path`. For WebAssembly it has no `Atomics`, which is
    /// then refused as any other global that is not modelled.
    pub(crate) fn has_builtin(path: &str) -> bool {
        !(cfg!(target_family = "wasm") && path.starts_with("Atomics"))
    }

    /// Returns the exports object of `extension`, which is created on the first call.
    pub(crate) fn load_extension(&self, extension: &'static Extension) -> JsResult<Object> {
        self.load_extension_for(extension, None)
    }

    /// Returns the exports object of `extension`, if it has been loaded.
    pub(crate) fn get_loaded_extension(&self, extension: &Extension) -> Option<Object> {
        self.extensions.exports.borrow().get(extension.name).cloned()
    }

    /// Defines each of `names` on `object` as the export of `extension`, which is loaded when one of them is read.
    pub(crate) fn define_lazy_exports(
        &self,
        object: &Object,
        extension: &'static Extension,
        names: &[&'static str],
    ) -> JsResult<()> {
        for &name in names {
            self.define_lazy_property(object, name, Attributes::Enumerable, move |engine| {
                engine.load_extension(extension)?.get::<_, Value>(name)
            })?;
        }
        Ok(())
    }

    /// `api_name` is what the program used, if the call in progress does not name it.
    fn load_extension_for(&self, extension: &'static Extension, api_name: Option<&str>) -> JsResult<Object> {
        if let Some(exports) = self.get_loaded_extension(extension) {
            return Ok(exports);
        }
        if let Some(feature) = extension.required_feature
            && !self.profile.supports(feature)
        {
            self.require_feature(feature, &api_name.map_or_else(|| self.get_call_name(), String::from))?;
        }
        if extension.load_micros > 0 {
            self.send_request(Request::Work(WorkUnit::MeasuredMicrosecond, extension.load_micros));
        }
        let exports = match extension.exports {
            Exports::Native(create_exports) => create_exports(self)?,
            Exports::Script { bytecode, ops } => self.run_extension_script(bytecode, ops)?,
        };
        self.extensions
            .exports
            .borrow_mut()
            .insert(extension.name, exports.clone());
        for &(specifier, export_name) in extension.modules {
            let module = match export_name {
                Some(export_name) => exports.get(export_name)?,
                None => exports.clone(),
            };
            self.match_api_surface(&module, specifier)?;
        }
        for &path in extension.api_objects {
            let mut object = exports.clone();
            for name in path.split('.') {
                object = object.get(name)?;
            }
            self.match_api_surface(&object, path)?;
        }
        Ok(exports)
    }

    fn run_extension_script(&self, bytecode: &[u8], ops: &[(&str, Op)]) -> JsResult<Object> {
        self.consume_steps(bytecode.len() as u64 / cost::JS_BYTECODE_BYTES_PER_STEP)?;
        let ops_object = self.create_object()?;
        self.define_methods(&ops_object, ops, Attributes::Enumerable)?;
        let undefined = self.undefined();
        let (module, _) = self.vm.declare_module(bytecode)?.eval()?;
        let bind_intrinsics: Value = module.get("default")?;
        let create_exports = self.call(&bind_intrinsics, &undefined, &[self.intrinsics.as_value().clone()])?;
        let arguments = [self.get_host()?.into_value(), ops_object.into_value()];
        Object::from_value(self.call(&create_exports, &undefined, &arguments)?)
    }

    /// Returns the built-in module `specifier`, which has no `node:` prefix.
    pub(crate) fn load_builtin_module(&self, specifier: &str) -> JsResult<Value> {
        for &extension in &self.extensions.declarations {
            if let Some((_, export_name)) = extension.modules.iter().find(|(name, _)| *name == specifier) {
                let exports = self.load_extension_for(extension, Some(specifier))?;
                return match export_name {
                    Some(export_name) => exports.get(*export_name),
                    None => Ok(exports.into_value()),
                };
            }
        }
        Err(self.abort_unsupported(specifier))
    }

    /// Returns this engine's one value of type `T`, in which an extension keeps its state.
    pub(crate) fn get_state<T: Default + 'static>(&self) -> Rc<T> {
        let mut states = self.extensions.states.borrow_mut();
        let state = states.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(T::default()));
        state
            .clone()
            .downcast()
            .expect("each state is stored under its own type")
    }

    fn get_host(&self) -> JsResult<Object> {
        if let Some(host) = self.extensions.host.get() {
            return Ok(host.clone());
        }
        let host = self.create_object()?;
        self.define_methods(&host, HOST_OPS, Attributes::Enumerable)?;
        host.set("isBrowser", self.profile.is_browser())?;
        host.set("abortSignalListenerLimit", self.profile.abort_signal_listener_limit)?;
        Ok(self.extensions.host.get_or_init(|| host).clone())
    }
}

/// The methods of `Host`, which `extensions/host.d.ts` documents.
const HOST_OPS: &[(&str, Op)] = &[
    ("load", load_extension_by_name),
    ("inspect", inspect_op),
    ("abortUnsupported", |engine, arguments| {
        Err(engine.abort_unsupported(&arguments.get(0).to_text()?))
    }),
    ("createStrictNamespace", |engine, arguments| {
        engine
            .create_strict_namespace(&arguments.get(0).to_text()?)
            .map(Object::into_value)
    }),
    ("throwInvalidArgumentType", |engine, arguments| {
        let (parameter, expected) = (arguments.get(0).to_text()?, arguments.get(1).to_text()?);
        Err(engine.throw_invalid_argument_type(&parameter, &expected, arguments.get(2)))
    }),
    ("createCodedError", |engine, arguments| {
        let class_name = arguments.get(0).to_text()?;
        let code = arguments.get(1).to_text()?;
        engine
            .create_coded_error(&class_name, &code, &arguments.get(2).to_text()?)
            .map(Object::into_value)
    }),
    ("throwOutOfRange", throw_out_of_range),
    ("createDeferred", create_deferred),
    ("isPromise", |engine, arguments| {
        engine.to_value(arguments.get(0).is_promise())
    }),
    ("getReplacedBuiltin", |engine, arguments| {
        let path = arguments.get(0).to_text()?;
        let builtin = engine.extensions.replaced_builtins.borrow().get(path.as_str()).cloned();
        engine.to_value(builtin)
    }),
];

fn load_extension_by_name(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let name = arguments.get(0).to_text()?;
    match engine
        .extensions
        .declarations
        .iter()
        .find(|extension| extension.name == name)
    {
        Some(extension) => engine.load_extension(extension).map(Object::into_value),
        None => Err(engine.abort_unsupported(&name)),
    }
}

fn throw_out_of_range(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let parameter = arguments.get(0).to_text()?;
    let range = arguments.get(1).to_text()?;
    let received = engine.format_arguments(arguments.rest(2))?;
    let message = format!("The value of \"{parameter}\" is out of range. It must be {range}. Received {received}");
    Err(engine.throw(engine.create_coded_error("RangeError", "ERR_OUT_OF_RANGE", &message)))
}

fn create_deferred(engine: &Engine, _: Arguments) -> JsResult<Value> {
    let (promise, resolve, reject) = engine.ctx().promise()?;
    let deferred = engine.create_object()?;
    deferred.define_property("promise", promise)?;
    deferred.define_property("resolve", resolve)?;
    deferred.define_property("reject", reject)?;
    Ok(deferred.into_value())
}

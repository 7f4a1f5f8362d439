//! Functions and objects that are implemented in Rust.

use std::any::Any;
use std::rc::Rc;

use rquickjs::function::Args;
use rquickjs::{IntoAtom, IntoJs};

use super::quickjs::HostObject;
use super::{Attributes, Engine, Function, JsResult, Object, ObjectExt, Value, ValueExt};

/// A function that JavaScript can call.
pub(crate) type Op = fn(&Engine, Arguments) -> JsResult<Value>;

/// What an [`Op`] is called with.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    pub this: &'a Value,
    pub values: &'a [Value],
    /// The values that were given to [`Engine::create_closure`].
    pub captures: &'a [Value],
    pub(super) data: Option<&'a dyn Any>,
    pub(super) undefined: &'a Value,
}

impl<'a> Arguments<'a> {
    /// Returns the argument at `index`, which is `undefined` if it is missing.
    pub(crate) fn get(self, index: usize) -> &'a Value {
        self.values.get(index).unwrap_or(self.undefined)
    }

    /// Returns the arguments from `index` on.
    pub(crate) fn rest(self, index: usize) -> &'a [Value] {
        self.values.get(index..).unwrap_or_default()
    }

    /// Returns the property `name` of the options object at `index`, which may be missing.
    pub(crate) fn get_option(self, index: usize, name: &str) -> JsResult<Value> {
        match self.get(index).as_object() {
            Some(options) => options.get(name),
            None => Ok(self.undefined.clone()),
        }
    }

    /// Returns the data that was given to [`Engine::create_closure`].
    pub(crate) fn data<T: 'static>(self) -> &'a T {
        self.data
            .and_then(|data| data.downcast_ref())
            .expect("the closure was created with data of this type")
    }
}

/// The data of a function that QuickJS calls to report on the error that aborts a run.
struct RunsWhileAborted;

pub(super) fn call_op(op: Op, arguments: Arguments) -> JsResult<Value> {
    Engine::with_current(|engine| {
        if !engine.is_aborted() {
            engine.meter.count_op();
        } else if !arguments.data.is_some_and(<dyn Any>::is::<RunsWhileAborted>) {
            return Err(engine.vm.throw_uncatchable());
        }
        op(engine, arguments)
    })
}

/// Computes the value of a lazy property. It must not capture a JavaScript value.
type Initializer = Box<dyn Fn(&Engine) -> JsResult<Value>>;

struct LazyProperty {
    name: &'static str,
    attributes: Attributes,
    initialize: Initializer,
}

/// Properties that programs look for on any object, or to tell one platform from another.
const PROBED_NAMES: &[&str] = &[
    "then",
    "toJSON",
    "default",
    "__esModule",
    "browser",
    "_events",
    "_eventsCount",
    "_maxListeners",
];

impl Engine {
    /// Creates a function with no `name` or `length` of its own, which passes `captures` and `data` to `op`.
    ///
    /// `data` must not hold a JavaScript value that can refer to the function: only `captures` are garbage collected.
    pub(crate) fn create_closure(&self, op: Op, captures: &[Value], data: Option<Rc<dyn Any>>) -> JsResult<Value> {
        let function = HostObject::<true> {
            op: Some(op),
            captures: captures.into(),
            data,
        };
        function
            .into_object(self.function_prototype.clone())
            .map(Object::into_value)
    }

    /// Creates a function that, unlike any other, still runs `op` while the run is being aborted.
    pub(super) fn create_hook(&self, op: Op) -> JsResult<Value> {
        self.create_closure(op, &[], Some(Rc::new(RunsWhileAborted)))
    }

    pub(crate) fn create_function(&self, name: &str, op: Op) -> JsResult<Function> {
        self.create_named_closure(name, op, &[])
    }

    pub(crate) fn create_named_closure(&self, name: &str, op: Op, captures: &[Value]) -> JsResult<Function> {
        Function::from_value(self.create_closure(op, captures, None)?)?.with_name(name)
    }

    /// Defines a function on `object` for each of `methods`.
    pub(crate) fn define_methods(
        &self,
        object: &Object,
        methods: &[(&str, Op)],
        attributes: Attributes,
    ) -> JsResult<()> {
        for (name, op) in methods {
            object.define_value(*name, self.create_function(name, *op)?, attributes)?;
        }
        Ok(())
    }

    /// Replaces the built-in method `name` of `object` by `op`, whose first capture is the original.
    pub(crate) fn wrap_method(&self, object: &Object, name: &str, op: Op) -> JsResult<()> {
        let original: Object = object.get(name)?;
        let length = original.get("length")?;
        let wrapper = self.create_named_closure(name, op, &[original.into_value()])?;
        object.define_non_enumerable(name, wrapper.with_length(length)?)
    }

    /// Creates an object that holds `data`, and keeps `captures` alive. See [`Engine::create_closure`].
    pub(crate) fn create_host_object(
        &self,
        prototype: Object,
        captures: &[Value],
        data: Rc<dyn Any>,
    ) -> JsResult<Object> {
        HostObject::<false> {
            op: None,
            captures: captures.into(),
            data: Some(data),
        }
        .into_object(prototype)
    }

    /// Returns the data of `value`, if [`Engine::create_host_object`] created it with data of type `T`.
    pub(crate) fn get_host_data<T: 'static>(&self, value: &Value) -> Option<Rc<T>> {
        HostObject::<false>::inspect(&self.vm, value, |object| object.data.clone()?.downcast().ok())
    }

    /// Returns the data of `value`, if [`Engine::create_closure`] created it with data of type `T`.
    pub(super) fn get_closure_data<T: 'static>(&self, value: &Value) -> Option<Rc<T>> {
        HostObject::<true>::inspect(&self.vm, value, |function| function.data.clone()?.downcast().ok())
    }

    /// Returns the captures of `value`, if [`Engine::create_host_object`] created it.
    pub(crate) fn get_host_captures(&self, value: &Value) -> Option<Vec<Value>> {
        HostObject::<false>::inspect(&self.vm, value, |object| Some(object.captures.to_vec()))
    }

    /// Calls `function`, and throws a `TypeError` if it is not one.
    pub(crate) fn call(&self, function: &Value, this: &Value, arguments: &[Value]) -> JsResult<Value> {
        let function = Function::from_value(function.clone())?;
        let mut call = Args::new(self.ctx().clone(), arguments.len());
        call.this(this.clone())?;
        call.push_args(arguments.iter().cloned())?;
        call.apply(&function)
    }

    /// Calls the method `name` of `object`. Returns `undefined` if there is no such method.
    pub(crate) fn call_method(
        &self,
        object: &Object,
        name: impl IntoAtom<'static>,
        arguments: &[Value],
    ) -> JsResult<Value> {
        let method: Value = object.get(name)?;
        if method.is_function() {
            self.call(&method, object, arguments)
        } else {
            Ok(self.undefined())
        }
    }

    /// Defines a property of `object` whose value `initialize` computes when it is first read.
    ///
    /// It is an accessor until it is read or assigned, and then a data property.
    pub(crate) fn define_lazy_property<T: IntoJs<'static>>(
        &self,
        object: &Object,
        name: &'static str,
        attributes: Attributes,
        initialize: impl Fn(&Engine) -> JsResult<T> + 'static,
    ) -> JsResult<()> {
        let initialize: Initializer = Box::new(move |engine| engine.to_value(initialize(engine)?));
        let property = Rc::new(LazyProperty {
            name,
            attributes,
            initialize,
        });
        let accessor = self.create_closure(access_lazy_property, &[object.as_value().clone()], Some(property))?;
        object.define_accessor(name, &accessor, &accessor, attributes)
    }

    /// Creates an empty object on which reading a missing property aborts the run, as `name.property` is not modelled.
    pub(crate) fn create_strict_namespace(&self, name: &str) -> JsResult<Object> {
        let handler = Object::new_proto(self.ctx().clone(), None)?;
        handler.set(
            "get",
            self.create_closure(get_strict_property, &[self.to_value(name)?], None)?,
        )?;
        let proxy_class = rquickjs::function::Constructor::from_value(self.get_intrinsic("Proxy")?.into_value())?;
        let prototype: Object = proxy_class.construct((self.create_object()?, handler))?;
        Object::new_proto(self.ctx().clone(), Some(&prototype))
    }
}

/// Serves as both the getter and the setter.
fn access_lazy_property(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let property: &LazyProperty = arguments.data();
    let owner = Object::from_value(arguments.captures[0].clone())?;
    if let Some(value) = arguments.values.first() {
        let receiver = arguments.this.as_object().unwrap_or(&owner);
        receiver.define_value(property.name, value.clone(), property.attributes)?;
        return Ok(engine.undefined());
    }
    let value = (property.initialize)(engine)?;
    owner.define_value(property.name, value.clone(), property.attributes)?;
    Ok(value)
}

/// The `get` trap of a strict namespace's prototype.
fn get_strict_property(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let target = Object::from_value(arguments.get(0).clone())?;
    let key = arguments.get(1);
    if let Some(name) = key.as_text()
        && !PROBED_NAMES.contains(&name.as_str())
        && !target.contains_key(key.clone())?
    {
        let namespace = arguments.captures[0].to_text()?;
        return Err(engine.abort_unsupported(&format!("{namespace}.{name}")));
    }
    target.get(key.clone())
}

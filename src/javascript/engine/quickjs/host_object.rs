//! JavaScript objects that hold Rust data.

use std::any::Any;
use std::rc::Rc;

use rquickjs::class::{ClassKind, JsCell, JsClass, Readable, Trace, Tracer};
use rquickjs::function::{Constructor, Params};
use rquickjs::{Class, JsLifetime};
use smallvec::SmallVec;

use super::{Ctx, JsResult, Object, Value, ValueExt, Vm};
use crate::javascript::engine::{Arguments, Op, call_op};

/// An object with Rust data, which is a function if `IS_CALLABLE`.
pub(in crate::javascript::engine) struct HostObject<const IS_CALLABLE: bool> {
    /// What a call runs.
    pub op: Option<Op>,
    /// JavaScript values that the object keeps alive. The garbage collector traces them.
    pub captures: SmallVec<[Value; 4]>,
    /// Other data. A JavaScript value in here is not traced, so it must not be able to refer to the object.
    pub data: Option<Rc<dyn Any>>,
}

impl<const IS_CALLABLE: bool> HostObject<IS_CALLABLE> {
    pub(crate) fn into_object(self, prototype: Object) -> JsResult<Object> {
        Class::instance_proto(self, prototype).map(Class::into_inner)
    }

    /// Calls `read` with the host object that `value` is, if it is one.
    pub(crate) fn inspect<T>(vm: &Vm, value: &Value, read: impl FnOnce(&Self) -> Option<T>) -> Option<T> {
        // For an object of another class, `as_class` would create and discard an error.
        if value.class_id() != vm.host_class_ids[usize::from(IS_CALLABLE)] {
            return None;
        }
        read(&value.as_object()?.as_class::<Self>()?.borrow())
    }

    /// Returns the id under which rquickjs has registered this kind of object.
    pub(super) fn find_class_id(ctx: &Ctx) -> JsResult<u32> {
        let sample = Self {
            op: None,
            captures: SmallVec::new(),
            data: None,
        };
        Ok(sample.into_object(ctx.globals())?.class_id())
    }
}

// SAFETY: the type has no lifetime parameter to change.
unsafe impl<const IS_CALLABLE: bool> JsLifetime<'static> for HostObject<IS_CALLABLE> {
    type Changed<'to> = HostObject<IS_CALLABLE>;
}

impl<const IS_CALLABLE: bool> Trace<'static> for HostObject<IS_CALLABLE> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'static>) {
        for value in &self.captures {
            value.trace(tracer);
        }
    }
}

impl<const IS_CALLABLE: bool> JsClass<'static> for HostObject<IS_CALLABLE> {
    const NAME: &'static str = "Object";
    const KIND: ClassKind = if IS_CALLABLE {
        ClassKind::Callable
    } else {
        ClassKind::Plain
    };
    type Mutable = Readable;

    fn constructor(_: &Ctx) -> JsResult<Option<Constructor<'static>>> {
        Ok(None)
    }

    fn call<'a>(this: &JsCell<'static, Self>, params: Params<'a, 'static>) -> JsResult<Value> {
        let function = this.borrow();
        let values: SmallVec<[Value; 4]> = (0..params.len()).filter_map(|index| params.arg(index)).collect();
        let arguments = Arguments {
            this: &params.this(),
            values: &values,
            captures: &function.captures,
            data: function.data.as_deref(),
            undefined: &Value::new_undefined(params.ctx().clone()),
        };
        call_op(function.op.expect("a callable host object has an op"), arguments)
    }
}

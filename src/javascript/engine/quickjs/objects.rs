//! Operations on values that rquickjs lacks. Those that only inspect a value never run the program's code.

use std::mem::MaybeUninit;

use rquickjs::promise::PromiseState;
use rquickjs::{Coerced, IntoAtom, IntoJs, qjs};

use super::{JsError, JsResult, Object, Value, take_value};

/// The attributes of a property that [`ObjectExt`] defines. It is always configurable and, if data, writable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attributes {
    Enumerable,
    NonEnumerable,
}

/// A property descriptor.
pub(crate) struct OwnProperty {
    /// `None` for an accessor.
    pub value: Option<Value>,
    pub getter: Value,
    pub setter: Value,
    pub is_enumerable: bool,
    pub is_writable: bool,
}

pub(crate) trait ObjectExt {
    /// Returns the descriptor of an own property. A proxy has none, so that no trap runs.
    fn get_own_property(&self, key: impl IntoAtom<'static>) -> JsResult<Option<OwnProperty>>;

    /// Returns the value of an own data property.
    fn get_own_value(&self, key: impl IntoAtom<'static>) -> Option<Value> {
        self.get_own_property(key).ok()??.value
    }

    /// Defines a data property, without calling a setter.
    fn define_value(
        &self,
        key: impl IntoAtom<'static>,
        value: impl IntoJs<'static>,
        attributes: Attributes,
    ) -> JsResult<()>;

    fn define_accessor(
        &self,
        key: impl IntoAtom<'static>,
        getter: &Value,
        setter: &Value,
        attributes: Attributes,
    ) -> JsResult<()>;

    /// Defines an enumerable data property.
    fn define_property(&self, key: impl IntoAtom<'static>, value: impl IntoJs<'static>) -> JsResult<()> {
        self.define_value(key, value, Attributes::Enumerable)
    }

    /// Defines a non-enumerable data property.
    fn define_non_enumerable(&self, key: impl IntoAtom<'static>, value: impl IntoJs<'static>) -> JsResult<()> {
        self.define_value(key, value, Attributes::NonEnumerable)
    }

    /// Returns the innermost target if the object is a proxy, and otherwise the object. Fails if it is revoked.
    fn unwrap_proxy(&self) -> JsResult<Object>;

    /// Lists the object's prototypes, nearest first, with each proxy replaced by its target.
    fn list_prototypes(&self) -> Vec<Object>;
}

impl ObjectExt for Object {
    fn get_own_property(&self, key: impl IntoAtom<'static>) -> JsResult<Option<OwnProperty>> {
        if self.is_proxy() {
            return Ok(None);
        }
        let ctx = self.ctx();
        let mut descriptor = MaybeUninit::<qjs::JSPropertyDescriptor>::uninit();
        // SAFETY: if the property exists, QuickJS fills in `descriptor` with three owned values.
        let status = with_atom(self, key, |raw_ctx, atom| unsafe {
            qjs::JS_GetOwnProperty(raw_ctx, descriptor.as_mut_ptr(), self.as_raw(), atom)
        })?;
        if status == 0 {
            return Ok(None);
        }
        // SAFETY: the property exists.
        unsafe {
            let descriptor = descriptor.assume_init();
            let has_flag = |flag: u32| descriptor.flags & flag as i32 != 0;
            let value = Value::from_raw(ctx.clone(), descriptor.value);
            Ok(Some(OwnProperty {
                value: if has_flag(qjs::JS_PROP_GETSET) {
                    None
                } else {
                    Some(value)
                },
                getter: Value::from_raw(ctx.clone(), descriptor.getter),
                setter: Value::from_raw(ctx.clone(), descriptor.setter),
                is_enumerable: has_flag(qjs::JS_PROP_ENUMERABLE),
                is_writable: has_flag(qjs::JS_PROP_WRITABLE),
            }))
        }
    }

    fn define_value(
        &self,
        key: impl IntoAtom<'static>,
        value: impl IntoJs<'static>,
        attributes: Attributes,
    ) -> JsResult<()> {
        let value = value.into_js(self.ctx())?;
        let flags = get_flags(
            attributes,
            qjs::JS_PROP_HAS_VALUE | qjs::JS_PROP_HAS_WRITABLE | qjs::JS_PROP_WRITABLE,
        );
        // SAFETY: `JS_DefineProperty` borrows its arguments.
        with_atom(self, key, |ctx, atom| unsafe {
            qjs::JS_DefineProperty(
                ctx,
                self.as_raw(),
                atom,
                value.as_raw(),
                qjs::JS_UNDEFINED,
                qjs::JS_UNDEFINED,
                flags,
            )
        })
        .map(drop)
    }

    fn define_accessor(
        &self,
        key: impl IntoAtom<'static>,
        getter: &Value,
        setter: &Value,
        attributes: Attributes,
    ) -> JsResult<()> {
        let flags = get_flags(attributes, qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET);
        // SAFETY: `JS_DefineProperty` borrows its arguments.
        with_atom(self, key, |ctx, atom| unsafe {
            qjs::JS_DefineProperty(
                ctx,
                self.as_raw(),
                atom,
                qjs::JS_UNDEFINED,
                getter.as_raw(),
                setter.as_raw(),
                flags,
            )
        })
        .map(drop)
    }

    fn unwrap_proxy(&self) -> JsResult<Object> {
        let mut object = self.clone();
        while object.is_proxy() {
            let ctx = self.ctx();
            // SAFETY: `object` is borrowed, and its target is returned owned.
            let target = unsafe { take_value(ctx, qjs::JS_GetProxyTarget(ctx.as_raw().as_ptr(), object.as_raw())) }?;
            object = Object::from_value(target)?;
        }
        Ok(object)
    }

    fn list_prototypes(&self) -> Vec<Object> {
        let mut prototypes: Vec<Object> = Vec::new();
        let mut current = self.unwrap_proxy();
        while let Ok(Some(prototype)) = current.as_ref().map(Object::get_prototype) {
            current = prototype.unwrap_proxy();
            match &current {
                // Only a proxy can close a cycle.
                Ok(target) if prototype.is_proxy() && prototypes.contains(target) => break,
                Ok(target) => prototypes.push(target.clone()),
                Err(_) => {}
            }
        }
        if current.is_err() {
            self.ctx().catch();
        }
        prototypes
    }
}

fn get_flags(attributes: Attributes, kind_flags: u32) -> i32 {
    let enumerable = if attributes == Attributes::Enumerable {
        qjs::JS_PROP_ENUMERABLE
    } else {
        0
    };
    let common = qjs::JS_PROP_HAS_ENUMERABLE | qjs::JS_PROP_HAS_CONFIGURABLE | qjs::JS_PROP_CONFIGURABLE;
    (kind_flags | enumerable | common) as i32
}

/// Calls `operation` with the atom of `key`. A negative result means an exception.
fn with_atom(
    object: &Object,
    key: impl IntoAtom<'static>,
    operation: impl FnOnce(*mut qjs::JSContext, qjs::JSAtom) -> i32,
) -> JsResult<i32> {
    let key = key.into_atom(object.ctx())?.to_value()?;
    let ctx = object.ctx().as_raw().as_ptr();
    // SAFETY: `key` is borrowed, and the atom is freed once.
    let status = unsafe {
        let atom = qjs::JS_ValueToAtom(ctx, key.as_raw());
        let status = operation(ctx, atom);
        qjs::JS_FreeAtom(ctx, atom);
        status
    };
    if status < 0 {
        Err(JsError::Exception)
    } else {
        Ok(status)
    }
}

pub(crate) trait ValueExt {
    /// Returns QuickJS's id of the object's built-in class, such as that of `Map`.
    fn class_id(&self) -> u32;
    /// Returns the name of the object's built-in class, such as `Number` for a boxed number.
    fn get_builtin_class_name(&self) -> String;
    fn is_map(&self) -> bool;
    fn is_set(&self) -> bool;
    fn is_date(&self) -> bool;
    fn is_regexp(&self) -> bool;
    fn is_weak_collection(&self) -> bool;
    fn is_any_typed_array(&self) -> bool;
    fn is_nullish(&self) -> bool;
    /// Returns the number of UTF-16 code units of a string, without copying it.
    fn get_string_length(&self) -> Option<u64>;
    /// Returns the value or the reason of a settled promise, without marking it as handled.
    fn get_promise_result(&self) -> Option<Value>;
    /// Copies at most `max_length` bytes of a `Uint8Array` or an `ArrayBuffer`.
    fn copy_bytes(&self, max_length: usize) -> Option<Vec<u8>>;
    /// Returns the text of a string, with each lone surrogate replaced by U+FFFD.
    fn as_text(&self) -> Option<String>;
    /// `String(value)`
    fn to_text(&self) -> JsResult<String>;
    /// `+value`
    fn to_number(&self) -> JsResult<f64>;
    /// `Boolean(value)`
    fn is_truthy(&self) -> bool;
    /// `typeof value`
    fn type_of_operator(&self) -> &'static str;
}

// SAFETY, for each block below: the function only reads the value, which `self` keeps alive.
impl ValueExt for Value {
    fn class_id(&self) -> u32 {
        unsafe { qjs::JS_GetClassID(self.as_raw()) }
    }

    fn get_builtin_class_name(&self) -> String {
        let ctx = self.ctx().as_raw().as_ptr();
        let name = unsafe {
            let atom = qjs::JS_GetClassName(qjs::JS_GetRuntime(ctx), self.class_id());
            let name = take_value(self.ctx(), qjs::JS_AtomToString(ctx, atom));
            qjs::JS_FreeAtom(ctx, atom);
            name
        };
        name.ok().and_then(|name| name.as_text()).unwrap_or_default()
    }

    fn is_map(&self) -> bool {
        unsafe { qjs::JS_IsMap(self.as_raw()) }
    }

    fn is_set(&self) -> bool {
        unsafe { qjs::JS_IsSet(self.as_raw()) }
    }

    fn is_date(&self) -> bool {
        unsafe { qjs::JS_IsDate(self.as_raw()) }
    }

    fn is_regexp(&self) -> bool {
        unsafe { qjs::JS_IsRegExp(self.as_raw()) }
    }

    fn is_weak_collection(&self) -> bool {
        unsafe { qjs::JS_IsWeakMap(self.as_raw()) || qjs::JS_IsWeakSet(self.as_raw()) }
    }

    fn is_any_typed_array(&self) -> bool {
        unsafe { qjs::JS_GetTypedArrayType(self.as_raw()) >= 0 }
    }

    fn get_promise_result(&self) -> Option<Value> {
        if self.as_promise()?.state() == PromiseState::Pending {
            return None;
        }
        unsafe {
            take_value(
                self.ctx(),
                qjs::JS_PromiseResult(self.ctx().as_raw().as_ptr(), self.as_raw()),
            )
        }
        .ok()
    }

    fn get_string_length(&self) -> Option<u64> {
        let mut length = 0;
        // SAFETY: the context and the value are live, and reading a string's `length` runs no code.
        let has_length = self.is_string()
            && unsafe { qjs::JS_GetLength(self.ctx().as_raw().as_ptr(), self.as_raw(), &mut length) } == 0;
        has_length.then_some(length as u64)
    }

    fn is_nullish(&self) -> bool {
        self.is_undefined() || self.is_null()
    }

    fn copy_bytes(&self, max_length: usize) -> Option<Vec<u8>> {
        let object = self.as_object()?;
        // No JavaScript runs before the slice is copied, so the buffer cannot be detached or resized.
        let bytes = unsafe {
            if qjs::JS_GetTypedArrayType(self.as_raw()) == qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_UINT8 as i32 {
                object.ref_typed_array::<u8>().as_bytes()
            } else if qjs::JS_IsArrayBuffer(self.as_raw()) {
                object.ref_array_buffer().as_bytes()
            } else {
                return None;
            }
        };
        let bytes = bytes.unwrap_or_default();
        Some(bytes[..bytes.len().min(max_length)].to_vec())
    }

    fn as_text(&self) -> Option<String> {
        let encoded = self.as_string()?.clone().to_cstring().ok()?;
        let mut text = String::with_capacity(encoded.len());
        for chunk in encoded.as_bytes().utf8_chunks() {
            text += chunk.valid();
            // A lone surrogate is three invalid chunks, of which only the first starts with this byte.
            if chunk.invalid().first() == Some(&0xed) {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Some(text)
    }

    fn to_text(&self) -> JsResult<String> {
        if let Some(symbol) = self.as_symbol() {
            return Ok(format!(
                "Symbol({})",
                symbol.description()?.as_text().unwrap_or_default()
            ));
        }
        let Coerced(string) = self.get::<Coerced<rquickjs::String<'static>>>()?;
        string.as_value().as_text().ok_or(JsError::Exception)
    }

    fn to_number(&self) -> JsResult<f64> {
        self.get::<Coerced<f64>>().map(|Coerced(number)| number)
    }

    fn is_truthy(&self) -> bool {
        self.get::<Coerced<bool>>().is_ok_and(|Coerced(is_truthy)| is_truthy)
    }

    fn type_of_operator(&self) -> &'static str {
        match self {
            value if value.is_undefined() => "undefined",
            value if value.is_bool() => "boolean",
            value if value.is_number() => "number",
            value if value.is_string() => "string",
            value if value.is_symbol() => "symbol",
            value if value.is_big_int() => "bigint",
            value if value.is_function() => "function",
            _ => "object",
        }
    }
}

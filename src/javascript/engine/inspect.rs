//! Describes QuickJS's values to the formatter.

use indexmap::IndexSet;
use rquickjs::Filter;
use rquickjs::promise::PromiseState;

use super::quickjs::{HostObject, OwnProperty};
use super::{Arguments, Engine, JsResult, Object, ObjectExt, Value, ValueExt, promises};
use crate::base::diagnostic::Diagnostic;
use crate::base::{DiagnosticCode, cost};
use crate::semantics::errors::ValueSummary;
use crate::semantics::inspect::{
    self, InspectOptions, MAX_BUFFER_BYTES, ObjectKind, ObjectShape, PropertyKey, PropertyValue, Shape, ValueSource,
};

/// The options of `util.inspect` that are not modelled.
const UNSUPPORTED_OPTIONS: &[&str] = &[
    "showHidden",
    "colors",
    "sorted",
    "getters",
    "showProxy",
    "numericSeparator",
];
/// A custom inspect method that keeps returning new objects with such a method is cut off after this many.
const MAX_CUSTOM_INSPECT_CHAIN: usize = 100;

impl Engine {
    /// Returns the line that `console.log(...values)` prints, without its newline.
    pub(crate) fn format_arguments(&self, values: &[Value]) -> JsResult<String> {
        Inspector::run(self, |inspector| inspect::format_arguments(inspector, values))
    }

    /// `util.inspect(value, options)`
    pub(crate) fn inspect_value(&self, value: &Value, options: InspectOptions) -> JsResult<String> {
        Inspector::run(self, |inspector| inspect::inspect_value(inspector, value, options))
    }

    /// Describes `value` for an error message.
    pub(crate) fn summarize_value(&self, value: &Value) -> ValueSummary {
        match describe_primitive(value) {
            Some(Shape::Null) => ValueSummary::Null,
            Some(Shape::Bool(boolean)) => ValueSummary::Boolean(boolean),
            Some(Shape::Number(number)) => ValueSummary::Number(number),
            Some(Shape::BigInt(digits)) => ValueSummary::BigInt(digits),
            Some(Shape::String(text)) => ValueSummary::String(text),
            Some(Shape::Symbol(description)) => ValueSummary::Symbol(description),
            Some(_) => ValueSummary::Undefined,
            None if value.is_function() => ValueSummary::Function(get_function_name(value)),
            None => match value.as_object().and_then(get_class_name) {
                Some(class_name) => ValueSummary::Instance(class_name),
                None => {
                    let text = self
                        .inspect_value(value, InspectOptions::default())
                        .map_err(|_| self.ctx().catch());
                    ValueSummary::NullPrototype(text.unwrap_or_default())
                }
            },
        }
    }

    /// Returns whether `value` is a function that has JavaScript source.
    fn is_script_function(&self, value: &Value) -> bool {
        let is_host_function = HostObject::<true>::inspect(&self.vm, value, |_| Some(())).is_some();
        value.is_function() && !is_host_function && value.class_id() != self.function_prototype.class_id()
    }
}

/// Returns whether the `toString` of `object` is that of `Date`, which is built in although it has JavaScript source.
fn inherits_date_to_string(object: &Object) -> bool {
    std::iter::successors(Some(object.clone()), Object::get_prototype)
        .find(|owner| owner.is_proxy() || owner.get_own_value("toString").is_some())
        .and_then(|owner| {
            owner
                .get_own_value("constructor")?
                .as_object()?
                .get_own_value("name")?
                .as_text()
        })
        .is_some_and(|class_name| class_name == "Date")
}

/// `util.inspect(value, options)`, or the older `util.inspect(value, showHidden, depth)`.
pub(crate) fn inspect_op(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    for name in UNSUPPORTED_OPTIONS {
        if arguments.get_option(1, name)?.is_truthy() {
            return Err(engine.abort_unsupported(name));
        }
    }
    let mut options = InspectOptions::default();
    let limits = [
        ("depth", &mut options.max_depth),
        ("maxArrayLength", &mut options.max_items),
        ("breakLength", &mut options.line_width),
        ("compact", &mut options.compact_levels),
    ];
    for (name, limit) in limits {
        let is_positional = name == "depth" && !arguments.get(1).is_object();
        let value = if is_positional {
            arguments.get(2).clone()
        } else {
            arguments.get_option(1, name)?
        };
        if value.as_bool() == Some(true) {
            return Err(engine.abort_unsupported(&format!("{name}: true")));
        } else if value.is_null() {
            *limit = usize::MAX;
        } else if !value.is_undefined() {
            *limit = value.to_number()? as usize;
        }
    }
    engine.to_value(engine.inspect_value(arguments.get(0), options)?)
}

/// Returns the name of the nearest constructor on the prototype chain of `object`.
fn get_class_name(object: &Object) -> Option<String> {
    let constructors = object
        .list_prototypes()
        .into_iter()
        .filter_map(|prototype| prototype.get_own_value("constructor"));
    constructors
        .map(|constructor| get_function_name(&constructor))
        .find(|name| !name.is_empty())
}

fn get_function_name(function: &Value) -> String {
    let name = function.as_object().and_then(|function| function.get_own_value("name"));
    name.and_then(|name| name.as_text()).unwrap_or_default()
}

/// Returns `None` for an object.
fn describe_primitive(value: &Value) -> Option<Shape<Value>> {
    Some(match value.type_of_operator() {
        "undefined" => Shape::Undefined,
        "boolean" => Shape::Bool(value.is_truthy()),
        "number" => Shape::Number(value.as_number()?),
        "bigint" => Shape::BigInt(value.to_text().unwrap_or_default()),
        "string" => Shape::String(value.as_text().unwrap_or_default()),
        "symbol" => Shape::Symbol(get_symbol_description(value)),
        _ if value.is_null() => Shape::Null,
        _ => return None,
    })
}

fn get_symbol_description(symbol: &Value) -> String {
    let description = symbol.as_symbol().and_then(|symbol| symbol.description().ok());
    description
        .and_then(|description| description.as_text())
        .unwrap_or_default()
}

fn describe_property(property: OwnProperty) -> PropertyValue<Value> {
    match property.value {
        Some(value) => PropertyValue::Value(value),
        None => PropertyValue::Accessor {
            has_getter: property.getter.is_function(),
            has_setter: property.setter.is_function(),
        },
    }
}

/// Returns the array index that the property `key` names, if it names one.
fn parse_array_index(key: &Value) -> Option<usize> {
    if let Some(index) = key.as_number() {
        return Some(index as usize);
    }
    let text = key.as_text()?;
    text.parse::<u32>()
        .ok()
        .filter(|index| index.to_string() == text)
        .map(|index| index as usize)
}

struct Inspector<'a> {
    engine: &'a Engine,
    /// The index of an object is its id.
    visited: IndexSet<Object>,
    /// The first value that the program's own code threw. No more of its code runs after that.
    exception: Option<Value>,
}

impl<'a> Inspector<'a> {
    fn run(engine: &'a Engine, format: impl FnOnce(&mut Inspector<'a>) -> String) -> JsResult<String> {
        let mut inspector = Inspector {
            engine,
            visited: IndexSet::new(),
            exception: None,
        };
        let text = format(&mut inspector);
        match inspector.exception {
            Some(exception) => Err(engine.ctx().throw(exception)),
            None => Ok(text),
        }
    }

    /// Runs `operation` unless an earlier one has thrown, and keeps what it throws.
    fn attempt<T>(&mut self, operation: impl FnOnce(&mut Self) -> JsResult<T>) -> Option<T> {
        if self.exception.is_some() {
            return None;
        }
        let result = operation(self);
        if result.is_err() {
            self.exception = Some(self.engine.ctx().catch());
        }
        result.ok()
    }

    fn describe_object(&mut self, object: &Object, max_items: usize) -> JsResult<Shape<Value>> {
        // Node prints a proxy's target, without running its traps.
        let mut object = object.unwrap_proxy()?;
        for _ in 0..MAX_CUSTOM_INSPECT_CHAIN {
            let Some(replacement) = self.call_custom_inspect(&object, max_items)? else {
                break;
            };
            match replacement.as_object() {
                Some(other) if *other == object => break,
                Some(other) => object = other.unwrap_proxy()?,
                None => return Ok(Shape::Verbatim(replacement.to_text()?)),
            }
        }
        let tag = object
            .get::<_, Value>(self.engine.get_well_known_symbol("toStringTag")?)?
            .as_text();
        // Listing the keys of a typed array would list every index.
        let mut keys = Vec::new();
        if max_items > 0 && !object.is_any_typed_array() {
            keys = object
                .own_keys::<Value>(Filter::new().string().symbol())
                .collect::<JsResult<_>>()?;
        }
        self.engine
            .consume_steps(cost::JS_INSPECT_OBJECT + cost::JS_INSPECT_PROPERTY * keys.len() as u64)?;

        let kind = self.classify_object(&object, &keys, tag.as_deref(), max_items)?;
        let properties = list_properties(&object, &keys, &kind)?;
        let class_name = get_class_name(&object);
        let (id, _) = self.visited.insert_full(object);
        Ok(Shape::Object(ObjectShape {
            id,
            class_name,
            tag,
            kind,
            properties,
        }))
    }

    /// Returns the result of the `util.inspect.custom` method of `object`, if it has one.
    fn call_custom_inspect(&self, object: &Object, max_items: usize) -> JsResult<Option<Value>> {
        let engine = self.engine;
        let method: Value = object.get(engine.get_registered_symbol("nodejs.util.inspect.custom")?)?;
        if max_items == 0 || !method.is_function() {
            return Ok(None);
        }
        let depth = engine.to_value(InspectOptions::default().max_depth)?;
        let inspect = engine.create_function("inspect", inspect_op)?.into_value();
        engine
            .call(&method, object, &[depth, engine.create_object()?.into_value(), inspect])
            .map(Some)
    }

    fn classify_object(
        &self,
        object: &Object,
        keys: &[Value],
        tag: Option<&str>,
        max_items: usize,
    ) -> JsResult<ObjectKind<Value>> {
        let engine = self.engine;
        let error_prototype: Object = engine.get_intrinsic("Error")?.get("prototype")?;
        Ok(if object.is_array() {
            describe_array(object, keys, max_items)?
        } else if object.is_function() {
            self.describe_function(object)?
        } else if object.is_error() || object.list_prototypes().contains(&error_prototype) {
            ObjectKind::Error {
                name: object.get::<_, Value>("name")?.to_text()?,
                summary: engine.get_error_stack(object),
            }
        } else if object.is_promise() {
            match object.get_promise_result() {
                None => ObjectKind::Pending,
                Some(value) if promises::get_state(object) == PromiseState::Resolved => ObjectKind::Fulfilled(value),
                Some(reason) => ObjectKind::Rejected(reason),
            }
        } else if object.is_map() {
            let entries = self.list_entries("Map", object)?;
            ObjectKind::Map {
                size: entries.len(),
                entries,
            }
        } else if object.is_set() {
            let items: Vec<Value> = self
                .list_entries("Set", object)?
                .into_iter()
                .map(|(item, _)| item)
                .collect();
            ObjectKind::Set {
                size: items.len(),
                items,
            }
        } else if object.is_date() {
            let iso_text = engine.call_method(object, "toJSON", &[])?.as_text();
            ObjectKind::Date(iso_text.unwrap_or_else(|| "Invalid Date".into()))
        } else if object.is_regexp() {
            ObjectKind::RegExp(object.as_value().to_text()?)
        } else if object.is_any_typed_array() {
            describe_typed_array(object, max_items)?
        } else if let Some(bytes) = object.copy_bytes(max_items) {
            ObjectKind::ArrayBuffer {
                length: object.get("byteLength")?,
                bytes,
            }
        } else if object.is_weak_collection() {
            ObjectKind::Weak
        } else if matches!(tag, Some("Map Iterator" | "Set Iterator")) {
            let message = "printing an iterator of a Map or a Set is not modelled";
            let diagnostic = Diagnostic::error(DiagnosticCode::UnsupportedApi, engine.get_call_span(), message);
            return Err(engine.abort_with(diagnostic.with_help("spread it into an array first")));
        } else {
            match object.get_builtin_class_name().as_str() {
                "Arguments" => ObjectKind::Arguments,
                "Number" | "String" | "Boolean" | "Symbol" | "BigInt" => {
                    ObjectKind::Boxed(engine.call_method(object, "valueOf", &[])?)
                }
                _ => ObjectKind::Plain,
            }
        })
    }

    fn describe_function(&self, function: &Object) -> JsResult<ObjectKind<Value>> {
        let name = get_function_name(function);
        // Of the functions that have source, only a class has a read-only `prototype`.
        let has_read_only_prototype = function
            .get_own_property("prototype")?
            .is_some_and(|prototype| !prototype.is_writable);
        if !has_read_only_prototype || !self.engine.is_script_function(function) {
            return Ok(ObjectKind::Function { name });
        }
        let extends = function
            .get_prototype()
            .map(|base| get_function_name(&base))
            .filter(|name| !name.is_empty());
        Ok(ObjectKind::Class { name, extends })
    }

    /// Lists the keys and values of `collection`, whose built-in class is `class_name`.
    fn list_entries(&self, class_name: &str, collection: &Object) -> JsResult<Vec<(Value, Value)>> {
        let prototype: Object = self.engine.get_intrinsic(class_name)?.get("prototype")?;
        let iterator = self.engine.call(&prototype.get("entries")?, collection, &[])?;
        let pairs = self
            .engine
            .call_method(&self.engine.get_intrinsic("Array")?, "from", &[iterator])?;
        pairs
            .get::<Vec<Object>>()?
            .iter()
            .map(|pair| Ok((pair.get(0)?, pair.get(1)?)))
            .collect()
    }
}

fn list_properties(
    object: &Object,
    keys: &[Value],
    kind: &ObjectKind<Value>,
) -> JsResult<Vec<(PropertyKey, PropertyValue<Value>)>> {
    let has_items = matches!(kind, ObjectKind::Array { .. } | ObjectKind::Boxed(_));
    let mut properties = Vec::new();
    for key in keys {
        if has_items && parse_array_index(key).is_some() {
            continue;
        }
        if let Some(property) = object
            .get_own_property(key.clone())?
            .filter(|property| property.is_enumerable)
        {
            let key = if key.is_symbol() {
                PropertyKey::Symbol(get_symbol_description(key))
            } else {
                PropertyKey::Name(key.to_text()?)
            };
            properties.push((key, describe_property(property)));
        }
    }
    if matches!(kind, ObjectKind::Error { .. }) {
        for name in ["cause", "errors"] {
            if let Some(property) = object
                .get_own_property(name)?
                .filter(|property| !property.is_enumerable)
            {
                properties.push((PropertyKey::Hidden(name.into()), describe_property(property)));
            }
        }
    }
    Ok(properties)
}

/// `keys` are the own keys of `array`, which start with its indices in ascending order.
fn describe_array(array: &Object, keys: &[Value], max_items: usize) -> JsResult<ObjectKind<Value>> {
    let length = array.get::<_, f64>("length")? as usize;
    let mut items = Vec::new();
    let mut next_index = 0;
    for key in keys.iter().take(max_items) {
        let Some(index) = parse_array_index(key) else { break };
        if index > next_index {
            items.push(PropertyValue::Holes(index - next_index));
        }
        items.extend(array.get_own_property(key.clone())?.map(describe_property));
        next_index = index + 1;
    }
    if length > next_index {
        items.push(PropertyValue::Holes(length - next_index));
    }
    Ok(ObjectKind::Array { length, items })
}

fn describe_typed_array(array: &Object, max_items: usize) -> JsResult<ObjectKind<Value>> {
    let length = array.get::<_, f64>("length")? as usize;
    if get_class_name(array).as_deref() == Some("Buffer") {
        return Ok(ObjectKind::Buffer {
            length,
            bytes: array.copy_bytes(MAX_BUFFER_BYTES).unwrap_or_default(),
        });
    }
    let items = (0..length.min(max_items) as u32).map(|index| array.get(index).map(PropertyValue::Value));
    Ok(ObjectKind::TypedArray {
        length,
        items: items.collect::<JsResult<_>>()?,
    })
}

impl ValueSource for Inspector<'_> {
    type Value = Value;

    fn describe_value(&mut self, value: &Value, max_items: usize) -> Shape<Value> {
        let shape = match value.as_object() {
            Some(object) => self.attempt(|inspector| inspector.describe_object(object, max_items)),
            None => describe_primitive(value),
        };
        shape.unwrap_or(Shape::Undefined)
    }

    fn convert_to_string(&mut self, value: &Value) -> String {
        self.attempt(|_| value.to_text()).unwrap_or_default()
    }

    fn convert_to_json(&mut self, value: &Value) -> String {
        let text = self.attempt(
            |Inspector { engine, .. }| match engine.ctx().json_stringify(value.clone()) {
                Ok(text) => engine.to_value(text)?.to_text(),
                Err(error) => {
                    let exception = engine.catch(error)?;
                    let summary = exception.as_object().map(|error| engine.format_error_summary(error));
                    if summary.is_some_and(|summary| summary.contains("circular structure")) {
                        return Ok("[Circular]".into());
                    }
                    Err(engine.ctx().throw(exception))
                }
            },
        );
        text.unwrap_or_default()
    }

    fn convert_to_number(&mut self, object: &Value) -> f64 {
        self.attempt(|_| object.to_number()).unwrap_or(f64::NAN)
    }

    fn has_custom_to_string(&mut self, value: &Value) -> bool {
        let Some(object) = value.as_object().filter(|object| !object.is_proxy()) else {
            return false;
        };
        // Node goes by the name of the class that has the method, and its list of built-ins lacks `TypedArray`.
        if object.is_any_typed_array() {
            return true;
        }
        let has_script_method = self.attempt(|Inspector { engine, .. }| {
            let to_primitive = object.get(engine.get_well_known_symbol("toPrimitive")?)?;
            let has_script_to_string =
                engine.is_script_function(&object.get("toString")?) && !inherits_date_to_string(object);
            Ok(has_script_to_string || engine.is_script_function(&to_primitive))
        });
        has_script_method.unwrap_or(false)
    }
}

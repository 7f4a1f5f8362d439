//! The description of a guest's values that the formatter reads.

use crate::semantics::number::string_to_number;

/// The number of bytes of a `Buffer` that are printed.
pub(crate) const MAX_BUFFER_BYTES: usize = 50;

/// Gives the formatter access to a guest's values.
pub(crate) trait ValueSource {
    /// The guest's representation of a value.
    type Value: Clone;

    /// Describes the outermost level of `value`. A collection may omit the items after its first `max_items`.
    /// If `max_items` is 0, the caller needs only the kind of an object, and prints none of its contents.
    fn describe_value(&mut self, value: &Self::Value, max_items: usize) -> Shape<Self::Value>;

    /// Returns `String(value)`.
    fn convert_to_string(&mut self, value: &Self::Value) -> String;

    /// Returns `JSON.stringify(value)` for `%j`: `undefined` if it has no JSON form, and `[Circular]` for a cycle.
    fn convert_to_json(&mut self, value: &Self::Value) -> String;

    /// Returns `Number(object)`. It is never called with a primitive.
    fn convert_to_number(&mut self, object: &Self::Value) -> f64 {
        string_to_number(&self.convert_to_string(object))
    }

    /// Returns whether the program defined a `toString` for `object`, which `%s` then calls.
    fn has_custom_to_string(&mut self, _object: &Self::Value) -> bool {
        false
    }
}

/// The outermost level of a value. `V` is the guest's representation of the values inside it.
#[derive(Clone, Debug)]
pub(crate) enum Shape<V> {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    /// The digits, with no `n`.
    BigInt(String),
    String(String),
    /// The symbol's description.
    Symbol(String),
    /// Text that is printed unchanged, at any depth.
    Verbatim(String),
    Object(ObjectShape<V>),
}

/// The outermost level of an object.
#[derive(Clone, Debug)]
pub(crate) struct ObjectShape<V> {
    /// Identifies the object, for the detection of cycles.
    pub id: usize,
    /// The name of its constructor, such as `Array`. `None` if it has no prototype.
    pub class_name: Option<String>,
    /// Its `Symbol.toStringTag`.
    pub tag: Option<String>,
    pub kind: ObjectKind<V>,
    /// Its own enumerable properties, without the items of an array.
    pub properties: Vec<(PropertyKey, PropertyValue<V>)>,
}

impl<V> ObjectShape<V> {
    /// Returns the shape of an object that has no tag and no properties.
    pub(crate) fn new(id: usize, class_name: &str, kind: ObjectKind<V>) -> ObjectShape<V> {
        ObjectShape {
            id,
            class_name: Some(class_name.into()),
            tag: None,
            kind,
            properties: Vec::new(),
        }
    }
}

/// The built-in type of an object, with the internal state that is printed for it.
#[derive(Clone, Debug)]
pub(crate) enum ObjectKind<V> {
    Plain,
    /// `items` may cover fewer indices than `length`.
    Array {
        length: usize,
        items: Vec<PropertyValue<V>>,
    },
    TypedArray {
        length: usize,
        items: Vec<PropertyValue<V>>,
    },
    Arguments,
    Set {
        size: usize,
        items: Vec<V>,
    },
    Map {
        size: usize,
        entries: Vec<(V, V)>,
    },
    /// A `WeakMap` or a `WeakSet`.
    Weak,
    /// The object's class is `Function`, `AsyncFunction` and so on. `name` may be empty.
    Function {
        name: String,
    },
    Class {
        name: String,
        extends: Option<String>,
    },
    /// `name` is the `name` property. `summary` is the stack without its frames, such as `Error: boom`.
    Error {
        name: String,
        summary: String,
    },
    /// A pending promise.
    Pending,
    /// A promise, with its value.
    Fulfilled(V),
    /// A promise, with its reason.
    Rejected(V),
    /// A wrapper such as `new Number(1)`, with its primitive.
    Boxed(V),
    /// The date in ISO form, or `Invalid Date`.
    Date(String),
    RegExp(String),
    /// `bytes` may end after [`MAX_BUFFER_BYTES`].
    Buffer {
        length: usize,
        bytes: Vec<u8>,
    },
    ArrayBuffer {
        length: usize,
        bytes: Vec<u8>,
    },
}

/// The key of a printed property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PropertyKey {
    Name(String),
    /// The symbol's description.
    Symbol(String),
    /// A non-enumerable name that is printed in brackets, such as an error's `cause`.
    Hidden(String),
}

/// The value of a printed property or array item.
#[derive(Clone, Debug)]
pub(crate) enum PropertyValue<V> {
    Value(V),
    Accessor {
        has_getter: bool,
        has_setter: bool,
    },
    /// The number of consecutive missing items in an array.
    Holes(usize),
    /// A number that has no representation as a guest value.
    Number(usize),
}

/// The options of `util.inspect` that affect the text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InspectOptions {
    /// `depth`: the number of levels below the value whose contents are printed.
    pub max_depth: usize,
    /// `maxArrayLength`
    pub max_items: usize,
    /// `breakLength`
    pub line_width: usize,
    /// `compact`: the number of innermost levels that may share a line. With 0, each entry has its own line.
    pub compact_levels: usize,
    /// Whether an array shows its `length`, as it does for `%o`.
    pub shows_length: bool,
}

impl Default for InspectOptions {
    fn default() -> InspectOptions {
        InspectOptions {
            max_depth: 2,
            max_items: 100,
            line_width: 80,
            compact_levels: 3,
            shows_length: false,
        }
    }
}

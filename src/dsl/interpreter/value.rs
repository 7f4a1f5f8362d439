//! NaN-boxed values: a number, or a tag and a 32-bit payload inside a NaN that arithmetic on numbers never produces.

/// The index of an object in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct HeapRef(pub(super) u32);

impl HeapRef {
    /// Refers to no object. An `Option<HeapRef>` would not let a job fit in a heap object.
    pub(super) const NONE: HeapRef = HeapRef(u32::MAX);
}

/// A JavaScript value. `==` compares bits. The reduced alignment lets a heap object fit in 24 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub(super) struct Value(u64);

/// A [`Value`] in a form that can be matched.
#[derive(Clone, Copy, Debug)]
pub(super) enum UnpackedValue {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    /// A string, by its index in the code's table of literals.
    Literal(u32),
    /// A function that needs no object, because it captures nothing and no program can compare two instances.
    Function,
    /// A string in the heap.
    HeapString,
    Object,
    /// A promise's `resolve` function, with the `Object::Resolvers` that it shares with `reject`.
    Resolve(HeapRef),
    /// A promise's `reject` function, with the `Object::Resolvers` that it shares with `resolve`.
    Reject(HeapRef),
}

const CONSTANT_TAG: u32 = 0xfff9_0000;
const LITERAL_TAG: u32 = CONSTANT_TAG + 1;
const FUNCTION_TAG: u32 = CONSTANT_TAG + 2;
// The payload of each of the remaining tags is a `HeapRef`.
const HEAP_STRING_TAG: u32 = CONSTANT_TAG + 3;
const OBJECT_TAG: u32 = CONSTANT_TAG + 4;
const RESOLVE_TAG: u32 = CONSTANT_TAG + 5;
const REJECT_TAG: u32 = CONSTANT_TAG + 6;

impl Value {
    pub(super) const FALSE: Value = Value::from_parts(CONSTANT_TAG, 0);
    pub(super) const TRUE: Value = Value::from_parts(CONSTANT_TAG, 1);
    pub(super) const NULL: Value = Value::from_parts(CONSTANT_TAG, 2);
    pub(super) const UNDEFINED: Value = Value::from_parts(CONSTANT_TAG, 3);
    /// The content of a variable whose declaration has not run. No expression has this value.
    pub(super) const UNINITIALIZED: Value = Value::from_parts(CONSTANT_TAG, 4);

    const fn from_parts(tag: u32, payload: u32) -> Value {
        Value((tag as u64) << 32 | payload as u64)
    }

    fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn payload(self) -> u32 {
        self.0 as u32
    }

    pub(super) fn from_literal_index(index: u32) -> Value {
        Value::from_parts(LITERAL_TAG, index)
    }

    pub(super) fn from_function_index(index: u32) -> Value {
        Value::from_parts(FUNCTION_TAG, index)
    }

    pub(super) fn from_heap_string(string: HeapRef) -> Value {
        Value::from_parts(HEAP_STRING_TAG, string.0)
    }

    /// Returns the `resolve` and `reject` functions that share the `Object::Resolvers` at `resolvers`.
    pub(super) fn create_resolving_functions(resolvers: HeapRef) -> [Value; 2] {
        [
            Value::from_parts(RESOLVE_TAG, resolvers.0),
            Value::from_parts(REJECT_TAG, resolvers.0),
        ]
    }

    /// Wraps a counter or an instruction index, which the machine stores where no program can read it.
    pub(super) fn from_internal_index(index: u32) -> Value {
        Value(index.into())
    }

    /// Unwraps the result of [`Value::from_internal_index`].
    pub(super) fn to_internal_index(self) -> u32 {
        self.payload()
    }

    /// Returns the object of a value that is known to be in the heap.
    pub(super) fn to_heap_ref(self) -> HeapRef {
        HeapRef(self.payload())
    }

    /// Returns the number, or NaN for a value of any other type.
    ///
    /// A fast path can compute with this and test only its result. It must not store a result that is NaN, because
    /// that may still carry an operand's tag.
    #[inline(always)]
    pub(super) fn to_number_or_nan(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// Returns the number if it is an integer from +0 to 2^52 - 1.
    #[inline(always)]
    pub(super) fn as_unsigned_integer(self) -> Option<u64> {
        // Adding 2^52 leaves such an integer in the mantissa, which is much faster than Rust's saturating cast.
        const MANTISSA_RANGE: u64 = 1 << 52;
        let integer = (self.to_number_or_nan() + MANTISSA_RANGE as f64).to_bits() % MANTISSA_RANGE;
        if Value::from(integer as f64) == self {
            Some(integer)
        } else {
            None
        }
    }

    #[inline]
    pub(super) fn as_number(self) -> Option<f64> {
        if self.0 < Value::FALSE.0 {
            Some(f64::from_bits(self.0))
        } else {
            None
        }
    }

    /// Returns the index of a function that has no heap object.
    pub(super) fn as_function_index(self) -> Option<u32> {
        if self.tag() == FUNCTION_TAG {
            Some(self.payload())
        } else {
            None
        }
    }

    pub(super) fn as_object(self) -> Option<HeapRef> {
        if self.tag() == OBJECT_TAG {
            Some(self.to_heap_ref())
        } else {
            None
        }
    }

    /// Returns the heap object that the value keeps alive.
    pub(super) fn referent(self) -> Option<HeapRef> {
        if self.tag() >= HEAP_STRING_TAG {
            Some(self.to_heap_ref())
        } else {
            None
        }
    }

    pub(super) fn is_heap_string(self) -> bool {
        self.tag() == HEAP_STRING_TAG
    }

    pub(super) fn is_string(self) -> bool {
        self.tag() == LITERAL_TAG || self.is_heap_string()
    }

    pub(super) fn is_nullish(self) -> bool {
        self == Value::NULL || self == Value::UNDEFINED
    }

    #[inline]
    pub(super) fn unpack(self) -> UnpackedValue {
        match (self.tag(), self.payload()) {
            (CONSTANT_TAG, boolean @ (0 | 1)) => UnpackedValue::Boolean(boolean == 1),
            (CONSTANT_TAG, 2) => UnpackedValue::Null,
            (CONSTANT_TAG, _) => UnpackedValue::Undefined,
            (LITERAL_TAG, index) => UnpackedValue::Literal(index),
            (FUNCTION_TAG, _) => UnpackedValue::Function,
            (HEAP_STRING_TAG, _) => UnpackedValue::HeapString,
            (OBJECT_TAG, _) => UnpackedValue::Object,
            (RESOLVE_TAG, index) => UnpackedValue::Resolve(HeapRef(index)),
            (REJECT_TAG, index) => UnpackedValue::Reject(HeapRef(index)),
            _ => UnpackedValue::Number(f64::from_bits(self.0)),
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Value {
        Value(number.to_bits())
    }
}

impl From<bool> for Value {
    fn from(boolean: bool) -> Value {
        Value::from_parts(CONSTANT_TAG, boolean.into())
    }
}

impl From<HeapRef> for Value {
    fn from(object: HeapRef) -> Value {
        Value::from_parts(OBJECT_TAG, object.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nan_of_either_sign_is_a_number() {
        for number in [f64::NAN, -f64::NAN, f64::NEG_INFINITY] {
            assert!(Value::from(number).as_number().is_some());
        }
    }

    #[test]
    fn tagged_value_reads_as_nan() {
        let [_, reject] = Value::create_resolving_functions(HeapRef::NONE);
        for value in [Value::FALSE, Value::from_literal_index(0), reject] {
            assert!(value.to_number_or_nan().is_nan());
            assert_eq!(value.as_number(), None);
            assert_eq!(value.as_unsigned_integer(), None);
        }
    }

    #[test]
    fn unsigned_integers_are_recognized_exactly() {
        for integer in [0, 1, u64::from(u32::MAX), (1 << 52) - 1] {
            assert_eq!(Value::from(integer as f64).as_unsigned_integer(), Some(integer));
        }
        for number in [
            -0.0,
            -1.0,
            0.5,
            1e15 + 0.5,
            2f64.powi(52),
            1e300,
            f64::INFINITY,
            f64::NAN,
        ] {
            assert_eq!(Value::from(number).as_unsigned_integer(), None, "{number}");
        }
    }
}

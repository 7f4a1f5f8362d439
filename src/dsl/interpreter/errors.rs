//! The creation of the error objects that V8 and Node throw. [`GuestError`] supplies their text.

use super::machine::{AbruptCompletion, ExecutionResult, Machine};
use super::object::{Object, RecordClass};
use super::value::{UnpackedValue, Value};
use crate::semantics::errors::{ErrorText, GuestError, ValueSummary};
use crate::vfs::FileError;

/// The socket that `pending` fails to connect to.
const MISSING_SOCKET_PATH: &str = "/no/such.sock";
const ENOENT_ERRNO: i32 = -2;

impl Machine<'_> {
    /// Creates an error object with these enumerable `properties`.
    pub(super) fn create_error_record(
        &mut self,
        name: &'static str,
        message: &str,
        properties: Vec<(&'static str, Value)>,
    ) -> Value {
        let message = self.create_string(message);
        self.create_record(RecordClass::Error { name, message }, properties)
    }

    pub(super) fn create_error(&mut self, error: GuestError) -> Value {
        self.create_error_from_text(error.to_text(&self.state.options.profile))
    }

    fn create_error_from_text(&mut self, text: ErrorText) -> Value {
        let mut properties = Vec::new();
        if let Some(code) = text.code {
            properties.push(("code", self.create_string(code)));
        }
        self.create_error_record(text.name, &text.message, properties)
    }

    /// Returns the completion that throws `error` from the current instruction.
    #[cold]
    pub(super) fn throw_error(&mut self, error: GuestError) -> AbruptCompletion {
        self.throw_error_text(error.to_text(&self.state.options.profile))
    }

    /// Returns the completion that throws an error with `text` from the current instruction.
    #[cold]
    pub(super) fn throw_error_text(&mut self, text: ErrorText) -> AbruptCompletion {
        let error = self.create_error_from_text(text);
        self.create_exception(error).into()
    }

    #[cold]
    pub(super) fn throw_uninitialized_variable(&mut self) -> AbruptCompletion {
        let name = &self.code.format_operand(self.site);
        self.throw_error(GuestError::UninitializedVariable { name })
    }

    #[cold]
    pub(super) fn throw_not_iterable(&mut self) -> AbruptCompletion {
        let expression = &self.code.format_operand(self.site);
        self.throw_error(GuestError::ExpressionNotIterable { expression })
    }

    /// Throws because the current instruction's operand, followed by `member_suffix`, is not a function.
    #[cold]
    pub(super) fn throw_not_a_function(&mut self, member_suffix: &str) -> AbruptCompletion {
        let expression = &(self.code.format_operand(self.site) + member_suffix);
        self.throw_error(GuestError::NotAFunction { expression })
    }

    /// Throws because `receiver` has no method `method_name`.
    #[cold]
    pub(super) fn throw_missing_method(&mut self, receiver: Value, method_name: &str) -> AbruptCompletion {
        if receiver.is_nullish() {
            let key = self.create_string(method_name);
            return self.throw_property_of_nullish(receiver, key);
        }
        self.throw_not_a_function(&format!(".{method_name}"))
    }

    /// Throws because the property `key` is read from `object`, which is `null` or `undefined`.
    #[cold]
    pub(super) fn throw_property_of_nullish(&mut self, object: Value, key: Value) -> AbruptCompletion {
        let is_null = object == Value::NULL;
        let is_key_primitive = key.as_object().is_none() && !self.is_function(key);
        match self.format_for_v8(key) {
            Ok(key) => self.throw_error(GuestError::PropertyOfNullish {
                is_null,
                key: &key,
                is_key_primitive,
            }),
            Err(abrupt) => abrupt,
        }
    }

    /// Returns the text that V8 puts in an error message for `value`.
    fn format_for_v8(&mut self, value: Value) -> ExecutionResult<String> {
        if self.is_function(value) || self.is_error(value) {
            return self.convert_to_utf8(value);
        }
        Ok(self.summarize_value(value)?.format_for_v8())
    }

    /// Describes `value` for an error message or an argument check.
    pub(super) fn summarize_value(&mut self, value: Value) -> ExecutionResult<ValueSummary> {
        let summary = match value.unpack() {
            UnpackedValue::Undefined => ValueSummary::Undefined,
            UnpackedValue::Null => ValueSummary::Null,
            UnpackedValue::Boolean(boolean) => ValueSummary::Boolean(boolean),
            UnpackedValue::Number(number) => ValueSummary::Number(number),
            UnpackedValue::Literal(_) | UnpackedValue::HeapString => ValueSummary::String(self.convert_to_utf8(value)?),
            _ if self.is_function(value) => ValueSummary::Function(self.get_function_name(value).into()),
            _ => ValueSummary::Instance(self.get_class_name(value).into()),
        };
        Ok(summary)
    }

    pub(super) fn create_file_error(&mut self, error: &FileError) -> Value {
        let mut string_properties = vec![("code", error.code), ("syscall", error.syscall)];
        if let Some(path) = &error.path {
            string_properties.push(("path", path));
        }
        self.create_system_error(&error.message, error.errno, &string_properties)
    }

    /// Creates the error that `pending` passes to its callback.
    pub(super) fn create_connect_error(&mut self) -> Value {
        let string_properties = [
            ("code", "ENOENT"),
            ("syscall", "connect"),
            ("address", MISSING_SOCKET_PATH),
        ];
        self.create_system_error(
            &format!("connect ENOENT {MISSING_SOCKET_PATH}"),
            ENOENT_ERRNO,
            &string_properties,
        )
    }

    fn create_system_error(&mut self, message: &str, errno: i32, string_properties: &[(&'static str, &str)]) -> Value {
        let mut properties = vec![("errno", f64::from(errno).into())];
        for (name, text) in string_properties {
            properties.push((name, self.create_string(text)));
        }
        self.create_error_record("Error", message, properties)
    }

    pub(super) fn is_error(&self, value: Value) -> bool {
        match self.state.heap.get_object(value) {
            Some(Object::Record(record)) => matches!(record.class, RecordClass::Error { .. }),
            _ => false,
        }
    }

    /// Returns what Node throws for an unhandled rejection: `reason` if it is an error, or else one that quotes it.
    pub(super) fn create_unhandled_rejection_error(&mut self, reason: Value) -> ExecutionResult<Value> {
        if self.is_error(reason) {
            return Ok(reason);
        }
        let reason = &self.format_for_v8(reason)?;
        Ok(self.create_error(GuestError::UnhandledRejection { reason }))
    }
}

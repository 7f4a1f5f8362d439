//! Rewrites the messages of QuickJS's errors to V8's, and finds the token that each is about.

use super::errors::Backtrace;
use super::{Engine, JsResult, Object, ObjectExt, Value, ValueExt};
use crate::base::source::Span;
use crate::javascript::compile::{Site, SiteKind};
use crate::semantics::errors::GuestError;

/// QuickJS's message and V8's, where V8's names nothing.
const FIXED_MESSAGES: &[(&str, &str)] = &[
    (
        "cannot convert symbol to string",
        "Cannot convert a Symbol value to a string",
    ),
    (
        "cannot convert symbol to number",
        "Cannot convert a Symbol value to a number",
    ),
    (
        "cannot convert BigInt to number",
        "Cannot mix BigInt and other types, use explicit conversions",
    ),
    ("cannot convert to object", "Cannot convert undefined or null to object"),
    ("toPrimitive", "Cannot convert object to primitive value"),
    ("empty array", "Reduce of empty array with no initial value"),
    ("cannot invoke a running generator", "Generator is already running"),
    ("circular reference", "Converting circular structure to JSON"),
    (
        "BigInt are forbidden in JSON.stringify",
        "Do not know how to serialize a BigInt",
    ),
    ("BigInt division by zero", "Division by zero"),
    ("invalid array length", "Invalid array length"),
    (
        "invalid 'instanceof' right operand",
        "Right-hand side of 'instanceof' is not an object",
    ),
    ("Date value is NaN", "Invalid time value"),
    (
        "this is not initialized",
        "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
    ),
];

/// What is known about the operation that failed.
struct Failure<'a> {
    engine: &'a Engine,
    backtrace: &'a Backtrace,
    site: Option<Site>,
    /// The operand or last argument of `site`, if its probe stored that.
    operand: Option<Value>,
}

/// A better description of an error.
#[derive(Default)]
struct Rewrite {
    message: Option<String>,
    span: Option<Span>,
}

impl Rewrite {
    fn new(message: impl Into<String>) -> Rewrite {
        Rewrite {
            message: Some(message.into()),
            span: None,
        }
    }
}

impl Engine {
    /// Gives `reason` V8's message if `Promise.any` created it, which QuickJS does without calling the error hook.
    pub(super) fn complete_aggregate_error(&self, reason: &Value) {
        if let Some(error) = reason.as_object().filter(|error| error.is_error())
            && error.get_own_value("errors").is_some()
            && error.get_own_value("message").is_none()
            && self.get_stored_stack(reason).is_none()
        {
            let message = GuestError::AllPromisesRejected.to_text(&self.profile).message;
            if error.define_non_enumerable("message", message).is_err() {
                self.ctx().catch();
            }
        }
    }

    /// Gives the new `error` V8's message, and returns the span at which it arose.
    pub(super) fn adapt_error(&self, error: &Object, backtrace: &Backtrace) -> JsResult<Span> {
        let site = self.find_latest_site();
        let operand = match &site {
            Some(site) if site.stores_operand => Some(self.sites.probe_object.get::<_, Value>("v")?),
            _ => None,
        };
        let call_span = self.get_latest_span();
        let message = error
            .get_own_value("message")
            .and_then(|message| message.as_text())
            .unwrap_or_default();
        let is_constructed = operand
            .as_ref()
            .and_then(Value::as_text)
            .is_some_and(|argument| argument == message);
        let failure = Failure {
            engine: self,
            backtrace,
            site,
            operand,
        };
        let rewrite = if is_constructed {
            Rewrite::default()
        } else {
            failure.rewrite(error, &message)?
        };
        if let Some(message) = rewrite.message {
            error.define_non_enumerable("message", message)?;
        }
        if backtrace.is_in_user_code {
            // The operation is over, so it must not be taken for the cause of a rejection that follows.
            self.set_current_site(0);
        }
        Ok(rewrite.span.unwrap_or(call_span))
    }
}

impl Failure<'_> {
    fn rewrite(&self, error: &Object, message: &str) -> JsResult<Rewrite> {
        if let Some(rewrite) = self.rewrite_by_site(message).or_else(|| self.rewrite_by_name(message)) {
            return Ok(rewrite);
        }
        let rewritten = match message {
            "promise self resolution" => self.format(GuestError::PromiseCycle),
            "string too long" | "invalid string length" => {
                let prototype: Object = self.engine.get_intrinsic("RangeError")?.get("prototype")?;
                error.set_prototype(Some(&prototype))?;
                self.engine.vm.make_catchable(error);
                self.format(GuestError::InvalidStringLength)
            }
            "Maximum call stack size exceeded" => {
                let position = self.backtrace.position.as_ref();
                let span = position.and_then(|position| position.unit.find_repeatable_region(position.offset));
                return Ok(Rewrite { message: None, span });
            }
            _ => match FIXED_MESSAGES.iter().find(|(original, _)| *original == message) {
                Some((_, rewritten)) => rewritten.to_string(),
                None => return Ok(Rewrite::default()),
            },
        };
        Ok(Rewrite {
            message: Some(rewritten),
            span: self.find_last_token(),
        })
    }

    fn format(&self, error: GuestError) -> String {
        error.to_text(&self.engine.profile).message
    }

    /// Returns the token that the user's code evaluated last, if the error arose in an operator rather than a call.
    fn find_last_token(&self) -> Option<Span> {
        let position = self
            .backtrace
            .position
            .as_ref()
            .filter(|_| self.backtrace.is_in_user_code)?;
        Some(position.unit.find_token(position.offset))
    }

    /// Handles the errors for which V8 names the callee or operand, which QuickJS does not know.
    fn rewrite_by_site(&self, message: &str) -> Option<Rewrite> {
        let is_in_user_code = self.backtrace.is_in_user_code;
        let is_not_iterable = message == "value is not iterable" || message.contains("'Symbol.iterator' of");
        let operand = self
            .operand
            .as_ref()
            .map(|operand| self.engine.summarize_value(operand));
        let rewritten = match (&self.site.as_ref()?.kind, message) {
            (SiteKind::Iteration { expression }, _) if is_not_iterable && is_in_user_code => {
                self.format(GuestError::ExpressionNotIterable { expression })
            }
            (SiteKind::AsyncIteration { message }, _) if is_not_iterable && is_in_user_code => message.to_string(),
            (SiteKind::Destructuring { message }, "Cannot convert undefined or null to object") if is_in_user_code => {
                format!("{message} as it is {}.", operand?.format_for_v8())
            }
            (SiteKind::Call { .. }, _) if is_not_iterable => {
                self.format(GuestError::ValueNotIterable { value: &operand? })
            }
            (SiteKind::Call { callee, .. }, "not a function") if is_in_user_code => {
                self.format(GuestError::NotAFunction { expression: callee })
            }
            (SiteKind::Call { callee, .. }, "not a function") if &**callee == "Promise" => {
                let executor = operand.map_or("undefined".into(), |operand| operand.format_for_v8());
                format!("Promise resolver {executor} is not a function")
            }
            (SiteKind::Call { .. }, "not a function") => self.format(GuestError::NotAFunction {
                expression: &operand?.format_for_v8(),
            }),
            (SiteKind::Call { callee, .. }, _) if message.ends_with("not a constructor") && is_in_user_code => {
                format!("{callee} is not a constructor")
            }
            (SiteKind::Call { callee, .. }, "class constructors must be invoked with 'new'") => {
                format!("Class constructor {callee} cannot be invoked without 'new'")
            }
            (SiteKind::Call { callee, .. }, "must be called with new") if &**callee == "Promise" => {
                "Promise constructor cannot be invoked without 'new'".into()
            }
            (SiteKind::Call { callee, .. }, "must be called with new") => {
                format!("Constructor {callee} requires 'new'")
            }
            _ => return None,
        };
        Some(Rewrite::new(rewritten))
    }

    /// Handles the errors whose message names a variable or a property.
    fn rewrite_by_name(&self, message: &str) -> Option<Rewrite> {
        let position = self
            .backtrace
            .position
            .as_ref()
            .filter(|_| self.backtrace.is_in_user_code);
        let find_name = |name: &str| {
            position
                .and_then(|position| position.unit.find_name_near(name, position.offset))
                .or(self.find_last_token())
        };
        if let Some(name) = message.strip_suffix(" is not defined") {
            let span = find_name(name);
            if let (Some(position), Some(span)) = (position, span) {
                self.engine.report_undefined_global(name, position, span);
            }
            return Some(Rewrite { message: None, span });
        }
        if let Some(name) = message
            .strip_suffix(" is not initialized")
            .filter(|name| *name != "this")
        {
            let message = self.format(GuestError::UninitializedVariable { name });
            return Some(Rewrite {
                message: Some(message),
                span: find_name(name),
            });
        }
        if let Some(name) = message
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix("' is read-only"))
        {
            let span = find_name(name);
            let is_property = position.is_none_or(|position| !position.unit.is_variable_at(name, span));
            let message = if is_property {
                format!("Cannot assign to read only property '{name}' of object '#<Object>'")
            } else {
                "Assignment to constant variable.".into()
            };
            return Some(Rewrite {
                message: Some(message),
                span,
            });
        }
        let (verb, rest) = message.strip_prefix("cannot ")?.split_once(" property '")?;
        let (key, object) = rest.rsplit_once("' of ")?;
        let message = match verb {
            "read" => self.format(GuestError::PropertyOfNullish {
                is_null: object == "null",
                key,
                is_key_primitive: true,
            }),
            _ if self.engine.profile.has_legacy_error_messages => format!("Cannot set property '{key}' of {object}"),
            _ => format!("Cannot set properties of {object} (setting '{key}')"),
        };
        Some(Rewrite {
            message: Some(message),
            span: find_name(key),
        })
    }
}

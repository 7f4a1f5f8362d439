//! The operators, with JavaScript's coercions.
//!
//! The fast paths read each operand with [`Value::to_number_or_nan`]. An operand of another type then gives a result
//! that is NaN or unordered, and only such a result takes the general path, [`Machine::apply_binary`].

use std::cmp::Ordering;

use super::machine::{ExecutionResult, Machine};
use super::value::{UnpackedValue, Value};
use crate::base::cost::interpreter as cost;
use crate::dsl::syntax::tree::{BinaryOperator, UnaryOperator};
use crate::semantics::number::string_to_number;

impl Machine<'_> {
    #[inline]
    pub(super) fn is_truthy(&self, value: Value) -> bool {
        match value.unpack() {
            UnpackedValue::Boolean(boolean) => boolean,
            UnpackedValue::Undefined | UnpackedValue::Null => false,
            UnpackedValue::Number(number) => number != 0.0 && !number.is_nan(),
            UnpackedValue::Literal(_) | UnpackedValue::HeapString => self.get_string_length(value) > 0,
            _ => true,
        }
    }

    /// Returns `Number(value)`.
    #[inline(always)]
    pub(super) fn convert_to_number(&mut self, value: Value) -> ExecutionResult<f64> {
        match value.as_number() {
            Some(number) => Ok(number),
            None => self.coerce_to_number(value),
        }
    }

    #[cold]
    fn coerce_to_number(&mut self, value: Value) -> ExecutionResult<f64> {
        let primitive = self.convert_to_primitive(value)?;
        let number = match primitive.unpack() {
            UnpackedValue::Number(number) => number,
            UnpackedValue::Undefined => f64::NAN,
            UnpackedValue::Null => 0.0,
            UnpackedValue::Boolean(boolean) => u8::from(boolean).into(),
            _ => string_to_number(&self.convert_to_utf8(primitive)?),
        };
        Ok(number)
    }

    pub(super) fn apply_unary(&mut self, operator: UnaryOperator, operand: Value) -> ExecutionResult<Value> {
        let result = match operator {
            UnaryOperator::Not => (!self.is_truthy(operand)).into(),
            UnaryOperator::Negate => (-self.convert_to_number(operand)?).into(),
            UnaryOperator::Plus => self.convert_to_number(operand)?.into(),
        };
        Ok(result)
    }

    /// Applies `operator`, which is `+`, `-` or `*`.
    #[inline(always)]
    pub(super) fn apply_arithmetic(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
    ) -> ExecutionResult<Value> {
        let result = apply_to_numbers(operator, left.to_number_or_nan(), right.to_number_or_nan());
        if result.to_number_or_nan().is_nan() {
            std::hint::cold_path();
            return self.apply_binary(operator, left, right);
        }
        Ok(result)
    }

    /// Returns `left % right`.
    #[inline(always)]
    pub(super) fn apply_remainder(&mut self, left: Value, right: Value) -> ExecutionResult<Value> {
        match (left.as_unsigned_integer(), right.as_unsigned_integer()) {
            (Some(dividend), Some(divisor @ 1..)) => Ok(Value::from((dividend % divisor) as f64)),
            _ => self.apply_binary(BinaryOperator::Remainder, left, right),
        }
    }

    /// Returns the result of `operator`, which is `<`, `<=`, `>` or `>=`.
    #[inline(always)]
    pub(super) fn test_relation(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
    ) -> ExecutionResult<bool> {
        let left_number = left.to_number_or_nan();
        let right_number = right.to_number_or_nan();
        if left_number.is_nan() || right_number.is_nan() {
            std::hint::cold_path();
            return Ok(self.apply_binary(operator, left, right)? == Value::TRUE);
        }
        Ok(apply_to_numbers(operator, left_number, right_number) == Value::TRUE)
    }

    /// Returns `left === right`.
    #[inline(always)]
    pub(super) fn is_strictly_equal(&mut self, left: Value, right: Value) -> ExecutionResult<bool> {
        if let Some(number) = left.as_number() {
            return Ok(number == right.to_number_or_nan());
        }
        // No two literals are equal, so only a string in the heap can equal a value with other bits.
        if left.is_heap_string() || right.is_heap_string() {
            return self.is_equal_string(left, right);
        }
        Ok(left == right)
    }

    #[inline(never)]
    fn is_equal_string(&mut self, left: Value, right: Value) -> ExecutionResult<bool> {
        if left == right {
            return Ok(true);
        }
        if !left.is_string() || !right.is_string() || self.get_string_length(left) != self.get_string_length(right) {
            return Ok(false);
        }
        Ok(self.compare_strings(left, right)?.is_eq())
    }

    /// Applies `operator` to operands of any type. `&&` and `||` are compiled to jumps instead.
    #[inline(never)]
    pub(super) fn apply_binary(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
    ) -> ExecutionResult<Value> {
        match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => Ok(apply_to_numbers(operator, left, right)),
            _ => self.apply_with_coercion(operator, left, right),
        }
    }

    #[inline(never)]
    fn apply_with_coercion(&mut self, operator: BinaryOperator, left: Value, right: Value) -> ExecutionResult<Value> {
        use BinaryOperator::*;
        if let Equal | NotEqual = operator {
            let is_equal = self.is_strictly_equal(left, right)?;
            return Ok(Value::from(is_equal == (operator == Equal)));
        }

        let left = self.convert_to_primitive(left)?;
        let right = self.convert_to_primitive(right)?;
        match operator {
            Add if left.is_string() || right.is_string() => {
                let left = self.convert_to_string(left)?;
                let right = self.convert_to_string(right)?;
                self.concatenate_strings(left, right)
            }
            Less | LessOrEqual | Greater | GreaterOrEqual if left.is_string() && right.is_string() => {
                let ordering_sign = self.compare_strings(left, right)? as i8;
                Ok(apply_to_numbers(operator, ordering_sign.into(), 0.0))
            }
            _ => Ok(apply_to_numbers(
                operator,
                self.convert_to_number(left)?,
                self.convert_to_number(right)?,
            )),
        }
    }

    fn compare_strings(&mut self, left: Value, right: Value) -> ExecutionResult<Ordering> {
        self.flatten_string(left)?;
        self.flatten_string(right)?;
        let common_length = self.get_string_length(left).min(self.get_string_length(right));
        self.add_cost_checked(common_length as u64 / cost::SCANNED_UNITS_PER_INSTRUCTION)?;
        Ok(self.get_code_units(left).cmp(self.get_code_units(right)))
    }
}

#[inline(always)]
fn apply_to_numbers(operator: BinaryOperator, left: f64, right: f64) -> Value {
    match operator {
        BinaryOperator::Add => (left + right).into(),
        BinaryOperator::Subtract => (left - right).into(),
        BinaryOperator::Multiply => (left * right).into(),
        BinaryOperator::Divide => (left / right).into(),
        BinaryOperator::Remainder => compute_remainder(left, right).into(),
        BinaryOperator::Equal => (left == right).into(),
        BinaryOperator::NotEqual => (left != right).into(),
        BinaryOperator::Less => (left < right).into(),
        BinaryOperator::LessOrEqual => (left <= right).into(),
        BinaryOperator::Greater => (left > right).into(),
        BinaryOperator::GreaterOrEqual => (left >= right).into(),
        BinaryOperator::And | BinaryOperator::Or => unreachable!("`&&` and `||` are compiled to jumps"),
    }
}

/// Returns `left % right`. For positive integers below 2^63, integer division is many times faster than `fmod`.
fn compute_remainder(left: f64, right: f64) -> f64 {
    let dividend = left as i64;
    let divisor = right as i64;
    let are_integers = dividend as f64 == left && divisor as f64 == right && dividend.max(divisor) < i64::MAX;
    if are_integers && dividend > 0 && divisor > 0 {
        (dividend % divisor) as f64
    } else {
        left % right
    }
}

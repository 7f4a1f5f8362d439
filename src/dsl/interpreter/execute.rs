//! The dispatch loop.

use super::call_stack::Continuation;
use super::instruction::{Instruction, Pc};
use super::machine::{Exception, ExecutionResult, Machine};
use super::object::{Object, RecordClass};
use super::slots::Slot;
use super::value::Value;
use crate::dsl::syntax::tree::BinaryOperator;

impl Machine<'_> {
    /// Executes instructions from `pc` until no frame is left.
    #[inline(always)]
    pub(super) fn run_from(&mut self, pc: Pc) -> ExecutionResult {
        let mut result = self.execute_instructions(pc);
        while let Err(abrupt) = result {
            let handler_pc = self.unwind(abrupt.into_exception()?)?;
            result = self.execute_instructions(handler_pc);
        }
        Ok(())
    }

    /// Executes instructions from `pc` until a jump to `HALT`, or until one completes abruptly.
    #[inline(never)]
    #[rustfmt::skip]
    fn execute_instructions(&mut self, mut pc: Pc) -> ExecutionResult {
        use Instruction::*;
        let instructions = self.code.instructions.as_slice();
        let slots = self.slots;

        while let Some(instruction) = instructions.get(pc as usize) {
            self.site = pc;
            self.add_cost(1);
            pc += 1;
            match *instruction {
                Move { output, input } => slots.set(output, slots.get(input)),
                NewCell { output, input } => slots.set(output, self.allocate(Object::Cell(slots.get(input)))),
                ReadCell { output, cell } => slots.set(output, *self.get_cell(slots.get(cell))),
                WriteCell { cell, input } => *self.get_cell(slots.get(cell)) = slots.get(input),
                CheckInitialized { input } => {
                    if slots.get(input) == Value::UNINITIALIZED {
                        return Err(self.throw_uninitialized_variable());
                    }
                }

                Add { output, left, right } => {
                    slots.set(output, self.apply_arithmetic(BinaryOperator::Add, slots.get(left), slots.get(right))?);
                }
                Subtract { output, left, right } => {
                    let difference = self.apply_arithmetic(BinaryOperator::Subtract, slots.get(left), slots.get(right))?;
                    slots.set(output, difference);
                }
                Multiply { output, left, right } => {
                    let product = self.apply_arithmetic(BinaryOperator::Multiply, slots.get(left), slots.get(right))?;
                    slots.set(output, product);
                }
                Remainder { output, left, right } => {
                    slots.set(output, self.apply_remainder(slots.get(left), slots.get(right))?);
                }
                Binary { operator, output, left, right } => {
                    slots.set(output, self.apply_binary(operator, slots.get(left), slots.get(right))?);
                }
                Unary { operator, output, input } => slots.set(output, self.apply_unary(operator, slots.get(input))?),
                Increment { counter } => slots.set(counter, self.convert_to_number(slots.get(counter))? + 1.0),

                NewList { output, items } => slots.set(output, self.create_list_from_slots(items)),
                GetProperty { output, object, key } => {
                    slots.set(output, self.get_property(slots.get(object), slots.get(key))?);
                }
                GetLength { output, object, key } => {
                    slots.set(output, self.get_length_property(slots.get(object), slots.get(key))?);
                }

                Jump { target } => pc = target,
                JumpIf { is_truthy, input, target } => {
                    if self.is_truthy(slots.get(input)) == is_truthy {
                        pc = target;
                    }
                }
                JumpIfEquality { is_equal, left, right, target } => {
                    if self.is_strictly_equal(slots.get(left), slots.get(right))? == is_equal {
                        pc = target;
                    }
                }
                JumpUnlessLess { left, right, target } => {
                    if !self.test_relation(BinaryOperator::Less, slots.get(left), slots.get(right))? {
                        pc = target;
                    }
                }
                JumpUnlessLessOrEqual { left, right, target } => {
                    if !self.test_relation(BinaryOperator::LessOrEqual, slots.get(left), slots.get(right))? {
                        pc = target;
                    }
                }
                Repeat { target } => {
                    self.count_iteration()?;
                    pc = target;
                }
                RepeatRange { counter, end, target } => {
                    let next_counter = slots.get(counter).to_number_or_nan() + 1.0;
                    if next_counter < slots.get(end).to_number_or_nan() {
                        slots.set(counter, next_counter);
                        self.count_iteration()?;
                        pc = target;
                    }
                }
                StartIteration { iterator, input } => self.start_iteration(iterator, slots.get(input))?,
                NextItem { output, iterator, target } => match self.advance_iterator(iterator) {
                    Some(item) => slots.set(output, item),
                    None => pc = target,
                },

                EnterFinally { return_address, target } => {
                    slots.set(return_address, Value::from_internal_index(pc));
                    pc = target;
                }
                LeaveFinally { return_address } => pc = slots.get(return_address).to_internal_index(),
                Throw { input } => return Err(self.create_exception(slots.get(input)).into()),
                Rethrow { exception } => {
                    let site = slots.get(exception.offset(1)).to_internal_index();
                    return Err(Exception { value: slots.get(exception), site }.into());
                }

                NewClosure { output, function_index } => slots.set(output, self.create_closure(function_index)),
                Call { output, callee, arguments } => {
                    self.count_operation();
                    let continuation = Continuation { pc, result: output };
                    pc = self.enter_function(slots.get(callee), arguments, continuation, Value::UNDEFINED)?;
                }
                Return { input } => pc = self.leave_function(slots.get(input)),
                Await { input, .. } => pc = self.await_value(slots.get(input))?,

                NewPromise { output, executor } => pc = self.construct_promise(output, slots.get(executor))?,
                NewThenable { output, then } => {
                    slots.set(output, self.create_record(RecordClass::Plain, vec![("then", slots.get(then))]));
                }
                AddReaction { output, promise, callback } => match self.as_promise(slots.get(promise)) {
                    Some(promise) => slots.set(output, self.add_reaction(promise, slots.get(callback))),
                    None => {
                        let continuation = Continuation { pc, result: output };
                        pc = self.call_thenable_method(slots.get(promise), slots.get(callback), continuation)?;
                    }
                },
                Schedule { primitive, output, callback, argument } => {
                    slots.set(output, self.schedule_callback(primitive, slots.get(callback), argument)?);
                }
                AddListener { event, output, callback } => {
                    slots.set(output, self.add_listener(event, slots.get(callback)));
                }
                CallBuiltin { builtin, output, argument } => slots.set(output, self.call_builtin(builtin, argument)?),
                Log { arguments } => self.print_line(arguments)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn get_cell(&mut self, cell: Value) -> &mut Value {
        self.state.heap.get_cell(cell.to_heap_ref())
    }

    #[inline(never)]
    fn start_iteration(&mut self, iterator: Slot, iterable: Value) -> ExecutionResult {
        let Some(list) = self.collect_items(iterable)? else {
            return Err(self.throw_not_iterable());
        };
        self.slots.set(iterator, list);
        self.slots.set(iterator.offset(1), Value::from_internal_index(0));
        Ok(())
    }

    #[inline(always)]
    fn advance_iterator(&mut self, iterator: Slot) -> Option<Value> {
        let index = self.slots.get(iterator.offset(1)).to_internal_index();
        self.slots
            .set(iterator.offset(1), Value::from_internal_index(index + 1));
        let list = self.state.heap.get_list(self.slots.get(iterator).to_heap_ref());
        list.get(index as usize).copied()
    }
}

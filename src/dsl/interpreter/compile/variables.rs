//! The storage of variables, and their capture by closures.
//!
//! A variable that can exist only once (at the top level, outside any loop) is a static, which closures use directly.
//! Any other is a local. A closure copies that local, which therefore holds a cell if the value can change later.

use super::{Compiler, is_static};
use crate::dsl::interpreter::code;
use crate::dsl::interpreter::instruction::Instruction;
use crate::dsl::interpreter::slots::Slot;
use crate::dsl::interpreter::value::Value;
use crate::dsl::syntax::tree::{BindingKind, Function, FunctionId, Name};

/// Whether a program can compare two instances of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FunctionIdentity {
    Observable,
    /// The program never gets the function as a value, or there is only one instance.
    Unobservable,
}

impl<'a> Compiler<'a> {
    /// Returns the slot that holds the variable `name`, or its cell.
    pub(super) fn get_variable_slot(&self, name: Name) -> Slot {
        self.binding_slots[name.binding.0 as usize]
    }

    pub(super) fn is_in_cell(&self, name: Name) -> bool {
        let binding = self.tree.binding(name.binding);
        let is_initialized_late =
            binding.may_be_uninitialized || matches!(binding.kind, BindingKind::Let | BindingKind::Function);
        let may_change_after_capture = binding.is_reassigned || is_initialized_late;
        binding.is_captured && may_change_after_capture && !is_static(self.get_variable_slot(name))
    }

    /// Returns the slot that holds the value of the variable `name`, or `None` if that is in a cell.
    pub(super) fn find_direct_slot(&self, name: Name) -> Option<Slot> {
        if self.is_in_cell(name) {
            None
        } else {
            Some(self.get_variable_slot(name))
        }
    }

    /// Creates the variable `name`, uninitialized.
    pub(super) fn declare_variable(&mut self, name: Name) {
        let exists_once = self.function.id == FunctionId::TOP_LEVEL && self.function.loop_index.is_none();
        let slot = if exists_once {
            self.allocate_static(Value::UNINITIALIZED)
        } else {
            self.allocate_locals(1)
        };
        self.binding_slots[name.binding.0 as usize] = slot;

        let uninitialized = self.intern_constant(Value::UNINITIALIZED);
        if self.is_in_cell(name) {
            self.emit_new_cell(name, uninitialized);
        } else if self.tree.binding(name.binding).may_be_uninitialized && !exists_once {
            self.emit_move(slot, uninitialized);
        }
    }

    /// Allocates the locals that a call of `function` fills: the parameters, then the captured variables.
    pub(super) fn declare_inputs(&mut self, function: &Function) {
        for name in &function.parameters {
            let slot = self.allocate_locals(1);
            self.binding_slots[name.binding.0 as usize] = slot;
            if self.is_in_cell(*name) {
                self.emit_new_cell(*name, slot);
            }
        }
        for binding in &function.captures {
            if !is_static(self.binding_slots[binding.0 as usize]) {
                self.binding_slots[binding.0 as usize] = self.allocate_locals(1);
            }
        }
    }

    /// Gives the variable `name` a new cell that holds the value in `input`.
    pub(super) fn emit_new_cell(&mut self, name: Name, input: Slot) {
        let output = self.get_variable_slot(name);
        self.emit(Instruction::NewCell { output, input }, name.span);
    }

    pub(super) fn store_variable(&mut self, name: Name, input: Slot) {
        let slot = self.get_variable_slot(name);
        if self.is_in_cell(name) {
            self.emit(Instruction::WriteCell { cell: slot, input }, name.span);
        } else {
            self.emit_move(slot, input);
        }
    }

    /// Returns a slot that holds the current value of the variable `name`.
    pub(super) fn load_variable(&mut self, name: Name) -> Slot {
        let mut slot = self.get_variable_slot(name);
        if self.is_in_cell(name) {
            let output = self.allocate_locals(1);
            self.emit(Instruction::ReadCell { output, cell: slot }, name.span);
            slot = output;
        }

        let binding = self.tree.binding(name.binding);
        if binding.may_be_uninitialized {
            let check = self.emit(Instruction::CheckInitialized { input: slot }, name.span);
            let text_index = self.add_expression_text(None, binding.name.clone());
            self.set_operand_text(check, text_index);
        }
        slot
    }

    /// Returns a slot that holds an instance of `function` whose `name` property is `name`.
    /// The function's body is compiled later.
    pub(super) fn compile_closure(&mut self, function: &'a Function, name: &str, identity: FunctionIdentity) -> Slot {
        let binding_slots = function
            .captures
            .iter()
            .map(|binding| self.binding_slots[binding.0 as usize]);
        let captured_slots: Vec<Slot> = binding_slots.filter(|slot| !is_static(*slot)).collect();
        let needs_object = !captured_slots.is_empty() || identity == FunctionIdentity::Observable;

        let function_index = function.id.0;
        self.code.functions[function_index as usize] = code::Function {
            name: name.into(),
            span: function.span,
            is_async: function.is_async,
            parameter_count: function.parameters.len() as u32,
            captured_slots,
            ..code::Function::default()
        };
        self.pending_functions.push(function);

        if !needs_object {
            return self.allocate_static(Value::from_function_index(function_index));
        }
        let output = self.allocate_locals(1);
        self.emit(Instruction::NewClosure { output, function_index }, function.span);
        output
    }

    /// Returns a slot that holds an instance of `function`, which is the block of a primitive.
    pub(super) fn compile_callback(&mut self, function: &'a Function) -> Slot {
        self.compile_closure(function, "", FunctionIdentity::Unobservable)
    }
}

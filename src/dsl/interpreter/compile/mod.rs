//! The compiler from the syntax tree to [`Code`], which handles one function at a time.

mod chains;
mod exceptions;
mod expression_text;
mod expressions;
mod loops;
mod operators;
mod statements;
mod variables;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{self, ASCII_LITERALS, Code, Site};
use super::instruction::{Instruction, Pc};
use super::slots::{Slot, SlotRange};
use super::value::Value;
use crate::base::source::{Source, Span};
use crate::dsl::syntax::tree::{Block, Function, FunctionId, Tree};
use crate::dsl::syntax::with_stack;
use crate::event_loop::Origin;
use crate::runtime::Primitive;

/// The provisional index of the first static. The statics follow all locals, whose number is known only at the end.
const PROVISIONAL_STATIC_BASE: u32 = 1 << 31;
/// The target of a forward jump until [`Compiler::patch_jumps`] sets it.
const UNPATCHED: Pc = 0;

/// Compiles the resolved `tree` of `source`.
pub(crate) fn compile(tree: &Tree, source: &Source) -> Arc<Code> {
    let code = Code {
        functions: vec![code::Function::default(); tree.function_count as usize],
        source_text: source.text.clone(),
        ..Code::default()
    };
    let mut compiler = Compiler {
        tree,
        code,
        binding_slots: vec![Slot::DISCARD; tree.bindings.len()],
        statics: Vec::new(),
        constant_slots: FxHashMap::default(),
        literal_slots: FxHashMap::default(),
        pending_functions: Vec::new(),
        function: FunctionContext::new(FunctionId::TOP_LEVEL, Slot(Slot::RESERVED_COUNT)),
    };

    compiler.compile_body(&tree.body, Span::NONE);
    let is_await = |instruction: &Instruction| matches!(instruction, Instruction::Await { .. });
    compiler.code.has_top_level_await = compiler.code.instructions.iter().any(is_await);

    while let Some(function) = compiler.pending_functions.pop() {
        compiler.compile_function(function);
    }
    Arc::new(compiler.link_statics())
}

/// The state of one compilation.
struct Compiler<'a> {
    tree: &'a Tree,
    code: Code,
    /// The slot in which the current function finds each binding, by the binding's id.
    binding_slots: Vec<Slot>,
    /// The initial value of each static.
    statics: Vec<Value>,
    constant_slots: FxHashMap<Value, Slot>,
    literal_slots: FxHashMap<&'a str, Slot>,
    /// The functions whose definitions have been visited, but whose bodies have not been compiled.
    pending_functions: Vec<&'a Function>,
    function: FunctionContext,
}

/// The state of the function that is being compiled.
struct FunctionContext {
    id: FunctionId,
    /// All slots that the function has used so far.
    locals: SlotRange,
    /// The number of `locals` that are in use at this point.
    live_slot_count: u32,
    /// The [`Site::handler_index`] of the next instruction.
    handler_index: Option<u32>,
    /// The [`Site::loop_index`] of the next instruction.
    loop_index: Option<u32>,
    /// The enclosing loops and `try` statements, outermost first.
    jump_scopes: Vec<JumpScope>,
}

/// A statement that `break`, `continue` or `return` may leave, with the jumps that need its addresses.
enum JumpScope {
    Loop {
        break_jumps: Vec<Pc>,
        continue_jumps: Vec<Pc>,
    },
    Finally {
        return_address: Slot,
        /// Holds the function's result while the `finally` block runs.
        pending_result: Slot,
        entry_jumps: Vec<Pc>,
    },
}

impl FunctionContext {
    fn new(id: FunctionId, first_local: Slot) -> FunctionContext {
        FunctionContext {
            id,
            locals: SlotRange {
                first: first_local,
                count: 0,
            },
            live_slot_count: 0,
            handler_index: None,
            loop_index: None,
            jump_scopes: Vec::new(),
        }
    }

    /// Returns the first slot after the function's locals.
    fn end_of_locals(&self) -> Slot {
        self.locals.first.offset(self.locals.count)
    }
}

fn is_static(slot: Slot) -> bool {
    slot.0 >= PROVISIONAL_STATIC_BASE
}

impl<'a> Compiler<'a> {
    fn compile_function(&mut self, function: &'a Function) {
        self.function = FunctionContext::new(function.id, self.function.end_of_locals());
        self.code.functions[function.id.0 as usize].entry_pc = self.next_pc();
        self.declare_inputs(function);

        let body_end = function.body.span.end as usize;
        let closing_brace = Span::new(body_end - 1, body_end);
        self.compile_body(&function.body, closing_brace);
    }

    /// Compiles `body`, followed by an implicit `return` at `return_span`.
    fn compile_body(&mut self, body: &'a Block, return_span: Span) {
        self.compile_block(body);
        let input = self.intern_constant(Value::UNDEFINED);
        self.emit(Instruction::Return { input }, return_span);
        self.code.functions[self.function.id.0 as usize].locals = self.function.locals;
    }

    /// Appends the statics to the locals of the last function, and gives each operand that names one its final index.
    fn link_statics(mut self) -> Code {
        let first_static = self.function.end_of_locals();
        for instruction in &mut self.code.instructions {
            instruction.visit_slots(|slot| {
                if is_static(*slot) {
                    *slot = first_static.offset(slot.0 - PROVISIONAL_STATIC_BASE);
                }
            });
        }

        self.code.initial_slots = vec![Value::UNDEFINED; first_static.0 as usize];
        self.code.initial_slots.extend(self.statics);
        self.code
    }

    fn next_pc(&self) -> Pc {
        self.code.instructions.len() as Pc
    }

    /// Appends an `instruction` that has no scheduling primitive of its own, and returns its index.
    fn emit(&mut self, instruction: Instruction, span: Span) -> Pc {
        self.emit_with_primitive(instruction, Primitive::Reaction, span)
    }

    /// Appends an `instruction` whose callbacks the trace shows as `primitive`, and returns its index.
    fn emit_with_primitive(&mut self, instruction: Instruction, primitive: Primitive, span: Span) -> Pc {
        let pc = self.next_pc();
        self.code.instructions.push(instruction);
        self.code.sites.push(Site {
            origin: Origin { primitive, span },
            handler_index: self.function.handler_index,
            loop_index: self.function.loop_index,
            expression_index: None,
        });
        pc
    }

    fn emit_move(&mut self, output: Slot, input: Slot) {
        if output != input {
            self.emit(Instruction::Move { output, input }, Span::NONE);
        }
    }

    /// Appends a forward jump, and returns its index for [`Compiler::patch_jumps`].
    fn emit_jump(&mut self) -> Pc {
        self.emit(Instruction::Jump { target: UNPATCHED }, Span::NONE)
    }

    /// Sets the target of each of `jumps` to the next instruction.
    fn patch_jumps(&mut self, jumps: impl IntoIterator<Item = Pc>) {
        let next_pc = self.next_pc();
        for jump in jumps {
            match &mut self.code.instructions[jump as usize] {
                Instruction::Jump { target }
                | Instruction::JumpIf { target, .. }
                | Instruction::JumpIfEquality { target, .. }
                | Instruction::JumpUnlessLess { target, .. }
                | Instruction::JumpUnlessLessOrEqual { target, .. }
                | Instruction::NextItem { target, .. }
                | Instruction::EnterFinally { target, .. } => *target = next_pc,
                instruction => unreachable!("{instruction:?} is not a forward jump"),
            }
        }
    }

    /// Allocates `count` consecutive locals until the end of the enclosing [`Compiler::with_slot_scope`], and returns
    /// the first.
    fn allocate_locals(&mut self, count: u32) -> Slot {
        let function = &mut self.function;
        let first = function.locals.first.offset(function.live_slot_count);
        function.live_slot_count += count;
        function.locals.count = function.locals.count.max(function.live_slot_count);
        first
    }

    /// Runs `compile_node` for one level of the tree, and then frees the locals that it allocated.
    fn with_slot_scope<T>(&mut self, compile_node: impl FnOnce(&mut Self) -> T) -> T {
        let live_slot_count = self.function.live_slot_count;
        let result = with_stack(|| compile_node(self));
        self.function.live_slot_count = live_slot_count;
        result
    }

    fn allocate_static(&mut self, initial_value: Value) -> Slot {
        let slot = Slot(PROVISIONAL_STATIC_BASE + self.statics.len() as u32);
        self.statics.push(initial_value);
        slot
    }

    /// Returns the static that holds `value`.
    fn intern_constant(&mut self, value: Value) -> Slot {
        if let Some(slot) = self.constant_slots.get(&value) {
            return *slot;
        }
        let slot = self.allocate_static(value);
        self.constant_slots.insert(value, slot);
        slot
    }

    /// Returns the static that holds the string `text`.
    fn intern_literal(&mut self, text: &'a str) -> Slot {
        if let [ascii_byte] = text.as_bytes() {
            return self.intern_constant(Value::from_literal_index((*ascii_byte).into()));
        }
        if let Some(slot) = self.literal_slots.get(text) {
            return *slot;
        }

        let literal_index = (ASCII_LITERALS.len() + self.code.literals.len()) as u32;
        self.code.literals.push(text.encode_utf16().collect());
        let slot = self.allocate_static(Value::from_literal_index(literal_index));
        self.literal_slots.insert(text, slot);
        slot
    }
}

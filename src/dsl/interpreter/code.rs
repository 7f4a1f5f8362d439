//! A compiled program: its instructions, and the tables that describe them.

use std::sync::Arc;

use super::instruction::{Instruction, Pc};
use super::slots::{Slot, SlotRange};
use super::value::Value;
use crate::base::source::Span;
use crate::dsl::syntax::tree::FunctionId;
use crate::event_loop::Origin;

/// The index of the function that is the program's top level.
pub(super) const TOP_LEVEL_FUNCTION: u32 = FunctionId::TOP_LEVEL.0;

/// The code units of the first 128 literals of every program, which have one ASCII character each.
pub(super) static ASCII_LITERALS: [u16; 128] = {
    let mut code_units = [0; 128];
    let mut index = 0;
    while index < code_units.len() {
        code_units[index] = index as u16;
        index += 1;
    }
    code_units
};

/// A compiled program. Any number of guests may share one.
#[derive(Debug, Default)]
pub(crate) struct Code {
    pub(super) instructions: Vec<Instruction>,
    /// One entry for each of `instructions`.
    pub(super) sites: Vec<Site>,
    /// Indexed by the syntax tree's function ids.
    pub(super) functions: Vec<Function>,
    /// The slots of a new machine.
    pub(super) initial_slots: Vec<Value>,
    /// The string literals that follow [`ASCII_LITERALS`]. No two literals are equal.
    pub(super) literals: Vec<Box<[u16]>>,
    pub(super) exception_handlers: Vec<ExceptionHandler>,
    pub(super) loops: Vec<Loop>,
    pub(super) expression_texts: Vec<ExpressionText>,
    pub(super) source_text: Arc<str>,
    pub(super) has_top_level_await: bool,
}

/// What the machine needs to know about an instruction when it schedules, throws or exceeds a limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    /// The primitive is meaningful only if the instruction schedules something.
    pub(super) origin: Origin,
    /// The target of a throw from the instruction, as an index into [`Code::exception_handlers`].
    pub(super) handler_index: Option<u32>,
    /// The enclosing loop with the highest [`NonTerminationRank`], as an index into [`Code::loops`].
    pub(super) loop_index: Option<u32>,
    /// The operand's text in an error message, as an index into [`Code::expression_texts`].
    pub(super) expression_index: Option<u32>,
}

/// The `catch` or `finally` block of a `try` statement.
#[derive(Clone, Copy, Debug)]
pub(super) struct ExceptionHandler {
    pub(super) target: Pc,
    /// Receives the thrown value. The slot after it receives the site of the throw.
    pub(super) exception: Slot,
}

/// A loop that may be reported as the reason that a run exceeded its step limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loop {
    /// The loop's source text before its body.
    pub(super) header_span: Span,
    pub(super) rank: NonTerminationRank,
}

/// How likely a loop is to be the reason that a program does not terminate, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NonTerminationRank {
    /// `for`
    Counted,
    /// `while condition`
    Conditional,
    /// `while true`
    Unconditional,
}

/// An expression as V8 prints it. Each link of a chain extends its prefix, so a long chain takes linear space.
#[derive(Clone, Debug)]
pub(super) struct ExpressionText {
    /// An index into [`Code::expression_texts`].
    pub(super) prefix_index: Option<u32>,
    pub(super) suffix: String,
}

/// A compiled function.
#[derive(Clone, Debug, Default)]
pub(super) struct Function {
    /// The JavaScript `name`, which may be empty.
    pub(super) name: Arc<str>,
    /// The whole definition.
    pub(super) span: Span,
    pub(super) is_async: bool,
    pub(super) entry_pc: Pc,
    pub(super) parameter_count: u32,
    /// The slots of the enclosing function that a closure copies when it is created.
    pub(super) captured_slots: Vec<Slot>,
    /// The parameters, then the captured values, then the variables and temporaries.
    pub(super) locals: SlotRange,
}

impl Code {
    /// Returns the primitive and the source span of the instruction `site`.
    #[inline]
    pub(super) fn get_origin(&self, site: Pc) -> Origin {
        self.sites[site as usize].origin
    }

    #[inline]
    pub(super) fn get_function(&self, function_index: u32) -> &Function {
        &self.functions[function_index as usize]
    }

    /// Returns the text of the operand of the instruction `site`, as V8 prints it in an error message.
    pub(super) fn format_operand(&self, site: Pc) -> String {
        let mut parts = Vec::new();
        let mut next_index = self.sites[site as usize].expression_index;
        while let Some(index) = next_index {
            let text = &self.expression_texts[index as usize];
            parts.push(text.suffix.as_str());
            next_index = text.prefix_index;
        }
        parts.into_iter().rev().collect()
    }
}

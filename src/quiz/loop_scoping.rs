//! Detects programs whose output depends on whether a `for` loop declares its variable with `var` or with `let`.

use super::misconceptions::simulate_baseline;
use super::output_filter::OutputFilter;
use crate::explain::{LoopKeyword, swap_loop_keyword};
use crate::program::Program;
use crate::trace::OutputLine;

impl LoopKeyword {
    /// Explains the mistake of expecting a loop that is declared with this keyword to behave as with the other.
    pub(super) fn describe_confusion(self) -> &'static str {
        match self {
            LoopKeyword::Var => {
                "That would be the output if the loop declared its variable with `let`. With `var` there is one \
                variable for the whole loop, and a callback reads the value that it has when the callback runs."
            }
            LoopKeyword::Let => {
                "That would be the output if the loop declared its variable with `var`. With `let` each iteration has \
                its own variable, and a callback reads that of the iteration that created it."
            }
        }
    }
}

/// The result of a program after each `for` loop with `original_keyword` is changed to the other keyword.
pub(super) struct ScopingVariant {
    pub(super) original_keyword: LoopKeyword,
    pub(super) output: Vec<OutputLine>,
}

/// Returns the variants of `program` that print as many lines as `baseline_solution`, but other ones.
pub(super) fn find_scoping_variants(program: &Program, baseline_solution: &[String]) -> Vec<ScopingVariant> {
    let mut variants = Vec::new();
    for original_keyword in [LoopKeyword::Var, LoopKeyword::Let] {
        let Some(output) = swap_loop_keyword(program, original_keyword)
            .as_ref()
            .and_then(simulate_baseline)
        else {
            continue;
        };
        let lines: Vec<&str> = OutputFilter::default().select_texts(&output).collect();
        if lines.len() == baseline_solution.len() && lines != baseline_solution {
            variants.push(ScopingVariant {
                original_keyword,
                output,
            });
        }
    }
    variants
}

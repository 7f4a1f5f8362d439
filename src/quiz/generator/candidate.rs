//! Generates one random program from the grammar of a topic.
//!
//! The sequence of calls to the random number generator determines the puzzle of each seed, so it must not change.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::grammar::{IMMEDIATE, StatementKind, TIMEOUT, get_directive, get_required_kinds, list_optional_kinds};
use super::{choose_element, choose_index};
use crate::quiz::Topic;
use crate::runtime::Primitive;

/// The minimum number of lines besides the required ones. With fewer, the small puzzles of a topic often repeat.
const MIN_OPTIONAL_LINE_COUNT: u32 = 2;
const FUNCTION_NAMES: &[&str] = &["load", "save", "send", "parse", "check", "work", "build", "start"];
const REJECTED_PROMISE_SOURCE: &str = "rejected(error(\"boom\"))";
/// Encloses each label in the source until [`finalize_labels`] replaces it.
const LABEL_DELIMITER: char = '\0';

/// An unformatted program, which may still be rejected as a puzzle.
pub(super) struct Candidate {
    pub(super) source_text: String,
    /// The number of `log` statements in `source_text`.
    pub(super) log_count: usize,
}

/// A statement that is chosen but not yet generated.
#[derive(Clone, Copy)]
struct PlannedStatement {
    kind: StatementKind,
    /// The number of lines to print in addition to [`StatementKind::min_line_count`].
    extra_line_count: u32,
}

impl PlannedStatement {
    fn new(kind: StatementKind) -> PlannedStatement {
        PlannedStatement {
            kind,
            extra_line_count: 0,
        }
    }
}

/// The position of a block, which restricts its statement kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockPosition {
    TopLevel,
    Nested,
}

/// The state of the generation of one program.
///
/// A `max_depth` parameter is the number of further levels of callbacks that may nest in the generated statements.
struct ProgramGenerator<'a> {
    rng: &'a mut Rng,
    optional_kinds: Vec<StatementKind>,
    level: u8,
    unused_function_names: Vec<&'static str>,
}

/// Generates a program that has the required statements of `topic`, and the size of `level`.
pub(super) fn generate_candidate(rng: &mut Rng, topic: Topic, level: u8) -> Candidate {
    let mut required_kinds = Vec::new();
    for alternatives in get_required_kinds(topic) {
        required_kinds.push(choose_element(rng, alternatives));
    }
    let min_line_count = count_min_lines(&required_kinds) + MIN_OPTIONAL_LINE_COUNT;
    let line_count = rng.u32(get_line_count_range(level)).max(min_line_count);
    let max_depth = if level <= 3 { 1 } else { 2 };

    let mut generator = ProgramGenerator {
        rng,
        optional_kinds: list_optional_kinds(topic, level),
        level,
        unused_function_names: FUNCTION_NAMES.to_vec(),
    };
    let statements = generator.generate_block(&required_kinds, line_count, max_depth, BlockPosition::TopLevel);
    let source_text = format!("{}\n{}\n", get_directive(topic), statements.join("\n"));
    finalize_labels(&source_text, rng)
}

/// Returns the range of the number of output lines at `level`.
fn get_line_count_range(level: u8) -> RangeInclusive<u32> {
    match level {
        1 => 4..=6,
        2 => 5..=7,
        3 => 6..=8,
        4 => 8..=9,
        _ => 9..=11,
    }
}

fn count_min_lines(kinds: &[StatementKind]) -> u32 {
    kinds.iter().map(|kind| kind.min_line_count()).sum()
}

impl ProgramGenerator<'_> {
    /// Generates statements that include `required_kinds` and print about `line_count` lines, in a random order.
    fn generate_block(
        &mut self,
        required_kinds: &[StatementKind],
        line_count: u32,
        max_depth: u32,
        position: BlockPosition,
    ) -> Vec<String> {
        let mut plan = self.plan_block(required_kinds, line_count, max_depth, position);
        plan.sort_by_cached_key(|_| self.rng.u32(..));
        // The order of two consecutive `log` statements is trivial.
        plan.dedup_by(|next, previous| previous.kind == StatementKind::Log && next.kind == StatementKind::Log);

        let nested_max_depth = max_depth.saturating_sub(1);
        let mut statements = Vec::new();
        for planned_statement in plan {
            statements.push(self.generate_statement(planned_statement, nested_max_depth));
        }
        statements
    }

    /// Distributes `line_count` lines over `required_kinds`, additional statements, and the bodies of both.
    fn plan_block(
        &mut self,
        required_kinds: &[StatementKind],
        line_count: u32,
        max_depth: u32,
        position: BlockPosition,
    ) -> Vec<PlannedStatement> {
        let nesting_probability_tenths = 2 + self.level.min(4);
        let mut plan: Vec<PlannedStatement> = required_kinds.iter().copied().map(PlannedStatement::new).collect();
        let mut remaining_line_count = line_count.saturating_sub(count_min_lines(required_kinds));
        while remaining_line_count > 0 {
            let allowed_kinds = self.list_allowed_kinds(&plan, remaining_line_count, position);
            let parent_indices: Vec<usize> = (0..plan.len()).filter(|index| plan[*index].kind.has_body()).collect();
            let can_nest = max_depth > 0 && !parent_indices.is_empty();
            if can_nest && (allowed_kinds.is_empty() || self.rng.u8(..10) < nesting_probability_tenths) {
                let parent_index = choose_element(self.rng, &parent_indices);
                plan[parent_index].extra_line_count += 1;
                remaining_line_count -= 1;
            } else if allowed_kinds.is_empty() {
                break;
            } else {
                let kind = choose_element(self.rng, &allowed_kinds);
                plan.push(PlannedStatement::new(kind));
                remaining_line_count -= kind.min_line_count();
            }
        }
        plan
    }

    /// Returns the optional kinds that can be added to `plan` and need at most `max_line_count` lines.
    fn list_allowed_kinds(
        &self,
        plan: &[PlannedStatement],
        max_line_count: u32,
        position: BlockPosition,
    ) -> Vec<StatementKind> {
        let mut allowed_kinds = self.optional_kinds.clone();
        allowed_kinds.retain(|kind| {
            let planned_count = plan.iter().filter(|statement| statement.kind == *kind).count();
            kind.min_line_count() <= max_line_count
                && (position == BlockPosition::TopLevel || kind.can_be_nested())
                && planned_count < kind.max_count_per_block()
        });
        allowed_kinds
    }

    /// Generates a `log` of `label` and callbacks that print `extra_line_count` lines. The `log` is usually first.
    fn generate_body(&mut self, label: &str, extra_line_count: u32, max_depth: u32) -> Vec<String> {
        let mut statements = self.generate_block(&[], extra_line_count, max_depth, BlockPosition::Nested);
        if self.rng.u8(..4) == 0 {
            statements.push(format_log(label));
        } else {
            statements.insert(0, format_log(label));
        }
        statements
    }

    /// Generates a body with [`Self::generate_body`], and encloses it in braces.
    fn generate_callback(&mut self, label: &str, extra_line_count: u32, max_depth: u32) -> String {
        format_block(&self.generate_body(label, extra_line_count, max_depth))
    }

    fn take_function_name(&mut self) -> &'static str {
        let index = choose_index(self.rng, self.unused_function_names.len());
        self.unused_function_names.swap_remove(index)
    }

    fn generate_statement(&mut self, statement: PlannedStatement, max_depth: u32) -> String {
        let extra_line_count = statement.extra_line_count;
        match statement.kind {
            StatementKind::Log => format_log("script"),
            StatementKind::SyncCall => {
                let name = self.take_function_name();
                let body = self.generate_callback(name, extra_line_count, max_depth);
                format!("\nfn {name}() {body}\n{name}()\n")
            }
            StatementKind::Callback(primitive) => {
                let keyword = primitive.info().keyword;
                let label = match primitive {
                    Primitive::PostMessage => "message",
                    _ => keyword,
                };
                let delay = if primitive == Primitive::Timeout { " 0" } else { "" };
                let callback = self.generate_callback(label, extra_line_count, max_depth);
                format!("{keyword}{delay} {callback}")
            }
            StatementKind::LongTimeout => {
                let delay_ms = choose_element(self.rng, &[50, 100, 200]);
                let callback = self.generate_callback("timeout", extra_line_count, max_depth);
                format!("timeout {delay_ms} {callback}")
            }
            StatementKind::PromiseExecutor => self.generate_promise_executor(extra_line_count, max_depth),
            StatementKind::PromiseChain => self.generate_promise_chain(extra_line_count, max_depth),
            StatementKind::PromiseAdoption => {
                let callback = format_block(&[format_log("promise"), "return resolved()".into()]);
                format!("promise {callback}{}", format_reaction("then"))
            }
            StatementKind::CaughtRejection => self.generate_caught_rejection(),
            StatementKind::AsyncCall => self.generate_async_call(extra_line_count, max_depth),
            StatementKind::TryAwait => {
                let try_block = format_block(&[format_log("try"), format!("await {REJECTED_PROMISE_SOURCE}")]);
                format!("async {{\ntry {try_block} catch {{\n{}\n}}\n}}", format_log("caught"))
            }
            StatementKind::TimeoutAndImmediate => self.generate_timeout_and_immediate(extra_line_count, max_depth),
            StatementKind::ExitListener => {
                let event_name = choose_element(self.rng, &["exit", "beforeExit"]);
                format!("on {event_name} {}", format_block(&[format_log(event_name)]))
            }
            StatementKind::TopLevelAwait => format!("await null\n{}", format_log("after await")),
        }
    }

    fn generate_promise_executor(&mut self, extra_line_count: u32, max_depth: u32) -> String {
        let mut executor_statements = [format_log("executor"), "resolve()".into()];
        if self.rng.u8(..3) == 0 {
            executor_statements.reverse();
        }
        let executor_body = executor_statements.join("\n");
        let callback = self.generate_callback("then", extra_line_count, max_depth);
        format!("new promise {{ resolve =>\n{executor_body}\n}} then {callback}")
    }

    fn generate_promise_chain(&mut self, mut extra_line_count: u32, max_depth: u32) -> String {
        let mut reactions = format_reaction("then");
        if extra_line_count > 0 && self.rng.bool() {
            reactions += &format_reaction(choose_element(self.rng, &["then", "then", "finally"]));
            extra_line_count -= 1;
        }
        let callback = self.generate_callback("promise", extra_line_count, max_depth);
        format!("promise {callback}{reactions}")
    }

    fn generate_caught_rejection(&mut self) -> String {
        let catch_reaction = format_reaction("catch");
        if self.rng.bool() {
            let callback = format_block(&[format_log("promise"), "throw error(\"boom\")".into()]);
            return format!("promise {callback}{catch_reaction}");
        }
        let last_reaction = format_reaction(choose_element(self.rng, &["then", "finally"]));
        format!("{REJECTED_PROMISE_SOURCE}\n{catch_reaction}\n{last_reaction}")
    }

    fn generate_timeout_and_immediate(&mut self, extra_line_count: u32, max_depth: u32) -> String {
        let outer_callbacks = [("readFile", "file"), ("readFile", "file"), ("timeout 0", "timeout")];
        let (outer_primitive, label) = choose_element(self.rng, &outer_callbacks);
        let required_kinds = [TIMEOUT, IMMEDIATE];
        let line_count = count_min_lines(&required_kinds) + extra_line_count;
        let mut statements = self.generate_block(&required_kinds, line_count, max_depth, BlockPosition::Nested);
        statements.insert(0, format_log(label));
        format!("{outer_primitive} {}", format_block(&statements))
    }

    fn generate_await(&mut self) -> String {
        let await_statements: &[&str] = if self.level < 3 {
            &["await null", "await resolved()"]
        } else {
            &["await null", "await resolved()", "await sleep(0)"]
        };
        choose_element(self.rng, await_statements).into()
    }

    fn generate_async_call(&mut self, mut extra_line_count: u32, max_depth: u32) -> String {
        let name = self.take_function_name();
        let mut statements = vec![format_log(&format!("{name} begins")), self.generate_await()];

        // The first extra line is printed after a second `await`, by a `then` on the call, or by a nested callback.
        let mut has_second_await = false;
        let mut has_then_reaction = false;
        if extra_line_count > 0 {
            match self.rng.u8(..3) {
                0 => has_second_await = true,
                1 => has_then_reaction = true,
                _ => {}
            }
        }
        if has_second_await || has_then_reaction {
            extra_line_count -= 1;
        }

        statements.extend(self.generate_body(&format!("{name} resumes"), extra_line_count, max_depth));
        if has_second_await {
            statements.push(self.generate_await());
            statements.push(format_log(&format!("{name} ends")));
        }
        let mut call = format!("{name}()");
        if has_then_reaction {
            let callback = format_block(&[format_log(&format!("{name} is done"))]);
            call += &format!(" then {callback}");
        }
        format!("\nasync fn {name}() {}\n{call}\n", format_block(&statements))
    }
}

fn format_log(label: &str) -> String {
    format!("log \"{LABEL_DELIMITER}{label}{LABEL_DELIMITER}\"")
}

/// Formats a `then`, `catch` or `finally` reaction that logs its `keyword`.
fn format_reaction(keyword: &str) -> String {
    format!(" {keyword} {}", format_block(&[format_log(keyword)]))
}

fn format_block(statements: &[String]) -> String {
    match statements {
        [statement] => format!("{{ {statement} }}"),
        _ => format!("{{\n{}\n}}", statements.join("\n")),
    }
}

/// Makes the delimited labels in `template` unique, by numbering the duplicates or replacing all labels with A, B, C…
fn finalize_labels(template: &str, rng: &mut Rng) -> Candidate {
    // Source text and labels alternate.
    let segments: Vec<&str> = template.split(LABEL_DELIMITER).collect();
    let labels: Vec<&str> = segments.iter().copied().skip(1).step_by(2).collect();
    let uses_alphabetic_labels = rng.u8(..3) == 0;

    let mut source_text = String::from(segments[0]);
    for (label_index, label) in labels.iter().enumerate() {
        let count_occurrences = |label_slice: &[&str]| label_slice.iter().filter(|other| *other == label).count();
        if uses_alphabetic_labels {
            source_text.push(char::from(b'A' + label_index as u8));
        } else if count_occurrences(&labels) > 1 {
            source_text += &format!("{label} {}", count_occurrences(&labels[..=label_index]));
        } else {
            source_text += label;
        }
        source_text += segments[2 * label_index + 2];
    }
    Candidate {
        source_text,
        log_count: labels.len(),
    }
}

//! Inserts probes: the code through which a program tells the engine layer where it is.
//!
//! Each probe uses the global constant `__$`, which `engine::probes` defines. An untraced run only assigns to its
//! fields wherever it can, because a call into Rust costs several times as much:
//!
//! | Field | Value |
//! | --- | --- |
//! | `s` | the [`SiteId`] of the operation in progress, or 0 |
//! | `v` | that operation's last operand, if [`Site::stores_operand`] |
//! | `n` | the number of loop iterations until the next call of `iterate` |
//! | `w` | 1 if a loop that waits for the clock has begun an iteration since the last clock read |
//! | `r`, `c` | the operations of read-only functions, and of all others, so far |
//! | `m` | whether pure recursive functions are memoized |
//! | `e` | an empty array |

mod calls;
mod functions;
mod loops;
mod operands;
mod resources;
mod work;

use std::sync::{Arc, OnceLock};

use oxc::ast::AstKind;
use oxc::semantic::NodeId;
use oxc::span::Span as Range;
use rustc_hash::FxHashSet;

use self::work::BodyWork;
use super::clock_reads::{ClockAnalysis, analyze_clock_reads};
use super::edits::Edits;
use super::parse::{ParsedFile, WRAPPER_PARAMETERS};
use super::positions::{LineStarts, OffsetMap};
use super::{ClockUse, ModuleFormat, UnitId};
use crate::base::source::Span;
use crate::runtime::Primitive;
use crate::semantics::random::RandomUse;

/// The name of the global constant that probes use.
pub(crate) const PROBE_OBJECT: &str = "__$";
/// Loops call into the engine layer once per this many iterations.
pub(crate) const ITERATIONS_PER_PROBE: u32 = 1000;

/// A file has fewer sites than bytes, so this suffices for `MAX_SOURCE_BYTES`.
const SITE_INDEX_BITS: u32 = 20;
/// The number of units for which a [`SiteId`] is a positive 32-bit integer.
pub(super) const MAX_UNIT_COUNT: usize = (1 << (31 - SITE_INDEX_BITS)) - 1;

/// Identifies a [`Site`] in a program. It is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SiteId(pub u32);

impl SiteId {
    fn new(unit: UnitId, index: usize) -> SiteId {
        SiteId((unit.0 + 1) << SITE_INDEX_BITS | index as u32)
    }

    /// Returns the unit and the index in [`InstrumentedSource::sites`], or `None` for a number that is no site id.
    pub(crate) fn split(self) -> Option<(UnitId, usize)> {
        let unit = UnitId((self.0 >> SITE_INDEX_BITS).checked_sub(1)?);
        Some((unit, (self.0 & ((1 << SITE_INDEX_BITS) - 1)) as usize))
    }
}

impl std::fmt::Display for SiteId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A position at which a probe was inserted.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    /// [`Span::NONE`] in a package.
    pub span: Span,
    pub kind: SiteKind,
    /// Whether the probe stores the operand, or the last argument, in `__$.v`.
    pub stores_operand: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum SiteKind {
    /// A call or `new` expression.
    Call {
        /// The callee as V8 names it in an error message.
        callee: Arc<str>,
        /// `Then`, `Catch` or `Finally`, if the callee has that name.
        promise_method: Option<Primitive>,
        /// Whether the result is a new promise that the trace should report.
        creates_promise: bool,
        clock_use: ClockUse,
        random_use: RandomUse,
        /// Whether the promise reactions that the call adds have a local footprint when they are fulfilled.
        adds_local_reactions: bool,
    },
    /// A value that is iterated. `expression` is how V8's messages name it.
    Iteration {
        expression: Arc<str>,
    },
    /// The iterable of `for await`. `message` is V8's if it is not iterable.
    AsyncIteration {
        message: Arc<str>,
    },
    /// A value that an object pattern destructures. `message` starts V8's for `null` and `undefined`.
    Destructuring {
        message: Arc<str>,
    },
    Function {
        name: Arc<str>,
    },
    Loop(BodyWork),
    /// An `await` after which its function writes nothing but its own variables.
    ReadOnlyAwait,
    /// `await`, `yield`, `return`, `throw` or `import`.
    Keyword,
}

/// Which probes a file gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ProbeLevel {
    /// Only those that affect behaviour, so that positions stay at the user's call into the package.
    Package,
    /// Also the positions of operations.
    Untraced,
    /// Also function entries and exits, and the return of each call.
    Traced,
}

/// The text of a file with probes.
#[derive(Debug)]
pub(crate) struct InstrumentedSource {
    pub text: String,
    pub sites: Vec<Site>,
    /// Whether the file acts on a value of `Date`.
    pub depends_on_date: bool,
    /// The engine's compilation of `text`, or its error message. The first guest that needs it fills it in.
    pub bytecode: OnceLock<Result<Vec<u8>, String>>,
    to_stripped: OffsetMap,
    line_starts: OnceLock<LineStarts>,
}

impl InstrumentedSource {
    /// Maps `offset` in [`InstrumentedSource::text`] to an offset in the stripped text.
    pub(crate) fn map_offset(&self, offset: u32) -> u32 {
        self.to_stripped.map_offset(offset)
    }

    /// Maps the engine's one-based `line` and byte `column` to an offset in the stripped text.
    pub(crate) fn map_position(&self, line: u32, column: u32) -> u32 {
        let line_starts = self.line_starts.get_or_init(|| LineStarts::new(&self.text));
        let (line_index, column_index) = (line.saturating_sub(1), column.saturating_sub(1));
        self.map_offset(line_starts.find_offset(&self.text, line_index, column_index, char::len_utf8))
    }
}

pub(super) fn instrument(file: &ParsedFile, unit: UnitId, level: ProbeLevel) -> InstrumentedSource {
    let text = &file.stripped.text;
    let mut instrumenter = Instrumenter {
        file,
        unit,
        level,
        clock: analyze_clock_reads(file),
        bodies: work::measure_bodies(file),
        memoized_callees: FxHashSet::default(),
        may_read_function_length: text.contains("length"),
        sites: Vec::new(),
        edits: Edits::default(),
    };
    if file.format == ModuleFormat::CommonJs {
        instrumenter
            .edits
            .insert(0, format!("(function({}){{", WRAPPER_PARAMETERS.join(",")));
    }
    if text.starts_with("#!") {
        instrumenter.edits.insert(0, "//");
    }
    for node in file.semantic.nodes().iter() {
        instrumenter.instrument_behaviour(node.id(), node.kind());
        if level != ProbeLevel::Package {
            instrumenter.instrument_position(node.id(), node.kind());
        }
        instrumenter.instrument_work(node.id(), node.kind());
    }
    if file.format == ModuleFormat::CommonJs {
        instrumenter.edits.insert(text.len() as u32, "\n})");
    }
    let Instrumenter {
        sites, edits, clock, ..
    } = instrumenter;
    let (text, to_stripped) = edits.apply(text);
    InstrumentedSource {
        text,
        sites,
        depends_on_date: clock.depends_on_date,
        bytecode: OnceLock::new(),
        to_stripped,
        line_starts: OnceLock::new(),
    }
}

struct Instrumenter<'a> {
    file: &'a ParsedFile<'a>,
    unit: UnitId,
    level: ProbeLevel,
    clock: ClockAnalysis,
    /// By node id.
    bodies: Vec<BodyWork>,
    memoized_callees: FxHashSet<NodeId>,
    may_read_function_length: bool,
    sites: Vec<Site>,
    edits: Edits,
}

impl<'a> Instrumenter<'a> {
    /// Inserts the probes that every file needs. Nodes arrive parents first, so a parent's probes are outermost.
    fn instrument_behaviour(&mut self, node_id: NodeId, kind: AstKind<'a>) {
        match kind {
            AstKind::ForStatement(statement) => self.instrument_loop(node_id, &statement.body),
            AstKind::ForInStatement(statement) => self.instrument_loop(node_id, &statement.body),
            AstKind::WhileStatement(statement) => self.instrument_loop(node_id, &statement.body),
            AstKind::DoWhileStatement(statement) => self.instrument_loop(node_id, &statement.body),
            AstKind::ForOfStatement(statement) => {
                if statement.r#await {
                    self.instrument_for_await(node_id, statement);
                }
                self.instrument_loop(node_id, &statement.body);
            }
            AstKind::AwaitExpression(expression) => self.instrument_await(node_id, expression),
            AstKind::YieldExpression(expression) => self.instrument_yield(node_id, expression),
            AstKind::ReturnStatement(statement) => self.instrument_return(node_id, statement),
            AstKind::VariableDeclaration(declaration) if declaration.kind.is_await() => {
                self.instrument_await_using(node_id, declaration)
            }
            AstKind::ImportExpression(expression) => self.instrument_dynamic_import(expression),
            _ => {}
        }
    }

    /// Inserts the probes that record positions in the user's own files.
    fn instrument_position(&mut self, node_id: NodeId, kind: AstKind<'a>) {
        match kind {
            AstKind::CallExpression(call) => self.instrument_call(node_id, &call.callee, &call.arguments),
            AstKind::NewExpression(new) => self.instrument_call(node_id, &new.callee, &new.arguments),
            AstKind::ThrowStatement(statement) => {
                self.wrap_operand("throw", node_id, statement.span.start, &statement.argument);
            }
            AstKind::TryStatement(statement) => {
                // An exception that passes through `finally` keeps the position of its `throw`.
                if let Some(block) = statement.finalizer.as_ref().filter(|block| !block.body.is_empty()) {
                    self.edits.wrap(block.span, "{const __$s=__$.s;", "__$.s=__$s}");
                }
            }
            AstKind::ForOfStatement(statement) if !statement.r#await => self.instrument_iterable(&statement.right),
            AstKind::SpreadElement(spread) => {
                if matches!(
                    self.file.semantic.nodes().parent_kind(node_id),
                    AstKind::ArrayExpression(_)
                ) {
                    self.instrument_iterable(&spread.argument);
                }
            }
            AstKind::VariableDeclarator(declarator) => self.instrument_destructuring(declarator),
            AstKind::FormalParameter(parameter) => self.instrument_parameter(node_id, parameter),
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) if self.level == ProbeLevel::Traced => {
                self.instrument_function(node_id, kind);
            }
            _ => {}
        }
    }

    fn add_site(&mut self, span: Span, kind: SiteKind, stores_operand: bool) -> SiteId {
        let span = if self.level == ProbeLevel::Package {
            Span::NONE
        } else {
            span
        };
        self.sites.push(Site {
            span,
            kind,
            stores_operand,
        });
        SiteId::new(self.unit, self.sites.len() - 1)
    }

    fn add_keyword_site(&mut self, keyword_offset: u32) -> SiteId {
        self.add_site(self.file.stripped.map_token(keyword_offset), SiteKind::Keyword, false)
    }

    /// Makes `site` current after the expression at `range` is evaluated, and stores that expression's value.
    fn wrap_storing_operand(&mut self, site: SiteId, frame: &str, range: Range) {
        if self.level == ProbeLevel::Traced {
            self.edits.wrap(range, format!(" __$.at({site},{frame},"), ")");
        } else {
            self.edits.wrap(range, "(__$.v=", format!(",__$.s={site},__$.v)"));
        }
    }
}

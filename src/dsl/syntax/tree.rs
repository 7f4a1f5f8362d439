//! The tree of a `.loop` program, with its names resolved.
//!
//! Sequences of operators, of postfix links and of `else if` are lists, so the tree is only as deep as the text is
//! nested: [`MAX_NESTING`](super::MAX_NESTING) levels at most. A recursive walk goes through
//! [`with_stack`](super::with_stack). The source of a literal, a name or a comment is the text of its span.

use super::Builtin;
use super::tokens::Token;
use crate::base::source::Span;
use crate::runtime::Primitive;

/// A parsed program.
#[derive(Debug)]
pub(crate) struct Tree {
    /// The top level. Its span is the whole text.
    pub(crate) body: Block,
    /// In source order, each with its markers and without its line ending.
    pub(crate) comments: Vec<Span>,
    /// Retained so that an editor need not tokenise the text again.
    pub(crate) tokens: Vec<Token>,
    /// Indexed by [`BindingId`].
    pub(crate) bindings: Vec<Binding>,
    /// How many function ids there are, [`FunctionId::TOP_LEVEL`] included.
    pub(crate) function_count: u32,
    /// How deeply it is nested.
    pub(crate) depth: usize,
}

impl Tree {
    pub(crate) fn binding(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0 as usize]
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let statements = std::mem::take(&mut self.body.statements);
        super::with_stack_for_depth(self.depth, || drop(statements));
    }
}

/// An index into [`Tree::bindings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BindingId(pub(crate) u32);

impl BindingId {
    /// Never in a tree that [`parse_program`](super::parse_program) returns.
    pub(crate) const UNKNOWN: BindingId = BindingId(u32::MAX);
}

/// The number of a function, in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(pub(crate) u32);

impl FunctionId {
    pub(crate) const TOP_LEVEL: FunctionId = FunctionId(0);
}

/// One declared name.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub(crate) name: String,
    pub(crate) kind: BindingKind,
    /// The name, where it is declared.
    pub(crate) span: Span,
    /// The text in which the name can be used.
    pub(crate) scope: Span,
    /// The function whose frame holds it.
    pub(crate) owner: FunctionId,
    /// Whether a function other than its owner uses it.
    pub(crate) is_captured: bool,
    /// Whether the program assigns to it. A range's own `i++` does not count.
    pub(crate) is_reassigned: bool,
    /// Whether some use might run before the declaration has, which throws a `ReferenceError`.
    pub(crate) may_be_uninitialized: bool,
    /// Every read and assignment, in source order.
    pub(crate) uses: Vec<Span>,
}

/// The construct that declares a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    Let,
    /// `fn name() { … }`, which exists from the start of its block.
    Function,
    /// Of a function, a callback or a `catch` block.
    Parameter,
    /// The `i` of `for i in 0..3`. Each iteration has a copy of its own.
    Counter,
    /// The `x` of `for x in list`, which cannot be assigned.
    Element,
}

/// A declaration or a use of a name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub(crate) span: Span,
    pub(crate) binding: BindingId,
}

/// A list of statements with a scope of its own.
#[derive(Debug)]
pub(crate) struct Block {
    /// From `{` to `}`.
    pub(crate) span: Span,
    pub(crate) statements: Vec<Statement>,
}

/// One statement and its source range.
#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) span: Span,
    pub(crate) kind: StatementKind,
}

/// The form of a statement.
#[derive(Debug)]
pub(crate) enum StatementKind {
    /// With no value, `undefined`.
    Let {
        name: Name,
        value: Option<Expression>,
    },
    /// Hoisted to the start of its block.
    Function {
        name: Name,
        function: Box<Function>,
    },
    /// `if`, then each `else if`.
    If {
        branches: Vec<(Expression, Block)>,
        else_block: Option<Block>,
    },
    While {
        condition: Expression,
        body: Block,
    },
    /// `for (let name = start; name < end; name++)`: `end` is evaluated before each iteration.
    ForRange {
        name: Name,
        start: Expression,
        end: Box<Expression>,
        body: Block,
    },
    ForEach {
        name: Name,
        list: Expression,
        body: Block,
    },
    Break,
    Continue,
    /// At the top level of a script it ends the script, as in CommonJS.
    Return(Option<Expression>),
    Throw(Expression),
    Try {
        body: Block,
        catch: Option<(Option<Name>, Block)>,
        finally: Option<Block>,
    },
    Expression(Expression),
}

/// A callback, a `fn` or the body of `async { … }`.
#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) id: FunctionId,
    /// The whole definition, from `async`, `fn` or `{`.
    pub(crate) span: Span,
    pub(crate) is_async: bool,
    pub(crate) parameters: Vec<Name>,
    pub(crate) body: Block,
    /// The outer bindings that it, or any function inside it, uses. Each once.
    pub(crate) captures: Vec<BindingId>,
}

/// One expression and its source range.
#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) span: Span,
    pub(crate) kind: ExpressionKind,
}

/// The form of an expression.
#[derive(Debug)]
pub(crate) enum ExpressionKind {
    /// In milliseconds, if it was written with a unit.
    Number(f64),
    /// With its escapes applied.
    Text(String),
    Template(Vec<TemplatePart>),
    Boolean(bool),
    Null,
    Undefined,
    List(Vec<Expression>),
    Name(Name),
    /// In parentheses.
    Group(Box<Expression>),
    /// `fn (a) { … }`, an arrow function.
    Function(Box<Function>),
    /// `async { … }`, which is called at once.
    AsyncBlock(Box<Function>),
    NewPromise(Box<Function>),
    Thenable(Box<Function>),
    Schedule(Box<Schedule>),
    /// `log a, b` or `log(a, b)`.
    Log {
        keyword_span: Span,
        arguments: Vec<Expression>,
    },
    /// A call of a built-in function that no binding shadows, with a number of arguments that it takes.
    Builtin {
        builtin: Builtin,
        name_span: Span,
        arguments: Vec<Expression>,
    },
    Await {
        keyword_span: Span,
        value: Box<Expression>,
    },
    Unary(UnaryOperator, Box<Expression>),
    /// One or more operators of one precedence, applied from the left.
    Binary {
        first: Box<Expression>,
        rest: Vec<(BinaryOperator, Expression)>,
    },
    /// `x = 1`, or with an operator `x += 1`.
    Assign {
        name: Name,
        operator: Option<BinaryOperator>,
        value: Box<Expression>,
    },
    /// One or more links, applied from the left.
    Chain {
        head: Box<Expression>,
        links: Vec<Link>,
    },
}

/// A literal or an interpolated part of a template.
#[derive(Debug)]
pub(crate) enum TemplatePart {
    /// With its escapes applied.
    Text(String),
    Value(Expression),
}

/// A scheduling primitive with its callback: `timeout 5 { … }`, `tick { … }`, `on exit { … }`.
#[derive(Debug)]
pub(crate) struct Schedule {
    pub(crate) primitive: Primitive,
    /// The keyword alone.
    pub(crate) keyword_span: Span,
    /// The delay of `timeout` or `interval`, or the path of `readFile`.
    pub(crate) argument: Option<Expression>,
    /// For `on`, and for it alone.
    pub(crate) event: Option<ProcessEvent>,
    pub(crate) callback: Function,
}

/// An event of `process` that `on` can listen to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProcessEvent {
    Exit,
    BeforeExit,
    UncaughtException,
    UnhandledRejection,
}

impl ProcessEvent {
    pub(crate) const ALL: [ProcessEvent; 4] = [
        Self::Exit,
        Self::BeforeExit,
        Self::UncaughtException,
        Self::UnhandledRejection,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exit => "exit",
            Self::BeforeExit => "beforeExit",
            Self::UncaughtException => "uncaughtException",
            Self::UnhandledRejection => "unhandledRejection",
        }
    }
}

/// A postfix operation: a call, an index, a property or a promise handler.
#[derive(Debug)]
pub(crate) struct Link {
    /// The link alone, without what it applies to.
    pub(crate) span: Span,
    pub(crate) kind: LinkKind,
}

/// The form of a postfix operation.
#[derive(Debug)]
pub(crate) enum LinkKind {
    Call(Vec<Expression>),
    Index(Expression),
    Member(String),
    /// `primitive` is `Then`, `Catch` or `Finally`.
    Handler {
        primitive: Primitive,
        keyword_span: Span,
        callback: Box<Function>,
    },
}

/// A prefix operator other than `await`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOperator {
    Not,
    Negate,
    Plus,
}

impl UnaryOperator {
    pub(crate) fn token_text(self) -> &'static str {
        match self {
            Self::Not => "!",
            Self::Negate => "-",
            Self::Plus => "+",
        }
    }
}

/// An infix operator other than assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOperator {
    Or,
    And,
    /// JavaScript's `===`.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

//! The stable code of each diagnostic, and the kind that it belongs to.

use serde::{Deserialize, Serialize};

/// The broad class of a [`DiagnosticCode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// The source text is not a valid program.
    Syntax,
    /// The program is valid, but uses something that is not modelled, or that its runtime lacks.
    Unsupported,
    /// The program exceeds a limit of size, nesting, memory or steps.
    Limit,
    /// loopdsl itself failed.
    Internal,
    /// A finding about how the program runs, such as a race or a callback that never runs.
    Analysis,
}

macro_rules! define_codes {
    ($($kind:ident { $($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)* })*) => {
        /// Identifies what a diagnostic reports. The text of [`DiagnosticCode::as_str`] is the same in every release,
        /// while the message may change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum DiagnosticCode {
            $($($(#[doc = $doc])+ #[serde(rename = $name)] $variant,)*)*
        }

        impl DiagnosticCode {
            /// Returns the stable name of the code, such as `unsupported-api`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $($(DiagnosticCode::$variant => $name,)*)*
                }
            }

            /// Returns the class of the code.
            pub fn kind(self) -> DiagnosticKind {
                match self {
                    $($(DiagnosticCode::$variant => DiagnosticKind::$kind,)*)*
                }
            }
        }
    };
}

define_codes! {
    Syntax {
        /// A token does not fit the grammar of `.loop`.
        UnexpectedToken = "unexpected-token",
        /// A bracket, quote or comment has no matching delimiter.
        UnbalancedDelimiter = "unbalanced-delimiter",
        /// A number or a string escape is malformed.
        InvalidLiteral = "invalid-literal",
        /// A `.loop` file holds JavaScript.
        JavaScriptInLoop = "javascript-in-loop",
        /// A variable or an event has no declaration.
        UnknownName = "unknown-name",
        /// A block declares one name twice.
        DuplicateDeclaration = "duplicate-declaration",
        /// The target of an assignment is not a mutable variable.
        InvalidAssignment = "invalid-assignment",
        /// `await`, `break`, `continue` or `return` is outside the construct that it needs.
        InvalidControlFlow = "invalid-control-flow",
        /// A built-in function is not called, or has the wrong number of arguments.
        InvalidBuiltinCall = "invalid-builtin-call",
        /// The JavaScript or TypeScript parser rejected the text.
        JavaScriptSyntax = "javascript-syntax",
        /// A `// @` directive is malformed.
        InvalidDirective = "invalid-directive",
        /// A file is not UTF-8 text.
        NotText = "not-text",
        /// A `package.json` is not valid JSON.
        InvalidPackageManifest = "invalid-package-manifest",
        /// A module that the program requests does not exist, or cannot be loaded.
        ModuleNotFound = "module-not-found",
    }
    Unsupported {
        /// A global, module, export or property is not modelled.
        UnsupportedApi = "unsupported-api",
        /// A language construct is not modelled.
        UnsupportedSyntax = "unsupported-syntax",
        /// The chosen runtime lacks a feature, or implements it in a way that is not modelled.
        UnsupportedOnRuntime = "unsupported-on-runtime",
        /// A path names a device, a pipe or a socket.
        SpecialFile = "special-file",
        /// The file access policy forbids reading a path.
        FileAccessDenied = "file-access-denied",
    }
    Limit {
        /// An editor's analysis ended before it had a result.
        AnalysisIncomplete = "analysis-incomplete",
        /// A file is too large.
        FileSizeLimit = "file-size-limit",
        /// The source is nested too deeply.
        NestingLimit = "nesting-limit",
        /// A run needs too much memory.
        MemoryLimit = "memory-limit",
        /// A run needs too many steps.
        StepLimit = "step-limit",
        /// The search used up its budget.
        SearchLimit = "search-limit",
    }
    Internal {
        /// A replayed guest sent other requests than the recorded ones.
        ReplayDiverged = "replay-diverged",
        /// The operating system refused a thread or another resource.
        HostFailure = "host-failure",
    }
    Analysis {
        /// The program has more than one order.
        Race = "race",
        /// The program throws an exception that nothing catches.
        UncaughtException = "uncaught-exception",
        /// A promise is rejected and has no handler.
        UnhandledRejection = "unhandled-rejection",
        /// A callback is scheduled or awaited, and runs in no order.
        UnexecutedCallback = "unexecuted-callback",
        /// The `@expect` lines are not the predicted orders.
        ExpectationMismatch = "expectation-mismatch",
        /// The program reads a file that does not exist.
        MissingFile = "missing-file",
        /// The result depends on an environment variable.
        EnvironmentDependency = "environment-dependency",
        /// The result depends on an estimated duration.
        EstimatedDuration = "estimated-duration",
        /// The reason for an order or a termination.
        Explanation = "explanation",
    }
}

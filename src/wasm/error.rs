//! The reasons that a request has no result.

use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::dsl::syntax::MAX_SOURCE_BYTES;
use crate::explain::ReportError;
use crate::quiz::{InvalidPuzzle, StoreError};

pub(super) type RequestResult = Result<Value, RequestError>;

/// An error whose message the page displays.
#[derive(Debug, thiserror::Error)]
pub(super) enum RequestError {
    #[error("the request is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("there is no {kind} named `{name}`")]
    UnknownName { kind: &'static str, name: String },
    #[error("the program is larger than {MAX_SOURCE_BYTES} bytes")]
    SourceTooLarge,
    /// Holds one line for each diagnostic.
    #[error("{0}")]
    InvalidProgram(String),
    #[error("there is no order {order_number}: the program has {order_count}")]
    NoSuchOrder { order_number: usize, order_count: usize },
    #[error("there is no puzzle to ask")]
    NoQuestion,
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error(transparent)]
    InvalidPuzzle(#[from] InvalidPuzzle),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl RequestError {
    pub(super) fn from_diagnostics(diagnostics: &[Diagnostic], sources: &[Source]) -> RequestError {
        let summaries: Vec<String> = diagnostics
            .iter()
            .map(|diagnostic| diagnostic.format_summary(sources))
            .collect();
        RequestError::InvalidProgram(summaries.join("\n"))
    }
}

/// Returns what `find_by_name` gives for `name`, or else an error that names `kind`.
pub(super) fn resolve_name<T>(
    kind: &'static str,
    name: &str,
    find_by_name: impl FnOnce(&str) -> Option<T>,
) -> Result<T, RequestError> {
    find_by_name(name).ok_or_else(|| RequestError::UnknownName {
        kind,
        name: name.into(),
    })
}

//! The inputs of a run that are not part of its schedule: random numbers, the date and the speed of the machine.

use crate::base::source::{Source, Span};

/// 2025-01-01T00:00:00Z, the start of a run that must be the same each time.
const FIXED_START_DATE_MS: u64 = 1_735_689_600_000;

/// What the caller fixes about the world outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExternalInputs {
    /// The value of `Date.now()` at the start of the run. The default is 2025-01-01T00:00:00Z.
    pub start_date_ms: u64,
    /// Makes `Math.random` an ordinary generator with this seed. By default, its values are searched.
    pub random_seed: Option<u64>,
}

impl Default for ExternalInputs {
    fn default() -> ExternalInputs {
        ExternalInputs {
            start_date_ms: FIXED_START_DATE_MS,
            random_seed: None,
        }
    }
}

/// An input that the search varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum InputKind {
    /// A value of `Math.random`.
    Random,
    /// The date and time at which the run starts.
    Date,
    /// How long the program's own work takes, where the program measures that.
    Speed,
}

/// A choice among the values of an input. Option 0 is the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InputChoice {
    pub kind: InputKind,
    pub option_count: u8,
    /// Whether the options cover every behaviour of the program. If not, they are only samples.
    pub is_exhaustive: bool,
    /// The call that reads the input.
    pub span: Span,
}

/// An input of which the search tried only some values, so that the program may have orders which are not listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SampledInput {
    /// The input.
    pub kind: InputKind,
    /// The first call that read it, or [`Span::NONE`].
    pub span: Span,
}

impl SampledInput {
    /// Returns a sentence that says what was sampled. `sources` is indexed by [`Span::file`].
    pub fn describe(&self, sources: &[Source]) -> String {
        let location = match self.span.find_source(sources) {
            Some(source) => format!(" ({}:{})", source.name, source.line_number(self.span.start)),
            None => String::new(),
        };
        let (subject, values) = match self.kind {
            InputKind::Random => ("`Math.random`", "values"),
            InputKind::Date => ("the date", "dates, from today on,"),
            InputKind::Speed => ("the time that its own work takes", "machine speeds"),
        };
        format!(
            "the program depends on {subject}{location}. Only some {values} were tried, so there may be more orders."
        )
    }
}

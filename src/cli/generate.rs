//! `loopdsl generate`, and the argument parsers that it shares with `loopdsl quiz`.

use clap::builder::{PossibleValue, RangedI64ValueParser};

use super::error::{CommandResult, EXIT_CODE_SUCCESS};
use super::quiz::QuizError;
use super::terminal;
use crate::base::Language;
use crate::dsl::syntax::Expectation;
use crate::quiz::{DEFAULT_LEVEL, LEVEL_RANGE, Puzzle, Question, Topic, generate_puzzle_source};

/// Keeps a random seed short enough to type.
const RANDOM_SEED_UPPER_BOUND: u64 = 1_000_000;

// The arguments of `loopdsl generate`. clap displays the doc comments as its help.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The same seed, level and topic give the same puzzle [default: at random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// From 1, with about five lines of output, to 5, with about ten
    #[arg(long, value_name = "1-5", default_value_t = DEFAULT_LEVEL, value_parser = create_level_parser())]
    level: u8,
    /// What the puzzle is about [default: chosen by the seed]
    #[arg(long, ignore_case = true)]
    topic: Option<Topic>,
    /// Add the answer, as `@expect` lines
    #[arg(long = "solution")]
    includes_solution: bool,
}

impl clap::ValueEnum for Topic {
    fn value_variants<'a>() -> &'a [Topic] {
        Topic::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).aliases(self.aliases()))
    }
}

/// Returns the parser of `--level`, which accepts [`LEVEL_RANGE`].
pub(super) fn create_level_parser() -> RangedI64ValueParser<u8> {
    let min_level = i64::from(*LEVEL_RANGE.start());
    let max_level = i64::from(*LEVEL_RANGE.end());
    clap::value_parser!(u8).range(min_level..=max_level)
}

/// Prints the source of a generated puzzle.
pub(super) fn run_command(args: Args) -> CommandResult {
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..RANDOM_SEED_UPPER_BOUND));
    let create_error = || QuizError::GenerationFailed { seed };
    let mut source_text = generate_puzzle_source(seed, args.level, args.topic).ok_or_else(create_error)?;
    if args.includes_solution {
        let puzzle = Puzzle::from_built_in_source(&source_text, Language::Loop).map_err(|_| create_error())?;
        let question = Question::from_puzzle(puzzle).map_err(|_| create_error())?;
        source_text.push('\n');
        for solution in &question.solutions {
            source_text += &format!("// @expect {}\n", Expectation::join_lines(solution));
        }
    }
    terminal::write_raw(source_text.as_bytes());
    Ok(EXIT_CODE_SUCCESS)
}

//! A puzzle combined with its prediction: the lines to offer, and the correct answers.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::answer_parser::AnswerParser;
use super::loop_scoping::{ScopingVariant, find_scoping_variants};
use super::output_filter::OutputFilter;
use super::value_matcher::ValueMatcher;
use super::{AnswerParseError, Misconception, Puzzle};
use crate::base::Language;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::explain::Analysis;
use crate::predict::{Budget, predict};
use crate::program::{Options, Program};
use crate::trace::OutputLine;

const MAX_SHUFFLE_ATTEMPTS: usize = 20;
/// The maximum number of misconception hints for a puzzle that has no `@hint`.
const MAX_DEFAULT_HINTS: usize = 3;

/// A puzzle with the analysis that is needed to parse, grade and explain its answers.
pub(crate) struct Question {
    pub(crate) puzzle: Puzzle,
    /// The analysis of the puzzle's program, or of its JavaScript translation.
    pub(crate) analysis: Analysis,
    /// The distinct correct answers. The first is the baseline order.
    pub(crate) solutions: IndexSet<Vec<String>>,
    /// The lines to put in order. Each occurs as often as in the solution that has the most copies of it.
    pub(crate) shuffled_lines: Vec<String>,
    /// The results of confusing `var` and `let` in a loop. Their lines are among `shuffled_lines`.
    pub(super) scoping_variants: Vec<ScopingVariant>,
    pub(super) value_matcher: ValueMatcher,
    answer_parser: AnswerParser,
    applicable_misconceptions: OnceLock<Vec<&'static Misconception>>,
}

impl Question {
    /// Predicts the orders of `puzzle` with the default budget.
    pub(crate) fn from_puzzle(puzzle: Puzzle) -> Result<Question, Box<Diagnostic>> {
        let analysis = analyze_program(puzzle.program.clone())?;
        Ok(Question::new(puzzle, analysis))
    }

    /// Creates a question whose solutions are the orders of `analysis`.
    pub(crate) fn new(puzzle: Puzzle, analysis: Analysis) -> Question {
        let orders = &analysis.prediction.orders;
        let solutions: IndexSet<Vec<String>> = orders.iter().map(|order| convert_to_answer(&order.lines)).collect();
        let scoping_variants = find_scoping_variants(&puzzle.program, &solutions[0]);
        let mut distractor_outputs: Vec<Vec<String>> =
            puzzle.distractor_lines.iter().map(|line| vec![line.clone()]).collect();
        distractor_outputs.extend(
            scoping_variants
                .iter()
                .map(|variant| convert_to_answer(&variant.output)),
        );
        let shuffled_lines = shuffle_lines(&solutions, &distractor_outputs);

        let filters = [false, true].map(|includes_stderr| OutputFilter {
            includes_stderr,
            includes_blank_lines: false,
        });
        let possible_outputs = orders
            .iter()
            .flat_map(|order| filters.map(|filter| filter.select_texts(&order.lines).collect::<Vec<_>>()));
        let offered_lines = shuffled_lines.iter().map(String::as_str).collect();
        let mut answer_parser = AnswerParser::new(possible_outputs.chain([offered_lines]));
        answer_parser.ignores_numbers = analysis.prediction.reads_clock;

        Question {
            value_matcher: ValueMatcher::new(&analysis.program.source.text),
            puzzle,
            analysis,
            solutions,
            shuffled_lines,
            scoping_variants,
            answer_parser,
            applicable_misconceptions: OnceLock::new(),
        }
    }

    /// Returns a question whose explanations refer to the puzzle's JavaScript listing.
    ///
    /// Returns `None` if there is no translation, or it does not run, or its solutions differ. Misconception models still
    /// run the `.loop` program.
    pub(crate) fn translate_to_javascript(&self) -> Option<Question> {
        let program = &self.puzzle.program;
        let options = Options {
            language: Language::Js,
            runtime: Some(program.profile),
            module: Some(program.is_module),
            slack: Some(program.slack),
            ..program.options
        };
        let listing = self.puzzle.create_translated_listing()?;
        let source = Source::new(&program.source.name, program.source.path.clone(), &listing.text);
        let translated_program = Program::load(source, options).ok()?;
        let question = Question::new(self.puzzle.clone(), analyze_program(translated_program).ok()?);
        if question.solutions != self.solutions {
            return None;
        }
        Some(question)
    }

    /// Parses the answer `text` into lines. Each is an output line, possibly with wrong values, or a logged literal.
    pub(crate) fn parse_answer(&self, text: &str) -> Result<Vec<String>, AnswerParseError> {
        let result = self.answer_parser.parse_answer(text);
        // If the program reads the clock, another number may be a correct timestamp.
        if matches!(result, Err(AnswerParseError::UnknownLine { .. })) && !self.answer_parser.ignores_numbers {
            let text = text.trim_start_matches('\u{feff}').trim();
            if let Some(lines) = self
                .value_matcher
                .parse_answer(text, &self.answer_parser.list_output_lines())
            {
                return Ok(lines);
            }
        }
        result
    }

    /// Returns the number of lines of the shortest solution.
    pub(crate) fn count_min_solution_lines(&self) -> usize {
        self.solutions
            .iter()
            .map(Vec::len)
            .min()
            .expect("a prediction has at least one order")
    }

    /// Returns whether some solution omits one of `shuffled_lines`.
    pub(crate) fn has_optional_lines(&self) -> bool {
        self.count_min_solution_lines() < self.shuffled_lines.len()
    }

    /// Returns the misconceptions whose baseline output is an incorrect answer, those of the puzzle's topic first.
    pub(super) fn applicable_misconceptions(&self) -> &[&'static Misconception] {
        self.applicable_misconceptions
            .get_or_init(|| self.find_applicable_misconceptions())
    }

    fn find_applicable_misconceptions(&self) -> Vec<&'static Misconception> {
        let program = &self.puzzle.program;
        let mut misconceptions = Vec::new();
        for misconception in Misconception::iter_supported(program) {
            if let Some(output) = misconception.simulate_baseline(program)
                && !self.solutions.contains(&convert_to_answer(&output))
            {
                misconceptions.push(misconception);
            }
        }
        let puzzle_topic = self.puzzle.find_topic();
        misconceptions.sort_by_key(|misconception| Some(misconception.topic) != puzzle_topic);
        misconceptions
    }

    /// Returns the puzzle's hints or, if it has none, those of its applicable misconceptions.
    pub(crate) fn list_hints(&self) -> Vec<&str> {
        if !self.puzzle.hints.is_empty() {
            return self.puzzle.hints.iter().map(String::as_str).collect();
        }
        let misconceptions = self.applicable_misconceptions().iter().take(MAX_DEFAULT_HINTS);
        misconceptions.map(|misconception| misconception.hint).collect()
    }
}

/// Returns the lines of `output` that an answer must list.
fn convert_to_answer(output: &[OutputLine]) -> Vec<String> {
    OutputFilter::default().select_texts(output).map(String::from).collect()
}

fn analyze_program(program: Program) -> Result<Analysis, Box<Diagnostic>> {
    let budget = Budget {
        margin: 0,
        ..Budget::DEFAULT
    };
    let prediction = predict(&program, budget)?;
    Ok(Analysis::new(program, prediction, Budget::QUICK.run))
}

/// Returns the multiset union of `solutions` and `distractor_outputs`, shuffled.
///
/// The seed depends only on the sorted lines, so it reveals nothing of their order. A permutation that is a solution is
/// shuffled again, up to [`MAX_SHUFFLE_ATTEMPTS`] times.
fn shuffle_lines(solutions: &IndexSet<Vec<String>>, distractor_outputs: &[Vec<String>]) -> Vec<String> {
    let mut max_counts = FxHashMap::<&str, usize>::default();
    for output in solutions.iter().chain(distractor_outputs) {
        let mut occurrence_counts = FxHashMap::<&str, usize>::default();
        for line in output {
            *occurrence_counts.entry(line).or_default() += 1;
        }
        for (line, occurrence_count) in occurrence_counts {
            let max_count = max_counts.entry(line).or_default();
            *max_count = occurrence_count.max(*max_count);
        }
    }

    let mut lines: Vec<String> = Vec::new();
    for (line, max_count) in max_counts {
        lines.extend(std::iter::repeat_n(line.to_owned(), max_count));
    }
    lines.sort();

    let mut rng = fastrand::Rng::with_seed(FxBuildHasher.hash_one(&lines));
    for _ in 0..MAX_SHUFFLE_ATTEMPTS {
        rng.shuffle(&mut lines);
        if !solutions.contains(&lines) {
            break;
        }
    }
    lines
}

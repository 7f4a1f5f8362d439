//! A program with its title, hints and lesson.

use super::Topic;
use super::course::CourseEntry;
use super::listing::{Listing, break_long_lines};
use crate::base::Language;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::program::{Options, Program};

/// A program, and the metadata from its quiz directives.
#[derive(Clone)]
pub(crate) struct Puzzle {
    /// The key in stored progress, or `None` if results are not stored per puzzle.
    pub(crate) id: Option<String>,
    pub(crate) title: String,
    /// The value of `@topic`, which need not name a [`Topic`].
    pub(crate) topic_name: Option<String>,
    pub(crate) hints: Vec<String>,
    pub(crate) lesson: String,
    /// Lines that the question offers even if no order prints them, so that their absence does not reveal the answer.
    pub(crate) distractor_lines: Vec<String>,
    pub(crate) program: Program,
}

impl Puzzle {
    /// Creates a puzzle from a user's `program`. Its listing keeps the line numbers of the file.
    pub(crate) fn new(program: Program) -> Puzzle {
        let directives = &program.directives;
        let mut hints = directives.hints.clone();
        hints.retain(|hint| !hint.is_empty());
        Puzzle {
            id: resolve_puzzle_id(&program),
            title: get_title(&program),
            topic_name: directives.topic.clone().filter(|topic_name| !topic_name.is_empty()),
            hints,
            lesson: directives.lesson.join(" ").trim().into(),
            distractor_lines: Vec::new(),
            program,
        }
    }

    /// Creates the puzzle of the course `entry`.
    pub(super) fn from_course_entry(entry: &CourseEntry) -> Result<Puzzle, Vec<Diagnostic>> {
        let mut puzzle = Puzzle::from_built_in_source(entry.source_text, entry.language)?;
        puzzle.id = Some(entry.id.into());
        Ok(puzzle)
    }

    /// Creates a puzzle with no id from `source_text`, which is generated or is part of the course.
    ///
    /// The learner has no file to compare with, so its lines are renumbered consecutively after removing the directives.
    pub(crate) fn from_built_in_source(source_text: &str, language: Language) -> Result<Puzzle, Vec<Diagnostic>> {
        let stripped_program = load_built_in_program(&Listing::new(source_text).text, language)?;
        let mut puzzle = Puzzle::new(load_built_in_program(source_text, language)?);

        puzzle.distractor_lines = collect_logged_literals(source_text);
        puzzle.program = stripped_program;
        Ok(puzzle)
    }

    /// Returns the topic that `topic_name` names, if any.
    pub(super) fn find_topic(&self) -> Option<Topic> {
        Topic::from_name(self.topic_name.as_deref()?)
    }

    /// Returns whether the program is written in `.loop`, and so has a JavaScript translation.
    pub(crate) fn is_translatable(&self) -> bool {
        self.program.tree().is_some()
    }

    /// Returns the listing of the program, or of its translation if `as_javascript` is set and it has one.
    pub(crate) fn create_listing(&self, as_javascript: bool) -> Listing {
        if as_javascript && let Some(listing) = self.create_translated_listing() {
            return listing;
        }
        Listing::new(&self.program.source.text)
    }

    /// Returns the listing of the JavaScript translation, or `None` if the program is not written in `.loop`.
    pub(super) fn create_translated_listing(&self) -> Option<Listing> {
        let translation = self.program.translate_to_javascript()?;
        let stripped_translation = Listing::new(&translation).text;
        Some(Listing::new(&break_long_lines(&stripped_translation)))
    }

    /// Describes the runtime and the module type, as "node24" or "node24, as a module".
    pub(crate) fn describe_runtime(&self) -> String {
        let suffix = if self.program.is_module { ", as a module" } else { "" };
        format!("{}{suffix}", self.program.profile.name)
    }
}

/// Loads `source_text`, which has no file, with the default options for `language`.
pub(super) fn load_built_in_program(source_text: &str, language: Language) -> Result<Program, Vec<Diagnostic>> {
    let source = Source::new(format!("puzzle.{}", language.extension()), None, source_text);
    Program::load(
        source,
        Options {
            language,
            ..Options::default()
        },
    )
}

/// Returns the canonical path of the file of `program`, if it has one.
fn resolve_puzzle_id(program: &Program) -> Option<String> {
    let path = program.source.path.as_ref()?;
    let canonical_path = program.files.file_system().canonicalize(path).ok()?;
    Some(canonical_path.display().to_string())
}

/// Returns the value of `@title`, or else the file name, or else the name of the source.
fn get_title(program: &Program) -> String {
    if let Some(title) = &program.directives.title
        && !title.is_empty()
    {
        return title.clone();
    }
    if let Some(path) = &program.source.path
        && let Some(file_name) = path.file_name()
    {
        return file_name.to_string_lossy().into_owned();
    }
    program.source.name.clone()
}

/// Returns the content of each string literal that is the only argument of a `log` statement in `source_text`.
fn collect_logged_literals(source_text: &str) -> Vec<String> {
    let tokens = Tokens::tokenize(source_text).filter_tokens(|token| !token.is_trivia());
    let mut literals = Vec::new();
    for index in 1..tokens.list.len() {
        let is_first_argument =
            tokens.token_text(index - 1) == "log" && tokens.token_kind(index) == Some(TokenKind::Text);
        let is_statement_end = matches!(tokens.token_text(index + 1).trim(), "" | ";" | "}");
        if is_first_argument && is_statement_end {
            literals.push(tokens.token_text(index).trim_matches('"').into());
        }
    }
    literals
}

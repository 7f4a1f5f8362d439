//! `loopdsl quiz`: its arguments, and the choice of its mode and front end.

mod ansi_text;
mod answer_editor;
mod answer_pane;
mod chapter_menu;
mod error;
mod file_store;
mod language_prompt;
mod layout;
mod line_mode;
mod non_interactive;
mod progress_report;
mod screen;
mod styled_text;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::error::{CommandError, CommandResult, EXIT_CODE_SUCCESS};
use super::input::{collect_files, read_text};
use super::settings::Settings;
use super::terminal;
use crate::explain::format_count;
use crate::quiz::{
    InvalidPuzzle, PracticeGenerator, Progress, Puzzle, PuzzleSource, Question, Session, Topic, WorksheetFormat,
    get_course_entries, render_worksheet,
};
use crate::runtime::Profile;
pub(super) use error::QuizError;
use file_store::FileStore;

/// The path or answer that selects standard input.
const STDIN_ARGUMENT: &str = "-";

// The arguments of `loopdsl quiz`. clap displays the doc comments as its help.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("report").args(["answer", "question", "progress"]))]
#[command(group = clap::ArgGroup::new("mode").args(["answer", "question", "progress", "export", "practice"]))]
pub(super) struct Args {
    /// A program, a folder of programs, or - for standard input [default: the course]
    path: Option<PathBuf>,
    /// Mark this order, with no prompt and no stored progress; - reads it from standard input
    #[arg(long, value_name = "LINES", requires = "path", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Print the question, with its lines shuffled, and stop
    #[arg(id = "question", long = "question", requires = "path")]
    prints_question: bool,
    /// Show your mastery of each topic
    #[arg(id = "progress", long = "progress", conflicts_with = "path")]
    prints_progress: bool,
    /// Write the result of --answer, --question or --progress as JSON
    #[arg(long, requires = "report")]
    json: bool,
    /// Print a Markdown sheet with an answer key
    #[arg(id = "export", long = "export")]
    exports_worksheet: bool,
    /// With --export, write a printable HTML page instead of Markdown
    #[arg(id = "html", long = "html", requires = "export")]
    exports_html: bool,
    /// Ask generated puzzles without end, leaning towards your own mistakes
    #[arg(id = "practice", long = "practice", conflicts_with = "path")]
    is_practice: bool,
    /// The chapter to open or export, or the topic to practise
    #[arg(long, ignore_case = true, conflicts_with = "path")]
    topic: Option<Topic>,
    /// The level to practise [default: it follows your answers]
    #[arg(long, value_name = "1-5", requires = "practice", value_parser = super::generate::create_level_parser())]
    level: Option<u8>,
    /// Make the choice of practice puzzles repeatable
    #[arg(long, value_name = "N", requires = "practice")]
    seed: Option<u64>,
    /// Show .loop programs as JavaScript [default: your last choice in the quiz]
    #[arg(id = "js", long = "js")]
    displays_javascript: bool,
    /// Ask in plain lines, even on a terminal
    #[arg(id = "plain", long = "plain")]
    uses_line_mode: bool,
    #[command(flatten)]
    settings: Settings,
}

/// Runs the mode of the quiz that `args` selects.
pub(super) fn run_command(args: Args) -> CommandResult {
    args.settings.stdin.validate(args.path.as_slice())?;
    match &args.path {
        Some(path) if args.answer.is_some() || args.prints_question => run_non_interactive(&args, path),
        Some(path) => run_user_puzzles(&args, path),
        None if args.prints_progress => progress_report::print_progress_report(args.json),
        None => run_built_in_puzzles(&args),
    }
}

/// Handles `--answer` and `--question` for the program at `path`.
fn run_non_interactive(args: &Args, path: &Path) -> CommandResult {
    let stdin_path = Path::new(STDIN_ARGUMENT);
    if path == stdin_path && args.answer.as_deref() == Some(STDIN_ARGUMENT) {
        return Err(QuizError::StdinUsedTwice.into());
    }

    let mut question = load_question(path, &args.settings)?;
    let Some(answer_argument) = args.answer.as_deref() else {
        if question.shuffled_lines.is_empty() {
            let source_name = question.puzzle.program.source.name;
            return Err(QuizError::InvalidPuzzle(InvalidPuzzle::EmptyOutput { source_name }).into());
        }
        return non_interactive::print_question(&question, args.json, args.displays_javascript);
    };
    if args.displays_javascript
        && let Some(translated_question) = question.translate_to_javascript()
    {
        question = translated_question;
    }
    if answer_argument == STDIN_ARGUMENT {
        let answer_text = read_text(stdin_path)?;
        return non_interactive::print_grade(&question, answer_text.trim_start_matches('\u{feff}'), args.json);
    }
    non_interactive::print_grade(&question, answer_argument, args.json)
}

/// Exports or asks the puzzles in the file or directory at `path`.
fn run_user_puzzles(args: &Args, path: &Path) -> CommandResult {
    let questions = load_questions(args, path)?;
    if args.exports_worksheet {
        let title = resolve_file_name(path).unwrap_or_else(|| "Quiz".into());
        return print_worksheet(&title, &questions, args);
    }
    run_session(args, PuzzleSource::Files(questions), None)
}

/// Returns the last component of the canonical form of `path`.
fn resolve_file_name(path: &Path) -> Option<String> {
    let canonical_path = path.canonicalize().ok()?;
    Some(canonical_path.file_name()?.to_string_lossy().into_owned())
}

/// Exports or asks the course, or asks generated puzzles.
fn run_built_in_puzzles(args: &Args) -> CommandResult {
    let topic = args.topic.or(infer_topic_from_settings(args)?);
    if args.exports_worksheet {
        let title = topic.map_or("The event loop", Topic::title);
        return print_worksheet(title, &load_course_questions(topic), args);
    }
    let puzzle_source = if args.is_practice {
        PuzzleSource::Practice(PracticeGenerator::new(topic, args.level, args.seed))
    } else {
        PuzzleSource::Course
    };
    run_session(args, puzzle_source, topic)
}

/// Maps `--module` and `--runtime browser` to their chapters, because each built-in puzzle sets its own options.
///
/// Fails for any other non-default setting, and if the chapter conflicts with `--topic`.
fn infer_topic_from_settings(args: &Args) -> Result<Option<Topic>, CommandError> {
    let settings = &args.settings;
    let profile = settings.get_options().runtime;
    let has_default_runtime = settings.runtime.is_none() || profile == Some(Profile::default());
    let has_browser_runtime = profile.is_some_and(|profile| profile.is_browser());

    if settings.slack.is_some() {
        return Err(QuizError::SettingsWithoutFile.into());
    }
    let topic = if has_default_runtime && !settings.module {
        return Ok(None);
    } else if has_default_runtime {
        Topic::Modules
    } else if has_browser_runtime && !settings.module {
        Topic::Browser
    } else {
        return Err(QuizError::SettingsWithoutFile.into());
    };
    if args.topic.is_some_and(|requested_topic| requested_topic != topic) {
        return Err(QuizError::SettingsWithoutFile.into());
    }
    Ok(Some(topic))
}

/// Returns the questions of the chapter `topic`, or of the whole course.
fn load_course_questions(topic: Option<Topic>) -> Vec<Rc<Question>> {
    let mut questions = Vec::new();
    for (index, entry) in get_course_entries().iter().enumerate() {
        if topic.is_none_or(|topic| topic == entry.topic) {
            questions.extend(PuzzleSource::Course.load_question(index, &Progress::default()));
        }
    }
    questions
}

fn load_question(path: &Path, settings: &Settings) -> Result<Question, CommandError> {
    let program = settings.load_program(path)?;
    let puzzle = Puzzle::new(program.clone());
    Ok(Question::new(puzzle, settings.analyse_program(program)?))
}

/// Loads the questions in the file or directory at `path`.
///
/// In a directory, a program that is no valid puzzle is skipped with a note, because it may be an imported module.
fn load_questions(args: &Args, path: &Path) -> Result<Vec<Rc<Question>>, CommandError> {
    let mut questions = Vec::new();
    for file_path in collect_files(&[path.into()], |_| true)? {
        let question = load_question(&file_path, &args.settings)?;
        let validation_result = if args.exports_worksheet {
            question.validate_for_worksheet()
        } else {
            question.validate()
        };
        match validation_result {
            Ok(()) => questions.push(Rc::new(question)),
            Err(error) if path.is_dir() => terminal::write_note(&error.to_string()),
            Err(error) => return Err(QuizError::InvalidPuzzle(error).into()),
        }
    }
    if questions.is_empty() {
        return Err(QuizError::NoPuzzleInDirectory(path.into()).into());
    }
    Ok(questions)
}

fn print_worksheet(title: &str, questions: &[Rc<Question>], args: &Args) -> CommandResult {
    let format = if args.exports_html {
        WorksheetFormat::Html
    } else {
        WorksheetFormat::Markdown
    };
    terminal::write_raw(render_worksheet(title, questions, args.displays_javascript, format).as_bytes());
    Ok(EXIT_CODE_SUCCESS)
}

/// Runs an interactive session over `puzzle_source`, then prints the score.
fn run_session(args: &Args, puzzle_source: PuzzleSource, topic: Option<Topic>) -> CommandResult {
    let Some(mut session) = Session::new(puzzle_source, topic, FileStore::from_environment()) else {
        return Err(QuizError::NoQuestion.into());
    };
    session.displays_javascript |= args.displays_javascript;

    let exit_code = if should_use_full_screen(args) {
        screen::run_full_screen(&mut session).map_err(QuizError::TerminalFailed)
    } else {
        line_mode::run_line_mode(&mut session).map_err(QuizError::InputFailed)
    };

    if session.attempted_count > 0 {
        let attempted_puzzles = format_count(session.attempted_count, "puzzle");
        terminal::write_styled(&format!(
            "You solved {} of {attempted_puzzles}.\n",
            session.solved_count
        ));
    }
    if let Some(error) = &session.store_error {
        terminal::write_note(&format!("your progress was not saved: {error}"));
    }
    Ok(exit_code?)
}

fn should_use_full_screen(args: &Args) -> bool {
    // If standard input supplied the program, key events come from the controlling terminal.
    let has_keyboard_input = io::stdin().is_terminal() || args.path.as_deref() == Some(Path::new(STDIN_ARGUMENT));
    let is_dumb_terminal = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    has_keyboard_input && io::stdout().is_terminal() && !is_dumb_terminal && !args.uses_line_mode
}

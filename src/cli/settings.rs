//! The arguments that every command with a program shares, and loading and analysing a program under them.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::error::CommandError;
use super::input::{StdinArgs, is_stdin, read_text};
use super::terminal;
use crate::base::Language;
use crate::base::source::Source;
use crate::event_loop::ExternalInputs;
use crate::explain::Analysis;
use crate::paste::{PasteOptions, extract_program};
use crate::predict::{Budget, Prediction, predict_with_progress};
use crate::program::{Options, Program};
use crate::runtime::{Profile, RUNTIMES};

/// One program, and the settings to load it with.
#[derive(clap::Args)]
pub(super) struct ProgramArgs {
    /// A .loop, .js, .cjs, .mjs, .ts, .cts, .mts, .html, .md or .txt file, or - for standard input
    pub(super) file: PathBuf,
    #[command(flatten)]
    pub(super) settings: Settings,
}

/// The flags that apply to each program of a command.
#[derive(clap::Args, Clone)]
pub(super) struct Settings {
    /// The runtime to follow; `predict` also takes `all` [default: node24]
    #[arg(long, ignore_case = true, value_parser = create_runtime_parser())]
    pub(super) runtime: Option<RuntimeSelection>,
    /// Run as an ES module, not as CommonJS
    #[arg(long)]
    pub(super) module: bool,
    /// How many milliseconds the machine may fall behind [default: 5]
    #[arg(long, value_name = "MS")]
    pub(super) slack: Option<u32>,
    /// The language, for standard input or a file with another extension [default: detected]
    #[arg(long = "lang", value_name = "LANG", ignore_case = true, value_parser = create_language_parser())]
    pub(super) language: Option<Language>,
    /// The code block to take from Markdown that has several, counted from 1
    #[arg(long = "block", value_name = "N")]
    block_number: Option<NonZeroUsize>,
    /// Multiply the limits on steps and on the search
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1000))]
    pub(super) effort: u64,
    #[command(flatten)]
    pub(super) stdin: StdinArgs,
}

/// The value of `--runtime`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RuntimeSelection {
    Single(Profile),
    All,
}

fn create_runtime_parser() -> impl TypedValueParser<Value = RuntimeSelection> {
    let names = RUNTIMES.iter().map(|profile| profile.name).chain(["all"]);
    PossibleValuesParser::new(names)
        .map(|name| Profile::from_name(&name).map_or(RuntimeSelection::All, RuntimeSelection::Single))
}

fn create_language_parser() -> impl TypedValueParser<Value = Language> {
    let values = Language::ALL.map(|language| PossibleValue::new(language.extension()).aliases(language.alias()));
    PossibleValuesParser::new(values).map(|name| Language::from_name(&name).expect("clap accepts only these names"))
}

impl ProgramArgs {
    /// Loads the program.
    pub(super) fn load_program(&self) -> Result<Program, CommandError> {
        self.validate()?;
        self.settings.load_program(&self.file)
    }

    /// Reads the program without compiling it, and returns it with the options to compile it with.
    pub(super) fn read_source(&self) -> Result<(Source, Options), CommandError> {
        self.validate()?;
        self.settings.read_source(&self.file)
    }

    fn validate(&self) -> Result<(), CommandError> {
        self.settings.stdin.validate(std::slice::from_ref(&self.file))
    }
}

impl Settings {
    /// Returns the default budget, multiplied by `--effort`.
    pub(super) fn get_budget(&self) -> Budget {
        Budget::DEFAULT.scaled_by(self.effort)
    }

    /// Returns the options that the flags give, with the default language. For `--runtime all`, they name no runtime.
    pub(super) fn get_options(&self) -> Options {
        let runtime = match self.runtime {
            Some(RuntimeSelection::Single(profile)) => Some(profile),
            Some(RuntimeSelection::All) | None => None,
        };
        let module = if self.module { Some(true) } else { None };
        Options {
            runtime,
            module,
            slack: self.slack,
            inputs: ExternalInputs::for_today(),
            environment: get_process_environment(),
            ..Options::default()
        }
    }

    /// Returns what the flags and the extension of `file` say about its text.
    fn get_paste_options(&self, file: &Path) -> Result<PasteOptions, CommandError> {
        let path = self.stdin.get_path(file).unwrap_or(file);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let options = PasteOptions {
            language: self.language.or(Language::from_path(path)),
            is_markdown: extension == "md" || extension == "markdown",
            block_number: self.block_number.map(NonZeroUsize::get),
        };
        if options.language.is_none() && !options.is_markdown && extension != "txt" && !is_stdin(path) {
            return Err(CommandError::UnknownLanguage(path.to_owned()));
        }
        Ok(options)
    }

    /// Reads and compiles `file`.
    pub(super) fn load_program(&self, file: &Path) -> Result<Program, CommandError> {
        let (source, options) = self.read_source(file)?;
        self.compile_program(source, options)
    }

    /// Compiles `source` for one runtime.
    pub(super) fn compile_program(&self, source: Source, options: Options) -> Result<Program, CommandError> {
        if self.runtime == Some(RuntimeSelection::All) {
            return Err(CommandError::AllRuntimesUnsupported);
        }
        let program = Program::load(source.clone(), options).map_err(|diagnostics| CommandError::InvalidProgram {
            diagnostics,
            sources: vec![source],
        })?;
        report_inferred_runtime(&program);
        Ok(program)
    }

    fn read_source(&self, file: &Path) -> Result<(Source, Options), CommandError> {
        let text = read_text(file)?;
        let original = self.stdin.create_source(file, &text);
        let extraction =
            extract_program(&text, self.get_paste_options(file)?).map_err(|error| CommandError::ReadFailed {
                name: original.name.clone(),
                source: error.into(),
            })?;
        let options = Options {
            language: extraction.language,
            ..self.get_options()
        };
        match extraction.describe_changes() {
            Some(description) => {
                terminal::write_note(&description);
                Ok((Source::new(original.name, original.path, &extraction.text), options))
            }
            None => Ok((original, options)),
        }
    }

    /// Predicts the orders of `program`, with a progress bar if that takes long.
    pub(super) fn predict_orders(&self, program: &Program) -> Result<Prediction, CommandError> {
        predict_with_progress(program, self.get_budget(), &mut terminal::create_progress_reporter()).map_err(|error| {
            CommandError::InvalidProgram {
                diagnostics: vec![*error],
                sources: program.sources(),
            }
        })
    }

    /// Combines `program` with its `prediction`, for tracing within the budget.
    pub(super) fn create_analysis(&self, program: Program, prediction: Prediction) -> Analysis {
        Analysis::from_budget(program, prediction, self.get_budget())
    }

    /// Predicts the orders of `program`, and returns them ready for tracing.
    pub(super) fn analyse_program(&self, program: Program) -> Result<Analysis, CommandError> {
        let prediction = self.predict_orders(&program)?;
        Ok(self.create_analysis(program, prediction))
    }
}

/// Writes a note if no runtime was chosen for `program`, and its names decided one.
pub(super) fn report_inferred_runtime(program: &Program) {
    if program.is_runtime_inferred {
        let name = &program.source.name;
        terminal::write_note(&format!(
            "{name} uses only the browser's names, so it runs in the browser runtime"
        ));
    }
}

/// Returns the environment variables of this process. As on Node, invalid Unicode is replaced.
fn get_process_environment() -> &'static [(String, String)] {
    static VARIABLES: std::sync::LazyLock<Vec<(String, String)>> = std::sync::LazyLock::new(|| {
        std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()))
            .collect()
    });
    &VARIABLES
}

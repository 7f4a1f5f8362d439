//! A program that is ready to run: its source, its settings, and the guest that runs it.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::base::{DiagnosticCode, Language};
use crate::dsl::interpreter;
use crate::dsl::syntax::{self, Directives, Tree};
use crate::event_loop::{ExternalInputs, Guest, GuestOptions};
use crate::javascript::{self, HtmlPage, Page};
use crate::runtime::environment::Environment;
use crate::runtime::{MisconceptionModel, Primitive, Profile};
use crate::runtime_inference::resolve_runtime;
use crate::vfs::{FileAccessPolicy, FileSystem, Files, MemoryFileSystem, OsFileSystem};

/// The maximum slip, in milliseconds, for which orders are listed unless the user chooses another.
const DEFAULT_SLACK_MS: u32 = 5;

/// The user's choices for loading a program. Each `Some` takes precedence over the program's own directive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The language of the main file.
    pub language: Language,
    /// The runtime to model.
    pub runtime: Option<Profile>,
    /// Whether the main file is an ES module.
    pub module: Option<bool>,
    /// The maximum slip, in milliseconds, for which orders are listed.
    pub slack: Option<u32>,
    /// Which files the program may access.
    pub file_access: FileAccessPolicy,
    /// The start date, and the seed of `Math.random`.
    pub inputs: ExternalInputs,
    /// The names and values of the environment variables that the program inherits. `@env` takes precedence.
    pub environment: &'static [(String, String)],
}

/// The compiled form of a program.
#[derive(Clone)]
enum Code {
    Loop(Arc<Tree>, Arc<interpreter::Code>),
    JavaScript(Arc<javascript::Code>),
}

/// A compiled program with its resolved settings. It is cheap to clone.
#[derive(Clone)]
pub struct Program {
    /// The main file.
    pub source: Source,
    /// The options that the program was loaded with.
    pub options: Options,
    /// The `// @` directives of the main file.
    pub(crate) directives: Arc<Directives>,
    /// The runtime that is modelled.
    pub profile: Profile,
    /// Whether the main file runs as an ES module.
    pub is_module: bool,
    /// The maximum slip, in milliseconds, for which orders are listed.
    pub slack: u32,
    /// The files that the program can see.
    pub(crate) files: Arc<Files>,
    /// Whether `profile` follows from the names that the program uses, because no runtime was chosen.
    pub(crate) is_runtime_inferred: bool,
    code: Code,
}

impl Program {
    /// Reads the directives of `source`, parses it, checks it against the runtime and compiles it.
    ///
    /// This decides the runtime and the module type for the command line, the page and the language server alike. Only
    /// the text and the path of `source` count, so it need not be saved.
    ///
    /// ```
    /// use loopdsl::{Options, Program, Source};
    ///
    /// let source = Source::new("a.loop", None, "let count = 1; log cuont");
    /// let errors = Program::load(source.clone(), Options::default()).err().unwrap();
    /// assert_eq!(&source.text[errors[0].span.range()], "cuont");
    /// ```
    pub fn load(source: Source, options: Options) -> Result<Program, Vec<Diagnostic>> {
        // WebAssembly has no operating system, so a program sees only its own text and its `@file` stubs.
        let file_system: Arc<dyn FileSystem> = if cfg!(target_family = "wasm") {
            Arc::new(MemoryFileSystem::default())
        } else {
            Arc::new(OsFileSystem)
        };
        Program::load_from(file_system, source, options)
    }

    /// Loads `source` as [`Program::load`] does, with its imports and reads served by `file_system`.
    pub(crate) fn load_from(
        file_system: Arc<dyn FileSystem>,
        source: Source,
        options: Options,
    ) -> Result<Program, Vec<Diagnostic>> {
        let html = if options.language == Language::Html {
            Some(HtmlPage::parse(&source.text)?)
        } else {
            None
        };
        let directives = match &html {
            Some(html) => Directives::parse(&html.extract_directive_text(&source.text))?,
            None => Directives::parse(&source.text)?,
        };
        let files = Arc::new(Files::new(file_system, &source, options.file_access, &directives.files));
        let runtime = resolve_runtime(
            options.runtime,
            &directives,
            &source,
            options.language,
            Profile::default(),
        );
        let environment = Environment {
            inherited_variables: options.environment,
            declared_variables: directives.environment_variables.clone(),
        };
        let mut profile = runtime.profile;
        if let Some(thread_count) = environment.get_pool_thread_count() {
            profile.pool_thread_count = thread_count;
        }
        let forced_module = match options.module {
            None if directives.is_module => Some(true),
            choice => choice,
        };

        let page = Page {
            html,
            clicks: directives.clicks.clone(),
        };
        check_page_support(&page, options.language, &profile)?;

        let (code, is_module) = if options.language == Language::Loop {
            let is_module = forced_module == Some(true);
            (compile_loop(&source, &profile, is_module)?, is_module)
        } else {
            let extension = options.language.extension();
            let code = javascript::compile(
                &source,
                extension,
                files.clone(),
                environment,
                &profile,
                forced_module,
                page,
            )?;
            let is_module = code.is_module();
            (Code::JavaScript(code), is_module)
        };
        Ok(Program {
            source,
            options,
            slack: options.slack.or(directives.slack).unwrap_or(DEFAULT_SLACK_MS),
            directives: Arc::new(directives),
            profile,
            is_module,
            files,
            is_runtime_inferred: runtime.is_inferred,
            code,
        })
    }

    /// Loads the same source again, after `change_options` has modified a copy of the options.
    pub fn reload(&self, change_options: impl FnOnce(&mut Options)) -> Result<Program, Vec<Diagnostic>> {
        let mut options = self.options;
        change_options(&mut options);
        Program::load_from(self.files.file_system().clone(), self.source.clone(), options)
    }

    /// Returns this program on a runtime that behaves as `misconception` claims.
    pub(crate) fn with_misconception(&self, misconception: MisconceptionModel) -> Program {
        let mut program = self.clone();
        program.profile.misconception = Some(misconception);
        program
    }

    /// Returns the program's source files, indexed by [`Span::file`](crate::Span::file).
    pub fn sources(&self) -> Vec<Source> {
        match &self.code {
            Code::Loop(..) => vec![self.source.clone()],
            Code::JavaScript(code) => code.sources(),
        }
    }

    /// Returns the syntax tree, if this is a `.loop` program.
    pub(crate) fn tree(&self) -> Option<&Tree> {
        match &self.code {
            Code::Loop(tree, _) => Some(tree),
            Code::JavaScript(_) => None,
        }
    }

    /// Returns the compiled code, if this is a JavaScript or TypeScript program.
    pub(crate) fn javascript(&self) -> Option<&javascript::Code> {
        match &self.code {
            Code::Loop(..) => None,
            Code::JavaScript(code) => Some(code),
        }
    }

    /// Returns the equivalent JavaScript, if this is a `.loop` program.
    pub fn translate_to_javascript(&self) -> Option<String> {
        let tree = self.tree()?;
        Some(syntax::to_javascript(tree, &self.source, &self.profile, self.is_module))
    }

    /// Returns the name of `primitive` in the program's language.
    pub(crate) fn primitive_name(&self, primitive: Primitive) -> &'static str {
        let info = primitive.info();
        if self.tree().is_none() || info.keyword.is_empty() {
            info.javascript_name
        } else {
            info.keyword
        }
    }

    /// Creates a guest at the start of a run, which stops after `step_limit` steps if that is given.
    pub(crate) fn create_guest(&self, step_limit: Option<u64>) -> Box<dyn Guest> {
        let options = GuestOptions {
            profile: self.profile,
            is_module: self.is_module,
            step_limit,
            inputs: self.options.inputs,
        };
        match &self.code {
            Code::Loop(_, code) => interpreter::create_guest(code.clone(), options),
            Code::JavaScript(code) => {
                javascript::create_guest(code.clone(), options, javascript::Limits::for_step_limit(step_limit))
            }
        }
    }
}

/// Fails if `page` has HTML or clicks, and `language` or `profile` has no page for them.
fn check_page_support(page: &Page, language: Language, profile: &Profile) -> Result<(), Vec<Diagnostic>> {
    let (span, message) = match page.clicks.first() {
        _ if page.html.is_some() && !profile.is_browser() => {
            (Span::NONE, "an HTML page runs only in the browser runtime")
        }
        Some((_, span)) if language == Language::Loop => (
            *span,
            "`@click` needs JavaScript or HTML, since `.loop` has no elements",
        ),
        Some((_, span)) if !profile.is_browser() => (*span, "`@click` needs the browser runtime"),
        _ => return Ok(()),
    };
    Err(vec![Diagnostic::error(
        DiagnosticCode::UnsupportedOnRuntime,
        span,
        message,
    )])
}

fn compile_loop(source: &Source, profile: &Profile, is_module: bool) -> Result<Code, Vec<Diagnostic>> {
    let tree = syntax::parse_program(source)?;
    let errors = syntax::check_runtime(&tree, profile, is_module);
    if !errors.is_empty() {
        return Err(errors);
    }
    let code = interpreter::compile(&tree, source);
    Ok(Code::Loop(Arc::new(tree), code))
}

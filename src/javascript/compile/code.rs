//! A program's module graph. Each file is resolved, read and compiled once, when it is first requested.

mod page;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::page::Page;
use super::probes::MAX_UNIT_COUNT;
use super::resolve::{NodeError, Resolution, ResolutionError, is_relative_specifier, resolve_specifier};
use super::unit::UnitHeader;
use super::{CallSite, ImportKind, ModuleFormat, Unit, UnitId};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span, decode_text};
use crate::runtime::Profile;
use crate::runtime::environment::Environment;
use crate::vfs::{FileAccessError, Files};

/// A compiled program, which any number of guests can share.
#[derive(Debug)]
pub(crate) struct Code {
    files: Arc<Files>,
    pub(crate) environment: Environment,
    profile: Profile,
    /// The specifiers of the modelled built-in modules, without the `node:` prefix.
    builtin_modules: Vec<&'static str>,
    call_sites: Vec<CallSite>,
    pub(crate) page: Page,
    /// The unit of each script of the page.
    page_script_ids: Vec<UnitId>,
    graph: Mutex<Graph>,
}

/// The file that a program starts from.
pub(in crate::javascript) struct EntryFile<'a> {
    pub source: &'a Source,
    /// The file extension that decides the syntax, without its dot.
    pub extension: &'a str,
    /// Overrides the module format.
    pub is_module: Option<bool>,
}

#[derive(Debug, Default)]
struct Graph {
    /// By [`UnitId`].
    units: Vec<Arc<Unit>>,
    /// By [`Span::file`].
    sources: Vec<Source>,
    /// By real path and URL suffix.
    loaded_files: FxHashMap<(PathBuf, String), Result<UnitId, LoadError>>,
    /// By importer, kind of request and specifier.
    targets: FxHashMap<(UnitId, ImportKind, String), Result<Target, LoadError>>,
}

/// What a specifier refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Builtin(&'static str),
    /// `path` has no symbolic links. `url_suffix` is the query and fragment of an `import`.
    File {
        path: PathBuf,
        url_suffix: String,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum LoadError {
    /// Node throws this error, and the program can catch it.
    Thrown(NodeError),
    /// The run cannot continue. The caller sets the span.
    Fatal(Box<Diagnostic>),
}

impl LoadError {
    fn new_fatal(code: DiagnosticCode, message: String) -> LoadError {
        LoadError::Fatal(Diagnostic::error(code, Span::NONE, message).into())
    }
}

impl From<FileAccessError> for LoadError {
    fn from(error: FileAccessError) -> LoadError {
        LoadError::new_fatal(error.code(), error.to_string())
    }
}

impl Code {
    /// Compiles `entry_file`, and the files that it requests by a string literal.
    ///
    /// The span of each error is in `entry_file`.
    pub(in crate::javascript) fn compile(
        entry_file: EntryFile,
        files: Arc<Files>,
        environment: Environment,
        profile: Profile,
        builtin_modules: Vec<&'static str>,
        page: Page,
    ) -> Result<Code, Vec<Diagnostic>> {
        let EntryFile {
            source,
            extension,
            is_module,
        } = entry_file;
        let mut code = Code {
            files,
            environment,
            profile,
            builtin_modules,
            call_sites: Vec::new(),
            page,
            page_script_ids: Vec::new(),
            graph: Mutex::default(),
        };
        let format = code
            .choose_format(extension, source.path.as_deref(), is_module)
            .map_err(|error| vec![*error])?;
        let path = code.files.resolve_real_path(code.files.main_path());
        let header = UnitHeader {
            id: UnitId::ENTRY,
            // The code of a page is in its scripts, so its entry unit is empty.
            source: if code.page.html.is_some() {
                Source::new(&source.name, None, "")
            } else {
                source.clone()
            },
            path: path.clone(),
            url_suffix: String::new(),
            file: Some(0),
            is_typescript: is_typescript_extension(extension),
            format,
        };
        let entry = Unit::compile(header, &profile)?;
        code.graph = Mutex::new(Graph {
            units: vec![Arc::new(entry)],
            sources: vec![source.clone()],
            loaded_files: FxHashMap::from_iter([((path, String::new()), Ok(UnitId::ENTRY))]),
            targets: FxHashMap::default(),
        });
        code.compile_page_scripts(source)?;
        code.load_literal_imports().map_err(|error| vec![*error])?;

        let units = code.lock_graph().units.clone();
        code.call_sites = units
            .iter()
            .flat_map(|unit| unit.index.call_sites.iter().copied())
            .collect();
        code.call_sites.sort_by_key(|site| site.span);
        code.call_sites.dedup();
        Ok(code)
    }

    /// Returns whether the entry file is an ES module.
    pub(crate) fn is_module(&self) -> bool {
        self.get_entry().format == ModuleFormat::Module
    }

    /// Returns the program's own files that have been loaded so far, indexed by [`Span::file`].
    pub(crate) fn sources(&self) -> Vec<Source> {
        self.lock_graph().sources.clone()
    }

    /// Returns the calls that schedule or print, in source order, whether or not they ever run.
    pub(crate) fn call_sites(&self) -> &[CallSite] {
        &self.call_sites
    }

    pub(crate) fn files(&self) -> &Files {
        &self.files
    }

    pub(crate) fn get_entry(&self) -> Arc<Unit> {
        self.lock_graph().units[0].clone()
    }

    pub(crate) fn find_unit(&self, id: UnitId) -> Option<Arc<Unit>> {
        self.lock_graph().units.get(id.0 as usize).cloned()
    }

    /// Returns what `specifier` refers to when `importer` requests it.
    pub(crate) fn resolve(&self, importer: &Unit, specifier: &str, kind: ImportKind) -> Result<Target, LoadError> {
        let key = (importer.id, kind, specifier.to_owned());
        let mut graph = self.lock_graph();
        graph
            .targets
            .entry(key)
            .or_insert_with(|| self.resolve_uncached(importer, specifier, kind))
            .clone()
    }

    /// Returns the compiled file of a [`Target::File`].
    pub(crate) fn load_file(&self, path: &Path, url_suffix: &str) -> Result<Arc<Unit>, LoadError> {
        let mut graph = self.lock_graph();
        let key = (path.to_owned(), url_suffix.to_owned());
        if !graph.loaded_files.contains_key(&key) {
            let result = self.compile_file(&mut graph, path, url_suffix);
            graph.loaded_files.insert(key.clone(), result);
        }
        let id = graph.loaded_files[&key].clone()?;
        Ok(graph.units[id.0 as usize].clone())
    }

    fn lock_graph(&self) -> MutexGuard<'_, Graph> {
        self.graph.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Loads the user's files ahead of the run, so that the editor knows their calls.
    ///
    /// Fails only if a static import of the entry file cannot be loaded: any other request may never run.
    fn load_literal_imports(&self) -> Result<(), Box<Diagnostic>> {
        let mut visited = FxHashSet::from_iter([UnitId::ENTRY]);
        // Each unit, with the static import in the entry file that leads to it, if there is one.
        let mut pending: VecDeque<(Arc<Unit>, Option<Span>)> = VecDeque::from([(self.get_entry(), None)]);
        while let Some((unit, entry_import)) = pending.pop_front() {
            for import in &unit.imports {
                let entry_import = match import.kind {
                    ImportKind::Static if unit.id == UnitId::ENTRY => Some(import.span),
                    ImportKind::Static => entry_import,
                    ImportKind::Require | ImportKind::Dynamic => None,
                };
                let loaded = match self.resolve(&unit, &import.specifier, import.kind) {
                    Ok(Target::Builtin(_)) => continue,
                    Ok(Target::File { path, url_suffix }) => self.load_file(&path, &url_suffix),
                    Err(error) => Err(error),
                };
                match (loaded, entry_import) {
                    (Ok(target), _) if !target.is_in_package && visited.insert(target.id) => {
                        pending.push_back((target, entry_import));
                    }
                    (Err(error), Some(entry_import)) => {
                        let mut error = describe_import_failure(&import.specifier, import.span, error);
                        if unit.id != UnitId::ENTRY {
                            error = Diagnostic {
                                span: entry_import,
                                ..prefix_position(&unit.source, error)
                            };
                        }
                        return Err(error.into());
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn resolve_uncached(&self, importer: &Unit, specifier: &str, kind: ImportKind) -> Result<Target, LoadError> {
        if self.profile.is_browser() && !is_relative_specifier(specifier) {
            let message = format!("a browser has no module `{specifier}`");
            let error = Diagnostic::error(DiagnosticCode::UnsupportedOnRuntime, Span::NONE, message);
            let help = "to run this on Node, pass `--runtime node24`, or write `// @runtime node24`";
            return Err(LoadError::Fatal(error.with_help(help).into()));
        }
        if let Some(target) = self.find_builtin(specifier.strip_prefix("node:").unwrap_or(specifier)) {
            return Ok(target);
        }
        match resolve_specifier(&self.files, &self.profile, &importer.path, specifier, kind) {
            Ok(Resolution::File { path, url_suffix }) => Ok(Target::File { path, url_suffix }),
            Ok(Resolution::Builtin(name)) => self.find_builtin(&name).ok_or_else(|| {
                let message = format!("the module `{specifier}` is not modelled");
                let help = format!("the modelled modules are {}", self.builtin_modules.join(", "));
                LoadError::Fatal(
                    Diagnostic::error(DiagnosticCode::UnsupportedApi, Span::NONE, message)
                        .with_help(help)
                        .into(),
                )
            }),
            Err(ResolutionError::Thrown(error)) => Err(LoadError::Thrown(error)),
            Err(ResolutionError::Access(error)) => Err(error.into()),
        }
    }

    fn find_builtin(&self, name: &str) -> Option<Target> {
        self.builtin_modules
            .iter()
            .find(|builtin| **builtin == name)
            .map(|builtin| Target::Builtin(builtin))
    }

    fn compile_file(&self, graph: &mut Graph, path: &Path, url_suffix: &str) -> Result<UnitId, LoadError> {
        if graph.units.len() >= MAX_UNIT_COUNT {
            let message = format!("a program may load at most {MAX_UNIT_COUNT} files");
            return Err(LoadError::new_fatal(DiagnosticCode::FileSizeLimit, message));
        }
        let program_directory = graph.units[0].get_directory();
        let relative_path = path.strip_prefix(program_directory).unwrap_or(path);
        let source = self.read_source(path, relative_path.to_string_lossy().into_owned())?;

        // A program that is itself inside `node_modules` owns the files of its own directory.
        let is_in_package = relative_path.iter().any(|component| component == "node_modules");
        let existing_file = graph
            .units
            .iter()
            .find(|unit| unit.path == path)
            .map(|unit| unit.get_file());
        let file = existing_file.unwrap_or(graph.sources.len() as u32);
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = match &*extension {
            "json" => Some(ModuleFormat::Json),
            // A browser loads another file only by `import`.
            _ if self.profile.is_browser() => Some(ModuleFormat::Module),
            _ => self
                .choose_format(&extension, Some(path), None)
                .map_err(LoadError::Fatal)?,
        };
        let header = UnitHeader {
            id: UnitId(graph.units.len() as u32),
            source: source.clone(),
            path: path.to_owned(),
            url_suffix: url_suffix.to_owned(),
            file: if is_in_package { None } else { Some(file) },
            is_typescript: is_typescript_extension(&extension),
            format,
        };
        let unit = Unit::compile(header, &self.profile)
            .map_err(|mut errors| LoadError::Fatal(prefix_position(&source, errors.remove(0)).into()))?;

        if !is_in_package && existing_file.is_none() {
            graph.sources.push(source);
        }
        let id = unit.id;
        graph.units.push(Arc::new(unit));
        Ok(id)
    }

    fn read_source(&self, path: &Path, name: String) -> Result<Source, LoadError> {
        let bytes = self.files.read(path)?.map_err(|error| {
            LoadError::new_fatal(
                DiagnosticCode::ModuleNotFound,
                format!("cannot read `{name}`: {}", error.kind()),
            )
        })?;
        match decode_text(&bytes) {
            Ok(text) => Ok(Source::new(name, Some(path.to_owned()), text)),
            Err(reason) => Err(FileAccessError::NotText(name, reason).into()),
        }
    }

    /// Returns the format that `is_module`, the extension or a `package.json` selects, or `None` if syntax decides.
    fn choose_format(
        &self,
        extension: &str,
        path: Option<&Path>,
        is_module: Option<bool>,
    ) -> Result<Option<ModuleFormat>, Box<Diagnostic>> {
        let is_module = match is_module {
            Some(is_module) => Some(is_module),
            None if self.profile.is_browser() => self.files.resolve_module_type(extension, None)?,
            None => self.files.resolve_module_type(extension, path)?,
        };
        Ok(is_module.map(|is_module| {
            if is_module {
                ModuleFormat::Module
            } else {
                ModuleFormat::for_script(&self.profile)
            }
        }))
    }
}

fn is_typescript_extension(extension: &str) -> bool {
    matches!(extension.to_ascii_lowercase().as_str(), "ts" | "cts" | "mts")
}

fn describe_import_failure(specifier: &str, span: Span, error: LoadError) -> Diagnostic {
    let message = match error {
        LoadError::Fatal(diagnostic) => return Diagnostic { span, ..*diagnostic },
        LoadError::Thrown(error) if !error.is_not_found() => {
            format!("`{specifier}` cannot be imported: {}", error.code)
        }
        LoadError::Thrown(_) if is_relative_specifier(specifier) => format!("there is no file `{specifier}` to import"),
        LoadError::Thrown(_) => format!("the package `{specifier}` is not installed"),
    };
    Diagnostic::error(DiagnosticCode::ModuleNotFound, span, message)
}

/// Moves the position of `error`, which is in `source`, into its message, so that another span can report it.
fn prefix_position(source: &Source, error: Diagnostic) -> Diagnostic {
    let offset = error.span.start;
    let position = format!(
        "{}:{}:{}",
        source.name,
        source.line_number(offset),
        source.column_number(offset)
    );
    let diagnostic = Diagnostic::error(error.code, Span::NONE, format!("{position}: {}", error.message));
    Diagnostic {
        help: error.help,
        ..diagnostic.with_label("reached from here")
    }
}

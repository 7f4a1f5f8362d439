//! A program as the page sends it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::error::{RequestError, resolve_name};
use crate::base::Language;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::dsl::syntax::MAX_SOURCE_BYTES;
use crate::event_loop::ExternalInputs;
use crate::explain::Analysis;
use crate::predict::{Budget, predict};
use crate::program::{Options, Program};
use crate::runtime::Profile;
use crate::vfs::MemoryFileSystem;

/// A program's text, with everything else that decides its result.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) text: String,
    /// The file extension of its language.
    language: String,
    /// `None` leaves the runtime to the program's directive or names.
    runtime: Option<String>,
    /// The value of `Date.now()` at the start of a run.
    start_date_ms: u64,
    /// The location of the text among `files`, if it has one.
    path: Option<PathBuf>,
    /// The text of each other file that the program can import or read.
    #[serde(default)]
    files: BTreeMap<PathBuf, String>,
}

impl Document {
    pub(super) fn to_source(&self) -> Result<Source, RequestError> {
        if self.text.len() > MAX_SOURCE_BYTES {
            return Err(RequestError::SourceTooLarge);
        }
        let name = match &self.path {
            Some(path) => path.display().to_string(),
            None => format!("main.{}", self.language),
        };
        Ok(Source::new(name, self.path.clone(), &self.text))
    }

    pub(super) fn to_options(&self) -> Result<Options, RequestError> {
        let runtime = match &self.runtime {
            Some(name) => Some(resolve_name("runtime", name, Profile::from_name)?),
            None => None,
        };
        Ok(Options {
            language: resolve_name("language", &self.language, Language::from_name)?,
            runtime,
            inputs: ExternalInputs {
                start_date_ms: self.start_date_ms,
                random_seed: None,
            },
            ..Options::default()
        })
    }

    /// Compiles `source`, which is this document's, with `options`.
    pub(super) fn compile_source(&self, source: Source, options: Options) -> Result<Program, Vec<Diagnostic>> {
        let mut file_system = MemoryFileSystem::default();
        for (path, text) in &self.files {
            file_system = file_system.with_file(path, text.as_str());
        }
        Program::load_from(Arc::new(file_system), source, options)
    }

    pub(super) fn load_program(&self) -> Result<Program, RequestError> {
        let source = self.to_source()?;
        self.compile_source(source.clone(), self.to_options()?)
            .map_err(|diagnostics| RequestError::from_diagnostics(&diagnostics, &[source]))
    }

    /// Predicts the orders with the budget of the command line.
    pub(super) fn analyse_program(&self) -> Result<Analysis, RequestError> {
        let program = self.load_program()?;
        let prediction = predict(&program, Budget::DEFAULT)
            .map_err(|diagnostic| RequestError::from_diagnostics(&[*diagnostic], &program.sources()))?;
        Ok(Analysis::from_budget(program, prediction, Budget::DEFAULT))
    }
}

/// The value that was computed for the latest document.
pub(super) struct DocumentCache<T>(Option<(Document, T)>);

impl<T> Default for DocumentCache<T> {
    fn default() -> DocumentCache<T> {
        DocumentCache(None)
    }
}

impl<T> DocumentCache<T> {
    /// Returns the value for `document`, and calls `compute_value` unless it is cached.
    pub(super) fn get_or_compute(
        &mut self,
        document: Document,
        compute_value: impl FnOnce(&Document) -> Result<T, RequestError>,
    ) -> Result<&T, RequestError> {
        let entry = match self
            .0
            .take()
            .filter(|(cached_document, _)| *cached_document == document)
        {
            Some(entry) => entry,
            None => {
                let value = compute_value(&document)?;
                (document, value)
            }
        };
        Ok(&self.0.insert(entry).1)
    }
}

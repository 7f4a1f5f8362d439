//! Compiles the scripts of an HTML page into the module graph.

use std::path::PathBuf;
use std::sync::Arc;

use url::Url;

use super::{Code, LoadError, prefix_position};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::javascript::compile::html::{HtmlPage, ScriptElement, ScriptSource, mask_text};
use crate::javascript::compile::probes::MAX_UNIT_COUNT;
use crate::javascript::compile::unit::UnitHeader;
use crate::javascript::compile::{ModuleFormat, Unit, UnitId};
use crate::vfs::{convert_path_to_url, convert_url_to_path};

/// What a browser shows, and what the user does there.
#[derive(Debug, Default)]
pub(crate) struct Page {
    /// `None` if the program is a script, which runs in an empty page.
    pub html: Option<HtmlPage>,
    /// The selector of each `@click`, with its span, in order.
    pub clicks: Vec<(String, Span)>,
}

impl Code {
    /// Returns the unit of script `script_index` of the page.
    pub(crate) fn get_page_script(&self, script_index: usize) -> Option<Arc<Unit>> {
        self.find_unit(*self.page_script_ids.get(script_index)?)
    }

    /// Compiles each script of the page, whose file is `source`.
    pub(super) fn compile_page_scripts(&mut self, source: &Source) -> Result<(), Vec<Diagnostic>> {
        let mut script_ids = Vec::new();
        for script in self.page.html.iter().flat_map(|html| &html.scripts) {
            let add_script_span = |error| match error {
                LoadError::Fatal(diagnostic) => vec![Diagnostic {
                    span: script.span,
                    ..*diagnostic
                }],
                LoadError::Thrown(error) => vec![Diagnostic::error(
                    DiagnosticCode::ModuleNotFound,
                    script.span,
                    error.message,
                )],
            };
            if self.lock_graph().units.len() >= MAX_UNIT_COUNT {
                let message = format!("a page may have at most {MAX_UNIT_COUNT} scripts");
                return Err(vec![Diagnostic::error(
                    DiagnosticCode::FileSizeLimit,
                    script.span,
                    message,
                )]);
            }
            script_ids.push(match &script.source {
                ScriptSource::Inline(range) => {
                    // The unit's offsets are those of the page, so its spans need no mapping.
                    let text = mask_text(&source.text[..range.end], std::slice::from_ref(range));
                    let inline_source = Source::new(&source.name, source.path.clone(), &text);
                    self.add_script_unit(script, inline_source, self.get_entry().path.clone(), 0)?
                }
                ScriptSource::External(url) => self.load_external_script(script, url).map_err(add_script_span)?,
            });
        }
        self.page_script_ids = script_ids;
        Ok(())
    }

    fn load_external_script(&self, script: &ScriptElement, url: &str) -> Result<UnitId, LoadError> {
        let Some(path) = self.resolve_script_url(url) else {
            let message = format!("`{url}` is not a path relative to the page, and only such scripts are loaded");
            return Err(LoadError::new_fatal(DiagnosticCode::UnsupportedApi, message));
        };
        if script.is_module {
            return Ok(self.load_file(&self.files.resolve_real_path(&path), "")?.id);
        }
        let name = path
            .strip_prefix(self.files.directory())
            .unwrap_or(&path)
            .to_string_lossy()
            .into_owned();
        let source = self.read_source(&path, name)?;
        let file = self.lock_graph().sources.len() as u32;
        self.lock_graph().sources.push(source.clone());
        self.add_script_unit(script, source.clone(), path, file)
            .map_err(|mut errors| LoadError::Fatal(prefix_position(&source, errors.remove(0)).into()))
    }

    /// Returns the file that the relative `url` names. An absolute one depends on a server, so it gives `None`.
    fn resolve_script_url(&self, url: &str) -> Option<PathBuf> {
        if url.is_empty() || url.starts_with(['/', '\\']) || Url::parse(url).is_ok() {
            return None;
        }
        convert_url_to_path(&convert_path_to_url(self.files.main_path())?.join(url).ok()?)
    }

    /// Compiles `source`, which is the code of `script` and has the index `file` among the sources.
    fn add_script_unit(
        &self,
        script: &ScriptElement,
        source: Source,
        path: PathBuf,
        file: u32,
    ) -> Result<UnitId, Vec<Diagnostic>> {
        let mut graph = self.lock_graph();
        let id = UnitId(graph.units.len() as u32);
        let format = if script.is_module {
            ModuleFormat::Module
        } else {
            ModuleFormat::Script
        };
        let header = UnitHeader {
            id,
            source,
            path,
            url_suffix: String::new(),
            file: Some(file),
            is_typescript: false,
            format: Some(format),
        };
        graph.units.push(Arc::new(Unit::compile(header, &self.profile)?));
        Ok(id)
    }
}

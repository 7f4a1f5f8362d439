//! The messages between the server and a worker process. Each is one line of JSON.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::Language;
use crate::base::source::Source;
use crate::event_loop::ExternalInputs;
use crate::ide::{Hover, Report};
use crate::program::Options;
use crate::runtime::Profile;
use crate::vfs::FileAccessPolicy;

/// One version of a document, with the settings that it runs under.
#[derive(Debug, Serialize, Deserialize)]
pub(in crate::lsp) struct AnalysisInput {
    pub(in crate::lsp) name: String,
    pub(in crate::lsp) path: Option<PathBuf>,
    pub(in crate::lsp) text: Arc<str>,
    /// The file extension of its language.
    pub(in crate::lsp) extension: String,
    /// The name of its runtime.
    pub(in crate::lsp) runtime: String,
}

impl AnalysisInput {
    pub(super) fn to_source(&self) -> Source {
        Source::new(self.name.clone(), self.path.clone(), &self.text)
    }

    /// Returns the options to load it with. They confine file access to the document's directory.
    pub(in crate::lsp) fn to_options(&self) -> Options {
        Options {
            language: Language::from_name(&self.extension).unwrap_or_default(),
            runtime: Profile::from_name(&self.runtime),
            file_access: FileAccessPolicy::ProgramDirectory,
            inputs: ExternalInputs::for_today(),
            ..Options::default()
        }
    }
}

/// What the server needs from an analysis.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::lsp) enum WorkerRequest {
    Report,
    /// The hover at this byte offset.
    Hover(usize),
}

/// The result of a [`WorkerRequest`].
#[derive(Debug, Serialize, Deserialize)]
pub(in crate::lsp) enum WorkerResponse {
    Report(Report),
    Hover(Option<Hover>),
    /// The process gave no result, for this reason.
    Failed(String),
}

/// A request as it is sent to the process.
#[derive(Serialize, Deserialize)]
pub(super) struct RequestMessage {
    /// `None` if the process already has the input.
    pub(super) input: Option<Arc<AnalysisInput>>,
    pub(super) request: WorkerRequest,
}

/// Writes `message` to `output` as one line, in one call.
pub(super) fn write_json_line(mut output: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    output.write_all(&line)
}

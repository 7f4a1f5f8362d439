//! The interface of the WebAssembly build, which the web playground runs in a Worker.
//!
//! A request and its response are each one JSON text. `editors/playground/src/core/protocol.ts` declares their types.
//! This module holds no analysis of its own: each request calls the functions that the command line calls.

mod document;
mod editor;
mod error;
mod exports;
mod orders;
mod quiz;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::Language;
use crate::dsl::syntax::MAX_SOURCE_BYTES;
use crate::dsl::syntax::tokens::KEYWORDS;
use crate::runtime::RUNTIMES;
use document::Document;
use editor::{EditorRequest, EditorService};
use error::RequestResult;
use orders::{OrdersRequest, OrdersService};
use quiz::{QuizRequest, QuizService};

#[derive(Deserialize)]
#[serde(tag = "service", rename_all = "camelCase")]
enum Request {
    /// Lists the constants that the site needs before the module has loaded.
    Catalog,
    Editor {
        document: Document,
        request: EditorRequest,
    },
    Orders {
        document: Document,
        request: OrdersRequest,
    },
    Quiz {
        /// The stored progress, in the format of the command line's file.
        progress: Option<String>,
        request: QuizRequest,
    },
}

/// The state that is kept between requests.
#[derive(Default)]
struct Services {
    editor: EditorService,
    orders: OrdersService,
    quiz: QuizService,
}

impl Services {
    /// Returns `{"result": …}` or `{"error": …}` for the JSON text `request_json`.
    fn handle_request(&mut self, request_json: &[u8]) -> Value {
        match self.dispatch_request(request_json) {
            Ok(result) => json!({ "result": result }),
            Err(error) => json!({ "error": error.to_string() }),
        }
    }

    fn dispatch_request(&mut self, request_json: &[u8]) -> RequestResult {
        match serde_json::from_slice(request_json)? {
            Request::Catalog => Ok(create_catalog()),
            Request::Editor { document, request } => self.editor.handle_request(document, request),
            Request::Orders { document, request } => self.orders.handle_request(document, request),
            Request::Quiz { progress, request } => self.quiz.handle_request(progress, request),
        }
    }
}

fn create_catalog() -> Value {
    let runtime_names: Vec<&str> = RUNTIMES.iter().map(|profile| profile.name).collect();
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "runtimes": runtime_names,
        "languages": Language::ALL.map(Language::extension),
        "keywords": KEYWORDS,
        "maxSourceBytes": MAX_SOURCE_BYTES,
    })
}

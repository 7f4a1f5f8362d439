//! The open documents, and the scheduling of their analyses.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout, timeout_at};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{MessageType, Url};

use super::capabilities::ClientFeatures;
use super::convert;
use super::document::{ActiveAnalysis, AnalysisStatus, Document, Snapshot};
use super::settings::Settings;
use super::worker::{CommandFactory, Worker, WorkerRequest, WorkerResponse};
use crate::base::Language;
use crate::ide::{Hover, Report};

/// How long a response waits for the analysis, before it is computed from the text alone.
const RESPONSE_TIMEOUT: Duration = Duration::from_millis(150);
const STILL_RUNNING_REASON: &str = "it is still running";

/// Tells the client whether a JavaScript document is analysed.
enum ActiveNotification {}

impl Notification for ActiveNotification {
    type Params = Value;
    const METHOD: &str = "loopdsl/active";
}

/// The state that all request handlers share.
pub(super) struct ServerState {
    pub(super) client: Client,
    /// Set by `initialize`.
    pub(super) client_features: OnceLock<ClientFeatures>,
    pub(super) is_shut_down: AtomicBool,
    /// Notified when the process that `initialize` named in `processId` has exited.
    pub(super) client_exited: Notify,
    create_worker_command: CommandFactory,
    settings: Mutex<Settings>,
    documents: Mutex<HashMap<Url, Document>>,
    /// For a document that is not open yet, whether the user turned its hints on or off.
    pending_overrides: Mutex<HashMap<Url, bool>>,
}

impl ServerState {
    pub(super) fn new(client: Client, create_worker_command: CommandFactory) -> ServerState {
        ServerState {
            client,
            client_features: OnceLock::new(),
            is_shut_down: AtomicBool::new(false),
            client_exited: Notify::new(),
            create_worker_command,
            settings: Mutex::default(),
            documents: Mutex::default(),
            pending_overrides: Mutex::default(),
        }
    }

    pub(super) fn get_settings(&self) -> Settings {
        *self.lock_settings()
    }

    fn lock_settings(&self) -> MutexGuard<'_, Settings> {
        self.settings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn lock_documents(&self) -> MutexGuard<'_, HashMap<Url, Document>> {
        self.documents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn lock_pending_overrides(&self) -> MutexGuard<'_, HashMap<Url, bool>> {
        self.pending_overrides.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get_client_features(&self) -> ClientFeatures {
        self.client_features.get().copied().unwrap_or_default()
    }

    /// Returns the latest snapshot of the document at `uri`, if that document is analysed.
    pub(super) fn get_snapshot(&self, uri: &Url) -> Option<Arc<Snapshot>> {
        Some(self.lock_documents().get(uri)?.analysis.as_ref()?.snapshot.clone())
    }

    /// Returns the latest snapshot of the document at `uri`, if its language is `.loop`.
    pub(super) fn get_loop_snapshot(&self, uri: &Url) -> Option<Arc<Snapshot>> {
        self.get_snapshot(uri)
            .filter(|snapshot| snapshot.language == Language::Loop)
    }

    /// Returns the URIs of the analysed documents that satisfy `predicate`.
    pub(super) fn find_analyzed_documents(&self, predicate: impl Fn(&Document) -> bool) -> Vec<Url> {
        self.lock_documents()
            .iter()
            .filter(|(_, document)| document.analysis.is_some() && predicate(document))
            .map(|(uri, _)| uri.clone())
            .collect()
    }

    /// Analyses the document at `uri` again, with its text unchanged.
    pub(super) fn restart_analysis(self: &Arc<Self>, uri: &Url) {
        self.update_document(uri, |_| {});
    }

    /// Applies `change` to the document at `uri`, and starts its analysis.
    ///
    /// It never waits, so messages take effect in the order of their arrival.
    pub(super) fn update_document(self: &Arc<Self>, uri: &Url, change: impl FnOnce(&mut Document)) {
        let mut documents = self.lock_documents();
        let Some(document) = documents.get_mut(uri) else {
            return;
        };
        change(document);

        let previous_analysis = document.analysis.take();
        let was_active = previous_analysis.is_some();
        if let Some(analysis) = &previous_analysis {
            analysis.snapshot.status.send_replace(AnalysisStatus::Cancelled);
        }
        if let Some(snapshot) = document.create_snapshot(self.get_settings().runtime) {
            let worker = match previous_analysis {
                Some(analysis) => analysis.worker,
                None => Worker::start(self.create_worker_command),
            };
            document.analysis = Some(self.start_analysis(uri.clone(), Arc::new(snapshot), worker));
        }

        let is_active = document.analysis.is_some();
        if document.language != Language::Loop && is_active != was_active {
            tokio::spawn(self.clone().announce_activation(uri.clone(), is_active));
        }
    }

    fn start_analysis(self: &Arc<Self>, uri: Url, snapshot: Arc<Snapshot>, worker: Worker) -> ActiveAnalysis {
        let response_receiver = worker.send_request(snapshot.input.clone(), WorkerRequest::Report);
        let analysis = ActiveAnalysis {
            snapshot: snapshot.clone(),
            worker,
        };
        let state = self.clone();
        tokio::spawn(async move {
            if let Ok(response) = response_receiver.await {
                state.finish_analysis(&uri, &snapshot, response).await;
            }
        });
        analysis
    }

    async fn finish_analysis(&self, uri: &Url, snapshot: &Snapshot, response: WorkerResponse) {
        if !matches!(*snapshot.status.borrow(), AnalysisStatus::Running) {
            return;
        }
        let status = match response {
            WorkerResponse::Report(report) => AnalysisStatus::Completed(Arc::new(report)),
            WorkerResponse::Failed(reason) => {
                let report = Arc::new(snapshot.analyze_text(Some(&reason)).create_report());
                AnalysisStatus::Failed { report, reason }
            }
            WorkerResponse::Hover(_) => return,
        };
        snapshot.status.send_replace(status);
        self.publish_diagnostics(uri).await;
        if snapshot.needs_hint_refresh.load(Ordering::Relaxed) {
            self.refresh_hints();
        }
    }

    /// Tells the client that the JavaScript document at `uri` has started or stopped being analysed.
    async fn announce_activation(self: Arc<Self>, uri: Url, is_active: bool) {
        let params = json!({ "uri": uri, "active": is_active });
        self.client.send_notification::<ActiveNotification>(params).await;
        self.publish_diagnostics(&uri).await;
        self.refresh_hints();
    }

    /// Sends the diagnostics of the document at `uri`, unless its running analysis will send them.
    pub(super) async fn publish_diagnostics(&self, uri: &Url) {
        let Some(snapshot) = self.get_snapshot(uri) else {
            self.client.publish_diagnostics(uri.clone(), Vec::new(), None).await;
            return;
        };
        let Some(report) = snapshot.status.borrow().get_report() else {
            return;
        };
        let diagnostics = self
            .get_settings()
            .filter_diagnostics(&report)
            .map(|diagnostic| convert::to_diagnostic(&snapshot.text, uri, diagnostic, self.get_client_features()))
            .collect();
        self.client
            .publish_diagnostics(uri.clone(), diagnostics, Some(snapshot.version_number))
            .await;
    }

    /// Asks the client to request its hints again, if it supports that.
    pub(super) fn refresh_hints(&self) {
        if self.get_client_features().supports_hint_refresh {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    /// Applies `changes` to the settings, and updates what the client displays.
    pub(super) async fn update_settings(self: &Arc<Self>, changes: &Value) {
        let old_settings = self.get_settings();
        let result = self.lock_settings().apply_changes(changes);
        let new_settings = self.get_settings();

        let uris = self.find_analyzed_documents(|_| true);
        if new_settings.runtime != old_settings.runtime {
            for uri in &uris {
                self.restart_analysis(uri);
            }
        }
        if !uris.is_empty() {
            self.refresh_hints();
        }
        if new_settings.is_order_hidden != old_settings.is_order_hidden {
            for uri in &uris {
                self.publish_diagnostics(uri).await;
            }
        }
        if let Err(error) = result {
            self.client.show_message(MessageType::WARNING, error).await;
        }
    }

    /// Returns the latest snapshot at `uri` and its report. After [`RESPONSE_TIMEOUT`], that is from the text alone.
    pub(super) async fn wait_for_report(&self, uri: &Url) -> Option<(Arc<Snapshot>, Arc<Report>)> {
        let deadline = Instant::now() + RESPONSE_TIMEOUT;
        loop {
            let snapshot = self.get_snapshot(uri)?;
            let mut status_receiver = snapshot.status.subscribe();
            let has_ended = |status: &AnalysisStatus| !matches!(status, AnalysisStatus::Running);
            // A timeout leaves the status as `Running`.
            _ = timeout_at(deadline, status_receiver.wait_for(has_ended)).await;

            let report = match &*status_receiver.borrow() {
                AnalysisStatus::Cancelled => continue,
                status => status.get_report(),
            };
            let report = report.unwrap_or_else(|| {
                snapshot.needs_hint_refresh.store(true, Ordering::Relaxed);
                Arc::new(snapshot.analyze_text(Some(STILL_RUNNING_REASON)).create_report())
            });
            return Some((snapshot, report));
        }
    }

    /// Returns the hover at `offset` in `snapshot`. If the worker is slow or has failed, it is from the text alone.
    pub(super) async fn request_hover(&self, uri: &Url, snapshot: &Snapshot, offset: usize) -> Option<Hover> {
        let create_fallback = |reason: Option<&str>| snapshot.analyze_text(reason).create_hover(offset);
        if self.get_settings().is_order_hidden {
            return create_fallback(None);
        }
        let status = snapshot.status.borrow().clone();
        if let AnalysisStatus::Failed { reason, .. } = status {
            return create_fallback(Some(&reason));
        }

        let response_receiver = {
            let documents = self.lock_documents();
            let worker = &documents.get(uri)?.analysis.as_ref()?.worker;
            worker.send_request(snapshot.input.clone(), WorkerRequest::Hover(offset))
        };
        match timeout(RESPONSE_TIMEOUT, response_receiver).await {
            Ok(Ok(WorkerResponse::Hover(hover))) => hover,
            Ok(Ok(WorkerResponse::Failed(reason))) => create_fallback(Some(&reason)),
            Ok(_) => create_fallback(None),
            Err(_) => create_fallback(Some(STILL_RUNNING_REASON)),
        }
    }
}

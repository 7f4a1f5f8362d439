//! Probes at the start of each loop iteration.

use oxc::ast::ast::Statement;
use oxc::semantic::NodeId;
use oxc::span::GetSpan;

use super::{Instrumenter, SiteId, SiteKind};
use crate::javascript::compile::clock_waits::is_waiting_loop;
use crate::javascript::compile::counting_loops::{CountingLoop, recognize_counting_loop};

impl Instrumenter<'_> {
    pub(super) fn instrument_loop(&mut self, node_id: NodeId, body: &Statement) {
        let kind = self.file.semantic.nodes().kind(node_id);
        let span = self.file.stripped.map_token(kind.span().start);
        let site = self.add_site(span, SiteKind::Loop(self.bodies[node_id.index()]), false);

        let mut on_batch = format!("__$.iterate({site});");
        if let Some(counting_loop) = recognize_counting_loop(kind, &self.file.stripped.text) {
            on_batch += &format_fast_forward(&counting_loop, site);
        }
        let mut prefix = format!("{{if(--__$.n<=0){{{on_batch}}}");
        if is_waiting_loop(self.file, node_id) {
            prefix += "__$.w=1;";
        }
        self.edits.wrap(body.span(), prefix, "}");
    }
}

/// Returns statements that advance the variables of `counting_loop` to just before its last iterations.
fn format_fast_forward(counting_loop: &CountingLoop, site: SiteId) -> String {
    let CountingLoop {
        tested_counter,
        bound,
        counters,
        accumulator,
    } = counting_loop;
    let (tested_name, increment) = (tested_counter.name, tested_counter.increment);
    let names: Vec<&str> = counters
        .iter()
        .map(|counter| counter.name)
        .chain(*accumulator)
        .collect();
    let mut updates = String::new();
    if let Some(total) = accumulator {
        updates += &format!("{total}=__$.sum({site},{total},{tested_name},{increment},__$n);");
    }
    for counter in counters {
        updates += &format!("{}+={}*__$n;", counter.name, counter.increment);
    }
    format!(
        "let __$n=__$.skip({site},{increment},{bound},{tested_name},{});if(__$n){{{updates}}}",
        names.join(",")
    )
}

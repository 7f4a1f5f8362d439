//! The JSON form of a [`Report`], which `docs/why.md` documents.

use serde_json::{Map, Value, json};

use super::analysis::Analysis;
use super::report::{Report, Section};
use crate::base::source::{Source, Span};

impl Report {
    /// Returns the output of `why --json`. `analysis` must be the one that created the report.
    pub(crate) fn to_json(&self, analysis: &Analysis) -> Value {
        let sources = &analysis.sources;
        let lines = self.lines.iter().map(|reason| {
            json!({
                "text": &*reason.line.text,
                "stream": reason.line.stream,
                "position": create_position_json(reason.line.span, sources),
                "rule": reason.rule,
                "reason": reason.sentence,
            })
        });
        let races = self.races.iter().map(|(heading, race)| {
            let positions = [race.spans.0, race.spans.1]
                .into_iter()
                .filter_map(|span| create_position_json(span, sources));
            json!({
                "summary": heading,
                "reason": race.cause,
                "advice": race.advice,
                "positions": positions.collect::<Value>(),
            })
        });
        json!({
            "runtime": analysis.program.profile.name,
            "complete": analysis.prediction.complete,
            "notes": self.notes,
            "lines": lines.collect::<Value>(),
            "omitted_lines": self.omitted_line_count,
            "races": races.collect::<Value>(),
            "explanations": self.sections.iter().map(|section| create_section_json(section, sources)).collect::<Value>(),
            "conclusions": self.conclusions,
        })
    }
}

fn create_section_json(section: &Section, sources: &[Source]) -> Value {
    let explanation = &section.explanation;
    let citations = explanation.labels.iter().filter_map(|(span, label)| {
        let mut citation = create_position_json(*span, sources)?;
        citation["label"] = json!(label);
        Some(citation)
    });
    let values: Map<String, Value> = explanation
        .values
        .iter()
        .map(|(name, value)| (name.to_string(), json!(value)))
        .collect();
    json!({
        "order": section.order_index + 1,
        "rule": explanation.rule,
        "summary": explanation.summary,
        "reason": explanation.reason,
        "values": values,
        "citations": citations.collect::<Value>(),
        "steps": explanation.steps,
    })
}

fn create_position_json(span: Span, sources: &[Source]) -> Option<Value> {
    let source = span.find_source(sources)?;
    Some(json!({
        "file": source.name,
        "line": source.line_number(span.start),
        "column": source.column_number(span.start),
    }))
}

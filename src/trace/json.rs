//! A record as one line of JSON, with a file, line and column for its span.

use serde_json::{Value, json};

use super::{Event, Record};
use crate::base::source::{Source, Span};
use crate::event_loop::GuestEvent;

impl Event {
    /// Returns the source span that the event refers to, if it has one.
    pub(crate) fn span(&self) -> Option<Span> {
        match *self {
            Event::Queue { span, .. }
            | Event::Start { span, .. }
            | Event::Print { span, .. }
            | Event::Clear { span, .. }
            | Event::Reference { span, .. }
            | Event::Input { span, .. }
            | Event::Uncaught { span, .. }
            | Event::Guest(
                GuestEvent::Enter { span, .. }
                | GuestEvent::Call { span }
                | GuestEvent::Subscribe { span, .. }
                | GuestEvent::Emit { span, .. }
                | GuestEvent::Wait { span, .. }
                | GuestEvent::Create { span, .. }
                | GuestEvent::Settle { span, .. }
                | GuestEvent::Handle { span, .. },
            ) => Some(span).filter(|span| !span.is_none()),
            _ => None,
        }
    }
}

/// Formats `record` as one line of `run --trace --json`. `sources` is indexed by [`Span::file`].
pub(crate) fn format_json_line(record: &Record, sources: &[Source]) -> String {
    let mut value = json!(record);
    if let Value::Object(fields) = &mut value {
        fields.shift_remove("span");
        if let Some((span, source)) = record
            .event
            .span()
            .and_then(|span| Some((span, sources.get(span.file as usize)?)))
        {
            fields.insert("file".into(), json!(source.name));
            fields.insert("line".into(), json!(source.line_number(span.start)));
            fields.insert("column".into(), json!(source.column_number(span.start)));
        }
    }
    value.to_string()
}

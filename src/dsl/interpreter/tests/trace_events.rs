//! The events that the interpreter records in a traced run.

use crate::Schedule;
use crate::event_loop::GuestEvent;
use crate::trace::Event;

use super::{STEP_LIMIT, load_program};

fn format_guest_events(text: &str) -> String {
    let trace = crate::run::record_trace(&load_program(text), Schedule::calm(), STEP_LIMIT);
    let labels = trace.records.iter().filter_map(|record| match &record.event {
        Event::Guest(GuestEvent::Enter { name, .. }) => Some(format!("enter({name})")),
        Event::Guest(GuestEvent::Leave) => Some("leave".into()),
        Event::Guest(GuestEvent::Create { promise, .. }) => Some(format!("create({})", promise.0)),
        Event::Guest(GuestEvent::Wait { promise, span, .. }) => Some(format!("{}({})", &text[span.range()], promise.0)),
        Event::Guest(GuestEvent::Settle { promise, fulfilled, .. }) => Some(format!(
            "{}({})",
            if *fulfilled { "fulfil" } else { "reject" },
            promise.0
        )),
        Event::Guest(GuestEvent::Handle { promise, .. }) => Some(format!("handle({})", promise.0)),
        Event::Guest(GuestEvent::PassOn) => Some("pass".into()),
        _ => None,
    });
    labels.collect::<Vec<_>>().join(" ")
}

#[test]
fn an_async_function_is_entered_again_after_its_await() {
    let expected = "create(0) enter(f) create(1) leave await(1) fulfil(1) enter(f) leave fulfil(0)";
    assert_eq!(format_guest_events("async fn f() { await sleep(1) }; f()"), expected);
}

#[test]
fn a_rejection_passes_through_then() {
    let expected = "create(0) reject(0) create(1) handle(0) create(2) catch(1) pass reject(1) enter() leave fulfil(2)";
    assert_eq!(format_guest_events("rejected(1) then { } catch { }"), expected);
}

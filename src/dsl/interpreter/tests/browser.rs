//! Behaviour that is specific to the browser runtime.

use super::{capture_output, load_program};

fn run_in_browser(text: &str) -> String {
    capture_output(&load_program(&format!("// @runtime browser\n{text}")))
}

#[test]
fn one_microtask_notifies_every_observer() {
    let text = "mutation { log 'a'; mutation { log 'c' } }; promise { log 'promise' }; mutation { log 'b' }";
    assert_eq!(run_in_browser(text), "a | b | promise | c");
}

#[test]
fn an_observer_that_throws_does_not_stop_the_next() {
    assert_eq!(
        run_in_browser("mutation { throw 'boom' }; mutation { log 'b' }"),
        "Uncaught boom | b"
    );
}

#[test]
fn a_handle_is_a_number() {
    let text = "let h = timeout { log 'never' }; clear(h * 1); clear(frame { log 'never' }); timeout { log h > 0 }";
    assert_eq!(run_in_browser(text), "true");
}

//! The browser's surface. The orders are those that Chromium printed.

use crate::Source;

use super::{expect_error, expect_error_at, list_orders, options_for_javascript};

#[test]
fn a_click_from_a_script_runs_every_listener_before_any_microtask() {
    let text = "const outer = document.createElement('div'), inner = outer.appendChild(document.createElement('div'));
        new MutationObserver((records) => console.log('mutate', records.length)).observe(outer, { attributes: true });
        function onClick() {
          console.log('click');
          Promise.resolve().then(() => console.log('promise'));
          outer.setAttribute('a', 'b');
        }
        inner.addEventListener('click', onClick);
        outer.addEventListener('click', onClick);
        inner.click();";
    assert_eq!(
        list_orders(text, "browser"),
        ["click | click | promise | mutate 2 | promise"]
    );
}

#[test]
fn microtasks_run_between_the_listeners_of_a_message() {
    let text = "const { port1, port2 } = new MessageChannel();
        port1.addEventListener('message', () => Promise.resolve().then(() => 0).then(() => console.log('microtask')));
        port1.addEventListener('message', (event) => console.log(event.data));
        port2.postMessage('second');
        setTimeout(() => { console.log('start'); port1.start() })";
    assert_eq!(list_orders(text, "browser"), ["start | microtask | second"]);
}

#[test]
fn a_frame_can_cancel_a_later_one() {
    let text = "requestAnimationFrame(() => { console.log(1); cancelAnimationFrame(doomed) });
        const doomed = requestAnimationFrame(() => console.log(2));
        window.requestAnimationFrame(() => console.log(3))";
    assert_eq!(list_orders(text, "browser"), ["1 | 3"]);
}

#[test]
fn the_window_hears_uncaught_errors() {
    let text = "onerror = (message) => console.log(message); setTimeout(() => { throw new TypeError('boom') })";
    assert_eq!(list_orders(text, "browser"), ["Uncaught TypeError: boom"]);
}

#[test]
fn the_rest_of_the_dom_is_refused() {
    let message = |name: &str| format!("`{name}` is not modelled");
    assert_eq!(
        expect_error_at("document.cookie", "browser"),
        ("cookie".into(), message("document.cookie"))
    );
    let text = "document.createElement('a').offsetWidth";
    assert_eq!(
        expect_error_at(text, "browser"),
        ("offsetWidth".into(), message("node.offsetWidth"))
    );
}

#[test]
fn the_other_runtime_is_suggested() {
    for (text, runtime, flag) in [
        ("requestAnimationFrame(() => {})", "node24", "--runtime browser"),
        ("process.nextTick(() => {})", "browser", "--runtime node24"),
        ("import 'fs'", "browser", "--runtime node24"),
    ] {
        assert!(
            expect_error(Source::new("a.js", None, text), options_for_javascript(runtime))
                .help
                .unwrap()
                .contains(flag),
            "{text}"
        );
    }
}

//! HTML pages and `@click`. `tests/real/pages.sh` runs the pages of `tests/cases/pages` in real Chromium.

use std::fs;

use crate::support::{resolve_project_path, run_loopdsl};

/// Runs the page `html`, and returns its output lines joined by ` | `.
fn run_page(html: &str) -> String {
    let output = run_loopdsl(&["run", "--lang", "html", "-"], html);
    assert_eq!(output.exit_code, Some(0), "{}", output.stderr);
    output.stdout.lines().collect::<Vec<_>>().join(" | ")
}

/// Asserts that `predict` fails on `text` with an error that contains `expected_message`.
fn assert_rejected(language: &str, text: &str, expected_message: &str) {
    let output = run_loopdsl(&["predict", "--lang", language, "-"], text);
    assert_ne!(output.exit_code, Some(0), "{text}");
    assert!(output.stderr.contains(expected_message), "{text}\n{}", output.stderr);
}

#[test]
fn every_page_has_exactly_its_expected_orders() {
    let entries = fs::read_dir(resolve_project_path("tests/cases/pages")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "html"));
    assert!(!paths.is_empty());
    for path in paths {
        assert!(fs::read_to_string(&path).unwrap().contains("@expect"), "{path:?}");
        let output = run_loopdsl(&["check", path.to_str().unwrap()], "");
        assert_eq!(output.exit_code, Some(0), "{}{}", output.stdout, output.stderr);
    }
}

#[test]
fn page_is_read_with_any_encoding_details() {
    let html = "<!-- @click #é -->\n<button id=é>caf&eacute;</button>\n\n<script>\n\
        document.getElementById('é').onclick = (event) => alert(event.target.textContent)\n</script>\n";
    let uppercase_html = html.replace("script>", "SCRIPT>").replace("button", "BUTTON");
    for variant in [
        html,
        &format!("\u{feff}{html}"),
        &html.replace('\n', "\r\n"),
        &uppercase_html,
    ] {
        assert_eq!(run_page(variant), "café", "{variant:?}");
    }
}

#[test]
fn only_executable_scripts_run() {
    let html = "<!-- <script>console.log('comment')</script> -->\
        <script type='application/json'>{ \"a\": 1 }</script>\
        <textarea><script>console.log('text')</script></textarea>\
        <script nomodule>console.log('nomodule')</script>\
        <script>console.log('script')</script>";
    assert_eq!(run_page(html), "script");
}

#[test]
fn error_ends_only_its_own_script() {
    let html = "<script>let count = 1; null.a; count = 2</script><script>console.log(count)</script>";
    assert_eq!(run_page(html), "1");
}

#[test]
fn script_without_html_has_empty_page() {
    let text = "// @click button\ndocument.body.innerHTML = '<button>Go</button>';\n\
        document.querySelector('button').onclick = () => console.log('click');\n\
        addEventListener('load', () => console.log('load'))";
    assert_eq!(run_loopdsl(&["run", "--lang", "js", "-"], text).stdout, "load\nclick\n");
}

#[test]
fn invalid_click_is_reported() {
    assert_rejected("html", "<!-- @click #missing --><p>", "matches no element");
    assert_rejected("html", "<!-- @click p[ --><p>", "is not a valid selector");
    assert_rejected("html", "<!-- @click --><p>", "takes a CSS selector");
    assert_rejected("js", "// @runtime node24\n// @click p\n", "needs the browser runtime");
    assert_rejected("loop", "// @click p\nlog 1", "`.loop` has no elements");
}

#[test]
fn unmodelled_page_features_are_rejected() {
    for html in [
        "<script async src=a.js></script>",
        "<template></template>",
        "<iframe></iframe><script></script>",
        "<!-- @click p --><p onmousedown='console.log(1)'>Text</p>",
        "<script>document.write('a')</script>",
        "<script>document.querySelector('a:hover')</script>",
    ] {
        assert_rejected("html", html, "not modelled");
    }
    let html = "<script src='https://example.invalid/a.js'></script>";
    assert_rejected("html", html, "is not a path relative to the page");
}

#[test]
fn worksheet_hides_directives_in_html_comments() {
    let output = run_loopdsl(&["quiz", "--export", "tests/cases/pages/user-click.html"], "");
    assert!(output.stdout.contains("@click"), "{}", output.stderr);
    assert!(!output.stdout.contains("@expect"));
}

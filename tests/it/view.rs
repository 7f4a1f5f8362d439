//! `loopdsl view`. `file_safety.rs` tests what it may write and embed.

use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::support::CommandOutput;

const RACE: &str = "timeout 0 { log 'timeout' }\nimmediate { log 'immediate' }";

fn parse_page_data(html: &str) -> Value {
    let (_, data_element) = html.split_once("id=\"data\">").unwrap();
    serde_json::from_str(data_element.split_once("</script>").unwrap().0).unwrap()
}

fn list_file_names(html: &str) -> Vec<Value> {
    parse_page_data(html)["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| file["name"].clone())
        .collect()
}

#[track_caller]
fn assert_error(output: CommandOutput, expected_message: &str) {
    assert_eq!(output.exit_code, Some(2));
    assert!(output.stderr.contains(expected_message), "{}", output.stderr);
}

#[test]
fn view_writes_page_or_svg_of_requested_order() {
    let sandbox = Sandbox::with_files(&[("race.loop", RACE)]);
    let output = sandbox.run("view race.loop -o a.html --order 2", "");
    assert_eq!((output.exit_code, output.stdout.as_str()), (Some(0), ""));
    assert_eq!(parse_page_data(&sandbox.read_file("a.html"))["initialTraceIndex"], 1);

    assert_eq!(sandbox.run("view race.loop -o a.SVG --order 2", "").exit_code, Some(0));
    let svg = sandbox.read_file("a.SVG");
    assert!(svg.starts_with("<svg") && svg.contains("order 2 of 2"));

    assert_error(sandbox.run("view race.loop -o - --order 3", ""), "has 2 orders");
    assert_error(sandbox.run("view race.loop -o no/a.html", ""), "cannot write");
    assert_error(sandbox.run("view race.loop -o race.loop", ""), "leaves race.loop alone");
    assert_eq!(sandbox.read_file("race.loop"), RACE);
}

#[test]
fn confined_document_imports_only_from_its_directory() {
    let sandbox = Sandbox::with_files(&[
        ("project/lib/a.js", "setImmediate(() => console.log('a'));"),
        ("outside.js", "console.log('outside');"),
    ]);
    let main_path = sandbox.get_path("project/main.js");
    let command = format!(
        "view - --lang js -o - --path {}",
        shlex::try_quote(main_path.to_str().unwrap()).unwrap()
    );
    let confined_command = format!("{command} --confine");

    let html = sandbox.run(&confined_command, "require('./lib/a.js');").stdout;
    assert_eq!(list_file_names(&html), ["main.js", "lib/a.js"]);
    assert_error(
        sandbox.run(&confined_command, "require('../outside.js');"),
        "outside this document's folder",
    );

    let html = sandbox.run(&command, "require('../outside.js');").stdout;
    assert_eq!(list_file_names(&html), ["main.js", "../outside.js"]);
    assert!(!html.contains("sandbox-"), "the page names the directory");
}

#[test]
fn further_slides_replace_only_earlier_slides() {
    let sandbox = Sandbox::with_files(&[("a.loop", "for i in 0..40 { immediate { } }"), ("logo-2.svg", "<svg/>")]);
    for _ in 0..2 {
        let output = sandbox.run("view a.loop -o run.svg", "");
        assert!(
            output.stderr.contains("wrote 2 slides, run.svg to run-2.svg"),
            "{}",
            output.stderr
        );
    }
    assert_error(sandbox.run("view a.loop -o logo.svg", ""), "would replace logo-2.svg");
    assert_eq!(sandbox.list_files(), ["a.loop", "logo-2.svg", "run-2.svg", "run.svg"]);
    assert_eq!(sandbox.read_file("logo-2.svg"), "<svg/>");
}

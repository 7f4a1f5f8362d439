//! A file has one module type and one runtime, whichever command reads it, saved or not.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// Node 24 prints `promise` first in an ES module, and `tick` first in CommonJS.
pub(crate) const PROGRAM: &str =
    "process.nextTick(() => console.log('tick'));\nPromise.resolve().then(() => console.log('promise'));\n";

pub(crate) fn create_module_package() -> Sandbox {
    Sandbox::with_files(&[
        ("package.json", r#"{ "type": "module", "description": "SECRET" }"#),
        ("src/saved.js", PROGRAM),
        ("legacy/package.json", "{}"),
    ])
}

fn is_module(sandbox: &Sandbox, arguments: &str) -> bool {
    let output = sandbox.run(&format!("predict --json {arguments}"), PROGRAM);
    assert_eq!(output.exit_code, Some(0), "{}", output.stderr);
    serde_json::from_str::<Value>(&output.stdout).unwrap()["module"]
        .as_bool()
        .unwrap()
}

#[test]
fn every_command_takes_path_of_standard_input() {
    let sandbox = create_module_package();
    let expectation = format!("{PROGRAM}// @expect promise | tick\n");
    for (command, stdin, expected) in [
        ("run", PROGRAM, "promise\ntick\n"),
        ("predict --json", PROGRAM, r#""stdout":["promise","tick"]"#),
        (
            "predict --json --runtime all",
            PROGRAM,
            r#""stdout":["promise","tick"]"#,
        ),
        ("why", PROGRAM, "after an ES module's top level"),
        ("view -o -", PROGRAM, "node24 · module"),
        ("check", &expectation, "1 file: 0 errors"),
        ("quiz --json --answer 'promise | tick'", PROGRAM, r#""correct":true"#),
    ] {
        let output = sandbox.run(&format!("{command} - --path src/new/unsaved.js"), stdin);
        assert_eq!(output.exit_code, Some(0), "{command}: {}", output.stderr);
        assert!(output.stdout.contains(expected), "{command}: {}", output.stdout);
    }
    assert!(
        sandbox
            .run("js - --path a.loop", "log 1")
            .stdout
            .contains("console.log(1)")
    );
    assert_eq!(
        sandbox.run("fmt - --path a.loop --check", "log  1").stdout,
        "a.loop is not formatted\n"
    );
}

#[test]
fn path_decides_imports_and_reads() {
    let sandbox = Sandbox::with_files(&[("src/a.js", "saved"), ("src/b.js", "exports.b = 1"), ("src/c.txt", "c")]);
    let program = "console.log(require('./b.js').b, require('fs').readFileSync('c.txt', 'utf8'))";
    assert_eq!(sandbox.run("run - --path src/a.js", program).stdout, "1 c\n");
}

#[test]
fn path_without_standard_input_is_rejected() {
    let sandbox = create_module_package();
    for command in [
        "run src/saved.js",
        "view src/saved.js -o -",
        "check src",
        "fmt src",
        "quiz",
    ] {
        let output = sandbox.run(&format!("{command} --path a.js"), "");
        assert_eq!(output.exit_code, Some(2));
        assert!(
            output.stderr.contains("needs `-` as the file"),
            "{command}: {}",
            output.stderr
        );
    }
}

#[test]
fn extension_outranks_nearest_package() {
    let sandbox = create_module_package();
    assert!(is_module(&sandbox, "- --path src/a.ts"));
    assert!(!is_module(&sandbox, "- --path src/a.cjs"));
    assert!(!is_module(&sandbox, "- --path legacy/a.js"));
    assert!(is_module(&sandbox, "- --path legacy/a.mjs"));
    assert!(!is_module(&sandbox, "- --path node_modules/a.js"));
    assert!(!is_module(&sandbox, "- --lang js"));
}

#[cfg(unix)]
#[test]
fn symbolic_link_has_module_type_of_its_target() {
    let sandbox = create_module_package();
    std::os::unix::fs::symlink("../src/saved.js", sandbox.get_path("legacy/link.js")).unwrap();
    assert!(is_module(&sandbox, "legacy/link.js"));
}

#[test]
fn confined_program_has_type_of_package_but_cannot_read_it() {
    let sandbox = create_module_package();
    let page = sandbox.run("view src/saved.js --confine -o -", "").stdout;
    assert!(page.contains("node24 · module") && !page.contains("SECRET"));
    let program = "import fs from 'fs'; console.log(fs.readFileSync('../package.json', 'utf8'));";
    let output = sandbox.run("view - --path src/a.js --confine -o -", program);
    assert_eq!(output.exit_code, Some(2));
    assert!(output.stderr.contains("outside"), "{}", output.stderr);
}

//! How the JavaScript reads. That it behaves alike is tested on real Node.

use crate::dsl::syntax;
use crate::runtime::Profile;

use super::{create_source, parse_valid, translate};

fn translate_for_runtime(runtime: &str, module: bool, text: &str) -> String {
    syntax::to_javascript(
        &parse_valid(text),
        &create_source(text),
        &Profile::from_name(runtime).unwrap(),
        module,
    )
}

#[test]
fn every_construct() {
    insta::assert_snapshot!(translate(
        r#"// A heading.
# @runtime node20

let h = timeout 1.5s { log "a" } // trailing
interval { clear(h) }
pending { e => log e.code }; close { }
readFile "a.txt" { err, data =>
  // inside
  immediate { tick { microtask { } } }

  on exit { code => log `code ${code}\n` }
}
promise { return 1 }
  then { v => log v == 1, v != 2 }
  catch async { await sleep(5) } finally { busy(1 + 2) }
new promise { resolve => resolve(thenable { ok => ok(- -1) }) }
async fn f(a) {
  for i in 0..a || 3 { if (i < 1) { continue } else if !a { break } else { a += 1 } }
  for x in [1, 'b'] { while x { throw error("x") } }
  try { await all([read(), rejected(1)]) } catch { e => exit(1) } finally { unref(h) }
}
async { fn (x) { }(1 .length) }
"#
    ));
}

#[test]
fn a_plain_program_has_no_prelude() {
    assert_eq!(
        translate("tick { log \"$A$B\" }"),
        "process.nextTick(() => { console.log(\"$A$B\"); });\n"
    );
}

#[test]
fn names_that_javascript_needs_are_renamed() {
    assert_eq!(
        translate("let class = 1; let class_ = 2; let process = 3; let fs = 4; tick { class + process }"),
        "const class__ = 1;\nconst class_ = 2;\nconst process_ = 3;\nconst fs = 4;\n\
         process.nextTick(() => { class__ + process_; });\n"
    );
    assert!(translate("tick { let sleep }; sleep(1)").ends_with("sleep_(1);\n"));
}

#[test]
fn clear_dispatches_at_run_time_only_for_a_handle_of_unknown_kind() {
    assert!(translate("let h = immediate { }; clear(h)").ends_with("\nclearImmediate(h);\n"));
    assert!(translate("let h; h = immediate { }; clear(h)").starts_with("const clear = "));
}

#[test]
fn a_module_imports() {
    assert_eq!(
        translate_for_runtime("node24", true, "await 1"),
        "// @module\nexport {};\n\nawait 1;\n"
    );
    assert_eq!(
        translate_for_runtime("node20", true, "read()"),
        "// @runtime node20\n// @module\nimport fs from \"node:fs\";\n\n\
         fs.promises.readFile(new URL(import.meta.url), \"utf8\");\n"
    );
}

#[test]
fn browser_primitives() {
    insta::assert_snapshot!(translate_for_runtime(
        "browser",
        false,
        "let node = 1; clear(frame { }); postMessage { }; mutation { log node }"
    ));
}

#[test]
fn a_comment_stays_a_comment() {
    assert_eq!(translate("// a\u{2028}exit()"), "// a exit()\n");
}

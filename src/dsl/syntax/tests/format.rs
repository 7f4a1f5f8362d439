use crate::dsl::syntax;

use super::create_source;

#[track_caller]
fn assert_formatted(text: &str, expected: &str) {
    assert_eq!(syntax::format_source(&create_source(text)).unwrap(), expected);
    assert_eq!(syntax::format_source(&create_source(expected)).unwrap(), expected);
}

#[test]
fn spacing_is_normalized() {
    assert_formatted(
        "timeout  0{log\"a\",-1- -2,[ 1,2 ] [0];f (x . y,! z);}",
        "timeout 0 { log \"a\", -1 - -2, [1, 2][0]; f(x.y, !z) }\n",
    );
    assert_formatted(
        "for i in 0 .. 3{ }\nlet f=fn(a,b){return`x${ a+b }y${a}`}",
        "for i in 0..3 {}\nlet f = fn (a, b) { return `x${a + b}y${a}` }\n",
    );
    assert_formatted("log(1);log  (1)*2;log - -1", "log(1)\nlog (1) * 2\nlog - -1\n");
    assert_formatted("\n\n", "");
}

#[test]
fn a_block_on_several_lines_has_one_statement_on_each() {
    assert_formatted(
        "readFile {err,data=>log 1;tick{log 2}\n\n\n\n      log 3}\nif a {\n\nb\n\n}\nelse {c}",
        "readFile { err, data =>\n  log 1\n  tick { log 2 }\n\n  log 3\n}\nif a {\n  b\n} else { c }\n",
    );
    assert_formatted("try {\na\n}\ncatch { e =>\nb }", "try {\n  a\n} catch { e =>\n  b\n}\n");
}

#[test]
fn a_continuation_line_is_indented() {
    assert_formatted(
        "p\nthen {\na\n}\n// why\ncatch { b }\nlog 1 +\n2",
        "p\n  then {\n    a\n  }\n  // why\n  catch { b }\nlog 1 +\n  2\n",
    );
    assert_formatted(
        "all([\na,\ntick {\nb\n},\n])",
        "all([\n  a,\n  tick {\n    b\n  },\n])\n",
    );
}

#[test]
fn a_line_that_is_too_wide_is_broken() {
    let long = format!("log \"{}\"", "x".repeat(45));
    assert_formatted(
        &format!("tick {{ {long}; {long} }}"),
        &format!("tick {{\n  {long}\n  {long}\n}}\n"),
    );
    assert_formatted(
        &format!("promise {{ {long} }} then {{ {long} }}"),
        &format!("promise {{ {long} }}\n  then {{ {long} }}\n"),
    );
}

#[test]
fn comments_and_line_endings_are_preserved() {
    assert_formatted(
        "#!/bin/x\r\ntick {   // one  \r\n/* two */ a;# three\r\n      // four\r\n}",
        "#!/bin/x\r\ntick { // one\r\n  /* two */ a # three\r\n  // four\r\n}\r\n",
    );
}

#[test]
fn a_program_with_a_syntax_error_is_not_formatted() {
    assert_eq!(
        syntax::format_source(&create_source("tick {")).unwrap_err()[0].message,
        "This `{` is never closed"
    );
}

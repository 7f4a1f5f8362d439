use crate::dsl::syntax::{Directives, Expectation};

use super::apply_fix;

#[test]
fn every_directive_is_read() {
    let text = "// @runtime Node20\r\n#  @module\r\n//@slack: 20ms\n// @title Two | queues\n// @topic ticks\n\
        // @hint one\n// @hint two\n// @lesson first\n// @lesson\n// @file my data.txt 2MB\n// @file \"b\" 1.5 kb\n\
        log 1 // @expect a | b \\| c |  | d \n// @expect\n";
    let directives = Directives::parse(text).unwrap();
    assert_eq!(
        (directives.runtime.unwrap().name, directives.is_module, directives.slack),
        ("node20", true, Some(20))
    );
    assert_eq!(
        (directives.title.as_deref(), directives.topic.as_deref()),
        (Some("Two | queues"), Some("ticks"))
    );
    assert_eq!([directives.hints, directives.lesson], [["one", "two"], ["first", ""]]);
    assert_eq!(directives.files, [("my data.txt".into(), 2 << 20), ("b".into(), 1536)]);
    assert_eq!(directives.expects[0].lines, ["a", "b | c", "", "d"]);
    assert!(text[directives.expects[0].span.range()].starts_with("// @expect a"));
    assert!(directives.expects[1].lines.is_empty());
    assert_eq!(
        Expectation::split_lines(&Expectation::join_lines(&directives.expects[0].lines)),
        directives.expects[0].lines
    );
}

#[test]
fn other_tools_tags_and_text_in_strings_are_ignored() {
    let text = "/** @module a\n * @file b */\n// @ts-ignore\n// @flow\n// @link x\n// @param a\n// mail a@slack\n\
        const s = '// @runtime none', t = `\n// @runtime none\n${ { a: 1 }.a }`;\n";
    assert_eq!(Directives::parse(text), Ok(Directives::default()));
    assert_eq!(Directives::parse("/'/.test(x)\n// @slack 1").unwrap().slack, Some(1));
}

#[test]
fn misspelt_directives_have_fixes() {
    for (text, expected) in [
        ("// @runtim node20", "// @runtime node20"),
        ("// @expected a", "// @expect a"),
        ("// @runtime 20", "// @runtime node20"),
        ("// @runtime v22.3.0", "// @runtime node22"),
        ("// @runtime browsr", "// @runtime browser"),
    ] {
        assert_eq!(
            apply_fix(text, Directives::parse(text).unwrap_err()[0].fix.as_ref().unwrap()),
            expected
        );
    }
}

#[test]
fn wrong_values_are_errors() {
    for (text, message) in [
        ("// @runtime node21", "There is no runtime called `node21`"),
        ("// @slack -1", "`@slack` takes a whole number of milliseconds"),
        ("// @module false", "`@module` takes no value"),
        ("// @file a.txt", "`@file` takes a path, and a size in B, KB or MB"),
        ("// @file a.txt 9GB", "A stand-in is 256 MB at most"),
        ("// @slack 1\n// @slack 2", "An earlier `@slack` says otherwise"),
    ] {
        assert_eq!(Directives::parse(text).unwrap_err()[0].message, message);
    }
}

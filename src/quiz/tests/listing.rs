//! The listings of a puzzle and of its translation.

use super::create_question;

#[test]
fn listing_omits_quiz_directives_and_keeps_line_numbers() {
    let source_text =
        "// @title T\r\n// @module\r\nlog 1 // @hint h\r\n\r\n// a remark\r\nlog '// @expect'\r\n\r\n// @expect 1\r\n";
    let listing = create_question(source_text).puzzle.create_listing(false);
    let expected_lines = [
        (2, "// @module"),
        (3, "log 1"),
        (4, ""),
        (5, "// a remark"),
        (6, "log '// @expect'"),
    ];
    assert_eq!(listing.iter_lines().collect::<Vec<_>>(), expected_lines);
}

#[test]
fn long_translated_line_is_split_into_statements() {
    let question = create_question("tick { log 1 }\npromise { log 'a; {' } then { tick { log 2 }; log 3 }");
    let actual_text = question.puzzle.create_listing(true).text.replace('"', "'");
    let expected_lines = [
        "process.nextTick(() => { console.log(1); });",
        "Promise.resolve().then(() => {",
        "  console.log('a; {');",
        "}).then(() => {",
        "  process.nextTick(() => { console.log(2); });",
        "  console.log(3);",
        "});",
    ];
    assert_eq!(actual_text, expected_lines.join("\n") + "\n");
}

//! The answer parser. `PROPTEST_CASES` sets the number of random cases.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;
use unicode_normalization::UnicodeNormalization;

use crate::dsl::syntax::Expectation;
use crate::quiz::answer_parser::{AnswerParseError, AnswerParser};
use crate::test_support::create_proptest_config;

/// The set is small, so that generated lines are often substrings of each other.
const TEXT_FRAGMENTS: &[&str] = &[
    "a", "b", "ab", "1", "é", "😀", " ", " ", ",", "|", "\\", "\"", "[", "]", "->", "→", "\t",
];

/// Parses `text` as an answer to a program whose only output is `output_lines`.
fn parse_answer(output_lines: &[impl AsRef<str>], text: &str) -> Result<Vec<String>, AnswerParseError> {
    let parser = AnswerParser::new([output_lines.iter().map(AsRef::as_ref).collect()]);
    parser.parse_answer(text)
}

#[test]
fn common_separators_are_accepted() {
    let texts = [
        "b | tick 1 | a",
        "b|tick 1|a",
        "b, tick 1, a",
        "b,tick 1,a,",
        "b tick 1 a",
        "b\ttick 1\u{a0}a",
        "b\ntick 1\na\n",
        "\u{feff}b \r\n  tick 1\r\na\r\n\r\n",
        "b\rtick 1\ra",
        "b -> tick 1 → a",
        "b; tick 1; a",
        r#"["b", "tick 1", "a"]"#,
        "“b” “tick 1” “a”",
        "b, tick 1\na",
    ];
    for text in texts {
        assert_eq!(
            parse_answer(&["a", "b", "tick 1"], text).unwrap(),
            ["b", "tick 1", "a"],
            "{text:?}"
        );
    }
}

#[test]
fn output_line_may_contain_separators() {
    let lines = ["x, y", "[ 1, 2 ]", "p | q", "z"];
    for text in [
        r"x, y | [ 1, 2 ] | p \| q | z",
        "x, y | [ 1, 2 ] | p | q | z",
        "x, y, [ 1, 2 ], p | q, z",
    ] {
        assert_eq!(parse_answer(&lines, text).unwrap(), lines, "{text}");
    }
}

#[test]
fn permutation_of_output_is_preferred_to_other_segmentations() {
    assert_eq!(
        parse_answer(&["tick", "tick 1", "1"], "1 tick 1 tick").unwrap(),
        ["1", "tick 1", "tick"]
    );
}

#[test]
fn two_complete_segmentations_are_ambiguous() {
    assert_eq!(
        parse_answer(&["a", "b", "a b"], "a b a b"),
        Err(AnswerParseError::Ambiguous)
    );
    assert_eq!(
        parse_answer(&["a", "b", "a b"], "a b | a | b").unwrap(),
        ["a b", "a", "b"]
    );
    assert_eq!(parse_answer(&["a", "b", "a b"], "a b | a b").unwrap(), ["a b", "a b"]);
    assert_eq!(
        parse_answer(&["a", "b", "a|b"], "a|b|a|b"),
        Err(AnswerParseError::Ambiguous)
    );
}

#[test]
fn unknown_line_error_suggests_most_similar_line() {
    let create_error = |line: &str, suggestion: Option<&str>| AnswerParseError::UnknownLine {
        line: line.into(),
        suggestion: suggestion.map(Into::into),
    };
    let lines = ["main", "tick 1", "promise"];
    assert_eq!(
        parse_answer(&lines, "main | tick 2 | promise"),
        Err(create_error("tick 2", Some("tick 1")))
    );
    assert_eq!(
        parse_answer(&lines, "main tick 1 Promise"),
        Err(create_error("Promise", Some("promise")))
    );
    assert_eq!(
        parse_answer(&lines, "main, zzz, promise"),
        Err(create_error("zzz", None))
    );
    assert_eq!(parse_answer(&lines, " | , "), Err(AnswerParseError::Empty));
}

#[test]
fn canonically_equivalent_text_is_same_line() {
    let composed_line = "caf\u{e9} 1";
    let decomposed_line = "cafe\u{301} 1";
    for (output_line, answer_line) in [(composed_line, decomposed_line), (decomposed_line, composed_line)] {
        for separator in [" ", ", ", " | ", "\n"] {
            let actual_lines = parse_answer(&["a", output_line], &format!("{answer_line}{separator}a")).unwrap();
            assert_eq!(actual_lines, [output_line, "a"]);
        }
    }
    let both_lines = [decomposed_line, composed_line];
    assert_eq!(parse_answer(&both_lines, &both_lines.join("|")).unwrap(), both_lines);
}

#[test]
fn long_answer_is_parsed_or_rejected_within_limits() {
    let lines: Vec<String> = (0..20_000).map(|number| format!("line {number}")).collect();
    assert_eq!(parse_answer(&lines, &lines.join(" ")).unwrap(), lines);
    assert_eq!(
        parse_answer(&["a", "a a"], &"a ".repeat(20_000)),
        Err(AnswerParseError::Ambiguous)
    );
}

fn generate_text(fragment_count: Range<usize>) -> impl Strategy<Value = String> {
    prop::collection::vec(select(TEXT_FRAGMENTS), fragment_count).prop_map(|fragments| fragments.concat())
}

/// Generates the lines of an output, and a permutation of them.
fn generate_output_and_answer() -> impl Strategy<Value = (Vec<String>, Vec<String>)> {
    let line_strategy = generate_text(1..5).prop_map(|text| match text.trim() {
        "" => "a".to_owned(),
        line => line.to_owned(),
    });
    prop::collection::vec(line_strategy, 1..8).prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))
}

proptest! {
    #![proptest_config(create_proptest_config(256))]

    #[test]
    fn newlines_and_escaped_bars_round_trip((lines, answer) in generate_output_and_answer()) {
        prop_assert_eq!(&parse_answer(&lines, &answer.join("\n"))?, &answer);
        prop_assert_eq!(&parse_answer(&lines, &answer.join("\r\n"))?, &answer);
        prop_assert_eq!(&parse_answer(&lines, &Expectation::join_lines(&answer))?, &answer);
    }

    #[test]
    fn other_separators_round_trip_or_are_ambiguous(
        (lines, answer) in generate_output_and_answer(),
        separator in select(&[" ", ",", ", ", "|", " | ", " -> ", "; "][..]),
    ) {
        let text = answer.join(separator);
        // If the text is also a valid bar-delimited answer, the parser may return that parse.
        let mut delimited_lines = Expectation::split_lines(&text);
        let has_delimited_parse = delimited_lines.iter().all(|line| line.is_empty() || lines.contains(line));
        delimited_lines.retain(|line| !line.is_empty());
        match parse_answer(&lines, &text) {
            Ok(mut parsed_lines) => {
                parsed_lines.retain(|line| !line.is_empty());
                prop_assert!(parsed_lines == answer || has_delimited_parse && parsed_lines == delimited_lines, "{text:?} gave {parsed_lines:?}");
            }
            Err(error) => prop_assert_eq!(error, AnswerParseError::Ambiguous, "{:?}", text),
        }
    }

    #[test]
    fn arbitrary_text_gives_output_lines_or_accurate_error(
        (lines, _) in generate_output_and_answer(),
        text in prop_oneof![generate_text(0..30), any::<String>(), "[ab1 |,\n\r\u{feff}]{0,20}"],
    ) {
        match parse_answer(&lines, &text) {
            Ok(parsed_lines) => prop_assert!(parsed_lines.iter().all(|line| line.is_empty() || lines.contains(line))),
            Err(AnswerParseError::UnknownLine { line, .. }) => prop_assert!((text.contains(&line) || text.nfc().collect::<String>().contains(&line)) && !line.is_empty() && !lines.contains(&line)),
            Err(_) => {}
        }
    }
}

//! Answers with values that the program never prints.

use proptest::prelude::*;

use super::{assert_correct, create_javascript_question, create_question, expect_mismatch};
use crate::explain::LoopKeyword;
use crate::quiz::value_matcher::ValueMatcher;
use crate::quiz::{AnswerParseError, Grade};
use crate::test_support::create_proptest_config;

const VAR_LOOP_SOURCE: &str = "for (var i = 0; i < 3; i++) setTimeout(() => console.log(i))";

#[test]
fn let_output_for_var_loop_is_incorrect_and_diagnosed() {
    let question = create_javascript_question(VAR_LOOP_SOURCE);
    assert_correct(&question, "3 3 3");
    for answer_text in ["0,1,2", "0 1 2", "0 | 1 | 2", "0\n1\n2", "[0, 1, 2]"] {
        let mismatch = expect_mismatch(&question, answer_text);
        assert_eq!(mismatch.message, r#"Output line 1 is "3", not "0"."#);
        assert_eq!(mismatch.confused_loop_keyword, Some(LoopKeyword::Var));
    }
    let mismatch = expect_mismatch(&question, "4 4 4");
    assert_eq!(mismatch.confused_loop_keyword, None);
    assert!(mismatch.is_wrong_value);
}

#[test]
fn var_and_let_loops_offer_same_lines() {
    let var_question = create_javascript_question(VAR_LOOP_SOURCE);
    let let_question = create_javascript_question(&VAR_LOOP_SOURCE.replace("var", "let"));
    for question in [&var_question, &let_question] {
        let mut offered_lines = question.shuffled_lines.clone();
        offered_lines.sort();
        assert_eq!(offered_lines, ["0", "1", "2", "3", "3", "3"]);
    }
    let mismatch = expect_mismatch(&let_question, "3 3 3");
    assert_eq!(mismatch.confused_loop_keyword, Some(LoopKeyword::Let));
}

#[test]
fn loop_keyword_that_does_not_affect_output_adds_no_lines() {
    let question = create_javascript_question("for (var i = 0; i < 2; i++) setTimeout(console.log, 0, i)");
    assert!(!question.has_optional_lines());
}

#[test]
fn wrong_value_inside_line_is_parsed_with_any_separator() {
    let question = create_question("let n = 0\ntick { log 'n is', n }\nn = 5\nlog 'main'");
    for answer_text in ["main n is -1.5", "main, n is -1.5", "main | n is -1.5"] {
        assert_eq!(question.parse_answer(answer_text).unwrap(), ["main", "n is -1.5"]);
    }
    for answer_text in ["main n is 0", "main n is undefined"] {
        let mismatch = expect_mismatch(&question, answer_text);
        assert_eq!(mismatch.line_index, 1);
        assert!(mismatch.is_wrong_value);
    }
}

#[test]
fn string_of_program_is_wrong_value_for_undefined() {
    let question = create_question("let items = ['a', 'b']\nlet i = 0\nwhile i < 2 { tick { log items[i] }; i += 1 }");
    assert!(expect_mismatch(&question, "a b").is_wrong_value);
}

#[test]
fn literal_of_unexecuted_log_is_incorrect_and_explained() {
    let question = create_question("clear(timeout { log 'too late' })\nlog 'main'");
    let mismatch = expect_mismatch(&question, "main, too late");
    assert!(mismatch.explanation.to_paragraph().contains("is cleared on line 1"));
}

#[test]
fn wrong_value_does_not_make_stderr_required() {
    let question = create_javascript_question("console.error('e'); console.log('a'); console.log(1)");
    assert_eq!(expect_mismatch(&question, "a 2").line_index, 1);
}

#[test]
fn misspelled_line_is_still_not_graded() {
    let question = create_question("log 'start'; log 'count', 1");
    for answer_text in ["strat, count 1", "start, cuont 2", "start, count one"] {
        let parse_result = question.parse_answer(answer_text);
        assert!(
            matches!(parse_result, Err(AnswerParseError::UnknownLine { .. })),
            "{answer_text}"
        );
    }
}

#[test]
fn other_number_is_never_incorrect_if_program_reads_clock() {
    let question = create_javascript_question("console.log('a', Date.now()); console.log('b', Date.now())");
    let grade = question
        .parse_answer("a 5 b 6")
        .map(|lines| question.grade_answer(&lines));
    assert!(!matches!(grade, Ok(Grade::Incorrect(_))));
}

#[test]
fn unlisted_random_value_is_inconclusive_because_of_sampling() {
    let question = create_javascript_question("console.log(Math.floor(Math.random() * 1e6))");
    let answer_lines = question.parse_answer("7").unwrap();
    let grade = question.grade_answer(&answer_lines);
    assert!(matches!(grade, Grade::Inconclusive));
    assert!(
        question.describe_grade(&answer_lines, &grade)[0]
            .text
            .contains("only samples")
    );
}

proptest! {
    #![proptest_config(create_proptest_config(256))]

    #[test]
    fn parsed_lines_are_substrings_of_answer(source_text in "(log|[ a'\"`é(){}$\\\\\n]){0,12}", text in "[aé0-2 ,.|>-]{0,16}") {
        let matcher = ValueMatcher::new(&source_text);
        for line in matcher.parse_answer(&text, &["3", "a 3", "é", "null"]).unwrap_or_default() {
            prop_assert!(!line.is_empty() && text.contains(&line));
        }
    }
}

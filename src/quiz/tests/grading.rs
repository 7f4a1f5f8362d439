//! Grading, and the analysis of incorrect answers.

use super::{
    assert_correct, create_built_in_question, create_javascript_question, create_question,
    create_question_with_options, expect_mismatch,
};
use crate::explain::Analysis;
use crate::quiz::{Grade, Paragraph, Puzzle, Question};
use crate::runtime::Queue;
use crate::test_support::{load_program, options_for_runtime};
use crate::{Budget, Options, predict};

#[test]
fn mismatch_reports_line_queues_and_explanation() {
    let question = create_question("log 'main'\ntimeout { log 't' }\npromise { log 'p' }\ntick { log 'k' }");
    let mismatch = expect_mismatch(&question, "main p k t");
    assert_eq!(mismatch.line_index, 1);
    assert_eq!(mismatch.message, r#"Output line 2 is "k", not "p"."#);

    let expected_queues = [
        (Queue::Ticks, vec!["the `tick` on line 4".to_owned()]),
        (Queue::Microtasks, vec!["the `promise` on line 3".to_owned()]),
        (Queue::Timers, vec!["the `timeout` on line 2".to_owned()]),
    ];
    assert_eq!(mismatch.queue_snapshot.queues, expected_queues);
    assert_eq!(
        mismatch.explanation,
        question.analysis.explainer(0).explain_line_pair(1, 2)
    );
}

#[test]
fn each_race_outcome_is_correct_and_feedback_lists_the_other() {
    let question = create_question("timeout { log 't'; tick { log 'k' } }; immediate { log 'i' }");
    for (answer_text, other_order) in [("t k i", "i | t | k"), ("i t k", "t | k | i")] {
        let answer_lines = question.parse_answer(answer_text).unwrap();
        let feedback = question.describe_grade(&answer_lines, &question.grade_answer(&answer_lines));
        let actual_texts: Vec<String> = feedback[..3].iter().map(Paragraph::to_plain_text).collect();
        assert_eq!(
            actual_texts,
            ["Right.", "A race: 1 other order is right too.", other_order]
        );
    }
    assert_eq!(expect_mismatch(&question, "t i k").line_index, 1);
    assert_eq!(expect_mismatch(&question, "i k t").closest_solution, ["i", "t", "k"]);
}

#[test]
fn duplicate_lines_are_counted() {
    let question = create_question("promise { log 'x' }; tick { log 'y' }; log 'x'");
    assert_eq!(question.shuffled_lines.iter().filter(|line| *line == "x").count(), 2);
    assert_correct(&question, "x y x");

    let explanation = expect_mismatch(&question, "x x y").explanation;
    assert_eq!(explanation.summary, r#""y" prints before "x""#);
    let message = expect_mismatch(&question, "x y y").message;
    assert!(message.ends_with(r#""y" prints only 1 time."#));
    assert_eq!(expect_mismatch(&question, "x y").line_index, 2);
    assert_eq!(expect_mismatch(&question, "x y x x").line_index, 3);
}

#[test]
fn orders_may_print_different_lines() {
    let question = create_question("let t = timeout { log 't' }; immediate { log 'i'; clear(t) }");
    assert!(question.has_optional_lines());
    assert_correct(&question, "i");
    assert_correct(&question, "t i");

    let mismatch = expect_mismatch(&question, "i t");
    assert_eq!(mismatch.line_index, 1);
    assert_eq!(mismatch.explanation.reason, question.analysis.find_race(0, 1).cause);
    assert_eq!(expect_mismatch(&question, "t").line_index, 1);
}

#[test]
fn incomplete_search_never_grades_answer_as_incorrect() {
    let program = load_program("for i in 0..6 { timeout 6 - i { log i } }", Options::default());
    let puzzle = Puzzle::new(program.clone());
    let complete_question = Question::from_puzzle(puzzle.clone()).unwrap();
    let budget = Budget {
        search: 0,
        ..Budget::QUICK
    };
    let prediction = predict(&program, budget).unwrap();
    let incomplete_question = Question::new(puzzle, Analysis::new(program, prediction, Budget::QUICK.run));

    assert!(incomplete_question.solutions.len() < complete_question.solutions.len());
    for solution in &complete_question.solutions {
        match incomplete_question.grade_answer(solution) {
            Grade::Correct => assert!(incomplete_question.solutions.contains(solution)),
            grade => assert!(matches!(grade, Grade::Inconclusive)),
        }
    }
}

#[test]
fn blank_lines_and_stderr_are_optional() {
    let question = create_javascript_question(
        "console.log('a\\n'); console.error('e'); process.nextTick(() => console.log('  b'))",
    );
    assert_eq!(question.shuffled_lines, ["b", "a"]);
    for answer_text in ["a b", "a | | b", "a e b", "a\n\ne\nb"] {
        assert_correct(&question, answer_text);
    }
    assert_eq!(expect_mismatch(&question, "e a b").line_index, 0);
}

#[test]
fn numbers_are_ignored_only_if_program_reads_clock() {
    let clock_question = create_javascript_question(
        "const t = Date.now(); setTimeout(() => console.log('took', Date.now() - t), 50); console.log('go')",
    );
    assert_correct(&clock_question, "go | took 1234");

    assert!(expect_mismatch(&create_question("log 'took', 5"), "took 6").is_wrong_value);
}

#[test]
fn queue_misconceptions_are_diagnosed_in_both_languages() {
    let dsl_question = create_built_in_question(r#"promise { log "p" }; tick { log "t" }"#);
    let javascript_question = create_javascript_question(
        "Promise.resolve().then(() => console.log('p')); process.nextTick(() => console.log('t'))",
    );
    for question in [dsl_question, javascript_question] {
        let mismatch = expect_mismatch(&question, "p, t");
        assert_eq!(mismatch.misconceptions[0].id, "promises-before-ticks");
    }
}

#[test]
fn browser_question_is_graded_with_browser_orders() {
    let source_text = "frame { log 'f' }; timeout { log 't' }; promise { log 'p' }";
    let question = create_question_with_options(source_text, options_for_runtime("browser"));
    assert_correct(&question, "p f t");
    assert_correct(&question, "p t f");
    assert_eq!(expect_mismatch(&question, "f t p").misconceptions[0].id, "one-queue");
}

#[test]
fn mismatch_lists_configurations_in_which_answer_is_correct() {
    let get_configuration_notes = |source_text, answer_text| {
        let mismatch = expect_mismatch(&create_question(source_text), answer_text);
        mismatch.configuration_notes.join(" ")
    };
    assert_eq!(
        get_configuration_notes("tick { log 't' }; promise { log 'p' }", "p t"),
        "Your order would be right in an ES module."
    );
    assert_eq!(
        get_configuration_notes("immediate { tick { log 't' } }; immediate { log 'i' }", "i t"),
        "Your order would be right on node10."
    );
    let slack_note = get_configuration_notes("timeout 10 { log 'a' }; timeout 1 { log 'b' }", "a b");
    assert!(slack_note.contains("falls 9 ms behind"));
}

#[test]
fn distractor_mismatch_explains_why_line_never_prints() {
    let question = create_built_in_question("clear(timeout { log \"never\" })\nlog \"main\"");
    assert_correct(&question, "main");
    let explanation = expect_mismatch(&question, "main never").explanation;
    assert!(explanation.to_paragraph().contains("is cleared on line 1"));
}

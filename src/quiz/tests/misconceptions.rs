//! Each misconception model produces the answer of a learner who has that misconception, and is diagnosed from it.

use super::{create_question, expect_mismatch};
use crate::quiz::MISCONCEPTIONS;

/// A program, an incorrect answer to it, and the id of the misconception that must be diagnosed.
struct DiagnosisCase {
    expected_id: &'static str,
    source_text: &'static str,
    answer_text: &'static str,
}

const DIAGNOSIS_CASES: &[DiagnosisCase] = &[
    DiagnosisCase {
        expected_id: "promises-before-ticks",
        source_text: "tick { log 't' }; promise { log 'p' }",
        answer_text: "p t",
    },
    DiagnosisCase {
        expected_id: "promises-before-ticks",
        source_text: "promise { log 'p' } then { log 'q' }; tick { log 't' }; timeout { log 'm' }",
        answer_text: "p q t m",
    },
    DiagnosisCase {
        expected_id: "promises-before-ticks",
        source_text: "timeout { tick { log 't' }; microtask { log 'p' } }",
        answer_text: "p t",
    },
    DiagnosisCase {
        expected_id: "promises-before-ticks",
        source_text: "promise { log 'p' }; tick { log 't' }; timeout { log 'm' }; immediate { log 'i' }",
        answer_text: "p t m i",
    },
    DiagnosisCase {
        expected_id: "executor-is-async",
        source_text: "new promise { r => log 'e'; r() } then { log 't' }; log 'm'",
        answer_text: "m e t",
    },
    DiagnosisCase {
        expected_id: "executor-is-async",
        source_text: "timeout { log 'x' }; new promise { r => log 'e'; r() } then { log 't' }; log 'm'",
        answer_text: "m e t x",
    },
    DiagnosisCase {
        expected_id: "async-starts-later",
        source_text: "async fn f() { log 'a'; await null; log 'b' }; f(); log 'm'",
        answer_text: "m a b",
    },
    DiagnosisCase {
        expected_id: "returned-promise-is-free",
        source_text: "promise { return resolved() } then { log 'r' }; promise { log 1 } then { log 2 }",
        answer_text: "1 r 2",
    },
    DiagnosisCase {
        expected_id: "returned-promise-is-free",
        source_text: "async fn f() { return resolved() }; f() then { log 'r' }; promise { log 1 }",
        answer_text: "r 1",
    },
    DiagnosisCase {
        expected_id: "chain-runs-at-once",
        source_text: "promise { log 'a' } then { log 'b' }; promise { log 'c' } then { log 'd' }",
        answer_text: "a b c d",
    },
    DiagnosisCase {
        expected_id: "chain-runs-at-once",
        source_text: "promise { throw 1 } catch { log 'a' } then { log 'b' }; promise { log 'c' }",
        answer_text: "a b c",
    },
    DiagnosisCase {
        expected_id: "tick-interrupts-microtasks",
        source_text: "promise { log 'a'; tick { log 't' } }; promise { log 'b' }",
        answer_text: "a t b",
    },
    DiagnosisCase {
        expected_id: "no-drain-between-callbacks",
        source_text: "timeout { log 'a'; promise { log 'p' } }; timeout { log 'b' }",
        answer_text: "a b p",
    },
    DiagnosisCase {
        expected_id: "no-drain-between-callbacks",
        source_text: "immediate { log 'a'; tick { log 't' } }; immediate { log 'b' }",
        answer_text: "a b t",
    },
    DiagnosisCase {
        expected_id: "timeout-before-immediate",
        source_text: "readFile { immediate { log 'i' }; timeout { log 't' } }",
        answer_text: "t i",
    },
    DiagnosisCase {
        expected_id: "timeout-before-immediate",
        source_text: "timeout { timeout { log 't' }; immediate { log 'i' } }",
        answer_text: "t i",
    },
    DiagnosisCase {
        expected_id: "await-blocks",
        source_text: "async fn f() { log 'a'; await null; log 'b' }; f(); log 'm'",
        answer_text: "a b m",
    },
    DiagnosisCase {
        expected_id: "await-blocks",
        source_text: "async { await sleep(10); log 'a' }; log 'm'",
        answer_text: "a m",
    },
    DiagnosisCase {
        expected_id: "ticks-are-microtasks",
        source_text: "tick { log 'a' }; promise { log 'b' }; tick { log 'c' }",
        answer_text: "a b c",
    },
    DiagnosisCase {
        expected_id: "immediate-is-immediate",
        source_text: "pending { log 'p' }; immediate { log 'i' }",
        answer_text: "i p",
    },
    DiagnosisCase {
        expected_id: "immediate-is-immediate",
        source_text: "close { log 'c' }; immediate { immediate { log 'i' } }",
        answer_text: "i c",
    },
    DiagnosisCase {
        expected_id: "one-queue",
        source_text: "timeout { log 't' }; promise { log 'p' }; log 'm'",
        answer_text: "m t p",
    },
    DiagnosisCase {
        expected_id: "one-queue",
        source_text: "immediate { log 'i' }; timeout { log 't' }; promise { log 'p' }; tick { log 'k' }",
        answer_text: "i t p k",
    },
];

#[test]
fn each_misconception_is_diagnosed_from_its_answer() {
    for case in DIAGNOSIS_CASES {
        let mismatch = expect_mismatch(&create_question(case.source_text), case.answer_text);
        let actual_id = mismatch.misconceptions.first().map(|misconception| misconception.id);
        assert_eq!(actual_id, Some(case.expected_id), "{}", case.source_text);
    }
}

#[test]
fn every_misconception_has_diagnosis_case() {
    for misconception in MISCONCEPTIONS {
        let has_case = DIAGNOSIS_CASES.iter().any(|case| case.expected_id == misconception.id);
        assert!(has_case, "{}", misconception.id);
    }
}

#[test]
fn answer_that_matches_no_model_has_no_diagnosis() {
    let question = create_question("log 'a'; log 'b'; tick { log 'c' }");
    assert!(expect_mismatch(&question, "b a c").misconceptions.is_empty());
}

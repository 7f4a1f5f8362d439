//! `loopdsl quiz --question` and `--answer`, which neither prompt nor store progress.

use serde_json::{Value, json};

use super::ansi_text::{format_paragraphs, format_question};
use crate::cli::error::{CommandResult, EXIT_CODE_ERROR, EXIT_CODE_SUCCESS, exit_code_for};
use crate::cli::terminal;
use crate::quiz::{AnswerParseError, Grade, Mismatch, Paragraph, Question};

/// Prints `question`, as JSON if `as_json` is set. `as_javascript` translates a `.loop` program.
pub(super) fn print_question(question: &Question, as_json: bool, as_javascript: bool) -> CommandResult {
    let puzzle = &question.puzzle;
    if as_json {
        terminal::write_json(&json!({
            "title": puzzle.title,
            "topic": puzzle.topic_name,
            "runtime": puzzle.program.profile.name,
            "module": puzzle.program.is_module,
            "code": puzzle.create_listing(as_javascript).text,
            "lines": question.shuffled_lines,
            "spare_lines": question.has_optional_lines(),
            "hints": question.list_hints(),
            "complete": question.analysis.prediction.complete,
        }));
    } else {
        terminal::write_styled(&format_question(question, &puzzle.title, as_javascript));
    }
    Ok(EXIT_CODE_SUCCESS)
}

/// Grades `answer_text` and prints the feedback, as JSON if `as_json` is set.
///
/// The exit code is 0 for a correct answer, 1 for an incorrect one, and 2 if it cannot be parsed or graded.
pub(super) fn print_grade(question: &Question, answer_text: &str, as_json: bool) -> CommandResult {
    let mut report = json!({ "correct": null, "first_wrong": null, "misconception": null });
    let mut is_correct = None;
    let feedback = match question.parse_answer(answer_text) {
        Ok(answer_lines) => {
            report["answer"] = json!(answer_lines);
            let grade = question.grade_answer(&answer_lines);
            match &grade {
                Grade::Correct => is_correct = Some(true),
                Grade::Incorrect(mismatch) => {
                    is_correct = Some(false);
                    add_mismatch_fields(&mut report, mismatch);
                }
                Grade::Inconclusive => {}
            }
            question.describe_grade(&answer_lines, &grade)
        }
        Err(error) => {
            if let AnswerParseError::UnknownLine { line, suggestion } = &error {
                report["typo"] = json!({ "line": line, "nearest": suggestion });
            }
            question.describe_parse_error(&error)
        }
    };

    if as_json {
        let paragraph_texts: Vec<String> = feedback.iter().map(Paragraph::to_plain_text).collect();
        report["correct"] = json!(is_correct);
        report["explanation"] = json!(paragraph_texts.join("\n"));
        terminal::write_json(&report);
    }
    let Some(is_correct) = is_correct else {
        terminal::write_stderr(&format_paragraphs(&feedback));
        return Ok(EXIT_CODE_ERROR);
    };
    if !as_json {
        terminal::write_styled(&format_paragraphs(&feedback));
    }
    Ok(exit_code_for(is_correct))
}

fn add_mismatch_fields(report: &mut Value, mismatch: &Mismatch) {
    let misconception_ids: Vec<&str> = mismatch
        .misconceptions
        .iter()
        .map(|misconception| misconception.id)
        .collect();
    let queues = mismatch.queue_snapshot.queues.iter();
    report["first_wrong"] = json!(mismatch.line_index + 1);
    report["misconception"] = json!(misconception_ids.first());
    report["misconceptions"] = json!(misconception_ids);
    report["closest"] = json!(mismatch.closest_solution);
    report["queues"] = queues
        .map(|(queue, job_names)| json!({ "queue": queue, "waiting": job_names }))
        .collect();
}

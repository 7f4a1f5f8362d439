//! The line-oriented front end of the quiz, for a pipe, a dumb terminal or a screen reader.

use std::io::{self, BufRead, IsTerminal, Read};

use super::ansi_text::{format_paragraphs, format_question};
use super::language_prompt::{JAVASCRIPT_EXAMPLE, LOOP_EXAMPLE, PROMPT_TEXT};
use crate::cli::terminal::{self, DIM};
use crate::dsl::syntax::MAX_SOURCE_BYTES;
use crate::quiz::Session;

const USAGE_TEXT: &str = "Type them on one line (a | b | c), or one a line and then an empty line if you leave any out.
? gives a hint, and after the last the solution. Also :next, :js and :quit.";

/// The action that follows a prompt.
#[derive(PartialEq, Eq)]
enum NextAction {
    NextQuestion,
    Quit,
}

/// Asks the questions of `session` until they or standard input end, or the learner quits. Returns the exit code.
pub(super) fn run_line_mode(session: &mut Session) -> io::Result<u8> {
    if let Some(error) = &session.store_error
        && io::stdin().is_terminal()
    {
        terminal::write_note(&format!("your progress will not be saved: {error}"));
    }
    // A script that pipes its answers expects no other prompt.
    if session.should_offer_language() && io::stdin().is_terminal() && prompt_for_language(session)? == NextAction::Quit
    {
        return Ok(0);
    }
    print_question(session);
    terminal::write_styled(&format!("\n{DIM}{USAGE_TEXT}{DIM:#}\n"));

    while ask_question(session)? == NextAction::NextQuestion {
        if let Some(topic) = session.get_chapter_topic()
            && session.is_last_in_group()
        {
            let stats = session.progress.compute_topic_stats(topic);
            terminal::write_styled(&format!(
                "\nEnd of the chapter: {} of {} solved.\n",
                stats.solved_count, stats.puzzle_count
            ));
        }
        if !session.open_question(session.question_index + 1) {
            break;
        }
        terminal::write_styled("\n");
        print_question(session);
    }
    Ok(0)
}

/// Asks for the language of the listings until the input is a valid choice, or ends.
fn prompt_for_language(session: &mut Session) -> io::Result<NextAction> {
    terminal::write_styled(&format!(
        "{PROMPT_TEXT}\n  1. JavaScript: {JAVASCRIPT_EXAMPLE}\n  2. .loop: {LOOP_EXAMPLE}\n"
    ));
    loop {
        terminal::write_styled("Type 1 or 2. The quiz remembers your choice, and :js changes it.\n");
        let Some(input_line) = read_input_line()? else {
            return Ok(NextAction::Quit);
        };
        let as_javascript = match input_line.to_lowercase().as_str() {
            "1" | "js" | "javascript" => true,
            "2" | "loop" | ".loop" => false,
            ":quit" | ":q" => return Ok(NextAction::Quit),
            _ => continue,
        };
        session.select_language(as_javascript);
        terminal::write_styled("\n");
        return Ok(NextAction::NextQuestion);
    }
}

fn print_question(session: &Session) {
    let heading = session.format_heading();
    terminal::write_styled(&format_question(
        session.get_question(),
        &heading,
        session.displays_javascript,
    ));
}

/// Prints the prompt and returns the next line of standard input, trimmed, or `None` at the end of the input.
fn read_input_line() -> io::Result<Option<String>> {
    terminal::write_styled("> ");
    let mut line = String::new();
    let byte_count = io::stdin().lock().take(MAX_SOURCE_BYTES as u64).read_line(&mut line)?;
    let is_end_of_input = byte_count == 0;
    // Only a terminal echoes the newline that ends the prompt's line.
    if is_end_of_input || !io::stdin().is_terminal() {
        terminal::write_styled("\n");
    }
    if is_end_of_input {
        return Ok(None);
    }
    Ok(Some(line.trim_start_matches('\u{feff}').trim().to_owned()))
}

/// Reads answers and commands until the current question is finished or skipped.
fn ask_question(session: &mut Session) -> io::Result<NextAction> {
    let mut pending_lines: Vec<String> = Vec::new();
    while !session.is_question_finished() {
        let Some(input_line) = read_input_line()? else {
            submit_pending_lines(session, &mut pending_lines);
            return Ok(NextAction::Quit);
        };
        if input_line.is_empty() {
            submit_pending_lines(session, &mut pending_lines);
            continue;
        }

        // An output line takes precedence over a command with the same text.
        let question = session.get_question();
        match question.parse_answer(&input_line) {
            Ok(parsed_lines) => {
                let is_complete_answer = pending_lines.is_empty() && parsed_lines.len() > 1;
                pending_lines.extend(parsed_lines);
                if is_complete_answer || pending_lines.len() >= question.shuffled_lines.len() {
                    submit_pending_lines(session, &mut pending_lines);
                }
            }
            Err(error) => match input_line.to_lowercase().as_str() {
                "?" | ":hint" => print_hint_or_solution(session),
                ":js" => {
                    session.toggle_language();
                    print_question(session);
                }
                ":next" | ":n" => break,
                ":quit" | ":q" => return Ok(NextAction::Quit),
                _ => terminal::write_styled(&format_paragraphs(&question.describe_parse_error(&error))),
            },
        }
    }
    Ok(NextAction::NextQuestion)
}

fn print_hint_or_solution(session: &mut Session) {
    session.reveal_hint_or_solution();
    let feedback = session.build_feedback();
    // The feedback lists all revealed hints, and only the last is not yet printed.
    let first_new_index = if session.is_awaiting_answer() {
        feedback.len() - 1
    } else {
        0
    };
    terminal::write_styled(&format_paragraphs(&feedback[first_new_index..]));
}

/// Submits and clears `pending_lines`, and prints the feedback. Does nothing if there are none.
fn submit_pending_lines(session: &mut Session, pending_lines: &mut Vec<String>) {
    if !pending_lines.is_empty() {
        session.submit_answer(std::mem::take(pending_lines));
        terminal::write_styled(&format_paragraphs(&session.build_feedback()));
    }
}

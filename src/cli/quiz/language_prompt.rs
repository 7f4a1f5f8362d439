//! The prompt that offers the choice between JavaScript and `.loop`, at the first start of the full-screen quiz.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

pub(super) const PROMPT_TEXT: &str = "In which language do you want to read the puzzles?";
pub(super) const JAVASCRIPT_EXAMPLE: &str = r#"setTimeout(() => console.log("a"), 0);"#;
pub(super) const LOOP_EXAMPLE: &str = r#"timeout 0 { log "a" }"#;

/// Renders the two choices into `area`. `is_javascript_selected` highlights one of them.
pub(super) fn render_language_prompt(frame: &mut Frame, area: Rect, is_javascript_selected: bool) {
    let mut rows = vec![Line::from(PROMPT_TEXT)];
    rows.extend(build_choice_rows(
        "JavaScript",
        JAVASCRIPT_EXAMPLE,
        is_javascript_selected,
    ));
    rows.extend(build_choice_rows(
        ".loop, a short notation",
        LOOP_EXAMPLE,
        !is_javascript_selected,
    ));
    rows.push(Line::default());
    rows.push(Line::from("The quiz remembers your choice. Tab changes it during any puzzle.").dim());
    frame.render_widget(
        Paragraph::new(rows).wrap(Wrap { trim: false }),
        area.inner(Margin::new(1, 1)),
    );
}

fn build_choice_rows(label: &'static str, example: &'static str, is_selected: bool) -> [Line<'static>; 2] {
    let label_row = if is_selected {
        Line::from(vec![" ▸ ".bold(), label.reversed()])
    } else {
        Line::from(vec!["   ".into(), label.into()])
    };
    [label_row, Line::from(format!("     {example}")).cyan()]
}

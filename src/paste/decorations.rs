//! Removes what a web page or a mail adds to each line of a program, or before and after it.

use super::Change;
use super::lines::{Excerpt, ExcerptLine};

/// The texts of the header and the buttons of a code block, in lower case and without spaces, longest first.
const LABELS: &[&str] = &[
    "copytoclipboard",
    "runcodesnippet",
    "expandsnippet",
    "hideresults",
    "javascript",
    "typescript",
    "copycode",
    "copied!",
    "copied",
    "copy",
    "edit",
    "html",
    "js",
    "ts",
];

/// Removes every decoration that `excerpt` has, from the outermost inwards, and lists them.
pub(super) fn remove_decorations(excerpt: &mut Excerpt) -> Vec<Change> {
    let mut changes = Vec::new();
    for change in [
        Change::QuoteMarkers,
        Change::Labels,
        Change::LineNumbers,
        Change::ScriptTags,
    ] {
        let mut lines: Vec<_> = excerpt.lines.iter_mut().collect();
        let is_changed = match change {
            Change::QuoteMarkers => remove_quote_markers(&mut lines),
            Change::Labels => remove_labels(&mut lines),
            Change::LineNumbers => remove_line_numbers(&mut lines),
            _ => remove_script_tags(&mut lines),
        };
        if is_changed {
            changes.push(change);
        }
    }
    changes
}

/// Whether `line` consists of [`LABELS`] alone. A copy joins adjacent ones, as in `javascriptCopy code`.
pub(super) fn is_label(line: &str) -> bool {
    let text = line.to_lowercase().replace(char::is_whitespace, "");
    let mut rest = text.as_str();
    while let Some(suffix) = LABELS.iter().find_map(|label| rest.strip_prefix(label)) {
        rest = suffix;
    }
    rest.is_empty() && !text.is_empty()
}

/// Removes each level of `>` that all lines have.
fn remove_quote_markers(lines: &mut [&mut ExcerptLine]) -> bool {
    let is_quoted = |line: &&mut ExcerptLine| line.code.trim_start().starts_with('>');
    let mut is_changed = false;
    while lines.iter().any(is_quoted) && lines.iter().all(|line| line.is_blank() || is_quoted(line)) {
        for line in lines.iter_mut() {
            if let Some((indent, rest)) = line.code.split_once('>') {
                line.remove_prefix(indent.len() + 1 + usize::from(rest.starts_with(' ')));
            }
        }
        is_changed = true;
    }
    is_changed
}

/// Removes the labels before the first line of code and after the last.
fn remove_labels(lines: &mut [&mut ExcerptLine]) -> bool {
    let is_code = |line: &&mut ExcerptLine| !line.is_blank() && !is_label(line.code);
    let (Some(first_index), Some(last_index)) = (lines.iter().position(is_code), lines.iter().rposition(is_code))
    else {
        return false;
    };
    let mut is_changed = false;
    for (index, line) in lines.iter_mut().enumerate() {
        if !(first_index..=last_index).contains(&index) && !line.is_blank() {
            line.code = "";
            is_changed = true;
        }
    }
    is_changed
}

/// Removes consecutive numbers from the start of the lines, if every line that is not blank has one.
fn remove_line_numbers(lines: &mut [&mut ExcerptLine]) -> bool {
    let Some(prefix_lengths) = measure_line_numbers(lines) else {
        return false;
    };
    let mut gap = usize::MAX;
    for (line, prefix_length) in lines.iter_mut().zip(prefix_lengths) {
        line.remove_prefix(prefix_length);
        if !line.is_blank() {
            gap = gap.min(
                line.code
                    .chars()
                    .take_while(|character| character.is_whitespace())
                    .count(),
            );
        }
    }
    // The gap after the numbers is not part of a template literal that spans lines.
    for line in lines {
        let gap_length = line.code.chars().take(gap).map(char::len_utf8).sum();
        line.remove_prefix(gap_length);
    }
    true
}

/// Returns the length in bytes of each line's number and punctuation, or `None` if the lines are not numbered.
fn measure_line_numbers(lines: &[&mut ExcerptLine]) -> Option<Vec<usize>> {
    let first_line = lines.iter().find(|line| !line.is_blank())?.code.trim_start();
    let digit_count = first_line.bytes().take_while(u8::is_ascii_digit).count();
    let mut next_number = u64::from(first_line[..digit_count].parse::<u32>().ok()?);
    let mut blank_count = 0;
    let mut prefix_lengths = Vec::new();
    for line in lines {
        if line.is_blank() {
            blank_count += 1;
            prefix_lengths.push(0);
            continue;
        }
        // A blank line may or may not have been counted.
        let unpadded = line.code.trim_start().trim_start_matches('0');
        let (number, mut rest) = (next_number..=next_number + blank_count)
            .find_map(|number| Some((number, unpadded.strip_prefix(&number.to_string())?)))?;
        if let Some(suffix) = rest.trim_start_matches(' ').strip_prefix(['.', ':', ')', '|', '│'])
            && (suffix.is_empty() || suffix.starts_with(char::is_whitespace))
        {
            rest = suffix;
        }
        prefix_lengths.push(line.code.len() - rest.len());
        next_number = number + 1;
        blank_count = 0;
    }
    Some(prefix_lengths)
}

/// Removes the tags of one classic `<script>` element that is the whole text.
fn remove_script_tags(lines: &mut [&mut ExcerptLine]) -> bool {
    const END_TAG: &str = "</script>";
    let is_code = |line: &&mut ExcerptLine| !line.is_blank();
    let (Some(first_index), Some(last_index)) = (lines.iter().position(is_code), lines.iter().rposition(is_code))
    else {
        return false;
    };
    let Some((start_tag, _)) = lines[first_index].code.split_once('>') else {
        return false;
    };
    let normalized_tag = start_tag
        .to_ascii_lowercase()
        .replace([' ', '\t', '"', '\'', '“', '”'], "");
    if ![
        "<script",
        "<scripttype=text/javascript",
        "<scripttype=application/javascript",
    ]
    .contains(&&*normalized_tag)
    {
        return false;
    }
    let end_tag_count: usize = lines
        .iter()
        .map(|line| line.code.to_ascii_lowercase().matches(END_TAG).count())
        .sum();
    let last_line = lines[last_index].code.trim_end();
    if end_tag_count != 1 || !last_line.to_ascii_lowercase().ends_with(END_TAG) {
        return false;
    }
    lines[last_index].code = &last_line[..last_line.len() - END_TAG.len()];
    lines[first_index].remove_prefix(start_tag.len() + 1);
    true
}

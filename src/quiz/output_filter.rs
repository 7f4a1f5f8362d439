//! Selects the output lines that an answer is compared with.

use crate::event_loop::Stream;
use crate::trace::OutputLine;

/// A filter on the lines of a run. The default selects the lines that the quiz asks for: the non-blank ones of stdout.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OutputFilter {
    pub(super) includes_stderr: bool,
    pub(super) includes_blank_lines: bool,
}

/// An output line that passes an [`OutputFilter`].
#[derive(Clone, Copy, Debug)]
pub(super) struct SelectedLine<'a> {
    /// The index of the line in the unfiltered output.
    pub(super) output_index: usize,
    /// The text, without leading and trailing whitespace.
    pub(super) text: &'a str,
}

impl OutputFilter {
    /// Iterates over the lines of `output` that pass this filter.
    pub(super) fn select_lines(self, output: &[OutputLine]) -> impl Iterator<Item = SelectedLine<'_>> {
        output.iter().enumerate().filter_map(move |(output_index, line)| {
            let text = line.text.trim();
            if line.stream != Stream::Stdout && !self.includes_stderr {
                return None;
            }
            if text.is_empty() && !self.includes_blank_lines {
                return None;
            }
            Some(SelectedLine { output_index, text })
        })
    }

    /// Iterates over the trimmed text of the lines of `output` that pass this filter.
    pub(super) fn select_texts(self, output: &[OutputLine]) -> impl Iterator<Item = &str> {
        self.select_lines(output).map(|line| line.text)
    }
}

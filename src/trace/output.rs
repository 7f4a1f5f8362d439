//! The output of a run, as lines.

use std::sync::Arc;

use crate::base::source::Span;
use crate::event_loop::Stream;

/// One line that a program printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputLine {
    /// The stream that the line was written to.
    pub stream: Stream,
    /// The text, without its newline.
    pub text: Arc<str>,
    /// The call that began the line.
    pub span: Span,
}

/// Splits printed text into lines. A line keeps the position at which it was begun.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutputBuffer {
    lines: Vec<OutputLine>,
    /// Indexed by [`Stream`].
    partial_lines: [Option<PartialLine>; 2],
}

/// A line that has no newline yet.
#[derive(Clone, Debug)]
struct PartialLine {
    line_index: usize,
    text: String,
}

impl OutputBuffer {
    /// Appends `text`, which the call at `span` wrote to `stream`.
    pub(crate) fn push(&mut self, stream: Stream, text: &str, span: Span) {
        let partial_line = &mut self.partial_lines[stream as usize];
        for piece in text.split_inclusive('\n') {
            match (piece.strip_suffix('\n'), partial_line.take()) {
                (Some(line_text), None) => self.lines.push(OutputLine {
                    stream,
                    text: line_text.into(),
                    span,
                }),
                (Some(suffix), Some(prefix)) => self.lines[prefix.line_index].text = (prefix.text + suffix).into(),
                (None, None) => {
                    *partial_line = Some(PartialLine {
                        line_index: self.lines.len(),
                        text: piece.into(),
                    });
                    self.lines.push(OutputLine {
                        stream,
                        text: "".into(),
                        span,
                    });
                }
                (None, Some(prefix)) => {
                    *partial_line = Some(PartialLine {
                        text: prefix.text + piece,
                        ..prefix
                    })
                }
            }
        }
    }

    /// Returns the number of lines that have been begun.
    pub(crate) fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn into_lines(mut self) -> Vec<OutputLine> {
        for partial_line in self.partial_lines.into_iter().flatten() {
            self.lines[partial_line.line_index].text = partial_line.text.into();
        }
        self.lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partial_line_keeps_its_position_across_writes_to_the_other_stream() {
        let mut buffer = OutputBuffer::default();
        buffer.push(Stream::Stdout, "a", Span::NONE);
        buffer.push(Stream::Stderr, "error\n", Span::NONE);
        buffer.push(Stream::Stdout, "b", Span::NONE);
        buffer.push(Stream::Stdout, "c\n\nlast", Span::NONE);

        let lines = buffer.into_lines();
        let texts: Vec<&str> = lines.iter().map(|line| &*line.text).collect();
        assert_eq!(texts, ["abc", "error", "", "last"]);
    }
}

//! Builds one SVG document. It uses only plain attributes, which slide programs read as browsers do.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::layout::{SLIDE_HEIGHT, SLIDE_WIDTH};

/// The start of every slide, by which an earlier one is recognised on disk.
pub(crate) const SLIDE_MARKER: &str = "<svg class='loopdsl-slide'";

pub(super) const TEXT_COLOUR: &str = "#1b2230";
pub(super) const MUTED_COLOUR: &str = "#5d6878";
pub(super) const GRID_COLOUR: &str = "#d5dae3";
pub(super) const PANEL_COLOUR: &str = "#f4f6f9";
pub(super) const ERROR_COLOUR: &str = "#b8283f";
pub(super) const WHITE: &str = "#ffffff";

const MONO_FONTS: &str = "Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const SANS_FONTS: &str = "'Segoe UI', 'Helvetica Neue', Arial, sans-serif";

/// The appearance of a text.
#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    fonts: &'static str,
    size: f32,
    colour: &'static str,
    weight: u16,
    anchor: &'static str,
}

impl TextStyle {
    pub(super) fn sans(size: f32) -> TextStyle {
        TextStyle {
            fonts: SANS_FONTS,
            size,
            colour: TEXT_COLOUR,
            weight: 400,
            anchor: "start",
        }
    }

    pub(super) fn mono(size: f32) -> TextStyle {
        TextStyle {
            fonts: MONO_FONTS,
            ..TextStyle::sans(size)
        }
    }

    pub(super) fn with_colour(self, colour: &'static str) -> TextStyle {
        TextStyle { colour, ..self }
    }

    pub(super) fn muted(self) -> TextStyle {
        self.with_colour(MUTED_COLOUR)
    }

    pub(super) fn bold(self) -> TextStyle {
        TextStyle { weight: 700, ..self }
    }

    pub(super) fn centred(self) -> TextStyle {
        TextStyle {
            anchor: "middle",
            ..self
        }
    }

    pub(super) fn aligned_right(self) -> TextStyle {
        TextStyle { anchor: "end", ..self }
    }
}

/// An axis-aligned rectangle with rounded corners.
#[derive(Clone, Copy, Default)]
pub(super) struct Rectangle {
    pub(super) left: f32,
    pub(super) top: f32,
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) radius: f32,
}

/// The elements of a slide so far, in painting order.
#[derive(Default)]
pub(super) struct Canvas {
    elements: String,
}

impl Canvas {
    /// Draws `text` with its baseline at `baseline`.
    pub(super) fn draw_text(&mut self, left: f32, baseline: f32, style: TextStyle, text: &str) {
        let TextStyle {
            fonts,
            size,
            colour,
            weight,
            anchor,
        } = style;
        self.elements += &format!(
            "<text x='{left:.0}' y='{baseline:.0}' font-family=\"{fonts}\" font-size='{size}' font-weight='{weight}' \
             text-anchor='{anchor}' fill='{colour}' xml:space='preserve'>{}</text>\n",
            escape_xml(text)
        );
    }

    /// Draws `text` centred vertically on `middle`.
    pub(super) fn draw_label(&mut self, left: f32, middle: f32, style: TextStyle, text: &str) {
        self.draw_text(left, middle + style.size * 0.35, style, text);
    }

    pub(super) fn fill_rectangle(&mut self, rectangle: Rectangle, colour: &str, opacity: f32) {
        let Rectangle {
            left,
            top,
            width,
            height,
            radius,
        } = rectangle;
        self.elements += &format!(
            "<rect x='{left:.0}' y='{top:.0}' width='{width:.0}' height='{height:.0}' rx='{radius:.0}' \
             fill='{colour}' fill-opacity='{opacity}'/>\n"
        );
    }

    /// Strokes the SVG path data `path`.
    pub(super) fn stroke_path(&mut self, path: &str, colour: &str, width: f32) {
        self.elements += &format!(
            "<path d='{path}' fill='none' stroke='{colour}' stroke-width='{width}' stroke-linejoin='round'/>\n"
        );
    }

    /// Draws an arrowhead that points right, with its tip at `tip` and `middle`.
    pub(super) fn draw_arrowhead(&mut self, tip: f32, middle: f32, colour: &str) {
        self.elements += &format!("<path d='M{tip:.0} {middle:.0}l-11 -6v12z' fill='{colour}'/>\n");
    }

    pub(super) fn into_document(self, title: &str) -> String {
        format!(
            "{SLIDE_MARKER} xmlns='http://www.w3.org/2000/svg' width='{SLIDE_WIDTH}' height='{SLIDE_HEIGHT}' \
             viewBox='0 0 {SLIDE_WIDTH} {SLIDE_HEIGHT}' role='img'>\n<title>{}</title>\n\
             <rect width='{SLIDE_WIDTH}' height='{SLIDE_HEIGHT}' fill='{WHITE}'/>\n{}</svg>\n",
            escape_xml(title),
            self.elements
        )
    }
}

/// Returns `text`, or its start and an ellipsis if it is wider than `max_columns`.
pub(super) fn truncate_text(text: &str, max_columns: usize) -> String {
    if text.width() <= max_columns {
        return text.to_owned();
    }
    let mut used_columns = 0;
    let fits = |character: &char| {
        used_columns += character.width().unwrap_or(1);
        used_columns < max_columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Breaks `text` into at least one line of at most `max_columns`. Each line after the first is indented further.
pub(super) fn wrap_text(text: &str, max_columns: usize) -> Vec<String> {
    let text = text.replace('\t', "  ").replace(char::is_control, " ");
    let indent_width = text.len() - text.trim_start_matches(' ').len();
    let indent = " ".repeat((indent_width + 2).min(max_columns / 2));
    let options = textwrap::Options::new(max_columns)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(&text, options).into_iter().map(String::from).collect()
}

/// Escapes `text` as XML content. XML has no way to write most control characters.
fn escape_xml(text: &str) -> String {
    let is_illegal = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_illegal, " ")
}

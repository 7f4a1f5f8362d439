//! The timeline of one order as 16:9 SVG slides: the source on the left, and a row for each callback on the right.
//!
//! A slide is 1920 by 1080 units, so a unit is a pixel at full HD.

mod canvas;
mod layout;
mod listing;
mod timeline;

use std::collections::BTreeSet;

use super::diagram::LoopDiagram;
use super::steps::pack_trace;
use super::tables::InternTables;
use super::{ViewOptions, format_runtime_label};
use crate::explain::{Analysis, format_count};
use canvas::{Canvas, TextStyle, truncate_text};
use layout::{CONTENT_BOTTOM, Layout, MARGIN, MIN_FONT_SIZE, SLIDE_WIDTH};
use timeline::Timeline;

pub(crate) use canvas::SLIDE_MARKER;

/// The number of slides after which a run is cut off, unless the effort is higher.
const MAX_SLIDE_COUNT: usize = 12;
const MAX_TITLE_COLUMNS: usize = 60;

/// The slides of one order.
pub(crate) struct RenderedSlides {
    /// One SVG document for each slide. There is at least one.
    pub(crate) documents: Vec<String>,
    /// The files whose source they show, relative to the program's directory.
    pub(crate) file_names: Vec<String>,
}

/// Renders the order that `options` requests, on as many slides as legible text needs.
pub(crate) fn render_slides(analysis: &Analysis, options: ViewOptions) -> RenderedSlides {
    let program = &analysis.program;
    let diagram = LoopDiagram::new(&program.profile);
    let mut tables = InternTables::new(program);
    let trace = pack_trace(analysis, options.order_index, options.effort, &diagram, &mut tables);
    let timeline = Timeline::new(analysis, &trace, &diagram, &tables);
    let layout = Layout::choose(&timeline, &program.source, MAX_SLIDE_COUNT * options.effort);

    let title = truncate_text(&program.files.get_relative_name(&program.source), MAX_TITLE_COLUMNS);
    let details = [
        format_runtime_label(program),
        format!(
            "order {} of {}",
            options.order_index + 1,
            analysis.prediction.orders.len()
        ),
        format_count(timeline.count_callbacks(), "callback"),
        tables.get_text(trace.termination).to_owned(),
    ];
    let subtitle = details.join(" · ");

    let mut documents = Vec::new();
    let mut displayed_files = BTreeSet::new();
    for (slide_index, rows) in layout.slides.iter().enumerate() {
        let mut canvas = Canvas::default();
        canvas.draw_text(MARGIN, 72.0, TextStyle::sans(40.0).bold(), &title);
        canvas.draw_text(MARGIN, 110.0, TextStyle::sans(24.0).muted(), &subtitle);
        if let Some(position) = describe_position(slide_index, &layout) {
            canvas.draw_text(
                SLIDE_WIDTH - MARGIN,
                110.0,
                TextStyle::sans(24.0).muted().aligned_right(),
                &position,
            );
        }
        displayed_files.extend(listing::draw_listing(&mut canvas, analysis, &timeline, &layout, rows));
        timeline.draw_rows(&mut canvas, &layout, rows);
        timeline.draw_legend(&mut canvas, CONTENT_BOTTOM + 22.0 + MIN_FONT_SIZE);
        documents.push(canvas.into_document(&format!("{title}: {subtitle}")));
    }
    let get_file_name = |file_index: u32| program.files.get_relative_name(&analysis.sources[file_index as usize]);
    RenderedSlides {
        documents,
        file_names: displayed_files.into_iter().map(get_file_name).collect(),
    }
}

/// Says which slide `slide_index` is, and on the last whether the run goes on. Returns `None` for a single slide.
fn describe_position(slide_index: usize, layout: &Layout) -> Option<String> {
    let slide_count = layout.slides.len();
    let position = format!("slide {} of {slide_count}", slide_index + 1);
    if layout.is_truncated && slide_index + 1 == slide_count {
        Some(format!("{position}; the run goes on, and --effort draws more"))
    } else if slide_count > 1 {
        Some(position)
    } else {
        None
    }
}

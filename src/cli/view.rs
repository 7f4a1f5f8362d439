//! `loopdsl view`.

mod destination;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::{CommandError, CommandResult, EXIT_CODE_SUCCESS};
use super::input::is_stdin;
use super::settings::{ProgramArgs, RuntimeSelection, report_inferred_runtime};
use super::terminal;
use crate::program::Program;
use crate::vfs::FileAccessPolicy;
use crate::view::{self, ViewOptions};
use destination::{Destination, OutputFormat};

/// The arguments of `loopdsl view`.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Write to this .html file, or to standard output for -, and open nothing. An .svg file gets the timeline as
    /// 16:9 slides
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// The order to open on or to draw, as `predict` numbers them
    #[arg(long = "order", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    order_number: u32,
    /// What to call a program on standard input that is saved nowhere
    #[arg(long, value_name = "NAME", conflicts_with = "saved_path")]
    title: Option<String>,
    /// Open the page with the lines that are still to be printed hidden
    #[arg(long = "hide-output")]
    hides_future_output: bool,
    /// Let the program read only files in and below its own folder
    #[arg(long = "confine")]
    is_confined: bool,
}

/// Renders the page or the SVG, and writes it to `--output` or opens it in a browser.
pub(super) fn run_command(args: Args) -> CommandResult {
    let destination = args.output.as_deref().map(Destination::from_argument).transpose()?;
    let settings = &args.program.settings;
    let analysis = settings.analyse_program(load_program(&args)?)?;
    let order_number = args.order_number as usize;
    let order_count = analysis.prediction.orders.len();
    if order_number > order_count {
        return Err(CommandError::NoSuchOrder {
            order_number,
            order_count,
        });
    }
    let options = ViewOptions {
        order_index: order_number - 1,
        effort: settings.effort as usize,
        hides_future_output: args.hides_future_output,
    };

    if let Some(destination) = &destination
        && destination.get_format() == OutputFormat::Svg
    {
        let slides = view::render_slides(&analysis, options);
        let paths = destination.write_slides(&slides.documents, &analysis.program)?;
        if let [first_path, .., last_path] = &paths[..] {
            let (first_path, last_path) = (first_path.display(), last_path.display());
            terminal::write_note(&format!("wrote {} slides, {first_path} to {last_path}", paths.len()));
        }
        report_embedded_files("picture", &slides.file_names);
        return Ok(EXIT_CODE_SUCCESS);
    }
    let page = view::render_page(&analysis, options);
    match destination {
        Some(destination) => destination.write_output(&page.html, &analysis.program)?,
        None => open_in_browser(&page.html).map_err(|source| CommandError::WriteFailed {
            name: "the page".into(),
            source,
        })?,
    }
    report_embedded_files("page", &page.file_names);
    Ok(EXIT_CODE_SUCCESS)
}

fn report_embedded_files(output_kind: &str, file_names: &[String]) {
    if !file_names.is_empty() {
        let file_names = terminal::escape_controls(&file_names.join(", "));
        terminal::write_note(&format!("the {output_kind} embeds the source of {file_names}"));
    }
}

/// Loads the program under a name without a directory, since sentences name files and the page may be published.
fn load_program(args: &Args) -> Result<Program, CommandError> {
    let settings = &args.program.settings;
    if settings.runtime == Some(RuntimeSelection::All) {
        return Err(CommandError::AllRuntimesInPage);
    }
    let (original_source, mut options) = args.program.read_source()?;
    if args.is_confined {
        options.file_access = FileAccessPolicy::ProgramDirectory;
        options.environment = &[];
    }
    let mut source = original_source.clone();
    if let Some(title) = &args.title {
        source.name = title.clone();
    } else if let Some(file_name) = source.path.as_deref().and_then(Path::file_name) {
        source.name = file_name.to_string_lossy().into_owned();
    }

    // An error names the file as the user wrote it.
    let error_source = if is_stdin(&args.program.file) {
        source.clone()
    } else {
        original_source
    };
    let program = Program::load(source, options).map_err(|diagnostics| CommandError::InvalidProgram {
        diagnostics,
        sources: vec![error_source],
    })?;
    report_inferred_runtime(&program);
    Ok(program)
}

/// Opens `html` in the user's browser. The temporary file stays, since the browser reads it after this process ends.
fn open_in_browser(html: &str) -> io::Result<()> {
    let mut file = tempfile::Builder::new().prefix("loopdsl-").suffix(".html").tempfile()?;
    file.write_all(html.as_bytes())?;
    let (_, path) = file.keep()?;
    terminal::write_raw(format!("{}\n", path.display()).as_bytes());
    if open::that_detached(&path).is_err() {
        terminal::write_note("no browser could be started; open that file in one");
    }
    Ok(())
}

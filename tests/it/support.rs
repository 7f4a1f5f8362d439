//! What the tests share: loading a program, and running the binary.

use std::path::{Path, PathBuf};

use loopdsl::Profile;
use loopdsl::{Budget, Options, Prediction, Program, Source};

pub(crate) fn load_program(text: &str, options: Options) -> Program {
    Program::load(Source::new("test.loop", None, text), options).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"))
}

pub(crate) fn options_for_runtime(runtime: &str) -> Options {
    Options {
        runtime: Some(Profile::from_name(runtime).unwrap()),
        ..Options::default()
    }
}

pub(crate) fn predict_orders(text: &str, options: Options) -> Prediction {
    loopdsl::predict(&load_program(text, options), Budget::DEFAULT).unwrap()
}

pub(crate) fn resolve_project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) struct CommandOutput {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: Option<i32>,
}

/// Runs the binary in the project's root directory.
pub(crate) fn run_loopdsl(arguments: &[&str], stdin: impl Into<Vec<u8>>) -> CommandOutput {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_loopdsl"));
    let output = command
        .current_dir(resolve_project_path(""))
        .env("NO_COLOR", "1")
        .args(arguments)
        .write_stdin(stdin)
        .output()
        .unwrap();
    let decode_text = |bytes| String::from_utf8(bytes).unwrap();
    CommandOutput {
        stdout: decode_text(output.stdout),
        stderr: decode_text(output.stderr),
        exit_code: output.status.code(),
    }
}

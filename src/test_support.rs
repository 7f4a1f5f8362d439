//! Helpers for the unit tests of every module.

use std::path::{Path, PathBuf};

use crate::runtime::Profile;
use crate::{Budget, Options, Prediction, Program, Source};

/// Loads `text` as a program named `test.loop`. Panics if it has errors.
pub(crate) fn load_program(text: &str, options: Options) -> Program {
    let source = Source::new("test.loop", None, text);
    Program::load(source, options).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"))
}

/// Returns the default options, with the runtime named `runtime_name`.
pub(crate) fn options_for_runtime(runtime_name: &str) -> Options {
    Options {
        runtime: Some(Profile::from_name(runtime_name).unwrap()),
        ..Options::default()
    }
}

/// Predicts the orders of `text` with the default budget.
pub(crate) fn predict_orders(text: &str, options: Options) -> Prediction {
    crate::predict(&load_program(text, options), Budget::DEFAULT).unwrap()
}

/// Resolves `relative_path` against the root of the project.
pub(crate) fn resolve_project_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative_path)
}

/// Returns a seeded configuration with `default_case_count` cases, unless `PROPTEST_CASES` gives another count.
pub(crate) fn create_proptest_config(default_case_count: u32) -> proptest::test_runner::Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(default_case_count, |count| count.parse().unwrap());
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2027),
        failure_persistence: None,
        max_global_rejects: 1 << 20,
        max_shrink_iters: 200,
        ..proptest::test_runner::Config::default()
    }
}

//! `Math.random`, as an input that the search varies.

use fastrand::Rng;

use crate::base::source::Span;
use crate::event_loop::{ExternalInputs, InputChoice, InputKind, Scheduler};

/// The number of combinations of options that the draws of one run may have. Four sampled draws fit.
const MAX_COMBINATION_COUNT: u64 = 1024;
/// The sampled values besides the baseline. They include both extremes, and can put four draws in any order.
const SAMPLED_VALUES: [f64; 4] = [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0 - SAMPLE_JITTER];
/// Each sampled value is raised by less than this, so that two draws are never equal, as on Node.
const SAMPLE_JITTER: f64 = 1.0 / 4096.0;
const BASELINE_SEED: u64 = 2025;

/// What the program does with a random number, as far as its source shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RandomUse {
    /// It only compares the number with this constant.
    Threshold(f64),
    /// It only uses the index of the number's interval, among this many equal intervals.
    Buckets(u8),
    Unknown,
}

/// The state of `Math.random` in one run.
#[derive(Clone, Debug)]
pub(crate) struct RandomSource {
    rng: Rng,
    /// The product of the option counts so far, or `None` once draws are no longer choices.
    combination_count: Option<u64>,
}

impl RandomSource {
    pub(crate) fn new(inputs: ExternalInputs) -> RandomSource {
        match inputs.random_seed {
            Some(seed) => RandomSource {
                rng: Rng::with_seed(seed),
                combination_count: None,
            },
            None => RandomSource {
                rng: Rng::with_seed(BASELINE_SEED),
                combination_count: Some(1),
            },
        }
    }

    /// Returns the result of the call at `span`.
    pub(crate) fn draw_number(&mut self, random_use: RandomUse, span: Span, scheduler: &mut dyn Scheduler) -> f64 {
        let baseline_value = self.rng.f64();
        let Some(combination_count) = self.combination_count else {
            return baseline_value;
        };
        let option_count = match random_use {
            RandomUse::Threshold(threshold) if 0.0 < threshold && threshold < 1.0 => 2,
            RandomUse::Threshold(_) => return baseline_value,
            RandomUse::Buckets(bucket_count) => bucket_count.max(1),
            RandomUse::Unknown => SAMPLED_VALUES.len() as u8 + 1,
        };
        let is_exhaustive = random_use != RandomUse::Unknown;
        let mut choice = InputChoice {
            kind: InputKind::Random,
            option_count,
            is_exhaustive,
            span,
        };

        let combination_count = combination_count * u64::from(option_count);
        if combination_count > MAX_COMBINATION_COUNT {
            // From here on, each combination of the earlier options has its own random sequence.
            self.combination_count = None;
            choice.option_count = 1;
            choice.is_exhaustive = false;
        } else {
            self.combination_count = Some(combination_count);
        }
        let option = scheduler.choose_input(choice);
        if option == 0 {
            return baseline_value;
        }
        self.rng = Rng::with_seed(self.rng.u64(..).wrapping_add(option as u64));
        compute_option_value(random_use, option, baseline_value)
    }
}

/// Returns the number for `option`, which is not 0 and so must not be equivalent to `baseline_value`.
fn compute_option_value(random_use: RandomUse, option: usize, baseline_value: f64) -> f64 {
    match random_use {
        RandomUse::Threshold(threshold) if baseline_value < threshold => f64::midpoint(threshold, 1.0),
        RandomUse::Threshold(threshold) => threshold / 2.0,
        RandomUse::Buckets(bucket_count) => {
            let bucket_count = f64::from(bucket_count);
            let bucket_index = ((baseline_value * bucket_count).floor() + option as f64) % bucket_count;
            (bucket_index + 0.5) / bucket_count
        }
        RandomUse::Unknown => SAMPLED_VALUES[option - 1] + baseline_value * SAMPLE_JITTER,
    }
}

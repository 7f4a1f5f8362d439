//! The text that `run --replay` takes: one schedule, bound to one program.
//!
//! A token is `r`, its format version, a dot, and a postcard message in unpadded base64url. Users store tokens in bug
//! reports and scripts, so every version must keep opening.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::host::{ClockBound, Schedule};
use crate::program::{Options, Program};
use crate::runtime::Profile;

const VERSION_1_PREFIX: &str = "r1.";
/// No run reaches this time or date, and sums of such values cannot overflow.
const MAX_TIME_MS: u64 = 1 << 48;

/// Why a token cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ReplayTokenError {
    #[error("the replay token is damaged; copy the whole `replay` field from `predict --json`")]
    Malformed,
    #[error("the replay token has format version {0}, which needs a newer loopdsl")]
    UnsupportedVersion(u32),
    #[error("the replay token was made for other source text; run `predict --json` on this file for a new one")]
    SourceMismatch,
    #[error("the replay token was made for {0}; leave out `--runtime` and `--module`, which it sets itself")]
    SettingsMismatch(String),
}

/// The message of format version 1. Its fields must never change.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReplayToken {
    source_checksum: [u8; 4],
    runtime_name: String,
    is_module: bool,
    /// Present only if the program reads the clock, so that other tokens are the same on every day.
    start_date_ms: Option<u64>,
    durations_ms: Vec<u32>,
    /// The sample index and the minimum time of each bound.
    clock_bounds: Vec<(u64, u64)>,
    choices: Vec<u8>,
    idle_durations_ms: Vec<u32>,
}

impl ReplayToken {
    pub(crate) fn new(program: &Program, schedule: Schedule, reads_clock: bool) -> ReplayToken {
        let clock_bounds = schedule.clock_bounds.iter().filter(|bound| bound.min_time_ms > 0);
        ReplayToken {
            source_checksum: compute_checksum(&program.source.text),
            runtime_name: program.profile.name.to_owned(),
            is_module: program.is_module,
            start_date_ms: if reads_clock {
                Some(program.options.inputs.start_date_ms)
            } else {
                None
            },
            clock_bounds: clock_bounds
                .map(|bound| (bound.sample_index, bound.min_time_ms as u64))
                .collect(),
            durations_ms: schedule.durations_ms,
            choices: schedule.choices,
            idle_durations_ms: schedule.idle_durations_ms,
        }
    }

    pub(crate) fn encode(&self) -> String {
        let message = postcard::to_vec(self).expect("a vector accepts every message");
        format!("{VERSION_1_PREFIX}{}", URL_SAFE_NO_PAD.encode(message))
    }

    pub(crate) fn decode(text: &str) -> Result<ReplayToken, ReplayTokenError> {
        let text = text.trim();
        let Some(encoded_message) = text.strip_prefix(VERSION_1_PREFIX) else {
            let version = text
                .strip_prefix('r')
                .and_then(|rest| rest.split_once('.')?.0.parse().ok());
            return Err(version.map_or(ReplayTokenError::Malformed, ReplayTokenError::UnsupportedVersion));
        };
        let message = URL_SAFE_NO_PAD
            .decode(encoded_message)
            .map_err(|_| ReplayTokenError::Malformed)?;
        match postcard::take_from_bytes::<ReplayToken>(&message) {
            Ok((token, [])) if token.has_valid_times() => Ok(token),
            _ => Err(ReplayTokenError::Malformed),
        }
    }

    fn has_valid_times(&self) -> bool {
        let bound_times = self.clock_bounds.iter().map(|(_, min_time_ms)| *min_time_ms);
        bound_times
            .chain(self.start_date_ms)
            .all(|time_ms| time_ms < MAX_TIME_MS)
    }

    /// Sets the runtime, the module type and the start date of `options`, for loading `source_text`.
    pub(crate) fn apply_to_options(&self, source_text: &str, options: &mut Options) -> Result<(), ReplayTokenError> {
        if compute_checksum(source_text) != self.source_checksum {
            return Err(ReplayTokenError::SourceMismatch);
        }
        let profile = Profile::from_name(&self.runtime_name).ok_or(ReplayTokenError::Malformed)?;
        if options.runtime.is_some_and(|runtime| runtime.name != profile.name)
            || options.module.is_some_and(|is_module| is_module != self.is_module)
        {
            let module_type = if self.is_module { "an ES module" } else { "a script" };
            return Err(ReplayTokenError::SettingsMismatch(format!(
                "{module_type} on {}",
                profile.name
            )));
        }
        options.runtime = Some(profile);
        options.module = Some(self.is_module);
        if let Some(start_date_ms) = self.start_date_ms {
            options.inputs.start_date_ms = start_date_ms;
        }
        Ok(())
    }

    pub(crate) fn into_schedule(self) -> Schedule {
        let mut schedule = Schedule::calm();
        schedule.durations_ms = self.durations_ms;
        schedule.choices = self.choices;
        schedule.idle_durations_ms = self.idle_durations_ms;
        for (sample_index, min_time_ms) in self.clock_bounds {
            schedule.clock_bounds.push(ClockBound {
                sample_index,
                min_time_ms: min_time_ms as i64,
            });
        }
        schedule
    }
}

/// Returns the CRC-32 of `source_text` with LF line endings, so that a token also works in a Windows checkout.
fn compute_checksum(source_text: &str) -> [u8; 4] {
    crc32fast::hash(source_text.replace("\r\n", "\n").as_bytes()).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::run::simulate;
    use crate::test_support::{create_proptest_config, load_program};

    const RACE: &str = "timeout 0 { log 'timeout' }\nimmediate { log 'immediate' }\nreadFile { log 'read' }";

    fn create_token_of_last_order() -> ReplayToken {
        let program = load_program(RACE, Options::default());
        let prediction = crate::predict(&program, crate::Budget::DEFAULT).unwrap();
        ReplayToken::new(
            &program,
            prediction.orders.last().unwrap().solve_schedule(&program),
            true,
        )
    }

    #[test]
    fn token_survives_encoding() {
        let token = create_token_of_last_order();
        assert_eq!(ReplayToken::decode(&token.encode()), Ok(token));
    }

    #[test]
    fn token_accepts_crlf_and_rejects_other_source_text() {
        let token = create_token_of_last_order();
        assert_eq!(
            token.apply_to_options(&RACE.replace('\n', "\r\n"), &mut Options::default()),
            Ok(())
        );
        assert_eq!(
            token.apply_to_options("log 1", &mut Options::default()),
            Err(ReplayTokenError::SourceMismatch)
        );
    }

    #[test]
    fn later_version_and_truncated_token_are_told_apart() {
        assert_eq!(
            ReplayToken::decode("r2.AAAA"),
            Err(ReplayTokenError::UnsupportedVersion(2))
        );
        let text = create_token_of_last_order().encode();
        for length in 0..text.len() {
            assert_eq!(
                ReplayToken::decode(&text[..length]),
                Err(ReplayTokenError::Malformed),
                "{length}"
            );
        }
    }

    proptest! {
        #![proptest_config(create_proptest_config(500))]

        #[test]
        fn corrupted_token_is_rejected_or_runs_to_the_end(edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..5)) {
            static MESSAGE: std::sync::LazyLock<Vec<u8>> =
                std::sync::LazyLock::new(|| postcard::to_vec(&create_token_of_last_order()).unwrap());
            let mut message = MESSAGE.clone();
            for (index, byte) in edits {
                *index.get_mut(&mut message) = byte;
            }
            if let Ok(token) = ReplayToken::decode(&format!("r1.{}", URL_SAFE_NO_PAD.encode(message))) {
                let result = simulate(&load_program(RACE, Options::default()), token.into_schedule(), 1_000_000);
                prop_assert_eq!(result.lines.len(), 3);
            }
        }
    }
}

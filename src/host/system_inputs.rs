//! The inputs of a run that come from this machine.

use std::time::SystemTime;

use crate::event_loop::ExternalInputs;

const HOUR_MS: u64 = 3_600_000;

impl ExternalInputs {
    /// Returns the inputs of a real run: the current time, and unpredictable random numbers.
    pub fn for_real_run() -> ExternalInputs {
        ExternalInputs {
            start_date_ms: read_system_date_ms(),
            random_seed: Some(fastrand::u64(..)),
        }
    }

    /// Returns the inputs of a prediction for today. The start is a whole hour, so that successive commands agree.
    pub fn for_today() -> ExternalInputs {
        ExternalInputs {
            start_date_ms: read_system_date_ms() / HOUR_MS * HOUR_MS,
            random_seed: None,
        }
    }
}

fn read_system_date_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

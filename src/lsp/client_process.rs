//! Detects the death of the client's process, whose pipes another process may keep open.

use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Returns once the process with `process_id` has exited. Fails if the system cannot list processes.
pub(super) async fn wait_for_exit(process_id: u32) -> Result<(), sysinfo::Error> {
    let pid = Pid::from_u32(process_id);
    let mut system = System::new()?;
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, refresh_kind);
        if system
            .process(pid)
            .is_none_or(|process| process.status() == ProcessStatus::Zombie)
        {
            return Ok(());
        }
    }
}

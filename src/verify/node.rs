//! The user's Node executable.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use indexmap::IndexMap;
use wait_timeout::ChildExt;

use super::VerifyError;
use crate::runtime::{Profile, RUNTIMES};

const RUN_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// The result of one run on Node.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct NodeOutput {
    /// The lines of standard output.
    pub(crate) lines: Vec<String>,
    /// `None` if a signal ended the process.
    pub(crate) exit_code: Option<i32>,
}

/// An executable that has reported a Node version.
pub(crate) struct NodeExecutable {
    /// An absolute path, or a name to look up in `PATH`.
    path: PathBuf,
    /// The output of `--version`, such as `v24.0.0`.
    pub(crate) version: String,
    pub(crate) major_version: u32,
}

impl NodeExecutable {
    /// Runs `path --version`. Fails if that does not print a Node version.
    pub(crate) fn probe(path: &Path) -> Result<NodeExecutable, VerifyError> {
        let create_error = |source| VerifyError::UnusableNode {
            path: path.to_owned(),
            source,
        };
        let version = capture_output(Command::new(path).arg("--version"))
            .map_err(create_error)?
            .lines
            .concat();
        let Some(major_version) = parse_major_version(&version) else {
            return Err(create_error(io::Error::other(
                "it does not give a version such as v24.0.0",
            )));
        };
        // Programs run in their own directory, where a relative path would not resolve.
        let is_bare_name = path.components().count() == 1;
        let path = if is_bare_name {
            path.to_owned()
        } else {
            std::path::absolute(path).map_err(create_error)?
        };
        Ok(NodeExecutable {
            path,
            version,
            major_version,
        })
    }

    /// Returns the modelled runtime whose version is nearest to this one.
    pub(crate) fn find_nearest_profile(&self) -> Profile {
        let mut candidates = Vec::new();
        for profile in RUNTIMES.iter() {
            let Some(major_version) = profile.major_version else {
                continue;
            };
            // Node 11 changed so much that 10 is nearest to nothing after it.
            if profile.drains_between_callbacks || major_version >= self.major_version {
                candidates.push((major_version.abs_diff(self.major_version), *profile));
            }
        }
        let nearest = candidates.into_iter().min_by_key(|(distance, _)| *distance);
        nearest.expect("some runtime is newer than Node 10").1
    }

    /// Runs `script` in `working_directory`, `run_count` times, and counts each distinct output.
    ///
    /// `environment_variables` are added to the inherited ones.
    pub(crate) fn count_outputs(
        &self,
        script: &Path,
        working_directory: &Path,
        environment_variables: &IndexMap<String, String>,
        run_count: u32,
    ) -> Result<IndexMap<NodeOutput, u32>, VerifyError> {
        let mut run_counts = IndexMap::new();
        for _ in 0..run_count {
            let mut command = Command::new(&self.path);
            command
                .arg(script)
                .current_dir(working_directory)
                .env_remove("FORCE_COLOR")
                .envs(environment_variables);
            *run_counts.entry(capture_output(&mut command)?).or_default() += 1;
        }
        Ok(run_counts)
    }
}

fn parse_major_version(version: &str) -> Option<u32> {
    version.strip_prefix('v')?.split('.').next()?.parse().ok()
}

/// Runs `command` to its end. Kills it and fails after [`RUN_TIMEOUT`].
fn capture_output(command: &mut Command) -> io::Result<NodeOutput> {
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let stdout = child.stdout.take().expect("stdout is piped");
    let reader_thread = std::thread::spawn(move || -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    });

    let Some(status) = child.wait_timeout(RUN_TIMEOUT)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!(
            "it was still running after {} s",
            RUN_TIMEOUT.as_secs()
        )));
    };
    let bytes = reader_thread
        .join()
        .map_err(|_| io::Error::other("its output was lost"))??;
    Ok(NodeOutput {
        lines: String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect(),
        exit_code: status.code(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_profile_of_node_11_or_later_is_never_node_10() {
        for (major_version, expected) in [
            (8, "node10"),
            (10, "node10"),
            (12, "node18"),
            (22, "node22"),
            (40, "node26"),
        ] {
            let node = NodeExecutable {
                path: PathBuf::new(),
                version: String::new(),
                major_version,
            };
            assert_eq!(node.find_nearest_profile().name, expected);
        }
    }
}

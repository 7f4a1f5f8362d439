//! A temporary directory of files, and running the binary in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::CommandOutput;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_loopdsl");

pub(crate) struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// Creates a directory that holds each of `files`, given as a relative path and its contents.
    pub(crate) fn with_files(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox(tempfile::Builder::new().prefix("sandbox-").tempdir().unwrap());
        for (name, contents) in files {
            let path = sandbox.get_path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        sandbox
    }

    pub(crate) fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    /// Lists the names at the top of the directory, sorted.
    pub(crate) fn list_files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Runs the binary with `arguments`, which are split as a shell splits them.
    pub(crate) fn run(&self, arguments: &str, stdin: &str) -> CommandOutput {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap());
        self.capture_output(command, stdin)
    }

    /// Runs `script` in `sh`, with the binary as `$0`.
    #[cfg(unix)]
    pub(crate) fn run_shell(&self, script: &str, stdin: &str) -> CommandOutput {
        let mut command = Command::new("sh");
        command.args(["-c", script, BINARY]);
        self.capture_output(command, stdin)
    }

    fn capture_output(&self, mut command: Command, stdin: &str) -> CommandOutput {
        command
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .env("LOOPDSL_HOME", self.0.path());
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(stdin)
            .output()
            .unwrap();
        let decode = |bytes| String::from_utf8(bytes).unwrap();
        CommandOutput {
            stdout: decode(output.stdout),
            stderr: decode(output.stderr),
            exit_code: output.status.code(),
        }
    }
}

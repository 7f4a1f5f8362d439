//! The `loopdsl` binary.

fn main() -> std::process::ExitCode {
    loopdsl::run_command_line()
}

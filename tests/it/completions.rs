//! `loopdsl completions`.

use crate::support::run_loopdsl;

#[test]
fn script_of_each_shell_registers_itself_with_commands_and_flags() {
    for (shell, registration) in [
        ("bash", "complete -F _loopdsl"),
        ("zsh", "#compdef loopdsl"),
        ("fish", "complete -c loopdsl"),
        (
            "PowerShell",
            "Register-ArgumentCompleter -Native -CommandName 'loopdsl'",
        ),
        ("elvish", "edit:completion:arg-completer[loopdsl]"),
    ] {
        let output = run_loopdsl(&["completions", shell], "");
        assert_eq!((output.exit_code, output.stderr.as_str()), (Some(0), ""));
        for expected in [registration, "predict", "verify", "confine", "slack"] {
            assert!(output.stdout.contains(expected), "the {shell} script lacks {expected}");
        }
    }
}

#[test]
fn unknown_shell_is_rejected_with_supported_shells() {
    let output = run_loopdsl(&["completions", "tcsh"], "");
    assert_eq!((output.exit_code, output.stdout.as_str()), (Some(2), ""));
    assert!(
        output.stderr.contains("bash, elvish, fish, powershell, zsh"),
        "{}",
        output.stderr
    );
}

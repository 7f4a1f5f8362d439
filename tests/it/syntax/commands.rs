//! `loopdsl fmt` and `loopdsl js`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

fn create_command(directory: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopdsl"));
    command.current_dir(directory).args(arguments.split(' '));
    command
}

#[test]
fn fmt_checks_and_then_formats_a_directory() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    for (name, text) in [("a.loop", "tick{log 1}"), ("b.LOOP", "log 2\n"), ("c.js", "f( 1 )")] {
        fs::write(directory.join(name), text).unwrap();
    }
    create_command(directory, "fmt --check a.loop b.LOOP")
        .assert()
        .code(1)
        .stdout("a.loop is not formatted\n");
    assert_eq!(fs::read_to_string(directory.join("a.loop")).unwrap(), "tick{log 1}");
    create_command(directory, "fmt .").assert().success();
    assert_eq!(
        fs::read_to_string(directory.join("a.loop")).unwrap(),
        "tick { log 1 }\n"
    );
    create_command(directory, "fmt --check .").assert().success().stdout("");
    create_command(directory, "fmt c.js").assert().code(2);
    assert_eq!(fs::read_to_string(directory.join("c.js")).unwrap(), "f( 1 )");
    assert_eq!(fs::read_dir(directory).unwrap().count(), 3);
}

#[test]
fn fmt_leaves_an_invalid_file_unchanged_and_continues() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("a.loop"), "tick{").unwrap();
    fs::write(directory.path().join("b.loop"), "tick{}").unwrap();
    create_command(directory.path(), "fmt .").assert().code(2);
    assert_eq!(
        ["a.loop", "b.loop"].map(|name| fs::read_to_string(directory.path().join(name)).unwrap()),
        ["tick{", "tick {}\n"]
    );
}

#[cfg(unix)]
#[test]
fn fmt_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = tempfile::tempdir().unwrap();
    let (file, link) = (directory.path().join("a.loop"), directory.path().join("link.loop"));
    fs::write(&file, "log  1").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    symlink(&file, &link).unwrap();
    create_command(directory.path(), "fmt link.loop").assert().success();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "log 1\n");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn both_read_standard_input() {
    let here = Path::new(".");
    create_command(here, "fmt -")
        .write_stdin("log  1")
        .assert()
        .success()
        .stdout("log 1\n");
    create_command(here, "js - --module")
        .write_stdin("await 1")
        .assert()
        .success()
        .stdout("// @module\nexport {};\n\nawait 1;\n");
    create_command(here, "js -")
        .write_stdin("await 1")
        .assert()
        .code(2)
        .stdout("");
}

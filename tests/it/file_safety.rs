//! No command loses a user's file, and no page leaks one.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use crate::sandbox::Sandbox;

const PROGRAM: &str = "console.log('hello');\n";
const UNFORMATTED: &str = "log   1+1\n";
const FORMATTED: &str = "log 1 + 1\n";
/// Makes a write past the first 512 bytes of a file fail, as on a full disk.
const LIMIT_FILE_SIZE: &str = "trap '' XFSZ; ulimit -f 1";

#[track_caller]
fn assert_view_preserves(sandbox: &Sandbox, arguments: &str, name: &str) {
    let contents = sandbox.read_file(name);
    let output = sandbox.run_shell(&format!("exec \"$0\" view {arguments}"), PROGRAM);
    assert_eq!(output.exit_code, Some(2), "{arguments}");
    assert!(output.stderr.contains(" alone"), "{}", output.stderr);
    assert_eq!(sandbox.read_file(name), contents);
}

#[test]
fn view_does_not_replace_program_under_any_name() {
    let sandbox = Sandbox::with_files(&[("prog.txt", PROGRAM), ("prog.html", PROGRAM), ("a.js", PROGRAM)]);
    symlink("a.js", sandbox.get_path("symbolic.html")).unwrap();
    fs::hard_link(sandbox.get_path("a.js"), sandbox.get_path("hard.html")).unwrap();
    assert_view_preserves(&sandbox, "prog.txt --lang js -o prog.txt", "prog.txt");
    assert_view_preserves(&sandbox, "prog.html --lang js -o ./prog.html", "prog.html");
    assert_view_preserves(&sandbox, "a.js -o symbolic.html", "a.js");
    assert_view_preserves(&sandbox, "a.js -o hard.html", "hard.html");
    assert_view_preserves(&sandbox, "- --lang js -o prog.html < prog.html", "prog.html");
    assert_view_preserves(&sandbox, "- --lang js --path prog.html -o prog.html", "prog.html");
}

#[test]
fn view_does_not_replace_file_that_program_reads() {
    let sandbox = Sandbox::with_files(&[
        (
            "a.js",
            "require('./data.json'); require('fs').readFile('template' + '.html', () => {});",
        ),
        ("b.loop", "readFile 'logo.svg' { log 'read' }"),
        ("data.json", "{}"),
        ("template.html", "<p>"),
        ("logo.svg", "<svg/>"),
    ]);
    assert_view_preserves(&sandbox, "a.js -o data.json", "data.json");
    assert_view_preserves(&sandbox, "a.js -o template.html", "template.html");
    assert_view_preserves(&sandbox, "b.loop -o logo.svg", "logo.svg");
}

#[test]
fn view_writes_only_pages_and_pictures() {
    let sandbox = Sandbox::with_files(&[("a.js", PROGRAM), ("notes.md", "notes"), ("old.html", "old")]);
    symlink("notes.md", sandbox.get_path("notes.html")).unwrap();
    assert_view_preserves(&sandbox, "a.js -o notes.md", "notes.md");
    assert_view_preserves(&sandbox, "a.js -o notes.html", "notes.md");

    symlink("old.html", sandbox.get_path("link.html")).unwrap();
    assert_eq!(
        sandbox
            .run_shell(
                "umask 022; \"$0\" view a.js -o link.html && \"$0\" view a.js -o new.html",
                ""
            )
            .exit_code,
        Some(0)
    );
    assert!(sandbox.get_path("link.html").is_symlink());
    assert_eq!(sandbox.read_file("old.html"), sandbox.read_file("new.html"));
    assert_eq!(
        fs::metadata(sandbox.get_path("new.html")).unwrap().mode() & 0o777,
        0o644
    );
}

#[test]
fn view_keeps_old_page_when_write_fails() {
    let sandbox = Sandbox::with_files(&[("a.js", PROGRAM), ("a.html", "old")]);
    let output = sandbox.run_shell(&format!("{LIMIT_FILE_SIZE}; exec \"$0\" view a.js -o a.html"), "");
    assert_eq!(output.exit_code, Some(2));
    assert_eq!(sandbox.read_file("a.html"), "old");
    assert_eq!(sandbox.list_files(), ["a.html", "a.js"]);
}

#[test]
fn page_embeds_only_source_that_it_shows() {
    let sandbox = Sandbox::with_files(&[
        (
            "a.js",
            "const config = require('./config.json'); require('./keys.js'); require('./lib.js');
             require('fs').promises.readFile('token.txt', 'utf8').then(() => console.log(config.user));",
        ),
        ("config.json", r#"{ "user": "ada", "password": "SECRET-1" }"#),
        ("keys.js", "module.exports = { key: 'SECRET-2' };"),
        ("token.txt", "SECRET-3"),
        ("lib.js", "setImmediate(() => console.log('from lib'));"),
    ]);
    let output = sandbox.run("view a.js -o -", "");
    assert!(!output.stdout.contains("SECRET"));
    assert!(output.stdout.contains("console.log('from lib')"));
    assert_eq!(output.stderr, "note: the page embeds the source of a.js, lib.js\n");
}

#[test]
fn page_and_picture_hold_no_absolute_path() {
    let program = "import fs from 'node:fs';
        fs.readFile(import.meta.dirname + '/missing.txt', (error) => { console.log(import.meta.url); throw error; });
        console.log(import.meta.filename);";
    let sandbox = Sandbox::with_files(&[("my app/a.mjs", program)]);
    for name in ["a.html", "a.svg"] {
        assert_eq!(
            sandbox.run(&format!("view 'my app/a.mjs' -o {name}"), "").exit_code,
            Some(0)
        );
        let contents = sandbox.read_file(name);
        assert!(!contents.contains("sandbox-") && !contents.contains("my app") && !contents.contains("my%20app"));
        assert!(contents.contains("./a.mjs"));
    }
    assert!(sandbox.read_file("a.html").contains("open './missing.txt'"));
}

#[test]
fn fmt_keeps_hard_and_symbolic_links() {
    let sandbox = Sandbox::with_files(&[("a.loop", UNFORMATTED)]);
    fs::hard_link(sandbox.get_path("a.loop"), sandbox.get_path("hard.loop")).unwrap();
    symlink("a.loop", sandbox.get_path("symbolic.loop")).unwrap();
    assert_eq!(sandbox.run("fmt symbolic.loop", "").exit_code, Some(0));
    assert_eq!(sandbox.read_file("hard.loop"), FORMATTED);
    assert_eq!(fs::metadata(sandbox.get_path("a.loop")).unwrap().nlink(), 2);
    assert!(sandbox.get_path("symbolic.loop").is_symlink());
    assert_eq!(sandbox.list_files(), ["a.loop", "hard.loop", "symbolic.loop"]);
}

#[test]
fn fmt_keeps_owner_and_mode() {
    let sandbox = Sandbox::with_files(&[("a.loop", UNFORMATTED)]);
    let path = sandbox.get_path("a.loop");
    // Only root can give a file away. For any other user, this test covers the mode alone.
    let _ = chown(&path, Some(1234), Some(5678));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o751)).unwrap();
    let get_attributes = || {
        fs::metadata(&path)
            .map(|file| (file.uid(), file.gid(), file.mode()))
            .unwrap()
    };
    let expected = get_attributes();
    sandbox.run("fmt a.loop", "");
    assert_eq!(sandbox.read_file("a.loop"), FORMATTED);
    assert_eq!(get_attributes(), expected);
}

#[test]
fn fmt_keeps_byte_order_mark() {
    let (unformatted, formatted) = (format!("\u{feff}{UNFORMATTED}"), format!("\u{feff}{FORMATTED}"));
    let sandbox = Sandbox::with_files(&[("a.loop", &unformatted)]);
    sandbox.run("fmt a.loop", "");
    assert_eq!(sandbox.read_file("a.loop"), formatted);
    assert_eq!(sandbox.run("fmt a.loop --check", "").exit_code, Some(0));
    assert_eq!(sandbox.run("fmt -", &unformatted).stdout, formatted);
}

#[test]
fn fmt_keeps_old_contents_when_write_fails() {
    // 480 bytes, which fit the limit, become 600.
    let contents = "log 1+1\n".repeat(60);
    let sandbox = Sandbox::with_files(&[("single.loop", &contents), ("linked.loop", &contents)]);
    fs::hard_link(sandbox.get_path("linked.loop"), sandbox.get_path("link.txt")).unwrap();
    for name in ["single.loop", "linked.loop"] {
        assert_eq!(
            sandbox
                .run_shell(&format!("{LIMIT_FILE_SIZE}; exec \"$0\" fmt {name}"), "")
                .exit_code,
            Some(2)
        );
        assert_eq!(sandbox.read_file(name), contents);
    }
    assert_eq!(sandbox.list_files(), ["link.txt", "linked.loop", "single.loop"]);
}

#[cfg(target_os = "linux")]
#[test]
fn quiz_killed_while_saving_leaves_no_temporary_file() {
    let sandbox = Sandbox::with_files(&[("a.loop", "log 'a'; log 'b'")]);
    // SIGXFSZ ends the process at its first write to a file.
    let output = sandbox.run_shell("ulimit -c 0; ulimit -f 0; exec \"$0\" quiz a.loop --plain", "a | b\n");
    assert_eq!(output.exit_code, None);
    assert_eq!(sandbox.list_files(), ["a.loop", "progress.lock"]);
}

#[test]
fn quiz_deletes_only_its_own_stale_staging_file() {
    let sandbox = Sandbox::with_files(&[
        ("a.loop", "log 'a'; log 'b'"),
        (".progress.json.loopdsl-a1b2c3.tmp", "{"),
        (".progress.json.backup", "{}"),
    ]);
    sandbox.run("quiz a.loop --plain", "a | b\n");
    assert_eq!(
        sandbox.list_files(),
        [".progress.json.backup", "a.loop", "progress.json", "progress.lock"]
    );
}

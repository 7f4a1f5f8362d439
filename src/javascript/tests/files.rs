//! A file's kind, and the files that it reaches.

use crate::vfs::FileAccessPolicy;
use crate::{Budget, Language, Options, Program, Source};
use tempfile::TempDir;

use super::expect_error;

/// Writes the files, and gives the first as a source.
fn create_project(files: &[(&str, &str)]) -> (TempDir, Source, Options) {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let (name, text) = files[0];
    let path = directory.path().join(name);
    let options = Options {
        language: Language::from_path(&path).unwrap(),
        ..Options::default()
    };
    (directory, Source::new(name, Some(path), text), options)
}

#[test]
fn the_kind_follows_the_extension_then_the_package_then_the_syntax() {
    let (module, other) = (r#"{ "type": "module" }"#, "{}");
    for (name, text, package, is_module) in [
        ("a/main.cjs", "1", module, false),
        ("a/main.mts", "1", other, true),
        ("a/main.js", "1", module, true),
        ("a/main.js", "1", other, false),
        ("a/main.js", "await 1", other, true),
        ("a/main.js", "import.meta.url", other, true),
        ("a/main.js", "const require = 1", other, true),
        ("a/main.ts", "import type { A } from 'a'", other, false),
        ("a/main.ts", "export {}", other, true),
    ] {
        let (_directory, source, options) = create_project(&[(name, text), ("package.json", package)]);
        assert_eq!(
            Program::load(source, options).unwrap().is_module,
            is_module,
            "{name}: {text}"
        );
    }
}

#[test]
fn a_line_printed_by_another_file_names_it() {
    let (_directory, source, options) =
        create_project(&[("main.js", "require('./lib/say')"), ("lib/say.js", "\nconsole.log(1)")]);
    let program = Program::load(source, options).unwrap();
    let span = crate::predict(&program, Budget::DEFAULT).unwrap().orders[0].lines[0].span;
    let file = &program.sources()[span.file as usize];
    assert!(file.name.ends_with("say.js"));
    assert_eq!((file.line_number(span.start), &file.text[span.range()]), (2, "log"));
}

#[test]
fn an_error_in_another_file_is_shown_at_the_import() {
    let (_directory, source, options) = create_project(&[("main.mjs", "import './b.mjs'"), ("b.mjs", "\nlet = = 1")]);
    let error = expect_error(source, options);
    assert!(error.message.starts_with("b.mjs:2:"), "{}", error.message);
    assert_eq!(error.span.range(), 7..16);
}

#[test]
fn another_file_in_utf_16_is_named_as_such() {
    let (_directory, source, options) = create_project(&[("main.js", "require('./b.js')"), ("b.js", "a\0=\0b\0")]);
    assert!(expect_error(source, options).message.contains("UTF-16"));
}

#[test]
fn an_opened_document_reads_nothing_outside_its_directory() {
    for text in [
        "require('../secret.json')",
        "import '../secret.json'",
        "require('fs').readFileSync('../secret.json')",
    ] {
        let (_directory, source, options) = create_project(&[("a/main.js", text), ("secret.json", "1")]);
        assert!(
            expect_error(
                source,
                Options {
                    file_access: FileAccessPolicy::ProgramDirectory,
                    ..options
                }
            )
            .message
            .contains("outside"),
            "{text}"
        );
    }
}

#[test]
fn a_virtual_file_has_its_size() {
    let text =
        "// @file data.txt 2KB\nrequire('fs').readFile('data.txt', (error, data) => console.log(data.length > 1999))";
    assert_eq!(super::list_orders(text, "node24"), ["true"]);
}

#[test]
fn output_of_a_package_points_at_the_call_in_the_program() {
    let text = "require('greeter').greet()";
    let (_directory, source, options) = create_project(&[
        ("main.js", text),
        (
            "node_modules/greeter/index.js",
            "exports.greet = () => console.log('hello')",
        ),
    ]);
    let program = Program::load(source, options).unwrap();
    let span = crate::predict(&program, Budget::DEFAULT).unwrap().orders[0].lines[0].span;
    assert_eq!((span.file, &text[span.range()]), (0, "greet"));
}

#[cfg(unix)]
#[test]
fn symbolic_link_is_the_same_module_as_its_target() {
    let text = "console.log(require('./link.js') === require('./lib/target.js'))";
    let (directory, source, options) = create_project(&[("main.js", text), ("lib/target.js", "")]);
    std::os::unix::fs::symlink("lib/target.js", directory.path().join("link.js")).unwrap();
    let program = Program::load(source, options).unwrap();
    assert_eq!(
        crate::predict(&program, Budget::DEFAULT).unwrap().orders[0].stdout(),
        ["true"]
    );
}

#[cfg(unix)]
#[test]
fn confined_document_loads_no_package_or_link_outside_its_directory() {
    for text in ["require('secret')", "import('secret')", "require('./link.js')"] {
        let (directory, source, mut options) =
            create_project(&[("a/main.js", text), ("node_modules/secret/index.js", "")]);
        std::os::unix::fs::symlink("../node_modules/secret/index.js", directory.path().join("a/link.js")).unwrap();
        options.file_access = FileAccessPolicy::ProgramDirectory;
        let message = expect_error(source, options).message;
        assert!(message.contains("outside"), "{text}: {message}");
    }
}

//! Each pasted form gives the clean program, at the user's positions.

use proptest::prelude::*;

use super::*;
use crate::Options;
use crate::test_support::{create_proptest_config, predict_orders};

/// Node prints `1 4 3 2`.
const PROGRAM: &str = "console.log('1');
setTimeout(function () { console.log('2'); }, 0);

Promise.resolve().then(() => console.log('3'));
console.log('4');
";

fn extract(text: &str) -> Extraction {
    extract_program(text, PasteOptions::default()).unwrap()
}

fn run_extraction(extraction: &Extraction) -> String {
    let options = Options {
        language: extraction.language,
        ..Options::default()
    };
    predict_orders(&extraction.text, options).orders[0].stdout().join(" | ")
}

fn prefix_lines(text: &str, format_prefix: impl Fn(usize) -> String) -> String {
    text.lines()
        .enumerate()
        .map(|(index, line)| format!("{}{line}\n", format_prefix(index + 1)))
        .collect()
}

fn curl_quotes(text: &str) -> String {
    text.replace("('", "(‘").replace("')", "’)")
}

/// Returns the line and the column of the last `Promise` in `text`.
fn locate_promise(text: &str) -> (usize, usize) {
    let before = &text[..text.rfind("Promise").unwrap()];
    (
        before.matches('\n').count(),
        before.rsplit('\n').next().unwrap().chars().count(),
    )
}

#[test]
fn each_pasted_form_runs_as_clean_program_at_same_positions() {
    let fenced =
        format!("What does it print? It's tricky (really).\n\n```JavaScript\n{PROGRAM}```\n\nOutput:\n```\n1\n4\n```");
    let forms = [
        (format!("```\n{PROGRAM}```"), "the Markdown around the code on line 2"),
        (
            format!("~~~js title=é\n{PROGRAM}"),
            "the Markdown around the code on line 2",
        ),
        (
            format!("```{}```", PROGRAM.replace('\n', " ")),
            "the Markdown around the code on line 1",
        ),
        (
            prefix_lines(&fenced, |_| "> ".into()),
            "the Markdown around the code on line 4",
        ),
        (
            format!("1. Run:\n\n{}", prefix_lines(&fenced, |_| "   ".into())),
            "the Markdown around the code on line 6",
        ),
        (fenced, "the Markdown around the code on line 4"),
        (prefix_lines(PROGRAM, |_| "> > ".into()), "`>` quoting"),
        (prefix_lines(PROGRAM, |number| format!("{number}  ")), "line numbers"),
        (
            prefix_lines(&format!("{PROGRAM}let unused;"), |number| {
                format!("{:>3} | ", number + 7)
            }),
            "line numbers",
        ),
        (
            prefix_lines(PROGRAM, |number| format!("{number:02}.\u{a0}")),
            "line numbers",
        ),
        (prefix_lines(PROGRAM, |number| number.to_string()), "line numbers"),
        (format!("JavaScript\nCopy\n{PROGRAM}"), "the labels of a copy button"),
        (
            format!("\njavascriptCopy code\n\n{PROGRAM}Run code snippet"),
            "the labels of a copy button",
        ),
        (
            format!("<SCRIPT type=\"text/javascript\">\n{PROGRAM}</Script>\n\n"),
            "`<script>` tags",
        ),
        (format!("<script>{}</script>", PROGRAM.trim()), "`<script>` tags"),
        (curl_quotes(PROGRAM), "typographic quotes (read as straight ones)"),
        (PROGRAM.replace("\n\n", "\n\u{200b}\n"), "invisible characters"),
        (
            format!(
                "Copy\n{}",
                prefix_lines(&curl_quotes(PROGRAM), |number| format!("{number}: "))
            ),
            "the labels of a copy button, line numbers and typographic quotes (read as straight ones)",
        ),
    ];
    for (text, expected_change) in forms {
        for saved_text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let extraction = extract(&saved_text);
            assert_eq!(
                extraction.describe_changes().expect(&text),
                format!("removed {expected_change}"),
                "{text}"
            );
            assert_eq!(run_extraction(&extraction), "1 | 4 | 3 | 2", "{text}");
            assert_eq!(locate_promise(&extraction.text), locate_promise(&text), "{text}");
        }
    }
}

#[test]
fn template_literal_keeps_its_value() {
    let program = "console.log(`a\n  b${1}\n\nc\n`)";
    let forms = [
        prefix_lines(program, |_| "> ".into()),
        prefix_lines(program, |number| format!("{number}  ")),
        prefix_lines(&format!("```js\n{program}\n```"), |_| "> ".into()),
        prefix_lines(&program.replace("console.", ""), |_| "> ".into()),
    ];
    for text in forms {
        assert_eq!(run_extraction(&extract(&text)), "a |   b1 |  | c | ", "{text}");
    }
}

#[test]
fn only_delimiting_quotes_are_replaced() {
    let text = "console.log(‘it’s’, “say \"hi\"”, 'a ‘b’', /‘c’/.source, ‘d'); // don’t";
    assert_eq!(run_extraction(&extract(text)), "it’s say \"hi\" a ‘b’ ‘c’ d");
    assert_eq!(run_extraction(&extract("tick { log “é” }")), "é");
}

#[test]
fn language_is_loop_then_javascript_then_typescript() {
    for (text, expected) in [
        ("log(1)", Language::Loop),
        ("", Language::Loop),
        ("console.log(1)", Language::Js),
        ("await 1; import 'fs'", Language::Js),
        ("const count: number = 1", Language::Ts),
        ("log cuont", Language::Loop),
        ("log(cuont)", Language::Loop),
        ("tick { log 1", Language::Loop),
        ("console.log(1", Language::Js),
        ("const count: number = (1", Language::Ts),
        ("```mjs\nconsole.log(1)\n```", Language::Mjs),
        ("```js\ntick { log 1 }\n```", Language::Loop),
    ] {
        assert_eq!(extract(text).language, expected, "{text}");
    }
}

#[test]
fn several_code_blocks_need_block_number() {
    let text = "# Quiz\n\n```js\nconsole.log('a')\n```\n\n```sh\nnode a.js\n```\n\n    console.log('b')\n";
    let select_block = |block_number| {
        extract_program(
            text,
            PasteOptions {
                is_markdown: true,
                block_number,
                language: None,
            },
        )
    };
    assert_eq!(
        select_block(None).unwrap_err().to_string(),
        "it has 2 code blocks; choose one with `--block N`:\n  1  line 4: console.log('a')\n  2  line 11: console.log('b')"
    );
    assert_eq!(run_extraction(&select_block(Some(2)).unwrap()), "b");
    assert_eq!(
        select_block(Some(3)).unwrap_err(),
        PasteError::NoSuchCodeBlock {
            block_number: 3,
            block_count: 2
        }
    );
    let options = PasteOptions {
        is_markdown: true,
        ..PasteOptions::default()
    };
    assert_eq!(extract_program("Title", options).unwrap_err(), PasteError::NoCodeBlock);
}

/// Lines that resemble each decoration.
const DECOYS: &[&str] = &[
    "```",
    "```js",
    "~~~",
    "> quoted",
    "1  one",
    "2. two",
    "Copy",
    "JavaScript",
    "<script>",
    "</script>",
    "‘a’",
    "“b”",
    "\u{200b}",
    "",
];

/// Generates valid programs that hold decoys in comments, strings and templates, and as real code.
fn generate_program(language: Language) -> impl Strategy<Value = String> {
    let print = if language == Language::Loop {
        "log"
    } else {
        "console.log"
    };
    let statement =
        (0..7, prop::collection::vec(prop::sample::select(DECOYS), 1..4)).prop_map(move |(form, decoys)| match form {
            0 => format!("/*\n{}\n*/", decoys.join("\n")),
            1 => format!("// {}", decoys.join(" ")),
            2 => format!("{print}('{}');", decoys.join(" ")),
            3 => format!("{print}(`\n{}\n`);", decoys.join("\n").replace('`', "\\`")),
            4 if language != Language::Loop => "Copy\nvar Copy, js\njs".into(),
            5 if language != Language::Loop => "1\n2 > 1\n3 .toString(/‘/);".into(),
            _ => format!("{print}(1);"),
        });
    (prop::collection::vec(statement, 1..5), any::<bool>())
        .prop_map(|(statements, is_crlf)| statements.join("\n").replace('\n', if is_crlf { "\r\n" } else { "\n" }))
}

proptest! {
    #![proptest_config(create_proptest_config(300))]

    #[test]
    fn valid_program_is_never_changed(
        (language, text) in prop::sample::select(&[Language::Loop, Language::Js, Language::Ts][..])
            .prop_flat_map(|language| (Just(language), generate_program(language)))
    ) {
        let options = Options { language, ..Options::default() };
        prop_assert!(crate::Program::load(crate::Source::new("a", None, &text), options).is_ok());
        for language in [None, Some(language)] {
            let extraction = extract_program(&text, PasteOptions { language, ..PasteOptions::default() }).unwrap();
            prop_assert_eq!(&extraction.text, &text);
            prop_assert_eq!(extraction.changes, []);
        }
    }

    #[test]
    fn any_mix_of_decorations_is_handled_without_panic(
        parts in prop::collection::vec(prop::sample::select([DECOYS, &["\n", "\n", "\r", "\t", "é", "`", "log(", "- "]].concat()), 0..14),
        is_markdown: bool,
    ) {
        let text = parts.concat();
        if let Ok(extraction) = extract_program(&text, PasteOptions { is_markdown, ..PasteOptions::default() }) {
            prop_assert!(extraction.text.lines().count() <= text.lines().count());
        }
    }
}

//! The manual's examples are run.

use std::path::PathBuf;

use crate::support::{resolve_project_path, run_loopdsl};

fn read_pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(resolve_project_path("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let pages = pages.chain(["README.md", "ARCHITECTURE.md"].map(resolve_project_path));
    pages
        .map(|path| {
            (
                path.clone(),
                std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"),
            )
        })
        .collect()
}

/// Each fenced block's language and text.
fn read_code_blocks() -> Vec<(String, String)> {
    let extract_blocks = |page: &str| -> Vec<(String, String)> {
        let fenced_blocks = page.split("\n```").skip(1).step_by(2);
        fenced_blocks
            .filter_map(|block| block.split_once('\n'))
            .map(|(language, text)| (language.into(), text.into()))
            .collect()
    };
    read_pages().iter().flat_map(|(_, page)| extract_blocks(page)).collect()
}

#[test]
fn programs_load_and_print_what_they_expect() {
    let is_program = |(language, text): &(String, String)| {
        language == "loop" || loopdsl::Language::from_name(language).is_some() && text.contains("@expect")
    };
    let programs: Vec<_> = read_code_blocks().into_iter().filter(is_program).collect();
    assert!(programs.len() >= 5);
    for (language, text) in programs {
        let result = run_loopdsl(&["check", "-", "--lang", &language], text.as_str());
        assert_eq!(result.exit_code, Some(0), "{text}\n{}", result.stdout);
    }
}

#[test]
fn commands_print_their_transcripts() {
    let sessions: Vec<String> = read_code_blocks()
        .into_iter()
        .filter(|(language, _)| language == "console")
        .map(|(_, text)| format!("\n{text}"))
        .collect();
    assert!(sessions.len() >= 3);
    for example in sessions
        .iter()
        .flat_map(|session| session.split("\n$ "))
        .filter_map(|text| text.strip_prefix("loopdsl "))
    {
        let (command, transcript) = example.split_once('\n').unwrap_or((example, ""));
        let arguments = shlex::split(command).unwrap();
        let result = run_loopdsl(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
        assert_eq!(result.exit_code, Some(0), "`{command}`: {}", result.stderr);
        let output = result.stdout + &result.stderr;
        assert!(
            matches_transcript(&output, transcript),
            "`{command}` prints\n{output}\nand the manual shows\n{transcript}"
        );
    }
}

/// Whether `output` is exactly `transcript`, in which a line `…` stands for omitted text.
///
/// White space is collapsed, because a page wraps a sentence where a terminal would.
fn matches_transcript(output: &str, transcript: &str) -> bool {
    let collapse_whitespace = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<&str> = transcript.lines().collect();
    let segments: Vec<String> = lines
        .split(|line| line.trim() == "…")
        .map(|segment| collapse_whitespace(&segment.join(" ")))
        .collect();
    let output = collapse_whitespace(output);
    let [first, middle @ .., last] = &segments[..] else {
        return output == segments[0];
    };
    let Some(mut remaining) = output.strip_prefix(first) else {
        return false;
    };
    for segment in middle {
        let Some((_, after_segment)) = remaining.split_once(segment) else {
            return false;
        };
        remaining = after_segment;
    }
    remaining.ends_with(last)
}

#[test]
fn transcript_omits_output_only_at_an_ellipsis() {
    for (transcript, is_match) in [
        ("a\nb\nc", true),
        ("a\n…\nc", true),
        ("…\nb\n…", true),
        ("a\nc", false),
        ("a\nb", false),
        ("b\n…", false),
        ("…\nb", false),
        ("…\nc\n…\nb\n…", false),
    ] {
        assert_eq!(matches_transcript("a\nb\nc\n", transcript), is_match, "{transcript:?}");
    }
}

#[test]
fn links_lead_to_files() {
    for (path, page) in read_pages() {
        let targets = page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets
            .filter(|target| [".md", ".png", ".svg"].iter().any(|end| target.ends_with(end)) && !target.contains("://"))
        {
            assert!(
                path.with_file_name(target).exists(),
                "{} links to {target}",
                path.display()
            );
        }
    }
}

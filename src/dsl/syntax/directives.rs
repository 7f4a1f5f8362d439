//! The `// @name value` comments, which work alike in `.loop`, JavaScript and TypeScript.

use indexmap::IndexMap;

use super::errors::{MAX_ERRORS, add_suggestion, find_closest_match};
use super::tokens::{TokenKind, Tokens};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::runtime::{Profile, RUNTIMES};
use crate::vfs::MAX_FILE_BYTES;

/// The documentation of one directive.
pub(crate) struct DirectiveInfo {
    /// The name without its `@`.
    pub(crate) name: &'static str,
    /// Empty if the directive takes no value.
    pub(crate) example_value: &'static str,
    pub(crate) help: &'static str,
}

/// Every directive.
pub(crate) const DIRECTIVES: &[DirectiveInfo] = &[
    DirectiveInfo {
        name: "runtime",
        example_value: "node20",
        help: "The runtime to model.",
    },
    DirectiveInfo {
        name: "module",
        example_value: "",
        help: "Run as an ES module, not as CommonJS.",
    },
    DirectiveInfo {
        name: "slack",
        example_value: "20",
        help: "How many milliseconds the machine may fall behind in the orders that are listed.",
    },
    DirectiveInfo {
        name: "expect",
        example_value: "a | b | c",
        help: "One possible output, its lines joined by `|`. Repeat it for each order.",
    },
    DirectiveInfo {
        name: "file",
        example_value: "data.txt 2MB",
        help: "A stand-in of that size for a file that the program reads.",
    },
    DirectiveInfo {
        name: "env",
        example_value: "UV_THREADPOOL_SIZE=2",
        help: "An environment variable of the program.",
    },
    DirectiveInfo {
        name: "click",
        example_value: "#button",
        help: "In the browser, a user clicks that element after the page has loaded.",
    },
    DirectiveInfo {
        name: "title",
        example_value: "Two queues",
        help: "The puzzle's name in the quiz.",
    },
    DirectiveInfo {
        name: "topic",
        example_value: "promises",
        help: "The puzzle's topic in the quiz.",
    },
    DirectiveInfo {
        name: "hint",
        example_value: "Which queue drains first?",
        help: "A hint for the quiz. They are given one at a time.",
    },
    DirectiveInfo {
        name: "lesson",
        example_value: "Ticks go first.",
        help: "A line of the lesson that the quiz shows with the puzzle.",
    },
];

/// Tags of other tools that would otherwise be reported as misspelt directives.
const FOREIGN_TAGS: &[&str] = &[
    "lint",
    "clock",
    "clicked",
    "stack",
    "filename",
    "fileoverview",
    "final",
    "fire",
    "except",
    "export",
    "extend",
];

/// The values of a program's directives.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Directives {
    /// The value of `@runtime`.
    pub runtime: Option<Profile>,
    /// The span of the value of each valid `@runtime` line.
    pub runtime_spans: Vec<Span>,
    /// Whether there is an `@module` line.
    pub is_module: bool,
    /// The value of `@slack`, in milliseconds.
    pub slack: Option<u32>,
    /// The `@expect` lines, in source order.
    pub expects: Vec<Expectation>,
    /// The selector of each `@click` line, with its span, in source order.
    pub clicks: Vec<(String, Span)>,
    /// The value of `@title`.
    pub title: Option<String>,
    /// The value of `@topic`.
    pub topic: Option<String>,
    /// The `@hint` lines, in source order.
    pub hints: Vec<String>,
    /// The `@lesson` lines, in source order.
    pub lesson: Vec<String>,
    /// The path and the size in bytes of each stub file that `@file` declares.
    pub files: Vec<(String, u64)>,
    /// The variables that `@env` sets, by name.
    pub environment_variables: IndexMap<String, String>,
}

/// One `@expect` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expectation {
    /// The expected output lines, each trimmed.
    pub lines: Vec<String>,
    /// The whole comment.
    pub span: Span,
}

/// A line comment that starts with `@name`, whether or not that is a directive.
pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    name_span: Span,
    value: &'a str,
    value_span: Span,
    /// The whole comment.
    span: Span,
}

impl<'a> Tag<'a> {
    /// Parses the comment at `span` in `text`. A block comment is never a tag, because JSDoc has its own `@module`
    /// and `@file`.
    pub(super) fn parse(text: &'a str, span: Span) -> Option<Tag<'a>> {
        let comment = &text[span.range()];
        let content = comment.strip_prefix("//").or(comment.strip_prefix('#'))?;
        let from_name = content.trim_start().strip_prefix('@')?;
        let name = from_name
            .split(|character: char| character.is_whitespace() || matches!(character, ':' | '='))
            .next()?;
        let after_name = &from_name[name.len()..];
        let from_value = after_name.strip_prefix([':', '=']).unwrap_or(after_name).trim_start();
        let value = from_value.trim_end();

        let name_start = span.range().end - from_name.len();
        let value_start = span.range().end - from_value.len();
        Some(Tag {
            name,
            name_span: Span::new(name_start, name_start + name.len()),
            value,
            value_span: Span::new(value_start, value_start + value.len()),
            span,
        })
    }

    fn find_info(&self) -> Option<&'static DirectiveInfo> {
        DIRECTIVES.iter().find(|info| info.name.eq_ignore_ascii_case(self.name))
    }
}

/// What is wrong with one tag.
enum DirectiveError {
    /// The name is a misspelling of `suggestion`.
    UnknownName {
        suggestion: &'static str,
    },
    /// An earlier directive of this name has another value.
    Conflict,
    MissingRuntime,
    UnknownRuntime,
    InvalidSlack,
    InvalidVariable,
    MissingSelector,
    InvalidFile,
    FileTooLarge,
    UnexpectedModuleValue,
}

impl DirectiveError {
    fn to_diagnostic(&self, tag: &Tag) -> Diagnostic {
        let create_error = |span, message: String| Diagnostic::error(DiagnosticCode::InvalidDirective, span, message);
        let create_value_error = |message: &str| {
            let span = if tag.value.is_empty() { tag.span } else { tag.value_span };
            let info = tag.find_info().expect("only a known directive has an invalid value");
            let example = format!("// @{} {}", info.name, info.example_value);
            create_error(span, message.into()).with_help(format!("Write it like this: `{}`", example.trim_end()))
        };
        match self {
            DirectiveError::UnknownName { suggestion } => {
                let error = create_error(tag.name_span, format!("There is no `@{}` directive", tag.name));
                add_suggestion(error, Some(suggestion))
            }
            DirectiveError::Conflict => create_error(tag.span, format!("An earlier `@{}` says otherwise", tag.name))
                .with_fix("Remove this one", vec![(tag.span, String::new())]),
            DirectiveError::MissingRuntime => create_value_error("`@runtime` takes the name of a runtime"),
            DirectiveError::UnknownRuntime => {
                let names: Vec<&str> = RUNTIMES.iter().map(|profile| profile.name).collect();
                let error = create_value_error(&format!("There is no runtime called `{}`", tag.value));
                add_suggestion(error, suggest_runtime(tag.value, &names))
                    .with_help(format!("The runtimes are {}.", names.join(", ")))
            }
            DirectiveError::MissingSelector => create_value_error("`@click` takes a CSS selector"),
            DirectiveError::InvalidSlack => create_value_error("`@slack` takes a whole number of milliseconds"),
            DirectiveError::InvalidFile => create_value_error("`@file` takes a path, and a size in B, KB or MB"),
            DirectiveError::InvalidVariable => create_value_error("`@env` takes a name, `=` and a value"),
            DirectiveError::FileTooLarge => {
                create_value_error(&format!("A stand-in is {} MB at most", MAX_FILE_BYTES >> 20))
            }
            DirectiveError::UnexpectedModuleValue => create_value_error("`@module` takes no value"),
        }
    }
}

impl Directives {
    /// Parses the directives in `text`.
    pub(crate) fn parse(text: &str) -> Result<Directives, Vec<Diagnostic>> {
        let mut directives = Directives::default();
        let mut errors = Vec::new();
        for tag in find_tags(text) {
            if let Err(error) = directives.apply_tag(&tag) {
                errors.push(error.to_diagnostic(&tag));
            }
            if errors.len() == MAX_ERRORS {
                break;
            }
        }
        if errors.is_empty() { Ok(directives) } else { Err(errors) }
    }

    /// Returns the valid directives in `text`, and whether the text is meant for loopdsl.
    ///
    /// Ordinary JavaScript may have tags for a documentation tool, so `@module`, `@title` and an invalid `@file` do not
    /// count.
    pub(crate) fn parse_leniently(text: &str) -> (Directives, bool) {
        let mut directives = Directives::default();
        let mut has_directive = false;
        for tag in find_tags(text) {
            if tag.find_info().is_some() {
                let is_valid = directives.apply_tag(&tag).is_ok();
                let is_documentation_tag = ["module", "title"]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(tag.name));
                has_directive |= is_valid && !is_documentation_tag || matches!(tag.name, "runtime" | "slack");
            }
        }
        (directives, has_directive)
    }

    /// Stores the value of `tag`. A tag of another tool is ignored.
    fn apply_tag(&mut self, tag: &Tag) -> Result<(), DirectiveError> {
        let value = tag.value;
        match tag.name.to_ascii_lowercase().as_str() {
            "runtime" if value.is_empty() => return Err(DirectiveError::MissingRuntime),
            "runtime" => {
                let profile =
                    Profile::from_name(&value.replace([' ', '\t'], "")).ok_or(DirectiveError::UnknownRuntime)?;
                self.runtime_spans.push(tag.value_span);
                set_once(&mut self.runtime, profile)?;
            }
            "slack" => {
                let slack = value.to_ascii_lowercase().trim_end_matches("ms").trim_end().parse();
                set_once(&mut self.slack, slack.map_err(|_| DirectiveError::InvalidSlack)?)?;
            }
            "file" => {
                let (path, size) = parse_stub_file(value).ok_or(DirectiveError::InvalidFile)?;
                if size > MAX_FILE_BYTES {
                    return Err(DirectiveError::FileTooLarge);
                }
                self.files.push((path.into(), size));
            }
            "env" => {
                let (name, variable_value) = value.split_once('=').ok_or(DirectiveError::InvalidVariable)?;
                let name = name.trim_end();
                if name.is_empty() || name.contains(char::is_whitespace) {
                    return Err(DirectiveError::InvalidVariable);
                }
                let variable_value = variable_value.trim_start();
                if self
                    .environment_variables
                    .entry(name.into())
                    .or_insert_with(|| variable_value.into())
                    != variable_value
                {
                    return Err(DirectiveError::Conflict);
                }
            }
            "module" if value.is_empty() => self.is_module = true,
            "module" => return Err(DirectiveError::UnexpectedModuleValue),
            "expect" => self.expects.push(Expectation {
                lines: Expectation::split_lines(value),
                span: tag.span,
            }),
            "click" if value.is_empty() => return Err(DirectiveError::MissingSelector),
            "click" => self.clicks.push((value.into(), tag.value_span)),
            "title" => self.title = Some(value.into()),
            "topic" => self.topic = Some(value.into()),
            "hint" => self.hints.push(value.into()),
            "lesson" => self.lesson.push(value.into()),
            name => {
                if let Some(suggestion) = suggest_directive(name) {
                    return Err(DirectiveError::UnknownName { suggestion });
                }
            }
        }
        Ok(())
    }
}

impl Expectation {
    /// Splits `a | b | c` into trimmed lines. `\|` is a bar within a line.
    pub(crate) fn split_lines(joined: &str) -> Vec<String> {
        if joined.trim().is_empty() {
            return Vec::new();
        }
        let mut lines = Vec::new();
        let mut line = String::new();
        let mut characters = joined.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' if characters.next_if_eq(&'|').is_some() => line.push('|'),
                '|' => lines.push(std::mem::take(&mut line).trim().to_owned()),
                _ => line.push(character),
            }
        }
        lines.push(line.trim().to_owned());
        lines
    }

    /// Joins `lines` with bars, and escapes the bars within them.
    pub(crate) fn join_lines(lines: &[impl AsRef<str>]) -> String {
        let escaped_lines: Vec<String> = lines.iter().map(|line| line.as_ref().replace('|', r"\|")).collect();
        escaped_lines.join(" | ")
    }
}

fn find_tags(text: &str) -> Vec<Tag<'_>> {
    let follows_comment_marker = |offset: &usize| {
        let is_inline_whitespace = |character: char| character.is_whitespace() && character != '\n';
        text[..*offset]
            .trim_end_matches(is_inline_whitespace)
            .ends_with(['/', '#'])
    };
    // Most directives are at the top, so the text after the last candidate is not tokenised.
    let Some(last_offset) = text
        .rmatch_indices('@')
        .map(|(offset, _)| offset)
        .find(follows_comment_marker)
    else {
        return Vec::new();
    };
    let line_end = text[last_offset..]
        .find('\n')
        .map_or(text.len(), |length| last_offset + length);
    let mut tokens = Tokens::tokenize(&text[..line_end]);
    if tokens.list.iter().any(|token| token.kind == TokenKind::Unclosed) {
        // The prefix may end inside a template or a block comment.
        tokens = Tokens::tokenize(text);
    }
    let comments = tokens.list.iter().filter(|token| token.kind == TokenKind::Comment);
    comments.filter_map(|comment| Tag::parse(text, comment.span)).collect()
}

/// Stores `value` in `setting`, and fails if that held another value.
fn set_once<T: PartialEq>(setting: &mut Option<T>, value: T) -> Result<(), DirectiveError> {
    let is_conflict = setting.as_ref().is_some_and(|previous_value| *previous_value != value);
    *setting = Some(value);
    if is_conflict {
        Err(DirectiveError::Conflict)
    } else {
        Ok(())
    }
}

/// Returns the directive that the lower-case `name` is a misspelling of.
fn suggest_directive(name: &str) -> Option<&'static str> {
    if FOREIGN_TAGS.contains(&name) {
        return None;
    }
    let mut candidates = DIRECTIVES.iter().map(|info| info.name);
    candidates
        .find(|candidate| strsim::osa_distance(name, candidate) <= 1 || name.strip_prefix(candidate) == Some("ed"))
}

/// Returns the one of `runtime_names` that `value` most likely means.
fn suggest_runtime<'a>(value: &str, runtime_names: &[&'a str]) -> Option<&'a str> {
    let version = value.trim_start_matches(|character: char| !character.is_ascii_digit());
    let mut candidates = runtime_names.iter().copied();
    // Another digit is another version of Node, not a typo.
    match version.split('.').next() {
        Some("") | None => find_closest_match(value, candidates),
        major_version => candidates.find(|name| name.strip_prefix("node") == major_version),
    }
}

/// Parses `data.txt 2MB` to a path and a size in bytes. The path may contain spaces or be in quotes.
fn parse_stub_file(value: &str) -> Option<(&str, u64)> {
    let before_unit = value.trim_end_matches(char::is_alphabetic);
    let (path, amount) = before_unit.trim_end().rsplit_once(char::is_whitespace)?;
    let unit_bytes: u64 = match value[before_unit.len()..].to_ascii_lowercase().as_str() {
        "" | "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => 1 << 30,
        _ => return None,
    };
    let amount: f64 = amount.parse().ok()?;
    if amount.is_nan() || amount < 0.0 {
        return None;
    }
    Some((
        path.trim().trim_matches(['"', '\'']),
        (amount * unit_bytes as f64).round() as u64,
    ))
}

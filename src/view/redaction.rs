//! Removes the location of the program from the text of a page or an SVG, which may be published.

use std::borrow::Cow;
use std::path::Path;

/// Rewrites absolute paths that start with the program's directory, or with one of its ancestors, as relative paths.
#[derive(Debug, Default)]
pub(super) struct PathRedactor {
    /// Each spelling of a directory with its relative path, longest spelling first.
    replacements: Vec<(String, String)>,
}

impl PathRedactor {
    /// `directories` are the absolute names of the program's directory. A directory that `main_text` spells out is left alone: the page shows that text anyway,
    /// and the program may mean something else by it, such as the route `/app`.
    pub(super) fn new(directories: &[&Path], main_text: &str) -> PathRedactor {
        let mut replacements = Vec::new();
        for base in directories {
            for (depth, ancestor) in base.ancestors().enumerate().filter(|(_, path)| path.parent().is_some()) {
                let relative_path = if depth == 0 {
                    ".".to_owned()
                } else {
                    vec![".."; depth].join("/")
                };
                for spelling in list_spellings(ancestor) {
                    if find_path(main_text, &spelling).is_none() {
                        replacements.push((spelling, relative_path.clone()));
                    }
                }
            }
        }
        replacements.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        replacements.dedup();
        PathRedactor { replacements }
    }

    /// Returns `text` with those paths made relative, borrowed if it has none.
    pub(super) fn redact_paths<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        if !text.contains(['/', '\\']) {
            return text;
        }
        for (spelling, relative_path) in &self.replacements {
            let mut redacted = String::new();
            let mut rest = &*text;
            while let Some(offset) = find_path(rest, spelling) {
                redacted.extend([&rest[..offset], relative_path]);
                rest = &rest[offset + spelling.len()..];
            }
            if !redacted.is_empty() {
                text = Cow::Owned(redacted + rest);
            }
        }
        text
    }
}

/// Lists `directory` as it is, as in a string literal, and as in a `file:` URL.
fn list_spellings(directory: &Path) -> Vec<String> {
    let native = directory.to_string_lossy().into_owned();
    let mut spellings = vec![native.replace('\\', r"\\"), native.escape_debug().to_string(), native];
    if let Some(url) = crate::vfs::convert_path_to_url(directory) {
        spellings.push(url.path().to_owned());
    }
    spellings
}

/// Returns the offset of the first occurrence of `path` in `text` that starts a path and ends with a whole component.
fn find_path(text: &str, path: &str) -> Option<usize> {
    let is_name_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    text.match_indices(path).map(|(offset, _)| offset).find(|offset| {
        let (before, after) = (&text[..*offset], &text[offset + path.len()..]);
        let continues_path = before.ends_with(is_name_character) || before.ends_with("..");
        let follows_escape = before.ends_with(r"\n") || before.ends_with(r"\t");
        (!continues_path || follows_escape) && !after.starts_with(is_name_character)
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_become_relative_to_program_directory() {
        let redactor = PathRedactor::new(&[Path::new("/users/ada/my app")], "");
        for (text, expected) in [
            ("open '/users/ada/my app/a.txt'", "open './a.txt'"),
            ("/users/ada/b /users/ada/my app", "../b ."),
            ("file:///users/ada/my%20app/a.mjs", "file://./a.mjs"),
            ("/users/adam", "../../adam"),
            ("api/users/1 and /etc/hosts", "api/users/1 and /etc/hosts"),
        ] {
            assert_eq!(redactor.redact_paths(text), expected);
        }
    }

    #[test]
    fn directory_spelled_in_source_is_kept() {
        let redactor = PathRedactor::new(&[Path::new("/app/lessons")], "log('GET /app/' + id)");
        assert_eq!(redactor.redact_paths("GET /app/1 in /app/lessons"), "GET /app/1 in .");
    }
}

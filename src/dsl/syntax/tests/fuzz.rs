//! Property tests on random programs and random corruptions. `PROPTEST_CASES` raises the count, and `PROPTEST_RNG_SEED` picks other cases.

use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::dsl::syntax::{self, Directives};
use crate::runtime::Profile;
use proptest::prelude::*;
use proptest::sample::Index;

use super::generators::{arbitrary_fragment, arbitrary_program, create_config};
use super::{apply_fix, create_source};

fn arbitrary_corrupted_program() -> impl Strategy<Value = String> {
    let replacements = prop::collection::vec((any::<Index>(), 0..6usize, arbitrary_fragment()), 1..4);
    let edited = (arbitrary_program(), replacements).prop_map(|(mut text, replacements)| {
        for (position, length, new) in replacements {
            let start = text.floor_char_boundary(position.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &new);
        }
        text
    });
    prop_oneof![
        edited,
        prop::collection::vec(arbitrary_fragment(), 0..14).prop_map(|fragments| fragments.concat())
    ]
}

/// The tree without its spans, or `None` if the program has errors.
fn describe_tree(text: &str) -> Option<String> {
    let tree = format!("{:?}", syntax::parse_program(&create_source(text)).ok()?.body);
    Some(
        tree.split("Span {")
            .map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest))
            .collect(),
    )
}

fn list_comments(text: &str) -> Vec<&str> {
    let tokens = Tokens::tokenize(text);
    tokens
        .list
        .iter()
        .filter(|token| token.kind == TokenKind::Comment)
        .map(|token| text[token.span.range()].trim_end())
        .collect()
}

proptest! {
    #![proptest_config(create_config())]

    #[test]
    fn any_text_is_a_program_or_has_errors_without_grammar_internals(text in arbitrary_corrupted_program()) {
        let source = create_source(&text);
        let text = &*source.text;
        let tokens = Tokens::tokenize(text);
        let end = tokens.list.last().map_or(0, |token| token.span.end as usize);
        prop_assert_eq!(text[end..].trim_matches(' '), "", "the tokens stop early");
        let mut errors = Directives::parse(text).err().unwrap_or_default();
        match syntax::parse_program(&source) {
            Ok(tree) => {
                errors.extend(syntax::check_runtime(&tree, &Profile::from_name("browser").unwrap(), false));
                syntax::to_javascript(&tree, &source, &Profile::default(), false);
            }
            Err(parse_errors) => {
                prop_assert!(!parse_errors.is_empty());
                errors.extend(parse_errors);
            }
        }
        for error in errors {
            prop_assert!(text.get(error.span.range()).is_some(), "{error:?}");
            let quotes_nothing = error.message.contains(" `` ") && !text.contains('`');
            prop_assert!(!error.message.contains("_statement") && !quotes_nothing, "{error:?}");
            if let Some(fix) = &error.fix {
                apply_fix(text, fix);
            }
        }
    }

    #[test]
    fn formatting_keeps_meaning_and_comments_and_is_idempotent(text in prop_oneof![3 => arbitrary_program(), 1 => arbitrary_corrupted_program()]) {
        if let Ok(formatted) = syntax::format_source(&create_source(&text)) {
            let text = create_source(&text).text;
            prop_assert_eq!(describe_tree(&formatted), describe_tree(&text), "{}", formatted);
            prop_assert_eq!(list_comments(&formatted), list_comments(&text));
            prop_assert_eq!(syntax::format_source(&create_source(&formatted)), Ok(formatted));
        }
    }
}

#[test]
fn most_random_programs_are_valid() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let mut sample = || proptest::strategy::ValueTree::current(&arbitrary_program().new_tree(&mut runner).unwrap());
    assert!((0..200).filter(|_| describe_tree(&sample()).is_some()).count() > 160);
}

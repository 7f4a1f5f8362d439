//! The built-in course.

use std::collections::HashSet;

use crate::quiz::puzzle::load_built_in_program;
use crate::quiz::{Puzzle, Question, Topic, get_course_entries};
use crate::test_support::resolve_project_path;

#[test]
fn every_file_is_embedded_with_unique_id() {
    let course_directory = resolve_project_path("examples/course");
    let file_count = walkdir::WalkDir::new(course_directory).min_depth(2).into_iter().count();
    assert!(file_count >= 100);

    let puzzle_ids: HashSet<&str> = get_course_entries().iter().map(|entry| entry.id).collect();
    assert_eq!(puzzle_ids.len(), file_count);

    let mut chapter_topics: Vec<Topic> = get_course_entries().iter().map(|entry| entry.topic).collect();
    chapter_topics.dedup();
    assert_eq!(chapter_topics, Topic::ALL);
}

/// `tests/real/course.sh` verifies the `@expect` lines on real Node and Chromium.
#[test]
fn every_puzzle_has_metadata_and_accepts_exactly_its_expected_orders() {
    for entry in get_course_entries() {
        let puzzle_id = entry.id;
        let question = Question::from_puzzle(Puzzle::from_course_entry(entry).unwrap()).unwrap();
        let directives = load_built_in_program(entry.source_text, entry.language)
            .unwrap()
            .directives;

        let expected_orders: HashSet<_> = directives
            .expects
            .iter()
            .map(|expectation| &expectation.lines)
            .collect();
        let actual_orders: HashSet<_> = question.solutions.iter().collect();
        assert_eq!(actual_orders, expected_orders, "{puzzle_id}");
        assert!(question.analysis.prediction.complete, "{puzzle_id}");

        let puzzle = &question.puzzle;
        assert_eq!(puzzle.topic_name.as_deref(), Some(entry.topic.name()), "{puzzle_id}");
        assert!(directives.title.is_some(), "{puzzle_id}");
        assert!(!puzzle.hints.is_empty(), "{puzzle_id}");
        assert!(!puzzle.lesson.is_empty(), "{puzzle_id}");

        let listing = puzzle.create_listing(false);
        assert!(listing.line_numbers.len() <= 12, "{puzzle_id}");
        assert!(listing.text.lines().all(|line| line.len() <= 50), "{puzzle_id}");
    }
}

#[test]
fn every_translation_has_same_solutions_unless_it_needs_socket() {
    for entry in get_course_entries() {
        let question = Question::from_puzzle(Puzzle::from_course_entry(entry).unwrap()).unwrap();
        if !question.puzzle.is_translatable() {
            continue;
        }
        let translation = question.puzzle.create_listing(true).text;
        assert!(translation.contains("log("), "{}", entry.id);
        assert!(!translation.contains("@expect"), "{}", entry.id);

        let has_same_solutions = question.translate_to_javascript().is_some();
        assert!(
            has_same_solutions || translation.contains("net.connect"),
            "{}",
            entry.id
        );
    }
}

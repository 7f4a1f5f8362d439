//! Loading and saving progress, directly and through a session.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::FileStore;
use crate::quiz::{
    Attempt, MISCONCEPTIONS, Progress, ProgressStore, PuzzleSource, Session, StoreError, Topic, get_course_entries,
};
use crate::test_support::resolve_project_path;

/// Returns a file that the first release wrote after an attempt at every puzzle. That fixture must never be edited.
fn read_version_1_fixture() -> String {
    fs::read_to_string(resolve_project_path("tests/it/quiz/progress-v1.json")).unwrap()
}

/// Creates a store whose progress file has `contents`, in a directory that lives as long as the returned guard.
fn create_store(contents: impl AsRef<[u8]>) -> (TempDir, FileStore) {
    let directory = TempDir::new().unwrap();
    let store = FileStore::new(directory.path());
    fs::write(store.get_file_path(), contents).unwrap();
    (directory, store)
}

fn record_solved_puzzle(store: &FileStore, puzzle_id: &str) -> Result<Progress, StoreError> {
    let attempt = Attempt {
        puzzle_id: Some(puzzle_id),
        is_correct: true,
        ..Attempt::default()
    };
    store.update_progress(&|progress| progress.record_attempt(&attempt))
}

fn submit_correct_answer(session: &mut Session) {
    let solution = session.get_question().solutions[0].clone();
    session.submit_answer(solution);
}

#[test]
fn version_1_file_loads_without_data_loss() {
    let fixture_text = read_version_1_fixture();
    let (_directory, store) = create_store(&fixture_text);
    let progress = store.update_progress(&|_| {}).unwrap();

    let expected_json: Value = serde_json::from_str(&fixture_text).unwrap();
    assert_eq!(serde_json::to_value(&progress).unwrap(), expected_json);
    assert_eq!(progress.puzzle_stats.len(), 117);
    for puzzle_id in progress.puzzle_stats.keys() {
        assert!(get_course_entries().iter().any(|entry| entry.id == puzzle_id));
    }
    for stored_id in progress.misconception_stats.keys() {
        assert!(MISCONCEPTIONS.iter().any(|misconception| misconception.id == stored_id));
    }
    for topic_name in progress.practice_stats.keys() {
        assert_eq!(Topic::from_name(topic_name).unwrap().name(), topic_name);
    }
    assert_eq!(progress.compute_topic_stats(Topic::Stack).solved_count, 8);
}

#[test]
fn byte_order_mark_and_crlf_are_ignored() {
    let fixture_text = read_version_1_fixture();
    let (_lf_directory, lf_store) = create_store(&fixture_text);
    let (_crlf_directory, crlf_store) = create_store(format!("\u{feff}{}", fixture_text.replace('\n', "\r\n")));
    assert_eq!(crlf_store.load_progress().unwrap(), lf_store.load_progress().unwrap());
}

#[test]
fn unknown_fields_and_entries_are_preserved() {
    let original_json = json!({
        "version": 1,
        "current": "later",
        "streak": [1, 2],
        "puzzles": { "later": { "tries": 1, "solved": true, "unaided": false, "stars": 3 } },
        "practice": { "workers": { "asked": 2, "right": 1 } },
        "misconceptions": { "later": { "seen": 1, "owed": 2 } },
    });
    let (_directory, store) = create_store(original_json.to_string());
    record_solved_puzzle(&store, "top-to-bottom").unwrap();

    let mut saved_json: Value = serde_json::from_slice(&fs::read(store.get_file_path()).unwrap()).unwrap();
    let saved_puzzles = saved_json["puzzles"].as_object_mut().unwrap();
    saved_puzzles.remove("top-to-bottom").unwrap();
    assert_eq!(saved_json, original_json);
}

#[test]
fn corrupt_or_newer_file_is_reported_and_not_modified() {
    let fixture_text = read_version_1_fixture();
    let cases: [(&[u8], &str); 6] = [
        (b"", "is damaged"),
        (&fixture_text.as_bytes()[..200], "is damaged"),
        (b"[]", "no format version"),
        (br#"{"version": 1, "puzzles": 3}"#, "is damaged"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
        (br#"{"version": 2, "puzzles": 3}"#, "newer loopdsl"),
    ];
    for (contents, expected_message) in cases {
        let (_directory, store) = create_store(contents);
        let actual_message = record_solved_puzzle(&store, "a").unwrap_err().to_string();
        assert!(actual_message.contains(expected_message), "{actual_message}");

        let mut session = Session::new(PuzzleSource::Course, None, Ok(store.clone())).unwrap();
        submit_correct_answer(&mut session);
        assert!(session.is_question_finished());
        assert!(session.store_error.is_some());
        assert_eq!(fs::read(store.get_file_path()).unwrap(), contents);
    }
}

#[test]
fn concurrent_updates_are_all_saved() {
    let directory = TempDir::new().unwrap();
    let store = &FileStore::new(directory.path().join("missing directory"));
    std::thread::scope(|scope| {
        for thread_index in 0..4 {
            scope.spawn(move || {
                for puzzle_index in 0..10 {
                    record_solved_puzzle(store, &format!("{thread_index}-{puzzle_index}")).unwrap();
                }
            });
        }
    });
    assert_eq!(store.load_progress().unwrap().puzzle_stats.len(), 40);
}

#[test]
fn course_resumes_at_next_unsolved_puzzle() {
    let directory = TempDir::new().unwrap();
    let start_session = |topic| {
        let store = FileStore::new(directory.path());
        Session::new(PuzzleSource::Course, topic, Ok(store)).unwrap()
    };

    let mut course_session = start_session(None);
    course_session.open_question(3);
    assert_eq!(start_session(None).question_index, 3);
    submit_correct_answer(&mut course_session);
    assert_eq!(start_session(None).question_index, 4);

    let mut chapter_session = start_session(Some(Topic::Ticks));
    let puzzle_id = chapter_session.get_question().puzzle.id.as_deref();
    assert_eq!(puzzle_id, Some("tick-waits-for-script"));
    submit_correct_answer(&mut chapter_session);
    assert_eq!(start_session(None).question_index, chapter_session.question_index + 1);
}

//! The choice of practice questions.

use crate::quiz::{Attempt, MISCONCEPTIONS, Misconception, PracticeGenerator, Progress, Topic};

/// Returns how many of 30 practice questions for `progress` test `misconception`.
fn count_targeted_questions(progress: &Progress, misconception: &'static Misconception) -> usize {
    let mut generator = PracticeGenerator::new(None, None, Some(1));
    let mut targeted_count = 0;
    for _ in 0..30 {
        let question = generator.generate_question(progress).unwrap();
        if question.applicable_misconceptions().contains(&misconception) {
            targeted_count += 1;
        }
    }
    targeted_count
}

fn record_practice_answer(progress: &mut Progress, topic: Topic, is_correct: bool) {
    progress.record_attempt(&Attempt {
        practice_topic: Some(topic),
        is_correct,
        is_first_attempt: true,
        ..Attempt::default()
    });
}

/// Returns the distinct topics of 30 practice questions, sorted, and their concatenated sources.
fn sample_questions(progress: &Progress) -> (Vec<Topic>, String) {
    let mut generator = PracticeGenerator::new(None, None, Some(1));
    let mut topics = Vec::new();
    let mut source_texts = String::new();
    for _ in 0..30 {
        let puzzle = generator.generate_question(progress).unwrap().puzzle;
        topics.push(puzzle.find_topic().unwrap());
        source_texts += &puzzle.program.source.text;
    }
    topics.sort();
    topics.dedup();
    (topics, source_texts)
}

#[test]
fn mixed_practice_uses_only_reached_topics() {
    let mut progress = Progress::default();
    assert_eq!(sample_questions(&progress).0, [Topic::Stack]);

    for _ in 0..3 {
        record_practice_answer(&mut progress, Topic::Stack, true);
    }
    let (topics, source_texts) = sample_questions(&progress);
    assert_eq!(topics, [Topic::Stack, Topic::Timers]);
    for keyword in ["tick", "await", "immediate"] {
        assert!(!source_texts.contains(keyword), "{keyword}");
    }

    progress.record_attempt(&Attempt {
        puzzle_id: Some("tick-waits-for-script"),
        ..Attempt::default()
    });
    assert_eq!(
        sample_questions(&progress).0,
        [Topic::Stack, Topic::Timers, Topic::Ticks]
    );
}

#[test]
fn practice_targets_misconception_until_it_is_inactive() {
    let misconception = MISCONCEPTIONS
        .iter()
        .find(|misconception| misconception.id == "returned-promise-is-free")
        .unwrap();
    let mut progress = Progress::default();
    for topic in Topic::DEFAULT_RUNTIME_TOPICS {
        record_practice_answer(&mut progress, *topic, false);
    }
    progress.record_attempt(&Attempt {
        diagnosed_misconception: Some(misconception),
        ..Attempt::default()
    });
    assert!(count_targeted_questions(&progress, misconception) >= 15);

    for _ in 0..2 {
        progress.record_attempt(&Attempt {
            is_correct: true,
            is_first_attempt: true,
            applicable_misconceptions: &[misconception],
            ..Attempt::default()
        });
    }
    assert!(count_targeted_questions(&progress, misconception) <= 6);
}

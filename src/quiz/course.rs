//! The built-in course, embedded from `examples/course/NN-topic/NN-id.EXTENSION`.

use std::ffi::OsStr;
use std::ops::Range;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use super::Topic;
use crate::base::Language;

static COURSE_DIRECTORY: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/course");

/// The source of one puzzle of the course.
#[derive(Debug)]
pub(crate) struct CourseEntry {
    /// The file stem without its numeric prefix, so that reordering the files does not invalidate stored progress.
    pub(crate) id: &'static str,
    pub(crate) topic: Topic,
    pub(crate) language: Language,
    pub(crate) source_text: &'static str,
}

impl CourseEntry {
    /// Returns `None` if the path of `file` does not have the form `NN-topic/NN-id.EXTENSION`.
    fn from_file(file: &'static File<'static>) -> Option<CourseEntry> {
        let directory_name = strip_numeric_prefix(file.path().parent()?.file_name()?)?;
        Some(CourseEntry {
            id: strip_numeric_prefix(file.path().file_stem()?)?,
            language: Language::from_path(file.path())?,
            topic: Topic::from_name(directory_name)?,
            source_text: file.contents_utf8()?,
        })
    }
}

fn strip_numeric_prefix(file_name: &OsStr) -> Option<&str> {
    let (_prefix, suffix) = file_name.to_str()?.split_once('-')?;
    Some(suffix)
}

/// Returns all puzzles of the course, sorted by topic and then by their numeric prefix.
pub(crate) fn get_course_entries() -> &'static [CourseEntry] {
    static COURSE_ENTRIES: LazyLock<Vec<CourseEntry>> = LazyLock::new(|| {
        let mut files: Vec<&File> = COURSE_DIRECTORY.dirs().flat_map(Dir::files).collect();
        files.sort_by_key(|file| file.path());
        files.into_iter().filter_map(CourseEntry::from_file).collect()
    });
    &COURSE_ENTRIES
}

/// Returns the range of indices in [`get_course_entries`] that have `topic`.
pub(super) fn get_chapter_range(topic: Topic) -> Range<usize> {
    let entries = get_course_entries();
    let start_index = entries.partition_point(|entry| entry.topic < topic);
    let end_index = entries.partition_point(|entry| entry.topic <= topic);
    start_index..end_index
}

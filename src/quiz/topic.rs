//! The quiz topics, which are also the chapters of the course.

/// A topic. The variants are in course order, and the discriminant is an input of the puzzle generator's seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Topic {
    Stack,
    Timers,
    Promises,
    Ticks,
    Await,
    Chains,
    Phases,
    Errors,
    Exit,
    Races,
    Modules,
    Versions,
    Browser,
    Pool,
}

impl Topic {
    /// All topics, indexed by discriminant.
    pub(crate) const ALL: &[Topic] = &[
        Topic::Stack,
        Topic::Timers,
        Topic::Promises,
        Topic::Ticks,
        Topic::Await,
        Topic::Chains,
        Topic::Phases,
        Topic::Errors,
        Topic::Exit,
        Topic::Races,
        Topic::Modules,
        Topic::Versions,
        Topic::Browser,
        Topic::Pool,
    ];

    /// The topics of mixed practice. Their puzzles use the default runtime and module type.
    pub(super) const DEFAULT_RUNTIME_TOPICS: &[Topic] = Topic::ALL.split_at(Topic::Modules as usize).0;

    /// Returns the topic whose name or alias is `name`, ignoring ASCII case.
    pub(crate) fn from_name(name: &str) -> Option<Topic> {
        let lowercase_name = name.to_ascii_lowercase();
        Topic::ALL
            .iter()
            .copied()
            .find(|topic| topic.name() == lowercase_name || topic.aliases().contains(&lowercase_name.as_str()))
    }

    /// The stable name in `--topic`, `@topic` and stored progress.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Topic::Stack => "stack",
            Topic::Timers => "timers",
            Topic::Promises => "promises",
            Topic::Ticks => "ticks",
            Topic::Await => "await",
            Topic::Chains => "chains",
            Topic::Phases => "phases",
            Topic::Errors => "errors",
            Topic::Exit => "exit",
            Topic::Races => "races",
            Topic::Modules => "modules",
            Topic::Versions => "versions",
            Topic::Browser => "browser",
            Topic::Pool => "pool",
        }
    }

    /// The other names that `--topic` and `@topic` accept.
    pub(crate) fn aliases(self) -> &'static [&'static str] {
        match self {
            Topic::Stack => &["basics", "sync"],
            Topic::Timers => &["timeouts"],
            Topic::Promises => &["microtasks"],
            Topic::Ticks => &["nexttick"],
            Topic::Await => &["async"],
            Topic::Phases => &["io", "immediates"],
            Topic::Pool => &["threads", "threadpool"],
            _ => &[],
        }
    }

    /// The title of the chapter.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Topic::Stack => "The call stack",
            Topic::Timers => "Timers",
            Topic::Promises => "Promises",
            Topic::Ticks => "The nextTick queue",
            Topic::Await => "async and await",
            Topic::Chains => "Counting microtasks",
            Topic::Phases => "The six phases",
            Topic::Errors => "Errors",
            Topic::Exit => "How a run ends",
            Topic::Races => "Races",
            Topic::Modules => "ES modules",
            Topic::Versions => "Node's versions",
            Topic::Browser => "The browser",
            Topic::Pool => "The thread pool",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Topic;

    #[test]
    fn all_topics_are_indexed_by_discriminant() {
        for (index, topic) in Topic::ALL.iter().enumerate() {
            assert_eq!(*topic as usize, index);
        }
    }

    #[test]
    fn from_name_accepts_names_and_aliases_in_any_case() {
        for topic in Topic::ALL {
            assert_eq!(Topic::from_name(topic.name()), Some(*topic));
        }
        assert_eq!(Topic::from_name("nextTick"), Some(Topic::Ticks));
        assert_eq!(Topic::from_name("workers"), None);
    }
}

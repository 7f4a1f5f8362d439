//! The choice paths of all search nodes.

use super::choices::ChoicePath;

/// Identifies a path in a [`PathTree`]. `None` is the empty path.
pub(crate) type PathId = Option<u32>;

/// The choice paths of all nodes, with their common prefixes shared.
#[derive(Default)]
pub(crate) struct PathTree {
    /// The prefix and the last choice of each path.
    links: Vec<(PathId, u8)>,
}

impl PathTree {
    pub(crate) fn extend_path(&mut self, mut path_id: PathId, choices: &[u8]) -> PathId {
        for choice in choices {
            self.links.push((path_id, *choice));
            path_id = Some(self.links.len() as u32 - 1);
        }
        path_id
    }

    pub(crate) fn collect_choices(&self, mut path_id: PathId) -> ChoicePath {
        let mut choices = ChoicePath::new();
        while let Some(index) = path_id {
            let (prefix_id, choice) = self.links[index as usize];
            choices.push(choice);
            path_id = prefix_id;
        }
        choices.reverse();
        choices
    }
}

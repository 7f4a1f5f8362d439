//! The choice points of one expansion: the replayed prefix, the choices made, and the unexplored alternatives.

use smallvec::SmallVec;

/// The option taken at each of a sequence of choice points.
pub(crate) type ChoicePath = SmallVec<[u8; 16]>;

/// An option that has not been explored.
pub(crate) struct Alternative {
    /// A lower bound on the slip of any schedule that takes the option.
    pub min_slip: i64,
    /// The choices from the start of the expansion up to and including the option.
    pub path: ChoicePath,
}

/// Replays a prefix of choices, and then extends it with the cheapest option of each new choice point.
#[derive(Default)]
pub(crate) struct ChoicePoints {
    /// The prefix, followed by the new choices.
    pub path: ChoicePath,
    /// The number of choice points that have been reached.
    choice_count: usize,
    pub alternatives: Vec<Alternative>,
}

impl ChoicePoints {
    /// Begins an expansion that replays `prefix`.
    pub(crate) fn restart(&mut self, prefix: ChoicePath) {
        self.path = prefix;
        self.choice_count = 0;
    }

    pub(crate) fn choice_count(&self) -> usize {
        self.choice_count
    }

    /// Returns the option that the prefix prescribes, or else the first of the cheapest of `option_count` options.
    pub(crate) fn choose_option(&mut self, option_count: usize, compute_min_slip: impl Fn(usize) -> i64) -> usize {
        if option_count == 1 {
            return 0;
        }
        if self.choice_count == self.path.len() {
            let min_slips: SmallVec<[i64; 8]> = (0..option_count).map(compute_min_slip).collect();
            let cheapest_option = (0..option_count)
                .min_by_key(|option| min_slips[*option])
                .expect("a choice has options");
            // The frontier is a stack for each slip, so the reverse order explores lower options first.
            for option in (0..option_count).rev().filter(|option| *option != cheapest_option) {
                let mut path = self.path.clone();
                path.push(option as u8);
                self.alternatives.push(Alternative {
                    min_slip: min_slips[option],
                    path,
                });
            }
            self.path.push(cheapest_option as u8);
        }
        let option = self.path[self.choice_count];
        self.choice_count += 1;
        option.into()
    }

    /// Chooses among `option_count` options of equal `min_slip`, even if they are too many for one entry of a path.
    pub(crate) fn choose_among_many(&mut self, option_count: usize, min_slip: i64) -> usize {
        const MAX_OPTION_COUNT: usize = u8::MAX as usize;
        let block_index = self.choose_option(option_count.div_ceil(MAX_OPTION_COUNT).min(MAX_OPTION_COUNT), |_| {
            min_slip
        });
        let first_option = block_index * MAX_OPTION_COUNT;
        first_option + self.choose_option((option_count - first_option).min(MAX_OPTION_COUNT), |_| min_slip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replays_the_prefix_and_then_takes_the_cheapest_option() {
        let mut choices = ChoicePoints::default();
        choices.restart(ChoicePath::from_slice(&[1]));

        assert_eq!(choices.choose_option(2, |_| 0), 1);
        assert_eq!(choices.choose_option(3, |option| [4, 2, 2][option]), 1);
        let alternatives: Vec<_> = choices
            .alternatives
            .iter()
            .map(|other| (other.min_slip, &other.path[..]))
            .collect();
        assert_eq!(alternatives, [(2, &[1, 2][..]), (4, &[1, 0])]);
    }
}

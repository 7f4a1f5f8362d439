//! The environment variables of a program.

use indexmap::IndexMap;

/// The variable that sets the number of threads in libuv's pool.
pub(crate) const POOL_SIZE_VARIABLE: &str = "UV_THREADPOOL_SIZE";
/// libuv's upper bound on [`POOL_SIZE_VARIABLE`].
const MAX_POOL_THREAD_COUNT: u16 = 1024;

/// The variables that a program starts with.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    /// The variables of the process that runs the program.
    pub(crate) inherited_variables: &'static [(String, String)],
    /// The variables from `@env` directives, which take precedence.
    pub(crate) declared_variables: IndexMap<String, String>,
}

impl Environment {
    /// Iterates over all names and values. Of two entries with one name, the later one applies.
    pub(crate) fn iter_variables(&self) -> impl Iterator<Item = (&String, &String)> {
        let inherited_variables = self.inherited_variables.iter().map(|(name, value)| (name, value));
        inherited_variables.chain(&self.declared_variables)
    }

    /// Returns the number of pool threads that [`POOL_SIZE_VARIABLE`] selects, if it is set.
    pub(crate) fn get_pool_thread_count(&self) -> Option<u16> {
        let (_, value) = self
            .iter_variables()
            .filter(|(name, _)| *name == POOL_SIZE_VARIABLE)
            .last()?;
        Some(parse_pool_thread_count(value))
    }
}

/// Omits the variables, which may be secrets.
impl std::fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Environment").finish_non_exhaustive()
    }
}

/// Parses `value` as libuv does: with `atoi`, converted to an unsigned number, and clamped.
pub(crate) fn parse_pool_thread_count(value: &str) -> u16 {
    let value = value.trim_start();
    let unsigned_value = value.strip_prefix(['+', '-']).unwrap_or(value);
    let mut thread_count: u16 = 0;
    for digit in unsigned_value.bytes().take_while(u8::is_ascii_digit) {
        thread_count = thread_count.saturating_mul(10).saturating_add(u16::from(digit - b'0'));
    }
    if value.starts_with('-') && thread_count > 0 {
        return MAX_POOL_THREAD_COUNT;
    }
    thread_count.clamp(1, MAX_POOL_THREAD_COUNT)
}

#[cfg(test)]
mod tests {
    use super::parse_pool_thread_count;

    #[test]
    fn pool_size_is_parsed_as_by_atoi_and_clamped() {
        let cases = [
            ("2", 2),
            (" 8 threads", 8),
            ("", 1),
            ("0", 1),
            ("many", 1),
            ("-1", 1024),
            ("100000", 1024),
        ];
        for (value, expected_count) in cases {
            assert_eq!(parse_pool_thread_count(value), expected_count, "{value:?}");
        }
    }
}

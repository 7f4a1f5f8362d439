//! The property names of each API object on each runtime, as the real runtimes report them.

use super::Profile;

/// One row for each object and set of runtimes, sorted by object. Its header describes the columns.
const API_NAMES_TABLE: &str = include_str!("api_names.tsv");

/// A property that an API object has on at least one runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ApiProperty {
    pub(crate) name: &'static str,
    pub(crate) is_enumerable: bool,
    /// Whether the row of this entry lists the runtime that was asked for.
    pub(crate) is_on_runtime: bool,
}

/// One row of the table.
struct ApiRow {
    object_name: &'static str,
    runtime_names: &'static str,
    property_names: &'static str,
}

fn get_rows() -> &'static [ApiRow] {
    static ROWS: std::sync::LazyLock<Vec<ApiRow>> = std::sync::LazyLock::new(|| {
        let mut rows = Vec::new();
        for line in API_NAMES_TABLE.lines().filter(|line| !line.starts_with('#')) {
            let mut columns = line.splitn(3, '\t');
            let mut take_column = || columns.next().expect("each row has three columns");
            rows.push(ApiRow {
                object_name: take_column(),
                runtime_names: take_column(),
                property_names: take_column(),
            });
        }
        rows
    });
    &ROWS
}

impl Profile {
    /// Iterates over the properties that the object `object_name`, such as `fs` or `Array.prototype`, has on any runtime.
    ///
    /// A name occurs twice if it is enumerable on only some runtimes.
    pub(crate) fn iter_api_properties(&self, object_name: &str) -> impl Iterator<Item = ApiProperty> {
        let rows = get_rows().iter().filter(move |row| row.object_name == object_name);
        rows.flat_map(|row| {
            let is_on_runtime = row.runtime_names.split(',').any(|name| name == self.name);
            row.property_names.split(' ').map(move |name| ApiProperty {
                name: name.trim_start_matches('+'),
                is_enumerable: name.starts_with('+'),
                is_on_runtime,
            })
        })
    }

    /// Returns whether the object `object_name` has the property `name` on this runtime.
    pub(crate) fn has_api(&self, object_name: &str, name: &str) -> bool {
        self.iter_api_properties(object_name)
            .any(|property| property.is_on_runtime && property.name == name)
    }
}

#[cfg(test)]
mod tests {
    use crate::runtime::{Profile, RUNTIMES};

    #[test]
    fn every_runtime_is_recorded() {
        for profile in RUNTIMES {
            assert!(profile.has_api("globalThis", "setTimeout"), "{}", profile.name);
        }
    }

    #[test]
    fn property_is_listed_only_from_its_first_version() {
        let has_escape = |runtime_name| Profile::from_name(runtime_name).unwrap().has_api("RegExp", "escape");
        assert!(!has_escape("node22"));
        assert!(has_escape("node24"));
    }
}

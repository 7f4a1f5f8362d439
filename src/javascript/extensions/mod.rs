//! The APIs that a program sees, each declared as one [`Extension`].
//!
//! - `language` makes QuickJS's built-ins behave as V8's do.
//! - `web` holds what Node and browsers share.
//! - `node` and `dom` hold what only one of them has. Both may use `web`.

pub(super) mod dom;
mod global_surface;
mod language;
pub(super) mod node;
mod unsupported_globals;
mod web;

use super::engine::Extension;
use crate::runtime::Profile;

/// Lists the extensions of the runtime `profile`, in the order in which they are installed.
pub(super) fn list_extensions(profile: &Profile) -> Vec<&'static Extension> {
    let platform_extensions = if profile.is_browser() {
        dom::EXTENSIONS
    } else {
        node::EXTENSIONS
    };
    [
        language::EXTENSIONS,
        web::EXTENSIONS,
        platform_extensions,
        &[&unsupported_globals::EXTENSION, &global_surface::EXTENSION],
    ]
    .concat()
}

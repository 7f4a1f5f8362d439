//! Rules of Node and V8 that all guests share. Nothing here depends on a guest's representation of values.

pub(crate) mod arguments;
pub(crate) mod date;
pub(crate) mod errors;
pub(crate) mod handles;
pub(crate) mod inspect;
pub(crate) mod number;
pub(crate) mod random;

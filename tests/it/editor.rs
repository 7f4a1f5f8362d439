//! The language server, driven over stdio as an editor drives it.

mod analysis;
mod client;
mod conformance;
mod editing;
mod fuzz;
mod limits;
mod protocol;
mod run_configuration;
mod teaching;

//! Tests of the whole product that need only Rust.

mod browser;
mod cases;
mod commands;
mod completions;
mod editor;
mod event_loop;
mod execution_mode;
mod explain;
mod file_safety;
mod json_formats;
mod layering;
mod manual;
mod order_selection;
mod pages;
mod paste;
mod quiz;
mod sandbox;
mod support;
mod syntax;
mod thread_pool;
mod timing;
mod verify;
mod view;

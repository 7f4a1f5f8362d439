//! The functions that the module exports. The caller copies a request into one buffer, and the response out of it.

// `no_mangle` is the only unsafe construct here.
#![allow(unsafe_code)]

use std::cell::RefCell;

use super::Services;
use crate::javascript;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SERVICES: RefCell<Services> = RefCell::default();
}

/// Resizes the buffer to `byte_count`, keeping its contents, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn loopdsl_resize_buffer(byte_count: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(byte_count, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its response, and returns the length of that.
///
/// A panic or an overflow of the browser's stack ends the call with an exception. The instance is then unusable.
#[unsafe(no_mangle)]
extern "C" fn loopdsl_handle_request() -> usize {
    let request_json = BUFFER.take();
    let response =
        javascript::with_stack(|| SERVICES.with_borrow_mut(|services| services.handle_request(&request_json)));
    let response_json = response.to_string().into_bytes();
    let byte_count = response_json.len();
    BUFFER.set(response_json);
    byte_count
}

//! Conversions between strings and UTF-8 bytes.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use rquickjs::ArrayBuffer;

use crate::base::cost;
use crate::javascript::engine::{Arguments, Engine, JsResult, Value, ValueExt};

/// Returns the text of a string, or of the UTF-8 in a `Uint8Array`.
pub(crate) fn get_text(value: &Value) -> Option<String> {
    match value.copy_bytes(usize::MAX) {
        Some(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        None => value.as_text(),
    }
}

/// Returns `bytes`, decoded from UTF-8, as a string.
pub(crate) fn decode_bytes(engine: &Engine, bytes: &[u8]) -> JsResult<Value> {
    engine.consume_steps(bytes.len() as u64 / cost::JS_DECODED_BYTES_PER_STEP)?;
    engine.to_value(&*String::from_utf8_lossy(bytes))
}

pub(crate) fn create_array_buffer(engine: &Engine, bytes: &[u8]) -> JsResult<Value> {
    ArrayBuffer::new_copy(engine.ctx().clone(), bytes).map(ArrayBuffer::into_value)
}

/// `decodeUtf8(bytes)`
pub(crate) fn decode_utf8(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    decode_bytes(engine, &arguments.get(0).copy_bytes(usize::MAX).unwrap_or_default())
}

/// `formatBytes(bytes, encoding)`, for the encodings `hex`, `base64`, `base64url`, `ascii` and `latin1`.
pub(crate) fn format_bytes(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let bytes = arguments.get(0).copy_bytes(usize::MAX).unwrap_or_default();
    engine.consume_steps(bytes.len() as u64 / cost::JS_DECODED_BYTES_PER_STEP)?;
    let text: String = match arguments.get(1).to_text()?.as_str() {
        "hex" => hex::encode(bytes),
        "base64" => STANDARD.encode(bytes),
        "base64url" => URL_SAFE_NO_PAD.encode(bytes),
        "ascii" => bytes.into_iter().map(|byte| char::from(byte & 0x7f)).collect(),
        _ => bytes.into_iter().map(char::from).collect(),
    };
    engine.to_value(text)
}

/// `encodeUtf8(text)`, which returns an `ArrayBuffer`.
pub(crate) fn encode_utf8(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    create_array_buffer(engine, arguments.get(0).to_text()?.as_bytes())
}

//! A proxy between the client and tower-lsp, which stops at the first message that it cannot decode, refuses
//! `"params": null`, never answers an unknown `$/` request, and waits for more input after `exit`.

use std::io;

use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

const READ_BUFFER_BYTES: usize = 1 << 16;

/// What to do with one message from the client.
enum Dispatch {
    /// Pass it to tower-lsp.
    Forward(Value),
    /// Answer the request with this id.
    Reject(Id, Error),
    Ignore,
    Exit,
}

/// Passes valid messages from `client_input` to `server_input`, and answers the others on `client_output`.
///
/// Returns at `exit`, or at the end of `client_input`.
pub(super) async fn relay_input(
    client_input: impl AsyncRead + Unpin,
    mut server_input: impl AsyncWrite + Unpin,
    client_output: &Mutex<impl AsyncWrite + Unpin>,
) -> io::Result<()> {
    let mut client_input = BufReader::with_capacity(READ_BUFFER_BYTES, client_input);
    while let Some(body) = read_message(&mut client_input).await? {
        match classify_message(&String::from_utf8_lossy(&body)) {
            Dispatch::Forward(message) => write_message(&mut server_input, &serde_json::to_vec(&message)?).await?,
            Dispatch::Reject(id, error) => {
                let response = serde_json::to_vec(&Response::from_error(id, error))?;
                write_message(&mut *client_output.lock().await, &response).await?;
            }
            Dispatch::Ignore => {}
            Dispatch::Exit => break,
        }
    }
    Ok(())
}

/// Copies `server_output` to `client_output` a message at a time, so that no error response lands inside a message.
pub(super) async fn relay_output(
    server_output: impl AsyncRead + Unpin,
    client_output: &Mutex<impl AsyncWrite + Unpin>,
) -> io::Result<()> {
    let mut server_output = BufReader::with_capacity(READ_BUFFER_BYTES, server_output);
    while let Some(body) = read_message(&mut server_output).await? {
        write_message(&mut *client_output.lock().await, &body).await?;
    }
    Ok(())
}

fn classify_message(body: &str) -> Dispatch {
    let parsed = serde_json::from_str(body).or_else(|_| serde_json::from_str(&replace_lone_surrogates(body)));
    let mut fields = match parsed {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return Dispatch::Reject(Id::Null, Error::invalid_request()),
        Err(_) => return Dispatch::Reject(Id::Null, Error::parse_error()),
    };
    fields.retain(|name, value| name != "params" || !value.is_null());
    let message = Value::Object(fields);

    if message.get("method").is_none() && (message.get("result").is_some() || message.get("error").is_some()) {
        // A response is never answered, even if it is malformed.
        let is_valid = Response::deserialize(&message).is_ok();
        return if is_valid {
            Dispatch::Forward(message)
        } else {
            Dispatch::Ignore
        };
    }

    let id = Id::deserialize(&message["id"]).unwrap_or(Id::Null);
    let has_valid_params = message
        .get("params")
        .is_none_or(|params| params.is_object() || params.is_array());
    let is_valid = has_valid_params && Request::deserialize(&message).is_ok();
    match message["method"].as_str() {
        Some("exit") => Dispatch::Exit,
        Some(method) if is_valid && method.starts_with("$/") && message.get("id").is_some() => {
            Dispatch::Reject(id, Error::method_not_found())
        }
        Some(_) if is_valid => Dispatch::Forward(message),
        _ => Dispatch::Reject(id, Error::invalid_request()),
    }
}

async fn write_message(output: &mut (impl AsyncWrite + Unpin), body: &[u8]) -> io::Result<()> {
    let header = format!("Content-Length: {}\r\n\r\n", body.len());
    output.write_all(&[header.as_bytes(), body].concat()).await?;
    output.flush().await
}

/// Reads the body of the next message. Returns `None` at the end of `input`.
async fn read_message(input: &mut BufReader<impl AsyncRead + Unpin>) -> io::Result<Option<Vec<u8>>> {
    let mut content_length = None;
    let body_length = loop {
        let mut line = String::new();
        if input.read_line(&mut line).await? == 0 {
            return Ok(None);
        }
        if let Some((name, value)) = line.split_once(':')
            && name.eq_ignore_ascii_case("content-length")
            && let Ok(length) = value.trim().parse()
        {
            content_length = Some(length);
        }
        if let Some(length) = content_length
            && line.trim().is_empty()
        {
            break length;
        }
    };
    let mut body = Vec::new();
    input.take(body_length).read_to_end(&mut body).await?;
    Ok(Some(body))
}

/// Replaces each escaped lone surrogate in `json` with U+FFFD, which has the same length in UTF-16.
///
/// An editor's buffer may hold half of a surrogate pair, and a Rust string cannot.
fn replace_lone_surrogates(json: &str) -> String {
    const ESCAPE_LENGTH: usize = r"\u0000".len();
    let parse_code_unit = |offset: usize| {
        let digits = json.get(offset..offset + ESCAPE_LENGTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };

    let mut sanitized = json.to_owned();
    let mut offset = 0;
    while offset < json.len() {
        if json.as_bytes()[offset] != b'\\' {
            offset += 1;
            continue;
        }
        offset += match (parse_code_unit(offset), parse_code_unit(offset + ESCAPE_LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE_LENGTH,
            (Some(0xd800..0xe000), _) => {
                sanitized.replace_range(offset..offset + ESCAPE_LENGTH, r"\ufffd");
                ESCAPE_LENGTH
            }
            // Skip the escaped character, which may be another backslash.
            _ => 2,
        };
    }
    sanitized
}

//! The formatter. It works on tokens, so comments keep their positions and literals their text.
//!
//! It sets spacing and indentation. The author chooses whether a block takes one line or several, unless that one
//! line would be too wide.

mod annotate;
mod printer;

use super::tokens::{TokenKind, Tokens};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;

/// Returns the formatted text of `source`. It must parse, but may have name errors.
pub(crate) fn format_source(source: &Source) -> Result<String, Vec<Diagnostic>> {
    let tokens = Tokens::tokenize(&source.text);
    super::parse_unresolved(&tokens)?;
    let tokens = tokens.filter_tokens(|token| !matches!(token.kind, TokenKind::Blank | TokenKind::Newline));
    let line_ending = match source.text.split_once('\n') {
        Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
        _ => "\n",
    };
    Ok(printer::print_tokens(&annotate::annotate_tokens(&tokens), line_ending))
}

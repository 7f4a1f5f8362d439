//! The binary operators: their tokens and precedence.

use super::tree::BinaryOperator::{self, *};

/// Each operator with its token, in the order of [`BinaryOperator`].
const OPERATOR_TOKENS: [(BinaryOperator, &str); 13] = [
    (Or, "||"),
    (And, "&&"),
    (Equal, "=="),
    (NotEqual, "!="),
    (Less, "<"),
    (LessOrEqual, "<="),
    (Greater, ">"),
    (GreaterOrEqual, ">="),
    (Add, "+"),
    (Subtract, "-"),
    (Multiply, "*"),
    (Divide, "/"),
    (Remainder, "%"),
];

impl BinaryOperator {
    pub(crate) fn from_token(token_text: &str) -> Option<BinaryOperator> {
        OPERATOR_TOKENS
            .iter()
            .find(|(_, token)| *token == token_text)
            .map(|(operator, _)| *operator)
    }

    pub(crate) fn token_text(self) -> &'static str {
        OPERATOR_TOKENS[self as usize].1
    }

    pub(crate) fn javascript_token(self) -> &'static str {
        match self {
            Equal => "===",
            NotEqual => "!==",
            _ => self.token_text(),
        }
    }

    /// Returns JavaScript's precedence: a higher number binds tighter. Assignment is 0.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Or => 1,
            And => 2,
            Equal | NotEqual => 3,
            Less | LessOrEqual | Greater | GreaterOrEqual => 4,
            Add | Subtract => 5,
            Multiply | Divide | Remainder => 6,
        }
    }
}

pub(crate) fn is_assignment(token_text: &str) -> bool {
    matches!(token_text, "=" | "+=" | "-=" | "*=" | "/=" | "%=")
}

/// Whether a statement continues over a line break that follows `token_text`.
pub(crate) fn joins_lines(token_text: &str) -> bool {
    token_text.len() <= 2
        && (matches!(token_text, "," | "..")
            || is_assignment(token_text)
            || BinaryOperator::from_token(token_text).is_some())
}

#[test]
fn table_is_in_enum_order() {
    assert!(
        OPERATOR_TOKENS
            .iter()
            .enumerate()
            .all(|(index, entry)| entry.0 as usize == index)
    );
}

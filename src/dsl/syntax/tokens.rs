//! The lexer. It accepts any text, so it serves every feature that must work on a file with syntax errors.

use pest::Parser;
use pest::iterators::Pair;

use super::grammar::{Grammar, Rule};
use crate::base::source::Span;

/// The lexical class of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// An identifier that is not reserved, or any identifier after a `.`.
    Name,
    Keyword,
    Number,
    /// A string, or a template with no `${`.
    Text,
    /// `(`, `[`, `{`, or a template up to its first `${`.
    Open,
    /// A template between a `}` and the next `${`.
    Middle,
    Close,
    /// An operator, punctuation or a stray character.
    Symbol,
    Newline,
    Comment,
    /// White space other than spaces and line endings.
    Blank,
    /// A string, template or comment with no end.
    Unclosed,
}

/// One token. Spaces are not tokens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    pub(crate) span: Span,
    /// For a bracket, the index of the other one.
    matching_index: Option<u32>,
}

impl Token {
    /// Returns the index of the other bracket of its pair, if it is a matched bracket.
    pub(crate) fn matching_bracket(&self) -> Option<usize> {
        self.matching_index.map(|index| index as usize)
    }

    /// Whether it is a comment or inline white space.
    pub(crate) fn is_trivia(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::Blank)
    }

    /// Whether it is neither trivia nor a line break.
    pub(crate) fn is_significant(&self) -> bool {
        !self.is_trivia() && self.kind != TokenKind::Newline
    }
}

/// A text and its tokens, in source order.
#[derive(Debug)]
pub(crate) struct Tokens<'a> {
    pub(crate) text: &'a str,
    pub(crate) list: Vec<Token>,
}

macro_rules! define_keywords {
    ($($keyword:literal)*) => {
        /// Every reserved word.
        pub(crate) const KEYWORDS: &[&str] = &[$($keyword),*];

        fn is_keyword(token_text: &str) -> bool {
            matches!(token_text, $($keyword)|*)
        }
    };
}

define_keywords! {
    "log" "let" "if" "fn" "for" "async" "await" "return" "throw" "try" "catch" "finally" "else" "while" "break"
    "continue" "true" "false" "null" "undefined" "new" "thenable" "then" "timeout" "interval" "in" "readFile" "tick"
    "promise" "immediate" "microtask" "pending" "close" "frame" "postMessage" "mutation" "on"
}

impl<'a> Tokens<'a> {
    /// Splits `text` into tokens. Text that exceeds the size limit has none.
    pub(crate) fn tokenize(text: &'a str) -> Tokens<'a> {
        let mut tokens = Tokens { text, list: Vec::new() };
        if text.len() > super::MAX_SOURCE_BYTES {
            return tokens;
        }
        // The rule accepts any text.
        let root_pairs = super::with_stack_for_depth(0, || Grammar::parse(Rule::tokens, text))
            .into_iter()
            .flatten();
        let mut follows_dot = false;
        for pair in root_pairs.flat_map(Pair::into_inner) {
            let pest_span = pair.as_span();
            let kind = match pair.as_rule() {
                Rule::unclosed => TokenKind::Unclosed,
                _ => classify_token(pest_span.as_str(), follows_dot),
            };
            let span = Span::new(pest_span.start(), pest_span.end());
            let token = Token {
                kind,
                span,
                matching_index: None,
            };
            if !token.is_trivia() {
                follows_dot = pest_span.as_str() == ".";
            }
            tokens.list.push(token);
        }
        tokens.match_brackets();
        tokens
    }

    /// Returns the text of the token at `index`, which is empty past either end.
    pub(crate) fn token_text(&self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    pub(crate) fn token_kind(&self, index: usize) -> Option<TokenKind> {
        self.list.get(index).map(|token| token.kind)
    }

    /// Returns the index of the first token that ends after `offset`, or the number of tokens.
    pub(crate) fn find_token_index(&self, offset: usize) -> usize {
        self.list.partition_point(|token| token.span.end as usize <= offset)
    }

    /// Returns the tokens that satisfy `predicate`, with their brackets matched at the new indices.
    pub(crate) fn filter_tokens(&self, predicate: impl Fn(&Token) -> bool) -> Tokens<'a> {
        let list = self
            .list
            .iter()
            .filter(|token| predicate(token))
            .map(|token| Token {
                matching_index: None,
                ..*token
            })
            .collect();
        let mut tokens = Tokens { text: self.text, list };
        tokens.match_brackets();
        tokens
    }

    /// Whether an operand can end with the token at `index`.
    pub(crate) fn ends_operand(&self, index: usize) -> bool {
        matches!(
            self.token_kind(index),
            Some(TokenKind::Name | TokenKind::Number | TokenKind::Text | TokenKind::Close)
        ) || matches!(self.token_text(index), "true" | "false" | "null" | "undefined")
    }

    fn match_brackets(&mut self) {
        let mut open_indices: Vec<usize> = Vec::new();
        for index in 0..self.list.len() {
            match self.list[index].kind {
                TokenKind::Open => open_indices.push(index),
                TokenKind::Close => {
                    let is_match = |open_index: &mut usize| {
                        self.token_text(index)
                            .ends_with(get_closing_bracket(self.token_text(*open_index)))
                    };
                    if let Some(open_index) = open_indices.pop_if(is_match) {
                        self.list[open_index].matching_index = Some(index as u32);
                        self.list[index].matching_index = Some(open_index as u32);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Returns the last character of the token that closes `opening_token`.
pub(super) fn get_closing_bracket(opening_token: &str) -> char {
    match opening_token {
        "(" => ')',
        "[" => ']',
        "{" => '}',
        _ => '`',
    }
}

fn classify_token(token_text: &str, follows_dot: bool) -> TokenKind {
    let first_character = token_text.chars().next().expect("a token is not empty");
    match first_character {
        '\n' | '\r' => TokenKind::Newline,
        '(' | '[' | '{' => TokenKind::Open,
        '`' if token_text.ends_with('{') => TokenKind::Open,
        '}' if token_text.ends_with('{') => TokenKind::Middle,
        ')' | ']' | '}' => TokenKind::Close,
        '"' | '\'' | '`' => TokenKind::Text,
        '0'..='9' => TokenKind::Number,
        '#' => TokenKind::Comment,
        '/' if token_text.starts_with("//") || token_text.starts_with("/*") => TokenKind::Comment,
        'a'..='z' if !follows_dot && is_keyword(token_text) => TokenKind::Keyword,
        '_' | '$' => TokenKind::Name,
        _ if unicode_ident::is_xid_start(first_character) => TokenKind::Name,
        _ if first_character.is_whitespace() || first_character == '\u{feff}' => TokenKind::Blank,
        _ => TokenKind::Symbol,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dsl::syntax::tests::generators::list_reserved_words;

    #[test]
    fn keywords_match_the_grammar() {
        assert_eq!(list_reserved_words(), KEYWORDS);
    }

    #[test]
    fn filtering_rematches_brackets() {
        let tokens = Tokens::tokenize("( /* c */ [ ) ] )");
        assert_eq!(tokens.list[0].matching_bracket(), Some(5));
        let significant_tokens = tokens.filter_tokens(Token::is_significant);
        let matches: Vec<_> = significant_tokens.list.iter().map(Token::matching_bracket).collect();
        assert_eq!(matches, [Some(4), Some(3), None, Some(1), Some(0)]);
    }
}

//! Formatting of quotations, counts and lists in sentences.

/// The maximum number of characters of an output line that a sentence quotes.
const MAX_QUOTED_CHARACTERS: usize = 40;

/// Returns `text` in double quotes, truncated if it is long.
pub(crate) fn quote_output(text: &str) -> String {
    let mut quoted = String::from('"');
    for (index, character) in text.chars().enumerate() {
        if index == MAX_QUOTED_CHARACTERS {
            quoted.push('…');
            break;
        }
        quoted.push(if character.is_control() { ' ' } else { character });
    }
    quoted + "\""
}

/// Formats `count` with the singular or plural of `noun`: "1 order", "2 orders".
pub(crate) fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins `items` as "a, b and c".
pub(crate) fn join_with_and(items: &[String]) -> String {
    match items {
        [leading @ .., last] if !leading.is_empty() => format!("{} and {last}", leading.join(", ")),
        _ => items.concat(),
    }
}

/// Returns `sentence` with its first character in upper case.
pub(super) fn capitalize_sentence(sentence: &str) -> String {
    let mut characters = sentence.chars();
    match characters.next() {
        Some(first_character) => first_character.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}

/// Formats `number` as "1st", "2nd" or "11th".
pub(super) fn format_ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// Returns whether `word` occurs in `text` without a letter, a digit or an underscore on either side.
pub(super) fn contains_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(offset, _)| {
        !text[..offset].ends_with(is_identifier_character)
            && !text[offset + word.len()..].starts_with(is_identifier_character)
    })
}

/// Returns whether `character` can be part of a JavaScript identifier or a number.
pub(super) fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinals_follow_the_last_two_digits() {
        assert_eq!(
            [1, 2, 3, 11, 21, 112].map(format_ordinal),
            ["1st", "2nd", "3rd", "11th", "21st", "112th"]
        );
    }

    #[test]
    fn word_is_not_found_inside_a_longer_word() {
        assert!(contains_word("then: 10", "10"));
        assert!(!contains_word("then: 10", "0"));
    }
}

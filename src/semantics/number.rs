//! JavaScript's conversions between numbers and strings.

/// Returns `String(number)`.
pub(crate) fn number_to_string(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// Returns `util.inspect(number)`, in which `-0` keeps its sign.
pub(super) fn format_number(number: f64) -> String {
    if number == 0.0 && number.is_sign_negative() {
        "-0".into()
    } else {
        number_to_string(number)
    }
}

/// Returns `Number(text)`.
pub(crate) fn string_to_number(text: &str) -> f64 {
    let text = text.trim_matches(is_whitespace);
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ if text.is_empty() => return 0.0,
        _ if find_decimal_prefix(text) == text => return parse_float(text),
        _ => return f64::NAN,
    };

    let digits = &text[2..];
    if digits.chars().all(|digit| digit.is_digit(radix)) {
        parse_leading_integer(digits, radix)
    } else {
        f64::NAN
    }
}

/// Returns `parseFloat(text)`.
pub(super) fn parse_float(text: &str) -> f64 {
    let decimal = find_decimal_prefix(text.trim_start_matches(is_whitespace));
    decimal.parse().unwrap_or(f64::NAN)
}

/// Returns `parseInt(text)`.
pub(super) fn parse_int(text: &str) -> f64 {
    let text = text.trim_start_matches(is_whitespace);
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let magnitude = match digits.get(..2) {
        Some("0x" | "0X") => parse_leading_integer(&digits[2..], 16),
        _ => parse_leading_integer(digits, 10),
    };
    sign * magnitude
}

/// Parses the digits at the start of `text`. Returns NaN if there are none.
fn parse_leading_integer(text: &str, radix: u32) -> f64 {
    let digits_end = text.find(|character: char| !character.is_digit(radix));
    let digits = &text[..digits_end.unwrap_or(text.len())];
    if radix == 10 || digits.is_empty() {
        return digits.parse().unwrap_or(f64::NAN);
    }

    let digit_values = digits.chars().filter_map(|digit| digit.to_digit(radix));
    digit_values.fold(0.0, |total, digit| total * f64::from(radix) + f64::from(digit))
}

/// Returns the longest prefix of `text` that has the form of a decimal literal.
fn find_decimal_prefix(text: &str) -> &str {
    let bytes = text.as_bytes();
    let skip_sign = |offset: usize| offset + usize::from(matches!(bytes.get(offset), Some(b'+' | b'-')));
    let skip_digits = |offset: usize| offset + bytes[offset..].iter().take_while(|byte| byte.is_ascii_digit()).count();

    let start = skip_sign(0);
    if text[start..].starts_with("Infinity") {
        return &text[..start + "Infinity".len()];
    }

    let mut end = skip_digits(start);
    if bytes.get(end) == Some(&b'.') {
        end = skip_digits(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent_start = skip_sign(end + 1);
        let exponent_end = skip_digits(exponent_start);
        if exponent_end > exponent_start {
            end = exponent_end;
        }
    }
    &text[..end]
}

/// Returns whether JavaScript trims `character`. Unlike Unicode, it includes the byte order mark and excludes U+0085.
fn is_whitespace(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_convert_to_strings_as_in_javascript() {
        let strings = [1e21, 1e-7, 0.000001, -1.5, -0.0].map(number_to_string);
        assert_eq!(strings, ["1e+21", "1e-7", "0.000001", "-1.5", "0"]);
    }

    #[test]
    fn strings_convert_to_numbers_as_in_javascript() {
        let numbers = ["", " 12 ", "0x1F", "1e3", ".5", "5.", "-Infinity"].map(string_to_number);
        assert_eq!(numbers, [0.0, 12.0, 31.0, 1000.0, 0.5, 5.0, f64::NEG_INFINITY]);
        for text in ["1e", "infinity", "1_0", "0b2", "+0x1", "."] {
            assert!(string_to_number(text).is_nan(), "{text}");
        }
    }
}

//! What the text of one cell means.

pub mod date;
pub mod number;
pub mod short;

use std::borrow::Cow;
use unicode_normalization::{IsNormalized, is_nfc_quick};

const MISSING: [&str; 11] = ["", "NA", "N/A", "#N/A", "NaN", "null", ".", "<NA>", "NaT", "#NULL!", "\\N"];

/// Without outer spaces, or the invisible characters that come along with pasted or padded text.
#[inline]
pub fn trim(text: &str) -> &str {
    let is_visible = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) { text } else { trim_invisible(text) }
}

fn trim_invisible(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\0' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    })
}

/// One of the two ways in which Unicode can write an accent.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return Cow::Borrowed(text);
    }
    // The host has the tables already, which would add 30 kB to the download.
    #[cfg(target_arch = "wasm32")]
    return String::from(js_sys::JsString::from(text).normalize("NFC")).into();
    #[cfg(not(target_arch = "wasm32"))]
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

/// The form in which names and labels are compared: lower case, with single spaces between words.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in composed(trim(text)).split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        // Through upper case, so that "ß" meets "SS".
        folded.extend(word.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase));
    }
    folded
}

pub fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn is_missing(trimmed: &str) -> bool {
    // Stata and SAS have a gap for each letter.
    matches!(trimmed.as_bytes(), [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_'])
        || (trimmed.len() <= 6 && is_one_of(trimmed, &MISSING))
}

pub fn yes_or_no(trimmed: &str) -> Option<bool> {
    let yes = is_one_of(trimmed, &["yes", "true", "y", "t", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero"]);
    (yes || is_one_of(trimmed, &["no", "false", "n", "f", "nein", "falsch", "non", "faux", "falso"])).then_some(yes)
}

/// Whether the cell is a number or a date in any spelling.
pub fn is_quantity(trimmed: &str) -> bool {
    number::read(trimmed) != number::Reading::None || date::read(trimmed).is_some()
}

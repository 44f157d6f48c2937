//! Numbers as people write them: decimal commas, thousands, currencies, percentages and accountants' brackets.

use super::is_one_of;

pub const POINT: u8 = b'.';
pub const COMMA: u8 = b',';

const CURRENCY_NAMES: [&str; 14] =
    ["US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "kr.", "kr", "zł"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    None,
    /// The same with either decimal mark.
    Certain(f64),
    /// A number only if this is the decimal mark.
    Needs {
        mark: u8,
        value: f64,
    },
    /// Such as `1,234`.
    Ambiguous {
        with_point: f64,
        with_comma: f64,
    },
}

/// The decimal marks that some cells have proved.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub point: bool,
    pub comma: bool,
}

impl Evidence {
    pub fn add(&mut self, reading: Reading) {
        if let Reading::Needs { mark, .. } = reading {
            *(if mark == POINT { &mut self.point } else { &mut self.comma }) = true;
        }
    }

    pub fn is_empty(self) -> bool {
        !self.point && !self.comma
    }

    /// The decimal mark, if just one was proved.
    pub fn mark(self) -> Option<u8> {
        (self.point != self.comma).then_some(if self.point { POINT } else { COMMA })
    }
}

impl Reading {
    pub fn value(self, decimal: Option<u8>) -> Option<f64> {
        match self {
            Self::None => None,
            Self::Certain(value) | Self::Needs { value, .. } => Some(value),
            Self::Ambiguous { with_point, with_comma } => {
                decimal.map(|mark| if mark == POINT { with_point } else { with_comma })
            }
        }
    }
}

/// A number as programs write it, with no decimal mark but this one.
pub fn plain(trimmed: &str, mark: Option<u8>) -> Option<f64> {
    if !matches!(trimmed.as_bytes(), [b'0'..=b'9'] | [..=b'9', .., b'0'..=b'9']) {
        return None;
    }
    match mark {
        Some(POINT) => fast_float2::parse(trimmed).ok(),
        _ if trimmed.contains('.') => None,
        Some(_) => fast_float2::parse(trimmed.replace(',', ".")).ok(),
        None => fast_float2::parse(trimmed).ok(),
    }
}

/// The percent or currency sign in a number's text.
pub fn unit_sign(text: &str) -> Option<char> {
    text.chars().find(|&c| c == '%' || is_currency_sign(c)).or(text.contains('％').then_some('%'))
}

pub fn read(trimmed: &str) -> Reading {
    if let Some(value) = plain(trimmed, None) {
        return Reading::Certain(value);
    }
    if !trimmed.is_ascii() && trimmed.contains(is_full_width) {
        let narrow = |c| if is_full_width(c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
        return read(&trimmed.chars().map(narrow).collect::<String>());
    }
    if !trimmed.bytes().any(|byte| byte.is_ascii_digit()) {
        let is_infinite = is_one_of(trimmed.trim_start_matches(['+', '-', '−']), &["inf", "infinity", "∞"]);
        let sign = if trimmed.starts_with(is_minus) { -1.0 } else { 1.0 };
        return if is_infinite { Reading::Certain(sign * f64::INFINITY) } else { Reading::None };
    }
    if starts_as_a_word(trimmed) {
        return Reading::None;
    }
    let (digits, affixes) = strip_affixes(trimmed);
    if !digits.starts_with(|c| matches!(c, '0'..='9' | '.' | ',')) {
        return Reading::None;
    }
    let with_point = parse(digits, POINT, affixes);
    let with_comma = if digits.contains(['.', ',']) { parse(digits, COMMA, affixes) } else { with_point };
    match (with_point, with_comma) {
        (Some(with_point), Some(with_comma)) if with_point == with_comma => Reading::Certain(with_point),
        (Some(with_point), Some(with_comma)) => Reading::Ambiguous { with_point, with_comma },
        (Some(value), None) => Reading::Needs { mark: POINT, value },
        (None, Some(value)) => Reading::Needs { mark: COMMA, value },
        (None, None) => Reading::None,
    }
}

/// Whether the text starts with a letter, and not with a currency's name. Most labels are told from numbers by this.
fn starts_as_a_word(trimmed: &str) -> bool {
    let Some(&first) = trimmed.as_bytes().first().filter(|first| first.is_ascii_alphabetic()) else { return false };
    !CURRENCY_NAMES.iter().any(|name| name.as_bytes()[0] == first && trimmed.starts_with(name))
}

/// The shortest text that reads back as the same number.
pub fn format(value: f64) -> String {
    let mut text = String::new();
    append(&mut text, value);
    text
}

/// Adds [`format`]'s text.
pub fn append(text: &mut String, value: f64) {
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(value);
        *text += digits.strip_suffix(".0").unwrap_or(digits);
    } else {
        *text += &format!("{value:e}");
    }
}

#[derive(Clone, Copy, Default)]
struct Affixes {
    negative: bool,
    percent: bool,
}

impl Affixes {
    fn sign(self) -> f64 {
        if self.negative { -1.0 } else { 1.0 }
    }
}

fn strip_affixes(text: &str) -> (&str, Affixes) {
    // Spreadsheets keep digits as text with a leading apostrophe, or as `="007"`.
    let text = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    let text = text.strip_prefix('\'').unwrap_or(text);
    let mut text = strip_currency(text);
    let mut affixes = Affixes { negative: true, percent: false };
    if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        text = inner;
    } else if let Some(rest) = text.strip_prefix(is_minus).or_else(|| text.strip_suffix(is_minus)) {
        text = rest;
    } else {
        (text, affixes.negative) = (text.strip_prefix('+').unwrap_or(text), false);
    }
    if let Some(rest) = text.strip_suffix('%') {
        (text, affixes.percent) = (rest, true);
    }
    (strip_currency(text), affixes)
}

/// The forms of ASCII that East Asian keyboards type.
fn is_full_width(c: char) -> bool {
    ('！'..='～').contains(&c)
}

fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2013}' | '−')
}

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '￥' | '\u{20a0}'..='\u{20bf}')
}

fn strip_currency(text: &str) -> &str {
    let bare = text.strip_prefix(is_currency_sign).or_else(|| {
        let may_be_named = text.bytes().filter(|byte| matches!(byte, b'$' | b'A'..)).count() >= 2;
        let names = if may_be_named { &CURRENCY_NAMES[..] } else { &[] };
        names.iter().find_map(|name| text.strip_prefix(name).or_else(|| text.strip_suffix(name)))
    });
    bare.or_else(|| text.strip_suffix(is_currency_sign)).unwrap_or(text).trim()
}

fn parse(text: &str, mark: u8, affixes: Affixes) -> Option<f64> {
    let (mantissa, exponent) = split_at_byte(text, |byte| matches!(byte, b'e' | b'E'));
    let (whole, fraction) = split_at_byte(mantissa, |byte| byte == mark);
    let fraction = fraction.unwrap_or("");
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) || !is_grouped(whole) {
        return None;
    }
    let exponent = exponent.map_or(Some(0), |text| text.replace(is_minus, "-").parse::<i16>().ok())?;
    // Shifting the exponent, not dividing, makes 75.1% the same float as 0.751.
    let exponent = i32::from(exponent) - 2 * i32::from(affixes.percent);
    let mut plain = Vec::with_capacity(text.len() + 8);
    plain.extend(whole.bytes().filter(u8::is_ascii_digit).chain([POINT]).chain(fraction.bytes()));
    if exponent != 0 {
        plain.extend(format!("e{exponent}").bytes());
    }
    fast_float2::parse(plain).ok().map(|value: f64| affixes.sign() * value)
}

fn split_at_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> (&str, Option<&str>) {
    text.bytes().position(is_wanted).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

/// Whether this is digits alone, or digits in groups of three (or in India's twos, then three).
fn is_grouped(whole: &str) -> bool {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
    if !matches!(separator, '.' | ',' | '\'' | '’' | ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}') || whole.starts_with('0')
    {
        return false;
    }
    let mut groups = whole.split(separator).map(|group| group.parse::<u16>().map_or(0, |_| group.len()));
    let (first, last) = (groups.next().unwrap_or(0), groups.next_back());
    (1..=3).contains(&first)
        && last == Some(3)
        && !whole.contains('+')
        && groups.all(|size| size == 3 || (size == 2 && separator == ',' && first < 3))
}

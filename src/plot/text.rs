//! Fitting words into a width, with no fonts to measure.

/// An estimate that errs on the wide side for common sans-serif fonts.
pub fn text_width(text: &str, size: f64) -> f64 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | ' ' | '.' | ',' | ':' | '\'' | '(' | ')' | '-' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2e80}'.. => 0.98,
        'A'..='Z' => 0.7,
        _ => 0.62,
    };
    size * text.chars().map(width).sum::<f64>()
}

/// The text, cut short with an ellipsis if it is wider than `room`.
pub fn fitted(text: &str, size: f64, room: f64) -> String {
    let mut kept: String = text.chars().filter(|letter| !letter.is_control()).take(200).collect();
    if text_width(&kept, size) <= room {
        return kept;
    }
    while text_width(&kept, size) + size > room && kept.pop().is_some() {}
    kept + "…"
}

/// The text in at most `most` lines of `room` pixels. What does not fit goes from the middle, since long names often
/// differ only at their ends.
pub fn wrapped(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let letters: Vec<char> = text.chars().filter(|letter| !letter.is_control()).collect();
    let fits = |part: &[char]| text_width(String::from_iter(part).trim(), size) <= room;
    let (mut lines, mut rest) = (Vec::new(), &letters[..]);
    while !fits(rest) && lines.len() + 1 < most {
        let longest = (2..rest.len()).take_while(|&end| fits(&rest[..end])).last().unwrap_or(1);
        let gap = (1..=longest).rev().find(|&end| " _-./".contains(rest[end - 1]));
        let (line, after) = rest.split_at(gap.filter(|&end| 3 * end > longest).unwrap_or(longest));
        lines.push(String::from_iter(line));
        rest = after;
    }
    let shortened = |kept: usize| {
        let head = if lines.is_empty() { kept.div_ceil(2) } else { 0 };
        [&rest[..head], &['…'], &rest[rest.len() + head - kept..]].concat()
    };
    let longest = || (0..rest.len()).map(shortened).take_while(|line| fits(line)).last().unwrap_or(vec!['…']);
    lines.push(String::from_iter(if fits(rest) { rest.to_vec() } else { longest() }));
    lines.iter().map(|line| line.trim().into()).collect()
}

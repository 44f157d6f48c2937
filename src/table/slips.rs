//! Which spellings are one level. Keeping a slip apart costs a column of the model; merging real levels biases it.

use super::cell::{fold, is_one_of, number};
use super::column::{Cell, Spelling};
use foldhash::{HashMap, HashMapExt};

/// For each of these different cells, the text that it shares with its slips.
pub fn shared_texts(cells: &[Cell]) -> Vec<String> {
    let are_whole = cells.iter().all(|cell| !matches!(cell, Cell::Number(value, _) if value.fract() != 0.0));
    let text = |cell: &Cell| match *cell {
        // 250.1 and 250.10 are different diagnoses, and 007 is not 7. But 1.0 is 1, where all are whole.
        Cell::Number(_, Spelling::Padded(_)) if !are_whole => cell.to_text(),
        Cell::Number(_, Spelling::Typed(text)) if is_code(text) => text.to_owned(),
        Cell::Number(value, _) => number::format(value + 0.0),
        _ => cell.to_text().split_whitespace().collect::<Vec<_>>().join(" "),
    };
    let mut texts: Vec<String> = cells.iter().map(text).collect();
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    texts.iter().enumerate().for_each(|(index, text)| groups.entry(fold(text)).or_default().push(index));
    let are_initials =
        [["m", "f"], ["y", "n"], ["t", "f"]].iter().any(|pair| groups.keys().all(|key| is_one_of(key, pair)));
    for (folded, members) in groups.iter().filter(|(_, members)| members.len() > 1) {
        if are_initials || (is_a_word(folded) && members.iter().all(|&index| has_usual_case(&texts[index]))) {
            // The last in order is shown, which favours lower case.
            let shown = members.iter().map(|&index| &texts[index]).max().cloned().unwrap_or_default();
            members.iter().for_each(|&index| texts[index].clone_from(&shown));
        }
    }
    texts
}

pub fn is_code(number: &str) -> bool {
    number.starts_with(|c: char| c.is_ascii_digit())
        && number.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E'))
        && (number.starts_with('0') || !number.contains('.'))
}

/// Not one or two letters, nor pairs of them as in the genotype `aabb`.
fn is_a_word(folded: &str) -> bool {
    let letters: Vec<char> = folded.chars().filter(|c| c.is_alphabetic()).collect();
    is_one_of(folded, &["no", "ja", "si", "sí"])
        || (letters.len() > 2 && letters.chunks(2).any(|pair| pair[0] != pair[pair.len() - 1]))
}

/// Whether each word is in capitals, or has none after its first letter.
fn has_usual_case(text: &str) -> bool {
    let is_usual = |word: &str| !word.chars().any(char::is_lowercase) || !word.chars().skip(1).any(char::is_uppercase);
    text.split(|c: char| !c.is_alphabetic()).all(is_usual)
}

//! Pieces of messages.

/// As much of the text's first line as suits a message.
pub fn excerpt(text: &str) -> String {
    let kept: String = text.chars().take(60).take_while(|&c| c != '\n' && c != '\r').collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}

/// The first few items in quotes, and a count of the rest.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let quoted: Vec<_> = items.iter().take(SHOWN).map(|item| format!("\"{}\"", excerpt(item.as_ref()))).collect();
    let list = quoted.join(", ");
    if items.len() > SHOWN { format!("{list} and {} more", items.len() - SHOWN) } else { list }
}

/// "1 row", "1,200 rows".
pub fn counted_rows(count: usize) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { "row" } else { "rows" })
}

/// With commas between thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// "a, b and c".
pub fn joined(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

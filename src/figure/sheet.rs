//! A figure's values for a spreadsheet: distinct headers, and numbers that any program reads.

use super::{Body, Figure, Table};

impl Figure {
    /// The header and the rows. A chart's values have full precision, and a table's have the digits on show.
    pub fn sheet(&self) -> Vec<Vec<String>> {
        let Table { header, rows } = match &self.body {
            Body::Chart(chart) => {
                self.values.as_ref().map_or_else(|| chart.table(|value| value.to_string()), Table::plain)
            }
            Body::Table(table) => table.plain(),
        };
        [distinct(header)].into_iter().chain(rows).collect()
    }
}

impl Table {
    /// The first column names the rows, so it stays as it is. A column with intervals gets two more, for their ends.
    fn plain(&self) -> Self {
        let mut plain = Self { header: Vec::new(), rows: vec![Vec::new(); self.rows.len()] };
        for (index, name) in self.header.iter().enumerate() {
            let cells = self.rows.iter().map(|row| row.get(index).map_or("", String::as_str));
            let parts: Vec<[String; 3]> = cells
                .map(|cell| if index == 0 { [cell.into(), String::new(), String::new()] } else { split(cell) })
                .collect();
            let is_used = |part: usize| parts.iter().any(|cell| !cell[part].is_empty());
            for (part, suffix) in ["", ": low", ": high"].into_iter().enumerate() {
                if is_used(part) || (part == 0 && !is_used(1)) {
                    plain.header.push(format!("{name}{suffix}"));
                    plain.rows.iter_mut().zip(&parts).for_each(|(row, cell)| row.push(cell[part].clone()));
                }
            }
        }
        plain
    }
}

/// A cell as a value and the ends of an interval. It may be "1.2", "0.5 to 2", "1.2 (0.5 to 2)" or any words.
fn split(cell: &str) -> [String; 3] {
    let (value, range) = cell.strip_suffix(')').and_then(|cell| cell.split_once(" (")).unwrap_or(("–", cell));
    let numbers = || {
        let (low, high) = range.split_once(" to ")?;
        Some([plain_number(value)?, plain_number(low)?, plain_number(high)?])
    };
    numbers().unwrap_or_else(|| [plain_number(cell).unwrap_or(cell.replace('−', "-")), String::new(), String::new()])
}

/// What `format` wrote, with no commas, and with a percentage as a share.
fn plain_number(text: &str) -> Option<String> {
    let digits = text.replace('−', "-").replace(',', "");
    match digits.strip_suffix('%') {
        _ if text == "–" => Some(String::new()),
        Some(percent) => format!("{percent}e-2").parse::<f64>().ok().map(|share| share.to_string()),
        None => digits.parse::<f64>().is_ok().then_some(digits),
    }
}

fn distinct(header: Vec<String>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in header.into_iter().map(|name| if name.is_empty() { "Name".into() } else { name }) {
        let mut candidates = [name.clone()].into_iter().chain((2..).map(|copy| format!("{name} ({copy})")));
        names.extend(candidates.find(|candidate| !names.contains(candidate)));
    }
    names
}

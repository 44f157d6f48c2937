//! A chart's values in words: for its table, its tooltips and its text alternative.

use super::Table;
use super::chart::{Chart, Layer, Mark, Panel, Point};
use super::format::{brief, number};

/// One mark's position, and the named values that go with it.
pub struct Reading<'a> {
    pub panel: &'a Panel,
    pub layer: &'a Layer,
    /// A rule has only one coordinate; the other is NaN.
    pub at: Point,
    pub extras: Vec<(&'static str, f64)>,
    pub note: &'a str,
}

impl Panel {
    pub fn readings(&self) -> Vec<Reading<'_>> {
        self.layers.iter().flat_map(|layer| self.read(layer)).collect()
    }

    fn read<'a>(&'a self, layer: &'a Layer) -> Vec<Reading<'a>> {
        let reading = |at, extras: &[_]| Reading { panel: self, layer, at, extras: extras.to_vec(), note: "" };
        let ends = |[low, high]: [f64; 2]| [("Low", low), ("High", high)];
        match &layer.mark {
            // A line through dots repeats their values.
            Mark::Line(_) | Mark::Hairline(_) if self.has_dots_for(layer) => Vec::new(),
            Mark::Line(points) | Mark::Hairline(points) | Mark::Specks(points) => {
                points.iter().map(|&point| reading(point, &[])).collect()
            }
            Mark::Dots(dots) => dots
                .iter()
                .map(|dot| Reading {
                    note: &dot.note,
                    ..reading(dot.at, dot.interval.map(ends).as_ref().map_or(&[], |ends| ends))
                })
                .collect(),
            Mark::Band(rows) => {
                rows.iter().map(|&[x, low, high]| reading([x, low.midpoint(high)], &ends([low, high]))).collect()
            }
            Mark::Histogram(bars) => {
                let bars = bars.iter().filter(|bar| bar[2] != 0.0);
                bars.map(|&[from, to, height]| reading([from.midpoint(to), height], &[("From", from), ("To", to)]))
                    .collect()
            }
            Mark::Boxes(boxes) => boxes
                .iter()
                .map(|&(x, [p5, p25, median, p75, p95])| Reading {
                    note: "median",
                    ..reading([x, median], &[("5%", p5), ("25%", p25), ("75%", p75), ("95%", p95)])
                })
                .collect(),
            Mark::Bubbles(rows) => rows.iter().map(|&[x, y, weight]| reading([x, y], &[("Weight", weight)])).collect(),
            Mark::Gap([upper, lower], _) => {
                vec![reading(
                    [upper[0].midpoint(lower[0]), upper[1].midpoint(lower[1])],
                    &[("Gap", upper[0] - lower[0])],
                )]
            }
            Mark::Arrow(..) => Vec::new(),
            Mark::VerticalRule(x) => vec![reading([*x, f64::NAN], &[])],
        }
    }

    fn has_dots_for(&self, line: &Layer) -> bool {
        self.layers.iter().any(|layer| layer.label == line.label && matches!(layer.mark, Mark::Dots(_)))
    }
}

impl Reading<'_> {
    /// The axis titles with this mark's values.
    fn coordinates(&self, write: fn(f64) -> String) -> impl Iterator<Item = (&str, String)> {
        let axes = [&self.panel.x, &self.panel.y].into_iter().zip(self.at).filter(|(_, value)| !value.is_nan());
        axes.map(move |(axis, value)| (axis.title.as_str(), axis.text(value, write)))
    }

    fn series(&self) -> String {
        let note = Some(self.note).filter(|note| !note.is_empty());
        note.map_or_else(|| self.layer.label.clone(), |note| format!("{} ({note})", self.layer.label))
    }

    /// A heading, and then a value on each line.
    pub fn lines(&self) -> Vec<String> {
        let named = |(name, text): (&str, String)| if name.is_empty() { text } else { format!("{name}: {text}") };
        let extras = self.extras.iter().map(|&(name, value)| (name, number(value)));
        let mut lines: Vec<String> =
            [self.series()].into_iter().chain(self.coordinates(brief).chain(extras).map(named)).collect();
        lines.dedup();
        lines
    }
}

impl Table {
    /// Adds a row of named cells, and a column for each new name.
    fn push<'a>(&mut self, cells: impl Iterator<Item = (&'a str, String)>) {
        let mut row: Vec<String> = Vec::new();
        for (name, text) in cells.filter(|(_, text)| !text.is_empty()) {
            let name = if name.is_empty() { "Name" } else { name };
            // An axis may have the name of another cell, if it is called after the user's column.
            let is_free = |&column: &usize| self.header[column] == name && row.get(column).is_none_or(String::is_empty);
            let column = (0..self.header.len()).find(is_free).unwrap_or_else(|| {
                self.header.push(name.into());
                self.header.len() - 1
            });
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
        self.rows.push(row);
    }
}

impl Chart {
    /// Every panel and strip, each with its panel's title.
    fn parts(&self) -> impl Iterator<Item = (&str, &Panel)> {
        self.panels.iter().flat_map(|panel| {
            [Some(panel), panel.strip.as_deref()].into_iter().flatten().map(|part| (panel.title.as_str(), part))
        })
    }

    /// A row for each mark, with numbers written by `write`.
    pub fn table(&self, write: fn(f64) -> String) -> Table {
        let mut table = Table { header: Vec::new(), rows: Vec::new() };
        for (title, panel) in self.parts() {
            for reading in panel.readings() {
                let names = [("Panel", title.to_string()), ("Series", reading.series())];
                let extras = reading.extras.iter().map(|&(name, value)| (name, write(value)));
                table.push(names.into_iter().chain(reading.coordinates(write)).chain(extras));
            }
            for (counts, row) in panel.counts.iter().flat_map(|counts| counts.rows.iter().map(move |row| (counts, row)))
            {
                for &[x, count] in &row.values {
                    let names = [("Panel", title.to_string()), ("Series", row.label.clone())];
                    table.push(names.into_iter().chain([(&*panel.x.title, write(x)), (&*counts.title, write(count))]));
                }
            }
        }
        let width = table.header.len();
        table.rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        table
    }

    /// What the chart shows, for someone who cannot see it.
    pub fn description(&self) -> String {
        let Some(first) = self.panels.first() else { return String::new() };
        let mut series: Vec<&str> = Vec::new();
        for layer in self.parts().flat_map(|(_, panel)| &panel.layers) {
            if !series.contains(&layer.label.as_str()) {
                series.push(&layer.label);
            }
        }
        let axes: Vec<&str> = [&first.y.title, &first.x.title]
            .into_iter()
            .map(String::as_str)
            .filter(|title| !title.is_empty())
            .collect();
        let panels = if self.panels.len() > 1 { format!(", in {} panels", self.panels.len()) } else { String::new() };
        format!("{}{panels}, for: {}. The figure's table has the values.", axes.join(" against "), series.join("; "))
    }
}

//! The heading and the legend, above the panels.

use super::pen::{Backend, Pen, Type};
use super::text::{text_width, wrapped};
use super::theme::{FILL_OPACITY, Marker, faded};
use crate::figure::chart::{Chart, Layer, Mark, Point};
use plotters_backend::text_anchor::HPos;

const SIZE: f64 = 12.5;
const SWATCH: f64 = 26.0;
const LINE_HEIGHT: f64 = 20.0;
const HEADING_LINE: f64 = 22.0;

pub struct Legend<'a> {
    heading: Vec<String>,
    entries: Vec<Entry<'a>>,
    pub bottom: f64,
}

struct Entry<'a> {
    /// One layer for each kind of mark that has this label.
    layers: Vec<&'a Layer>,
    text: String,
    at: Point,
}

impl<'a> Legend<'a> {
    pub fn new(chart: &'a Chart, width: f64, heading: Option<&str>) -> Self {
        let heading = heading.map_or(Vec::new(), |text| wrapped(text, 17.0, width, 3));
        let mut entries: Vec<Entry> = Vec::new();
        let (mut x, mut bottom) = (f64::INFINITY, HEADING_LINE * heading.len() as f64);
        bottom += if heading.is_empty() { 0.0 } else { 8.0 };
        for layer in chart.panels.iter().flat_map(|panel| &panel.layers).filter(|layer| layer.in_legend) {
            if let Some(entry) = entries.iter_mut().find(|entry| entry.layers[0].label == layer.label) {
                let kind = |layer: &Layer| std::mem::discriminant(&layer.mark);
                if entry.layers.iter().all(|known| kind(known) != kind(layer)) {
                    entry.layers.push(layer);
                }
                continue;
            }
            let text = wrapped(&layer.label, SIZE, width - SWATCH - 8.0, 1).concat();
            let room = SWATCH + 6.0 + text_width(&text, SIZE);
            if x + room > width {
                (x, bottom) = (2.0, bottom + LINE_HEIGHT);
            }
            entries.push(Entry { layers: vec![layer], text, at: [x, bottom - LINE_HEIGHT / 2.0] });
            x += room + 12.0;
        }
        Self { heading, entries, bottom }
    }

    pub fn draw(&self, pen: &mut Pen<impl Backend>) {
        let style = Type::new(SIZE, pen.theme.text(), HPos::Left);
        for (index, line) in self.heading.iter().enumerate() {
            pen.text(line, [2.0, HEADING_LINE * (index as f64 + 0.5)], Type { size: 16.0, bold: true, ..style });
        }
        for Entry { layers, text, at: [x, y] } in &self.entries {
            layers.iter().for_each(|layer| swatch(pen, layer, [*x, *y]));
            pen.text(text, [x + SWATCH + 6.0, *y], style);
        }
    }
}

fn swatch(pen: &mut Pen<impl Backend>, layer: &Layer, [x, y]: Point) {
    let look = pen.theme.look(layer.ink);
    let (across, middle) = ([[x, y], [x + SWATCH, y]], [x + SWATCH / 2.0, y]);
    match layer.mark {
        Mark::Line(_) => pen.stroke(&across, look, 2.0),
        Mark::Hairline(_) | Mark::VerticalRule(_) | Mark::Arrow(..) => pen.stroke(&across, look, 1.25),
        Mark::Dots(_) => pen.marker(middle, look.marker, 4.0, look.colour),
        Mark::Specks(_) => pen.marker(middle, Marker::Circle, 3.0, look.colour),
        Mark::Gap(..) => {
            pen.line(&[[x + 18.0, y - 7.0], [x + 18.0, y], [x + 8.0, y], [x + 8.0, y + 7.0]], look.colour, 2.0);
        }
        Mark::Bubbles(_) => pen.marker(middle, Marker::Circle, 7.5, faded(look.colour, 0.3)),
        Mark::Band(_) | Mark::Histogram(_) | Mark::Boxes(_) => {
            pen.rectangle([x, y - 6.0], [x + SWATCH, y + 6.0], faded(look.colour, FILL_OPACITY));
            match layer.mark {
                Mark::Histogram(_) => pen.stroke(&across.map(|[x, y]| [x, y - 6.0]), look, 1.25),
                Mark::Boxes(_) => pen.marker(middle, look.marker, 3.5, look.colour),
                _ => {}
            }
        }
    }
}

//! A table of counts under the x axis, such as the numbers at risk.

use super::frame::Frame;
use super::pen::{Backend, Pen, Type};
use super::text::{text_width, wrapped};
use super::ticks::TICK_SIZE;
use crate::figure::chart::Panel;
use crate::figure::format::fixed;
use plotters_backend::text_anchor::HPos;

const ROW: f64 = 17.0;

pub fn height(panel: &Panel) -> f64 {
    panel.counts.as_ref().map_or(0.0, |counts| ROW * (counts.rows.len() + 1) as f64)
}

/// The width that the rows' labels need, left of the axis.
pub fn label_room(panel: &Panel) -> f64 {
    let labels = panel.counts.iter().flat_map(|counts| &counts.rows).map(|row| text_width(&row.label, TICK_SIZE));
    labels.fold(0.0, f64::max) + half_width(panel) + 10.0
}

/// Half the width of the widest count.
fn half_width(panel: &Panel) -> f64 {
    let values = panel.counts.iter().flat_map(|counts| &counts.rows).flat_map(|row| &row.values);
    text_width(&fixed(values.map(|&[_, count]| count).fold(0.0, f64::max), 0), TICK_SIZE) / 2.0
}

pub fn draw(pen: &mut Pen<impl Backend>, frame: &Frame) {
    let Some(counts) = &frame.panel.counts else { return };
    let (top, half) = (frame.axis_bottom() + ROW / 2.0, half_width(frame.panel));
    let title = Type { bold: true, ..Type::new(TICK_SIZE, pen.theme.text(), HPos::Left) };
    pen.text(&counts.title, [frame.outer_left + 2.0, top], title);
    for (index, row) in counts.rows.iter().enumerate() {
        let (y, colour) = (top + ROW * (index + 1) as f64, pen.theme.look(row.ink).colour);
        let label = wrapped(&row.label, TICK_SIZE, frame.left - frame.outer_left - half - 8.0, 1).concat();
        pen.text(&label, [frame.outer_left + 2.0, y], Type::new(TICK_SIZE, colour, HPos::Left));
        // Every row leaves out the same columns, where there is no room for all.
        let mut written_to = f64::NEG_INFINITY;
        for &[at, count] in &row.values {
            let x = frame.place([at, f64::NAN])[0];
            if (frame.left - 1.0..=frame.right + 1.0).contains(&x) && x - half > written_to {
                let text = fixed(count, 0);
                let x = x.min(frame.right + 13.0 - text_width(&text, TICK_SIZE) / 2.0);
                pen.text(&text, [x, y], Type::new(TICK_SIZE, colour, HPos::Center));
                written_to = frame.place([at, f64::NAN])[0] + half + 6.0;
            }
        }
    }
}

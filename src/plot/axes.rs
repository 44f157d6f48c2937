//! Grid lines, ticks and titles.

use super::frame::Frame;
use super::pen::{Backend, Pen, Type};
use super::text::{fitted, text_width};
use super::ticks::{TICK_LINE, TICK_SIZE, ticks};
use plotters_backend::text_anchor::HPos;

const TITLE_SIZE: f64 = 13.0;

pub fn draw(pen: &mut Pen<impl Backend>, frame: &Frame) {
    let Frame { panel, left, right, top, bottom, .. } = *frame;
    let theme = pen.theme;
    let tick = |align| Type::new(TICK_SIZE, theme.faint_text(), align);
    // Half a pixel in, a line of width 1 covers whole pixels.
    let crisp = |position: f64| position.floor() + 0.5;

    let y_ticks = ticks(&panel.y, (((bottom - top) / 38.0) as usize).max(4));
    for (value, text) in y_ticks.into_iter().filter(|_| bottom - top > 90.0 || panel.y.has_bands()) {
        let y = crisp(frame.place([f64::NAN, value])[1]);
        pen.line(&[[left, y], [right, y]], theme.grid(), 1.0);
        if frame.has_y_ticks {
            let lines = frame.y_label(&text);
            let first = y - TICK_LINE * (lines.len() - 1) as f64 / 2.0;
            write_lines(pen, &lines, [left - 7.0, first], tick(HPos::Right));
        }
    }
    let mut written_to = f64::NEG_INFINITY;
    // Counts stand under the ticks, so there are no more ticks than counts.
    let counted = panel.counts.as_ref().and_then(|counts| counts.rows.first()).map(|row| row.values.len());
    for (value, text) in ticks(&panel.x, counted.unwrap_or((((right - left) / 40.0) as usize).max(3))) {
        let x = crisp(frame.place([value, f64::NAN])[0]);
        if !panel.x.has_bands() {
            pen.line(&[[x, top], [x, bottom]], theme.grid(), 1.0);
        }
        let lines = frame.x_label(&text);
        let half = lines.iter().map(|line| text_width(line, TICK_SIZE)).fold(0.0, f64::max) / 2.0;
        // Labels at the ends move inwards, clear of the next panel's.
        let x = x.min(right + 6.0 - half).max(left - if frame.has_y_ticks { 30.0 } else { 4.0 } + half);
        if frame.has_x_ticks && x - half > written_to {
            write_lines(pen, &lines, [x, bottom + 13.0], tick(HPos::Center));
            written_to = x + half + if panel.x.has_bands() { 2.0 } else { 7.0 };
        }
    }
    pen.line(&[[left, crisp(bottom)], [right, crisp(bottom)]], theme.faint_text(), 1.0);
    draw_titles(pen, frame);
}

fn write_lines(pen: &mut Pen<impl Backend>, lines: &[String], [x, y]: [f64; 2], style: Type) {
    for (index, line) in lines.iter().enumerate() {
        pen.text(line, [x, y + TICK_LINE * index as f64], style);
    }
}

fn draw_titles(pen: &mut Pen<impl Backend>, frame: &Frame) {
    let Frame { panel, left, right, top, bottom, outer_left, .. } = *frame;
    let size = if frame.is_small() { TICK_SIZE } else { TITLE_SIZE };
    let title = Type::new(size, pen.theme.text(), HPos::Center);
    // A title shrinks a little before it is cut.
    let mut write = |text: &str, at, room: f64, style: Type| {
        let size = (size * room / text_width(text, size)).clamp(10.0, size);
        pen.text(&fitted(text, size, room + 1.0), at, Type { size, ..style });
    };
    if frame.has_x_title {
        let room = (right - outer_left + 10.0).max(right - left + 24.0);
        let half = text_width(&panel.x.title, size).min(room) / 2.0;
        write(&panel.x.title, [left.midpoint(right).min(right + 12.0 - half), frame.axis_bottom() - 9.0], room, title);
    }
    if frame.has_y_title {
        write(
            &panel.y.title,
            [outer_left + 9.0, top.midpoint(bottom)],
            bottom - top + 26.0,
            Type { turned: true, ..title },
        );
    }
    if !panel.title.is_empty() {
        write(&panel.title, [left, top - 13.0], right - left, Type { bold: true, align: HPos::Left, ..title });
    }
}

//! Where the legend and each panel go, for a given width.

use super::counts;
use super::frame::{Frame, TITLE_ROOM};
use super::legend::Legend;
use super::text::text_width;
use super::ticks::{TICK_LINE, TICK_SIZE, ticks};
use crate::figure::chart::{Chart, Panel};

const RIGHT_MARGIN: f64 = 14.0;
const STRIP_GAP: f64 = 12.0;
/// The greatest height of a panel above a strip, and the strip's height as a share of it.
const STRIPPED_HEIGHT: f64 = 270.0;
const STRIP_SHARE: f64 = 0.24;

pub struct Layout<'a> {
    pub width: f64,
    pub height: f64,
    pub legend: Legend<'a>,
    pub frames: Vec<Frame<'a>>,
}

impl<'a> Layout<'a> {
    pub fn new(chart: &'a Chart, width: f64, heading: Option<&'a str>) -> Self {
        let legend = Legend::new(chart, width, heading);
        let mut y = legend.bottom;
        let panels = &chart.panels;
        let most_columns = ((width / chart.min_panel_width) as usize).min(panels.len()).max(1);
        // As many rows as the widest grid needs, filled evenly.
        let columns = panels.len().div_ceil(panels.len().div_ceil(most_columns).max(1)).max(1);
        let shares_y = panels.windows(2).all(|pair| pair[0].y == pair[1].y);
        let shares_x = panels.windows(2).all(|pair| pair[0].x.title == pair[1].x.title);
        let label_room = panels.iter().map(|panel| label_room(panel, width)).fold(0.0, f64::max);
        let labelled_columns = if shares_y { 1 } else { columns };
        let gap = if columns > 1 { RIGHT_MARGIN + 6.0 } else { RIGHT_MARGIN };
        let panel_width = ((width - label_room * labelled_columns as f64) / columns as f64 - gap).floor();

        let mut frames = Vec::new();
        for (row_index, row) in panels.chunks(columns).enumerate() {
            let top = y + if row.iter().any(|panel| !panel.title.is_empty()) { TITLE_ROOM + 4.0 } else { 10.0 };
            let mut x = 0.0;
            for (column, panel) in row.iter().enumerate() {
                let has_y_labels = column < labelled_columns;
                let left = x + if has_y_labels { label_room } else { 0.0 };
                let is_lowest = (row_index + 1) * columns >= panels.len();
                let mut frame = Frame {
                    panel,
                    left,
                    right: left + panel_width,
                    top,
                    bottom: top,
                    outer_left: x,
                    has_x_ticks: true,
                    has_y_ticks: has_y_labels,
                    has_x_title: is_lowest || !shares_x,
                    has_y_title: has_y_labels,
                };
                let heights = row.iter().map(|panel| {
                    panel_height(&Frame { panel, left: label_room, outer_left: 0.0, ..frame }, panel_width, width)
                });
                let height = heights.fold(0.0, f64::max);
                frame.bottom += height;
                if let Some(strip) = &panel.strip {
                    frames.push(Frame { has_x_ticks: false, has_x_title: false, ..frame });
                    let top = frame.bottom + STRIP_GAP;
                    frame = Frame {
                        panel: strip,
                        top,
                        bottom: top + (height * STRIP_SHARE).round(),
                        has_y_ticks: false,
                        ..frame
                    };
                }
                frames.push(frame);
                x = frame.right + gap;
                y = y.max(frame.axis_bottom() + counts::height(frame.panel));
            }
        }
        Self { width, height: (y + 2.0).ceil(), legend, frames }
    }
}

/// The width of the y axis's title and ticks. For numbers it is the same for all short ones, so that panels hold still.
fn label_room(panel: &Panel, chart_width: f64) -> f64 {
    let widest = ticks(&panel.y, 5).iter().map(|(_, text)| text_width(text, TICK_SIZE)).fold(27.0, f64::max);
    let title_room = if panel.y.title.is_empty() { 0.0 } else { TITLE_ROOM };
    let most = (0.42 * chart_width).min(260.0);
    let counts_room = counts::label_room(panel.strip.as_deref().unwrap_or(panel)).min(0.7 * most);
    (title_room + widest.min(most) + 9.0).max(counts_room).ceil()
}

fn panel_height(frame: &Frame, width: f64, chart_width: f64) -> f64 {
    let panel = frame.panel;
    let rows = panel.y.to - panel.y.from;
    let lines = panel.y.names().iter().map(|name| frame.y_label(name).len()).max();
    let least_row = lines.map(|lines| 7.0 + TICK_LINE * lines as f64);
    if panel.is_tall {
        let above = (0.8 * (chart_width - 72.0)).clamp(190.0, STRIPPED_HEIGHT).round();
        return (above + STRIP_GAP + (above * STRIP_SHARE).round()).max(least_row.map_or(0.0, |row| rows * row));
    }
    if let Some(least) = least_row {
        // On a phone, a few rows leave room for the control that moves them.
        return rows * (270.0 / rows).clamp(least, if width < 330.0 { 46.0 } else { 74.0 }).floor();
    }
    let (aspect, most) = if panel.strip.is_some() { (0.8, STRIPPED_HEIGHT) } else { (0.72, 330.0) };
    (width * aspect).clamp(if width < 200.0 { 120.0 } else { 190.0 }, most).round()
}

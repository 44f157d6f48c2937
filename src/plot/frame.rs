//! A panel's place in the image, and the way from values to pixels.

use super::text::{text_width, wrapped};
use super::ticks::{TICK_LINE, TICK_SIZE};
use crate::figure::chart::{Panel, Point};

pub const TITLE_ROOM: f64 = 22.0;

/// A panel's plotting area, and the labels to write around it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub panel: &'a Panel,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    /// Where the panel's room for labels begins.
    pub outer_left: f64,
    pub has_x_ticks: bool,
    pub has_y_ticks: bool,
    pub has_x_title: bool,
    pub has_y_title: bool,
}

impl Frame<'_> {
    /// A missing coordinate goes to the middle.
    pub fn place(&self, [x, y]: Point) -> Point {
        let across = if x.is_nan() { 0.5 } else { self.panel.x.share(x) };
        let up = if y.is_nan() { 0.5 } else { self.panel.y.share(y) };
        let down = if self.panel.y.has_bands() { up } else { 1.0 - up };
        [self.left + across * (self.right - self.left), self.top + down * (self.bottom - self.top)]
    }

    pub fn clamp(&self, [x, y]: Point) -> Point {
        [x.max(self.left).min(self.right), y.max(self.top).min(self.bottom)]
    }

    /// `None` for a point within the frame, and otherwise the axis by which it leaves, with the way out.
    pub fn exit(&self, at: Point) -> Option<(usize, Point)> {
        let edge = self.clamp(at);
        let axis = (0..2).find(|&axis| (at[axis] - edge[axis]).abs() >= 0.5)?;
        let mut direction = [0.0; 2];
        direction[axis] = (at[axis] - edge[axis]).signum();
        Some((axis, direction))
    }

    /// The part of a segment within the frame.
    pub fn clip(&self, from: Point, to: Point) -> Option<[Point; 2]> {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (axis, [low, high]) in [[self.left, self.right], [self.top, self.bottom]].into_iter().enumerate() {
            let crossings = [low - 0.01, high + 0.01].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
            enters = enters.max(crossings[0].min(crossings[1]));
            leaves = leaves.min(crossings[0].max(crossings[1]));
        }
        let along = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        (enters <= leaves).then(|| [along(enters), along(leaves)])
    }

    /// A tick's label on the y axis, in lines.
    pub fn y_label(&self, text: &str) -> Vec<String> {
        let title_room = if self.panel.y.title.is_empty() { 0.0 } else { TITLE_ROOM };
        let room = self.left - self.outer_left - title_room - 8.0;
        wrapped(text, TICK_SIZE, room, if self.panel.y.has_bands() { 3 } else { 1 })
    }

    /// A tick's label on the x axis, in lines. Only names of several words are broken.
    pub fn x_label(&self, text: &str) -> Vec<String> {
        let band = (self.right - self.left) / (self.panel.x.to - self.panel.x.from);
        let word = text.split(' ').map(|word| text_width(word, TICK_SIZE)).fold(0.0, f64::max);
        wrapped(text, TICK_SIZE, if self.panel.x.has_bands() { (band - 4.0).max(word.min(90.0)) } else { 120.0 }, 3)
    }

    /// The height of the x axis's labels.
    pub fn x_label_room(&self) -> f64 {
        let lines = self.panel.x.names().iter().map(|name| self.x_label(name).len()).max().unwrap_or(1);
        9.0 + TICK_LINE * lines as f64
    }

    /// Where the x axis's labels and title end.
    pub fn axis_bottom(&self) -> f64 {
        self.bottom + self.x_label_room() + if self.has_x_title { TITLE_ROOM } else { 0.0 }
    }

    pub fn is_small(&self) -> bool {
        self.right - self.left < 220.0
    }
}

pub fn distance([x0, y0]: Point, [x1, y1]: Point) -> f64 {
    ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)).sqrt()
}

//! Words beside marks, placed so that they cover nothing.

use super::frame::Frame;
use super::pen::{Backend, Pen, Type};
use super::text::text_width;
use super::theme::faded;
use crate::figure::chart::Point;
use plotters::style::RGBAColor;
use plotters_backend::text_anchor::HPos;

const SIZE: f64 = 12.5;
/// Ways from a point to its label, the best first.
const WAYS: [Point; 8] =
    [[0.0, -1.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]];
/// The gaps to try between a point and its label. Beyond the first, a line joins them.
const GAPS: [f64; 4] = [9.0, 22.0, 38.0, 54.0];

#[derive(Default)]
pub struct Labels {
    wanted: Vec<(String, Point, RGBAColor)>,
    /// Boxes that a label must not cover, as centre and half size.
    taken: Vec<[Point; 2]>,
}

impl Labels {
    pub fn add(&mut self, text: String, at: Point, colour: RGBAColor) {
        self.wanted.extend((!text.is_empty()).then_some((text, at, colour)));
    }

    /// Keeps labels off the box that has these corners, and off this much around it.
    pub fn avoid(&mut self, from: Point, to: Point, margin: f64) {
        let centre = [0, 1].map(|axis| from[axis].midpoint(to[axis]));
        self.taken.push([centre, [0, 1].map(|axis| (to[axis] - from[axis]).abs() / 2.0 + margin)]);
    }

    /// Each label takes the first free spot around its point. One with no room is left to the tooltip.
    pub fn write(mut self, pen: &mut Pen<impl Backend>, frame: &Frame) {
        for &(ref text, at, colour) in &self.wanted {
            let half = [text_width(text, SIZE) / 2.0, 7.0];
            let spot = |gap: f64, way: Point| {
                let [x, y] = [0, 1].map(|axis| at[axis] + way[axis] * (half[axis] + gap));
                // At an edge, a label above or below its point slides inwards.
                let slid = x.min(frame.right + 10.0 - half[0]).max(frame.left + 1.0 + half[0]);
                (gap, [if way[0] == 0.0 { slid } else { x }, y])
            };
            let is_free = |(_, centre): &(f64, Point)| {
                let overlaps = |[other, size]: &[Point; 2]| {
                    (0..2).all(|axis| (centre[axis] - other[axis]).abs() < half[axis] + size[axis])
                };
                // Hard by another labelled point, it would seem to be that one's.
                let crowds =
                    |(_, other, _): &(String, Point, RGBAColor)| *other != at && overlaps(&[*other, [12.0, 6.0]]);
                let is_within = centre[0] - half[0] >= frame.left && centre[0] - frame.right <= 10.5 - half[0];
                is_within
                    && (frame.top..frame.bottom - 6.0).contains(&centre[1])
                    && !self.taken.iter().any(overlaps)
                    && !self.wanted.iter().any(crowds)
            };
            let mut spots = GAPS.into_iter().flat_map(|gap| WAYS.map(|way| spot(gap, way)));
            let Some((gap, centre)) = spots.find(is_free) else { continue };
            let [from, to] = [-1.0, 1.0].map(|side| [0, 1].map(|axis| centre[axis] + side * half[axis]));
            if gap > GAPS[0] {
                pen.line(&[at, [0, 1].map(|axis| at[axis].clamp(from[axis], to[axis]))], faded(colour, 0.6), 0.75);
            }
            self.taken.push([centre, [half[0] + 2.0, half[1]]]);
            pen.rectangle(from, to, faded(pen.theme.paper(), 0.8));
            pen.text(text, centre, Type { bold: true, ..Type::new(SIZE, colour, HPos::Center) });
        }
    }
}

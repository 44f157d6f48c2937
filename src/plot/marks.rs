//! The marks within a panel. Lines are clipped to it. A point, an interval or a whisker that leaves it ends in an arrow.

use super::frame::{Frame, distance};
use super::labels::Labels;
use super::pen::{Backend, Pen, Type};
use super::theme::{FILL_OPACITY, Look, faded};
use crate::figure::chart::{Dot, Layer, Mark, Point};
use crate::figure::format::{count, number};
use plotters_backend::text_anchor::HPos;

struct Painter<'p, 'b, B> {
    pen: &'p mut Pen<'b, B>,
    frame: &'p Frame<'p>,
    labels: Labels,
}

pub fn draw(pen: &mut Pen<impl Backend>, frame: &Frame) {
    let mut painter = Painter { pen, frame, labels: Labels::default() };
    frame.panel.layers.iter().for_each(|layer| painter.layer(layer));
    painter.labels.write(pen, frame);
}

impl<B: Backend> Painter<'_, '_, B> {
    fn layer(&mut self, layer: &Layer) {
        let (frame, look) = (self.frame, self.pen.theme.look(layer.ink));
        let y = &frame.panel.y;
        let inside = |point: Point| frame.clamp(frame.place(point));
        match &layer.mark {
            Mark::Line(points) => self.path(points, look, if frame.is_small() { 1.5 } else { 2.0 }),
            Mark::Hairline(points) => self.path(points, look, 1.0),
            Mark::VerticalRule(at) => self.path(&[[*at, y.from], [*at, y.to]], look, 1.25),
            Mark::Dots(dots) => dots.iter().for_each(|dot| self.dot(dot, look)),
            Mark::Specks(points) => self.specks(points, look),
            Mark::Band(rows) => {
                let (lows, highs) = (rows.iter().map(|row| [row[0], row[1]]), rows.iter().map(|row| [row[0], row[2]]));
                self.pen.polygon(
                    &lows.chain(highs.rev()).map(inside).collect::<Vec<_>>(),
                    faded(look.colour, FILL_OPACITY),
                );
            }
            Mark::Histogram(bars) => {
                let is_filled = |bar: &[f64; 3]| bar[2] > 0.0;
                for run in bars.split(|bar| !is_filled(bar)).filter(|run| !run.is_empty()) {
                    let tops = run.iter().flat_map(|&[from, to, height]| [[from, height], [to, height]]);
                    let feet = [[run[0][0], y.from], [run[run.len() - 1][1], y.from]];
                    let outline: Vec<Point> = [feet[0]].into_iter().chain(tops).chain([feet[1]]).map(inside).collect();
                    self.pen.polygon(&outline, faded(look.colour, FILL_OPACITY));
                    self.pen.stroke(&outline, look, 1.25);
                }
            }
            Mark::Boxes(boxes) => boxes.iter().for_each(|&(x, percentiles)| self.boxplot(x, percentiles, look)),
            Mark::Bubbles(rows) => self.bubbles(rows, look),
            Mark::Gap(means, size) => self.gap(*means, size, look),
            Mark::Arrow(from, to) => self.arrow(*from, *to, look),
        }
    }

    fn path(&mut self, points: &[Point], look: Look, width: f64) {
        let mut run: Vec<Point> = Vec::new();
        let placed: Vec<Point> = points.iter().map(|&point| self.frame.place(point)).collect();
        for [from, to] in placed.windows(2).filter_map(|pair| self.frame.clip(pair[0], pair[1])) {
            if run.last().is_none_or(|&last| distance(last, from) > 0.01) {
                if !run.is_empty() {
                    self.pen.stroke(&run, look, width);
                }
                run = vec![from];
            }
            run.push(to);
        }
        if !run.is_empty() {
            self.pen.stroke(&run, look, width);
        }
    }

    /// Those off the scale are counted, at the edge by which most of them leave.
    fn specks(&mut self, points: &[Point], look: Look) {
        let frame = self.frame;
        let (inside, outside): (Vec<Point>, Vec<Point>) =
            points.iter().map(|&point| frame.place(point)).partition(|&at| frame.exit(at).is_none());
        self.pen.specks(&inside, faded(look.colour, 0.5));
        if !outside.is_empty() {
            let above = outside.iter().filter(|at| at[1] < frame.top.midpoint(frame.bottom)).count();
            let y = if 2 * above >= outside.len() { frame.top } else { frame.bottom };
            let text = format!("{} off the scale", count(outside.len()));
            self.labels.add(text, [frame.left.midpoint(frame.right), y], look.colour);
        }
    }

    /// A solid line between two points, with an arrow at an end that is off the scale.
    fn reach(&mut self, ends: [Point; 2], look: Look, width: f64) {
        let (frame, placed) = (self.frame, ends.map(|end| self.frame.place(end)));
        let Some([from, to]) = frame.clip(placed[0], placed[1]) else { return };
        self.pen.line(&[from, to], look.colour, width);
        for (at, (_, direction)) in placed.into_iter().filter_map(|end| Some((frame.clamp(end), frame.exit(end)?))) {
            let tip = [0, 1].map(|axis| at[axis] + 3.0 * direction[axis]);
            self.pen.arrowhead(tip, direction, 6.0 + 2.0 * width, look.colour);
        }
        self.labels.avoid(from, to, 1.0);
    }

    fn dot(&mut self, dot: &Dot, look: Look) {
        let [x, y] = dot.at;
        if let Some(ends) = dot.interval {
            let ends = ends.map(|end| if self.frame.panel.y.has_bands() { [end, y] } else { [x, end] });
            self.reach(ends, look, 2.0);
        }
        let radius = match () {
            _ if self.frame.panel.y.has_bands() && !dot.label.is_empty() => 5.5,
            _ if self.frame.panel.y.has_bands() => 4.0,
            _ if self.frame.is_small() => 2.75,
            _ => 4.0,
        };
        self.point(dot.at, look, radius, &dot.label);
    }

    fn point(&mut self, values: Point, look: Look, radius: f64, label: &str) {
        let wanted = self.frame.place(values);
        let at = self.frame.clamp(wanted);
        let mut label = label.to_string();
        if let Some((axis, direction)) = self.frame.exit(wanted) {
            self.pen.arrowhead(at, direction, 11.0, look.colour);
            self.labels.avoid(at, [0, 1].map(|axis| at[axis] - 11.0 * direction[axis]), 6.0);
            let value = [&self.frame.panel.x, &self.frame.panel.y][axis].text(values[axis], number);
            // Beside a named row, a dot's label is its value already.
            label =
                if label.is_empty() || self.frame.panel.y.has_bands() { value } else { format!("{label}: {value}") };
        } else {
            self.pen.marker(at, look.marker, radius, look.colour);
            self.labels.avoid(at, at, radius);
        }
        self.labels.add(label, at, look.colour);
    }

    fn boxplot(&mut self, x: f64, percentiles: [f64; 5], look: Look) {
        let frame = self.frame;
        let [lowest, lower, _, upper, _] = percentiles.map(|y| frame.clamp(frame.place([x, y])));
        let half = ((frame.place([x + 0.16, 0.0])[0] - lowest[0]).abs()).min(11.0);
        self.reach([[x, percentiles[0]], [x, percentiles[4]]], look, 1.0);
        self.pen.rectangle([upper[0] - half, upper[1]], [lower[0] + half, lower[1]], faded(look.colour, 0.35));
        self.point([x, percentiles[2]], look, half.clamp(2.0, 3.5), "");
    }

    /// Bubbles grow with their band, and none outgrows it.
    fn bubbles(&mut self, rows: &[[f64; 3]], look: Look) {
        let frame = self.frame;
        let band = (frame.bottom - frame.top) / (frame.panel.y.to - frame.panel.y.from);
        let unit = (band / 26.0).max(2.1);
        let disc = |&[x, y, weight]: &[f64; 3]| {
            (frame.clamp(frame.place([x, y])), (unit * weight.max(0.0).sqrt()).min(band / 2.0))
        };
        self.pen.discs(rows.iter().map(disc), faded(look.colour, 0.3));
    }

    fn gap(&mut self, means: [Point; 2], size: &str, look: Look) {
        let [[x0, y0], [x1, y1]] = means.map(|mean| self.frame.clamp(self.frame.place(mean)));
        let (middle, reach) = (y0.midpoint(y1), 0.9 * (y1 - y0));
        self.pen.line(&[[x0, middle - reach], [x0, middle], [x1, middle], [x1, middle + reach]], look.colour, 2.5);
        let text = Type { bold: true, ..Type::new(12.5, look.colour, HPos::Right) };
        self.pen.text(&format!("gap {size}"), [self.frame.left - 7.0, middle + 15.0], text);
    }

    fn arrow(&mut self, from: Point, to: Point, look: Look) {
        let [start, end] = [from, to].map(|point| self.frame.clamp(self.frame.place(point)));
        let length = distance(start, end);
        let along = |pixels: f64| [0, 1].map(|axis| start[axis] + pixels / length * (end[axis] - start[axis]));
        self.pen.line(&[start, end], faded(look.colour, 0.7), 1.0);
        if length > 24.0 {
            let direction = [0, 1].map(|axis| (end[axis] - start[axis]) / length);
            self.pen.arrowhead(along(22.0), direction, 7.0, look.colour);
        }
        for point in (1..(length / 6.0) as usize).map(|step| along(6.0 * step as f64)) {
            self.labels.avoid(point, point, 0.0);
        }
    }
}

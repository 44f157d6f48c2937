//! Drawing in CSS pixels on a plotters backend.
//!
//! plotters' charts measure text through the DOM, which workers and Node lack, so layout is ours and the backend is
//! used directly.

use super::theme::{Look, Marker, Theme};
use crate::figure::chart::Point;
use plotters::element::{DashedPathElement, Drawable};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform, RGBAColor, TextStyle};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendCoord, DrawingBackend};

/// Backends take whole coordinates. Working in fractions of a pixel keeps curves smooth.
pub const SUBPIXELS: f64 = 8.0;
const FONT: &str = "system-ui, -apple-system, Segoe UI, Roboto, Helvetica, Arial, sans-serif";

/// A plotters backend, with its quirks.
pub trait Backend {
    type Plotters: DrawingBackend;
    const FONT_FACTOR: f64 = 1.0;

    fn plotters(&mut self) -> &mut Self::Plotters;

    /// Many discs of one colour, each a centre and a radius.
    fn discs(&mut self, discs: &[(BackendCoord, u32)], colour: RGBAColor) {
        for &(centre, radius) in discs {
            self.plotters().draw_circle(centre, radius, &colour, true).ok();
        }
    }

    /// Discs so small that their shape cannot be seen.
    fn specks(&mut self, centres: &[BackendCoord], radius: u32, colour: RGBAColor) {
        self.discs(&centres.iter().map(|&centre| (centre, radius)).collect::<Vec<_>>(), colour);
    }
}

/// A backend can only fail for want of a drawing surface, and then there is nothing to do, so errors are dropped.
pub struct Pen<'a, B> {
    backend: &'a mut B,
    pub theme: Theme,
    /// The room left of and above everything.
    pub margin: f64,
}

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub colour: RGBAColor,
    pub align: HPos,
    pub bold: bool,
    /// Reading upwards.
    pub turned: bool,
}

impl Type {
    pub fn new(size: f64, colour: RGBAColor, align: HPos) -> Self {
        Self { size, colour, align, bold: false, turned: false }
    }
}

fn units(length: f64) -> u32 {
    (length * SUBPIXELS).round() as u32
}

impl<'a, B: Backend> Pen<'a, B> {
    pub fn new(backend: &'a mut B, theme: Theme) -> Self {
        Self { backend, theme, margin: 0.0 }
    }

    fn coordinate(&self, point: Point) -> BackendCoord {
        point.map(|length| ((length + self.margin) * SUBPIXELS).round() as i32).into()
    }

    fn coordinates(&self, points: &[Point]) -> Vec<BackendCoord> {
        points.iter().map(|&point| self.coordinate(point)).collect()
    }

    pub fn line(&mut self, points: &[Point], colour: RGBAColor, width: f64) {
        let points = self.coordinates(points);
        self.backend.plotters().draw_path(points, &colour.stroke_width(units(width))).ok();
    }

    pub fn stroke(&mut self, points: &[Point], look: Look, width: f64) {
        let Some([dash, gap]) = look.dash else { return self.line(points, look.colour, width) };
        let style = look.colour.stroke_width(units(width));
        let points = self.coordinates(points);
        let dashes = DashedPathElement::new(points.clone(), units(dash), units(gap), style);
        dashes.draw(points.into_iter(), self.backend.plotters(), (1, 1)).ok();
    }

    pub fn polygon(&mut self, points: &[Point], colour: RGBAColor) {
        let points = self.coordinates(points);
        self.backend.plotters().fill_polygon(points, &colour).ok();
    }

    pub fn rectangle(&mut self, top_left: Point, bottom_right: Point, colour: RGBAColor) {
        let [from, to] = [top_left, bottom_right].map(|corner| self.coordinate(corner));
        self.backend.plotters().draw_rect(from, to, &colour, true).ok();
    }

    pub fn discs(&mut self, discs: impl Iterator<Item = (Point, f64)>, colour: RGBAColor) {
        let discs: Vec<_> = discs.map(|(centre, radius)| (self.coordinate(centre), units(radius))).collect();
        self.backend.discs(&discs, colour);
    }

    pub fn specks(&mut self, centres: &[Point], colour: RGBAColor) {
        self.backend.specks(&self.coordinates(centres), units(1.5), colour);
    }

    pub fn marker(&mut self, [x, y]: Point, marker: Marker, radius: f64, colour: RGBAColor) {
        let mut corners = |corners: &[Point]| {
            self.polygon(
                &corners.iter().map(|[dx, dy]| [x + dx * radius, y + dy * radius]).collect::<Vec<_>>(),
                colour,
            );
        };
        match marker {
            Marker::Square => corners(&[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]]),
            Marker::Diamond => corners(&[[0.0, -1.3], [1.3, 0.0], [0.0, 1.3], [-1.3, 0.0]]),
            Marker::Triangle => corners(&[[0.0, -1.25], [1.15, 0.85], [-1.15, 0.85]]),
            Marker::Wedge => corners(&[[0.0, 1.25], [1.15, -0.85], [-1.15, -0.85]]),
            Marker::Plus | Marker::Cross => {
                let arms = if marker == Marker::Plus { [[1.3, 0.0], [0.0, 1.3]] } else { [[1.0, 1.0], [1.0, -1.0]] };
                for [dx, dy] in arms {
                    self.line(&[-radius, radius].map(|reach| [x + dx * reach, y + dy * reach]), colour, 0.6 * radius);
                }
            }
            Marker::Circle | Marker::Ring => {
                let centre = self.coordinate([x, y]);
                self.backend.plotters().draw_circle(centre, units(radius), &colour, true).ok();
            }
        }
        if marker == Marker::Ring {
            self.marker([x, y], Marker::Circle, radius - 1.5, self.theme.paper());
        }
    }

    /// `direction` has length 1.
    pub fn arrowhead(&mut self, [x, y]: Point, [dx, dy]: Point, size: f64, colour: RGBAColor) {
        let corner = |side: f64| [x - size * (dx + side * dy), y - size * (dy - side * dx)];
        self.polygon(&[[x, y], corner(0.5), corner(-0.5)], colour);
    }

    /// `at` is level with the middle of the letters.
    pub fn text(&mut self, text: &str, at: Point, style: Type) {
        let weight = if style.bold { FontStyle::Bold } else { FontStyle::Normal };
        let turn = if style.turned { FontTransform::Rotate270 } else { FontTransform::None };
        let font =
            FontDesc::new(FontFamily::Name(FONT), style.size * SUBPIXELS * B::FONT_FACTOR, weight).transform(turn);
        let style =
            TextStyle { font, color: style.colour.to_backend_color(), pos: Pos::new(style.align, VPos::Center) };
        let at = self.coordinate(at);
        self.backend.plotters().draw_text(text, &style, at).ok();
    }
}

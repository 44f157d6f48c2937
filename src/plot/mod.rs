//! The one renderer. It draws a chart on any plotters backend, and so on a canvas or as SVG.

mod axes;
mod counts;
mod frame;
mod labels;
mod layout;
mod legend;
mod marks;
mod pen;
mod text;
mod theme;
mod ticks;

pub use pen::{Backend, SUBPIXELS};
pub use theme::Theme;

use crate::figure::chart::{Chart, Point};
use layout::Layout;
use pen::Pen;
use plotters::backend::SVGBackend;
use serde::Serialize;

/// Around an image that leaves the page.
const MARGIN: f64 = 20.0;

/// A chart laid out for a width. Sizes are in CSS pixels.
pub struct Plot<'a> {
    layout: Layout<'a>,
    margin: f64,
}

/// A mark that can be pointed at.
#[derive(Serialize)]
pub struct Target {
    pub at: Point,
    pub lines: Vec<String>,
}

impl<'a> Plot<'a> {
    /// A `heading` is for an image that leaves the page. It is drawn above the chart, and there is a margin around both.
    pub fn new(chart: &'a Chart, width: f64, heading: Option<&'a str>) -> Self {
        let margin = if heading.is_some() { MARGIN } else { 0.0 };
        Self { layout: Layout::new(chart, width.clamp(200.0, 4000.0).floor() - 2.0 * margin, heading), margin }
    }

    pub fn size(&self) -> [f64; 2] {
        [self.layout.width, self.layout.height].map(|length| length + 2.0 * self.margin)
    }

    /// The backend's unit is 1 / [`SUBPIXELS`] of a CSS pixel.
    pub fn draw(&self, backend: &mut impl Backend, theme: Theme) {
        let mut pen = Pen::new(backend, theme);
        pen.rectangle([0.0, 0.0], self.size(), theme.paper());
        pen.margin = self.margin;
        self.layout.legend.draw(&mut pen);
        for frame in &self.layout.frames {
            axes::draw(&mut pen, frame);
            counts::draw(&mut pen, frame);
            marks::draw(&mut pen, frame);
        }
    }

    /// A standalone SVG element. `label` names it for screen readers.
    pub fn svg(&self, theme: Theme, label: &str) -> String {
        let [width, height] = self.size();
        let units = ((width * SUBPIXELS) as u32, (height * SUBPIXELS) as u32);
        let mut drawing = String::new();
        self.draw(&mut SVGBackend::with_string(&mut drawing, units), theme);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
             role=\"img\" stroke-linejoin=\"round\"><title>{}</title>\n{drawing}</svg>\n",
            units.0,
            units.1,
            html_escape::encode_text(label)
        )
    }

    pub fn targets(&self) -> Vec<Target> {
        let frames = self.layout.frames.iter();
        let targets = frames.flat_map(|frame| {
            let readings = frame.panel.readings().into_iter();
            readings.map(|reading| Target { at: frame.clamp(frame.place(reading.at)), lines: reading.lines() })
        });
        targets.collect()
    }
}

impl Backend for SVGBackend<'_> {
    type Plotters = Self;
    // The SVG backend divides font sizes by this.
    const FONT_FACTOR: f64 = 1.24;

    fn plotters(&mut self) -> &mut Self {
        self
    }
}

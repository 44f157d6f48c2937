//! A figure as plain data: marks, scales and labels.

pub use super::axis::{Axis, Scale};
use serde::{Deserialize, Serialize};

pub type Point = [f64; 2];

/// Panels in a grid that reflows with the width.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chart {
    pub panels: Vec<Panel>,
    pub min_panel_width: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub layers: Vec<Layer>,
    /// A low panel underneath, on the same x axis.
    pub strip: Option<Box<Panel>>,
    pub counts: Option<Counts>,
    /// Whether it grows as tall as a panel with a strip, to stand beside one.
    pub is_tall: bool,
}

/// A table under the x axis, such as the numbers at risk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counts {
    pub title: String,
    pub rows: Vec<CountRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CountRow {
    pub label: String,
    pub ink: Ink,
    /// `[x, count]`, in rising x.
    pub values: Vec<Point>,
}

/// Layers with the same label share an entry in the legend.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub label: String,
    pub ink: Ink,
    pub mark: Mark,
    pub in_legend: bool,
}

/// What a mark stands for. Each has one colour, marker and dash everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ink {
    Truth,
    Raw,
    Calibrated,
    /// Other calibrations, beside the recommended one.
    Linear,
    Stepped,
    Treated,
    Control,
    Guide,
    /// One of several unordered things, such as arms. Eight differ in colour and marker, and 0 and 1 have those of
    /// `Control` and `Treated`.
    Nominal(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Mark {
    Line(Vec<Point>),
    /// A thin line that supports another mark.
    Hairline(Vec<Point>),
    Dots(Vec<Dot>),
    /// A scatter plot's many points.
    Specks(Vec<Point>),
    /// `[x, low, high]`.
    Band(Vec<[f64; 3]>),
    /// Adjacent bars: `[from, to, height]`.
    Histogram(Vec<[f64; 3]>),
    /// An x, and the 5th, 25th, 50th, 75th and 95th percentiles there.
    Boxes(Vec<(f64, [f64; 5])>),
    /// `[x, y, weight]`: a disc with an area in proportion to the weight. They are made for a y axis with bands.
    Bubbles(Vec<[f64; 3]>),
    /// Two means in lanes of one band, joined by a step, with the size of their gap written under the band's name.
    Gap([Point; 2], String),
    /// From one mark to another, which give the values.
    Arrow(Point, Point),
    VerticalRule(f64),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dot {
    pub at: Point,
    /// Along x where y has bands, and otherwise along y.
    pub interval: Option<[f64; 2]>,
    /// Written beside the dot.
    pub label: String,
    /// Given with its values.
    pub note: String,
}

impl Dot {
    pub fn at(x: f64, y: f64) -> Self {
        Self { at: [x, y], ..Self::default() }
    }

    pub fn interval(self, interval: [f64; 2]) -> Self {
        Self { interval: Some(interval), ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

impl Layer {
    /// Drops the points that do not exist, which would otherwise be drawn somewhere.
    pub fn new(label: impl Into<String>, ink: Ink, mut mark: Mark) -> Self {
        let finite = |values: &[f64]| values.iter().all(|value| value.is_finite());
        match &mut mark {
            Mark::Line(points) | Mark::Hairline(points) | Mark::Specks(points) => points.retain(|point| finite(point)),
            Mark::Band(rows) | Mark::Histogram(rows) | Mark::Bubbles(rows) => rows.retain(|row| finite(row)),
            Mark::Boxes(boxes) => boxes.retain(|(_, percentiles)| finite(percentiles)),
            Mark::Dots(dots) => {
                dots.retain(|dot| finite(&dot.at));
                dots.iter_mut().for_each(|dot| dot.interval = dot.interval.filter(|ends| finite(ends)));
            }
            Mark::Arrow(from, to) | Mark::Gap([from, to], _) if finite(from) && finite(to) => {}
            Mark::VerticalRule(at) if at.is_finite() => {}
            _ => mark = Mark::Dots(Vec::new()),
        }
        Self { label: label.into(), ink, mark, in_legend: true }
    }

    pub fn unlisted(self) -> Self {
        Self { in_legend: false, ..self }
    }
}

impl Chart {
    /// With no tall panels.
    pub fn lowered(mut self) -> Self {
        self.panels.iter_mut().for_each(|panel| panel.is_tall = false);
        self
    }
}

impl Panel {
    pub fn new(x: Axis, y: Axis, layers: Vec<Layer>) -> Self {
        Self { title: String::new(), x, y, layers, strip: None, counts: None, is_tall: false }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn tall(self) -> Self {
        Self { is_tall: true, ..self }
    }

    /// For a panel with no strip. Each row is a label, its ink and its `[x, count]` in rising x.
    pub fn with_counts(self, title: &str, rows: impl IntoIterator<Item = (String, Ink, Vec<Point>)>) -> Self {
        let rows = rows.into_iter().map(|(label, ink, values)| CountRow { label, ink, values }).collect();
        Self { counts: Some(Counts { title: title.into(), rows }), ..self }
    }

    pub fn with_strip(self, y: Axis, layers: Vec<Layer>) -> Self {
        Self { strip: Some(Box::new(Self::new(self.x.clone(), y, layers))), ..self }
    }
}

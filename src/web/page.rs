//! What the main thread calls: declarations and painting.

use super::{parse_request, to_js};
use crate::export;
use crate::figure::{Body, Figure, format};
use crate::jobs::Output;
use crate::parameter::Control;
use crate::plot::{Backend, Plot, SUBPIXELS, Theme};
use crate::study::{DataUse, STUDIES, Shortcut};
use plotters::style::RGBAColor;
use plotters_backend::BackendCoord;
use plotters_canvas::CanvasBackend;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

#[derive(Serialize)]
struct Description {
    name: &'static str,
    title: &'static str,
    about: &'static str,
    data: DataUse,
    shortcuts: &'static [Shortcut],
    controls: Vec<Control>,
}

#[wasm_bindgen(js_name = studyNames)]
pub fn study_names() -> Vec<String> {
    STUDIES.iter().map(|study| study.name.into()).collect()
}

/// Checks a request, and gives its study with the value of every parameter.
#[wasm_bindgen]
pub fn describe(request: &str) -> Result<JsValue, JsValue> {
    let (study, settings) = parse_request(request)?.check()?;
    let crate::study::Study { name, title, about, data, shortcuts, .. } = *study;
    Ok(to_js(&Description { name, title, about, data, shortcuts, controls: settings.controls() }))
}

/// Refuses a file that is too large, before it is read.
#[wasm_bindgen(js_name = checkFileSize)]
pub fn check_file_size(bytes: f64) -> Result<(), JsValue> {
    Ok(crate::table::check_file_size(bytes as u64).map_err(crate::study::Error::from)?)
}

/// The bundled example, as a file.
#[wasm_bindgen(js_name = exampleTable)]
pub fn example_table() -> Vec<u8> {
    crate::table::NHEFS.into()
}

/// A short number for a fresh sample.
#[wasm_bindgen(js_name = randomSeed)]
pub fn random_seed() -> Result<u32, JsValue> {
    Ok(getrandom::u32().map_err(|error| error.to_string())? % 1_000_000)
}

fn unpack(bytes: Vec<u8>) -> Figure {
    Output(bytes).read()
}

fn theme(dark: bool) -> Theme {
    if dark { Theme::Dark } else { Theme::Light }
}

/// Sizes the canvas for `width` CSS pixels at `density` device pixels each, paints it and returns its CSS height.
/// A `low` chart saves height, on a phone.
#[wasm_bindgen]
pub fn paint(
    figure: Vec<u8>,
    canvas: HtmlCanvasElement,
    width: f64,
    density: f64,
    dark: bool,
    headed: bool,
    low: bool,
) -> Result<f64, JsValue> {
    let Figure { body: Body::Chart(chart), title, .. } = unpack(figure) else { return Ok(0.0) };
    let chart = if low { chart.lowered() } else { chart };
    let plot = Plot::new(&chart, width, headed.then_some(&title));
    let [width, height] = plot.size();
    let pixels = [width, height].map(|length| (length * density).round() as u32);
    if pixels != [canvas.width(), canvas.height()] {
        canvas.set_width(pixels[0]);
        canvas.set_height(pixels[1]);
    }
    let context = context_of(&canvas)?;
    context.set_transform(
        f64::from(pixels[0]) / width / SUBPIXELS,
        0.0,
        0.0,
        f64::from(pixels[1]) / height / SUBPIXELS,
        0.0,
        0.0,
    )?;
    context.set_line_join("round");
    let backend = CanvasBackend::with_canvas_object(canvas).ok_or(NO_CANVAS)?;
    plot.draw(&mut Canvas { backend, context }, theme(dark));
    Ok(height)
}

const NO_CANVAS: &str = "This browser cannot draw on a canvas.";

fn context_of(canvas: &HtmlCanvasElement) -> Result<CanvasRenderingContext2d, JsValue> {
    Ok(canvas.get_context("2d")?.ok_or(NO_CANVAS)?.unchecked_into())
}

struct Canvas {
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
}

impl Canvas {
    /// plotters sets the colour anew for each point, which takes most of a frame for a scatter plot.
    fn fill_with(&self, RGBAColor(red, green, blue, alpha): RGBAColor) {
        self.context.set_fill_style_str(&format!("rgba({red},{green},{blue},{alpha})"));
    }
}

impl Backend for Canvas {
    type Plotters = CanvasBackend;

    fn plotters(&mut self) -> &mut CanvasBackend {
        &mut self.backend
    }

    fn discs(&mut self, discs: &[(BackendCoord, u32)], colour: RGBAColor) {
        self.fill_with(colour);
        for &((x, y), radius) in discs {
            self.context.begin_path();
            self.context.arc(x.into(), y.into(), radius.into(), 0.0, std::f64::consts::TAU).ok();
            self.context.fill();
        }
    }

    fn specks(&mut self, centres: &[BackendCoord], radius: u32, colour: RGBAColor) {
        self.fill_with(colour);
        let half = 0.85 * f64::from(radius);
        for &(x, y) in centres {
            self.context.fill_rect(f64::from(x) - half, f64::from(y) - half, 2.0 * half, 2.0 * half);
        }
    }
}

/// The marks that can be pointed at, at this width.
#[wasm_bindgen]
pub fn targets(figure: Vec<u8>, width: f64, low: bool) -> JsValue {
    let Body::Chart(chart) = unpack(figure).body else { return js_sys::Array::new().into() };
    to_js(&Plot::new(&if low { chart.lowered() } else { chart }, width, None).targets())
}

#[wasm_bindgen]
pub fn table(figure: Vec<u8>) -> JsValue {
    to_js(&unpack(figure).table(format::brief))
}

#[wasm_bindgen]
pub fn svg(figure: Vec<u8>, dark: bool) -> Option<String> {
    export::svg(&unpack(figure), theme(dark))
}

#[wasm_bindgen]
pub fn csv(figure: Vec<u8>) -> Vec<u8> {
    export::csv(&unpack(figure))
}

//! The renderer and the saved tables, on charts made for the purpose.

#![cfg(not(target_arch = "wasm32"))]

use postcal::export::csv;
use postcal::figure::chart::{Axis, Chart, Dot, Ink, Layer, Mark, Panel};
use postcal::figure::{Body, Figure, Place, Section, Table};
use postcal::plot::{Plot, SUBPIXELS, Theme};
use proptest::prelude::*;
use std::collections::HashSet;

fn chart(panel: Panel) -> Chart {
    Chart { panels: vec![panel], min_panel_width: 1.0 }
}

fn svg(panel: Panel, width: f64) -> String {
    Plot::new(&chart(panel), width, None).svg(Theme::Light, "")
}

/// Each piece of text, with the x of its anchor in CSS pixels.
fn texts(svg: &str) -> Vec<(f64, &str)> {
    let pieces = svg.split("<text x=\"").skip(1).map(|piece| piece.split_once("</text>").unwrap().0);
    let x = |piece: &str| piece.split_once('"').unwrap().0.parse::<f64>().unwrap() / SUBPIXELS;
    pieces.map(|piece| (x(piece), piece.split_once('>').unwrap().1.trim())).collect()
}

fn words(svg: &str) -> Vec<&str> {
    texts(svg).into_iter().map(|(_, text)| text).collect()
}

fn unit_square(layers: Vec<Layer>) -> Panel {
    Panel::new(Axis::linear("Years", 0.0, 1.0), Axis::linear("Risk", 0.0, 1.0), layers)
}

fn forest(names: &[&str], dot: Dot) -> Panel {
    let layer = Layer::new("Effect", Ink::Calibrated, Mark::Dots(vec![dot])).unlisted();
    Panel::new(Axis::linear("Effect", -0.3, 0.1), Axis::bands("", names.iter().copied()), vec![layer])
}

fn saved(body: Body) -> String {
    let [id, title, caption] = [""; 3].map(String::from);
    String::from_utf8(csv(&Figure {
        id,
        title,
        caption,
        place: Place::Half,
        section: Section::Effect,
        body,
        values: None,
    }))
    .unwrap()
}

#[test]
fn an_interval_has_an_arrow_at_each_end_that_leaves_the_axis() {
    let arrows = |ends| svg(forest(&["A"], Dot::at(0.0, 0.0).interval(ends)), 375.0).matches("<polygon").count();
    assert_eq!([[-0.2, 0.05], [-0.91, 0.05], [-0.2, 0.44], [-0.91, 0.44]].map(arrows), [0, 1, 1, 2]);
}

#[test]
fn points_off_the_scale_are_named_or_counted() {
    assert!(words(&svg(forest(&["A"], Dot::at(-13.6, 0.0)), 375.0)).contains(&"−13.6"));
    let points = (0..100).map(|k| [0.5, 0.01 + 0.02 * f64::from(k)]).collect();
    let image = svg(unit_square(vec![Layer::new("Rows", Ink::Raw, Mark::Specks(points))]), 375.0);
    assert!(words(&image).contains(&"50 off the scale"));
}

#[test]
fn long_names_wrap_on_a_phone_and_keep_their_ends() {
    let name = "Augmented inverse probability weighting";
    assert!(words(&svg(forest(&[name], Dot::at(0.0, 0.0)), 330.0)).join(" ").contains(name));
    let long = ["a", "b"].map(|end| format!("{}_{end}", "question_".repeat(30)));
    let image = svg(forest(&[&long[0], &long[1]], Dot::at(0.0, 0.0)), 330.0);
    assert!(["_a", "_b"].iter().all(|end| words(&image).iter().any(|line| line.ends_with(end))));
}

#[test]
fn eight_arms_differ_in_colour_and_in_marker() {
    for theme in [Theme::Light, Theme::Dark] {
        let looks = Vec::from_iter((0..8).map(|arm| theme.look(Ink::Nominal(arm))));
        assert_eq!(HashSet::<_>::from_iter(looks.iter().map(|look| format!("{:?}", look.colour))).len(), 8);
        assert_eq!(HashSet::<_>::from_iter(looks.iter().map(|look| look.marker as u8)).len(), 8);
    }
}

#[test]
fn counts_stand_under_their_ticks_and_reach_the_table() {
    let row = ("Usual care".into(), Ink::Nominal(0), vec![[0.0, 1200.0], [0.5, 731.0], [1.0, 88.0]]);
    let panel = unit_square(Vec::new()).with_counts("Number at risk", [row]);
    let image = svg(panel.clone(), 600.0);
    let x = |wanted: &str| texts(&image).into_iter().rfind(|&(_, text)| text == wanted).unwrap().0;
    assert!((x("731") - x("0.5")).abs() <= 1.0);
    let expected = "\u{feff}Series,Years,Number at risk\nUsual care,0,1200\nUsual care,0.5,731\nUsual care,1,88\n";
    assert_eq!(saved(Body::Chart(chart(panel))), expected);
}

#[test]
fn a_saved_table_has_distinct_headers_and_plain_numbers() {
    let cells = |row: [&str; 5]| row.map(String::from).to_vec();
    let header = cells(["", "Mean", "Mean", "Interval", "Effect"]);
    let rows = vec![
        cells(["1,000", "−1,234.5", "95.1%", "−0.5 to 2", "1.2 (0.5 to 2)"]),
        cells(["José", "–", "within noise", "–", "5.35e9"]),
    ];
    assert_eq!(
        saved(Body::Table(Table { header, rows })),
        "\u{feff}Name,Mean,Mean (2),Interval: low,Interval: high,Effect,Effect: low,Effect: high\n\
         \"1,000\",-1234.5,0.951,-0.5,2,1.2,0.5,2\nJosé,,within noise,,,5.35e9,,\n"
    );
}

#[test]
fn an_image_that_leaves_the_page_has_margins() {
    let image = Plot::new(&chart(unit_square(Vec::new())), 720.0, Some("Title")).svg(Theme::Light, "");
    assert!(texts(&image).iter().all(|(x, _)| (20.0..=700.0).contains(x)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_names_and_values_are_drawn_within_the_image(name in "\\PC{0,300}", value: f64, width in 200.0..900.0) {
        let image = svg(forest(&[&name, "B"], Dot::at(value, 0.0).interval([value - 1.0, value + 1.0])), width);
        prop_assert!(texts(&image).iter().all(|(x, _)| (0.0..=width).contains(x)));
    }
}

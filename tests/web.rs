//! The wasm build, in real browsers.
#![cfg(target_arch = "wasm32")]

use postcal::figure;
use postcal::jobs::{Output, Workspace};
use postcal::study::{Context, Findings, Report, Request, STUDIES};
use postcal::web::page::paint;
use serde_json::json;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

wasm_bindgen_test_configure!(run_in_browser);

fn report(study: &str, values: serde_json::Value) -> Report {
    let request: Request =
        serde_json::from_value(json!({ "study": study, "values": values, "withFigures": true })).unwrap();
    Context::new(&request, &Workspace::default()).unwrap().run_all().unwrap()
}

fn small_report(study: &str) -> Report {
    match study {
        "ate" => report(study, json!({ "learner": "logistic", "folds": 1, "estimator": "hajek" })),
        "learners" => report(study, json!({ "process": "simple", "n": 300, "replicates": 2 })),
        _ => report(study, json!({ "n": 500, "replicates": 2 })),
    }
}

/// statsmodels 0.15, with the covariates that docs/reproduction.md lists.
#[wasm_bindgen_test]
fn nhefs_gives_the_reference_estimate() {
    let Findings::Ate(findings) = small_report("ate").findings else { panic!("not the findings of ate") };
    let effect = findings.reported.raw.assessment.effect();
    assert!((effect.estimate - 3.338698).abs() < 1e-6 && (effect.se - 0.495744).abs() < 1e-6, "{effect:?}");
}

#[wasm_bindgen_test]
fn every_chart_leaves_coloured_ink_on_a_dense_canvas() {
    let document = web_sys::window().unwrap().document().unwrap();
    let figures = STUDIES.iter().flat_map(|study| figure::view(&small_report(study.name)).figures);
    let mut charts = 0;
    for figure in figures.filter(|figure| matches!(figure.body, figure::Body::Chart(_))) {
        let canvas: HtmlCanvasElement = document.create_element("canvas").unwrap().unchecked_into();
        let height = paint(Output::of(&figure).0, canvas.clone(), 320.0, 2.0, false, false, false).unwrap();
        assert_eq!([canvas.width(), canvas.height()], [640, 2 * height as u32]);
        let context: CanvasRenderingContext2d = canvas.get_context("2d").unwrap().unwrap().unchecked_into();
        let pixels = context.get_image_data(0.0, 0.0, 640.0, 2.0 * height).unwrap().data();
        let coloured = pixels.chunks(4).filter(|pixel| pixel[0].abs_diff(pixel[1]) > 40).count();
        assert!(coloured > 100, "{} has {coloured} coloured pixels", figure.id);
        charts += 1;
    }
    assert!(charts > 15);
}

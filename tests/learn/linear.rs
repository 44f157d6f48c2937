use crate::{FAMILIES, Sample, assert_close, seeded};
use postcal::learn::penalized::{self, DEFAULT_TOLERANCE, Path, Penalty};
use postcal::numeric::math::expit;
use postcal::numeric::regression::{self, Family, Linear};
use postcal::numeric::summary::{mean, variance};
use postcal::numeric::vector::dot;

const CASES: [(Family, Penalty); 4] = [
    (Family::Continuous, Penalty::Lasso),
    (Family::Continuous, Penalty::Ridge),
    (Family::Binary, Penalty::Lasso),
    (Family::Binary, Penalty::Ridge),
];
const TIGHT: f64 = 1e-16;

/// glmnet 4.1-6: `glmnet(x, y, family, alpha = alpha)$lambda[1:2]`.
#[test]
fn default_penalties_agree_with_glmnet() {
    let expected = [
        [3.21834142, 2.93243284],
        [3218.34142427, 2932.43284226],
        [0.34265965, 0.31221871],
        [342.65965342, 312.21871422],
    ];
    for ((family, penalty), expected) in CASES.into_iter().zip(expected) {
        assert_close(&penalized::lambdas(Sample::patterned(60, family).task(), penalty, 100)[..2], &expected, 1e-7);
    }
}

/// glmnet 4.1-6: `coef(glmnet(x, y, family, alpha = alpha, lambda = c(0.1, 0.01), thresh = 1e-20, maxit = 1e8))`.
#[test]
fn coefficients_agree_with_glmnet() {
    let expected = [
        [3.0558120, 0.9130810, -1.9595077, 2.8105335, 0.0484369, 0.0000000],
        [3.8231858, 0.8607134, -2.0395221, 3.1653949, 0.1289151, -0.0008838],
        [4.4874061, 0.6934459, -2.0066798, 3.3038435, 0.2856075, -0.0016934],
        [4.3828745, 0.8273219, -2.0439391, 3.2265603, 0.1639254, -0.0014699],
        [-1.3903501, 0.3685174, -0.3419494, 0.4004367, 0.0000000, 0.0000000],
        [-10.1727762, 1.0080167, -1.6171092, 3.4161943, 0.0034971, 0.0067038],
        [-6.9548655, 0.2514518, -0.5878336, 1.5432222, 0.1977889, 0.0050327],
        [-14.4401129, 0.5634889, -1.4628467, 3.5723451, 0.3559745, 0.0107623],
    ];
    for ((family, penalty), expected) in CASES.into_iter().zip(expected.chunks(2)) {
        let sample = Sample::patterned(60, family);
        let mut path = Path::new(sample.task(), penalty, TIGHT);
        for (lambda, expected) in [0.1, 0.01].into_iter().zip(expected) {
            let model = path.fit(lambda);
            assert_close(&[vec![model.intercept()], model.slopes].concat(), expected, 1e-5);
        }
    }
}

/// glmnet 4.1-6, with `w <- outer(0:19, 1:30, function(i, j) ((i + 1) * (i + j) * j) %% 31)`:
/// `predict(glmnet(w, y[1:20], family, alpha = alpha, lambda = 0.05, thresh = 1e-20), w[1:4, ], type = "response")`.
#[test]
fn more_columns_than_rows_agree_with_glmnet() {
    let expected = [
        [2.9574025, 10.9282336, 4.5107991, 6.4914828],
        [2.9819482, 11.307526, 4.1315372, 6.4903259],
        [0.0600651, 0.6986834, 0.3171911, 0.6537827],
        [0.0527562, 0.8160636, 0.2365215, 0.8635219],
    ];
    for ((family, penalty), expected) in CASES.into_iter().zip(expected) {
        let columns = (1..=30).map(|j| (0..20).map(|i| f64::from((i + 1) * (i + j) * j % 31)).collect()).collect();
        let sample = Sample::new(columns, family, Sample::patterned(20, family).target);
        let mut path = Path::new(sample.task(), penalty, TIGHT);
        let model = path.fit(0.05);
        assert_close(&path.predictions(&model)[..4], &expected, 1e-5);
    }
}

fn sd(values: &[f64]) -> f64 {
    (variance(values) * (1.0 - 1.0 / values.len() as f64)).sqrt()
}

/// At the minimum, each standardised column's mean product with the residuals is the slope of its penalty.
fn assert_optimal(sample: &Sample, model: &Linear, (penalty, lambda): (Penalty, f64), tolerance: f64) {
    let columns = sample.features.columns();
    let mut fitted = model.values(&columns, sample.target.len());
    sample.family.unlink_all(&mut fitted);
    let residuals: Vec<f64> = sample.target.iter().zip(fitted).map(|(y, fit)| y - fit).collect();
    assert_close(&[mean(&residuals)], &[0.0], tolerance);
    let unit = if sample.family == Family::Continuous { sd(&sample.target) } else { 1.0 };
    for (column, &slope) in columns.iter().zip(&model.slopes).filter(|(column, _)| sd(column) > 1e-9) {
        let pull = (dot(column, &residuals) / residuals.len() as f64 - mean(column) * mean(&residuals)) / sd(column);
        let resistance = match penalty {
            Penalty::Ridge => lambda / unit * slope * sd(column),
            Penalty::Lasso if slope == 0.0 => pull.clamp(-lambda, lambda),
            Penalty::Lasso => lambda * slope.signum(),
        };
        assert_close(&[pull], &[resistance], tolerance);
    }
}

#[test]
fn whole_paths_are_optimal() {
    for (family, penalty) in CASES {
        for (count, width, tolerance, slack) in
            [(701, 40, 1e-13, 1e-5), (51, 90, 1e-13, 1e-5), (701, 40, DEFAULT_TOLERANCE, 2e-3)]
        {
            let sample = Sample::mixed(count, width, family, width);
            let mut path = Path::new(sample.task(), penalty, tolerance);
            for (index, lambda) in path.lambdas(20).into_iter().enumerate() {
                let model = path.fit(lambda);
                assert_optimal(&sample, &model, (penalty, lambda), slack);
                assert_eq!(model.slopes.iter().all(|&slope| slope == 0.0), index == 0 && penalty == Penalty::Lasso);
            }
        }
    }
}

/// The shapes reach exact Newton steps, updated ones, and a rough first fit with and without a usable Hessian.
#[test]
fn unpenalised_fits_solve_their_equations() {
    for family in FAMILIES {
        for (count, width, tolerance) in
            [(301, 1, 1e-9), (301, 12, 1e-9), (3001, 40, 2e-6), (60_001, 4, 2e-6), (30_001, 12, 2e-6)]
        {
            let sample = Sample::mixed(count, width, family, width);
            let model = regression::fit(family, &sample.features.columns(), &sample.target, None);
            assert_optimal(&sample, &model, (Penalty::Ridge, 0.0), tolerance);
        }
    }
}

#[test]
fn a_separated_category_gets_its_class_and_leaves_the_rest_alone() {
    for (count, width) in [(400, 4), (4000, 40)] {
        let mut sample = Sample::mixed(count, width, Family::Binary, 6);
        let columns = sample.features.columns();
        let is_separated = |row: usize| columns[2][row] == 1.0;
        (0..count).filter(|&row| is_separated(row)).for_each(|row| sample.target[row] = 1.0);
        let rest: Vec<u32> = (0..count as u32).filter(|&row| !is_separated(row as usize)).collect();
        let mut expected =
            regression::fit(Family::Binary, &columns, &sample.target, Some(&rest)).probabilities(&columns, count);
        (0..count).filter(|&row| is_separated(row)).for_each(|row| expected[row] = 1.0);
        // Added to another column, the dummy separates just as well, but no single column shows it.
        let blended: Vec<f64> = columns[2].iter().zip(columns[1]).map(|(dummy, other)| dummy + other).collect();
        for third in [columns[2], &blended] {
            let columns = [&columns[..2], &[third], &columns[3..]].concat();
            let fitted = regression::fit(Family::Binary, &columns, &sample.target, None).probabilities(&columns, count);
            assert_close(&fitted, &expected, 2e-4);
        }
    }
}

/// The first step helps overall, and throws the pair so far to one side that its curvature underflows.
#[test]
fn a_tiny_category_comes_back_from_an_overshoot() {
    let dummy = |holds: fn(u32) -> bool| (0..80_002).map(|row| f64::from(holds(row))).collect::<Vec<f64>>();
    let columns = [dummy(|row| row < 40_000), dummy(|row| row >= 80_000)];
    let columns = columns.each_ref().map(Vec::as_slice);
    let target = dummy(|row| row % if row < 40_000 { 50 } else { 1000 } == 0);
    let fitted = regression::fit(Family::Binary, &columns, &target, None).probabilities(&columns, target.len());
    assert_close(&[fitted[0], fitted[40_000], fitted[80_000]], &[0.02, 0.001, 0.5], 1e-5);
}

#[test]
fn wide_logistic_fits_solve_the_score_equations_however_correlated_the_columns() {
    for memory in [0.0, 0.9, 0.9999] {
        let (mut stream, mut column) = (seeded(3).stream("wide"), vec![0.0; 1500]);
        let mut next = |_| {
            column = column.iter().map(|x| memory * x + stream.normal()).collect();
            column.clone()
        };
        let columns: Vec<Vec<f64>> = (0..120).map(&mut next).collect();
        let target: Vec<f64> = columns[0].iter().map(|&x| stream.bernoulli(expit(x))).collect();
        let slices: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        let fit = regression::fit(Family::Binary, &slices, &target, None);
        let residuals: Vec<f64> = fit.probabilities(&slices, 1500).iter().zip(&target).map(|(p, y)| y - p).collect();
        for column in &columns {
            let score: f64 = column.iter().zip(&residuals).map(|(x, residual)| x * residual).sum();
            assert!(score.abs() < 1e-2, "memory {memory}: {score}");
        }
    }
}

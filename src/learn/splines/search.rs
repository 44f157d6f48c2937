//! Rounds of proposing terms and keeping those that pay their price.

use super::Part;
use super::scan::Scanner;
use super::stepwise::Stepwise;
use super::term::{Factor, Kind, Term};
use crate::numeric::math::ln;
use crate::numeric::summary::{extent, mean};
use crate::numeric::vector::{add_scaled, dot, sum_lanes};

const MOST_ROUNDS: usize = 14;
const MOST_TERMS: usize = 80;
const MOST_FACTORS: usize = 4;
const PROPOSALS: usize = 24;
const PROPOSALS_PER_COLUMN: usize = 3;
const FACTOR_PRICE: f64 = 4.0;
const KNOT_PRICE: f64 = 3.0;
/// The fewest rows, in effect, over which a term's variation must be spread.
const LEAST_SUPPORT: f64 = 1.5;

/// A term with its centred values on the training rows.
struct Basis {
    term: Term,
    centre: f64,
    values: Vec<f64>,
}

pub struct Search<'a> {
    columns: &'a [Vec<f64>],
    scanner: Scanner,
    /// The square roots of the rows' weights, which multiply the target and every term.
    roots: Option<&'a [f64]>,
    /// Centred.
    target: &'a [f64],
    residuals: Vec<f64>,
    model: Vec<(Basis, f64)>,
    /// Terms that stay in the model at no price, and are always tried as parents.
    given: Vec<Term>,
}

impl<'a> Search<'a> {
    pub fn run(columns: &'a [Vec<f64>], target: Vec<f64>, roots: Option<&'a [f64]>, given: Vec<Factor>) -> Vec<Part> {
        let target = &weighted(target, roots);
        let (scanner, given) =
            (Scanner::new(columns), given.into_iter().map(|factor| Term::default().times(factor)).collect());
        let mut search =
            Search { columns, scanner, roots, target, residuals: target.to_vec(), model: Vec::new(), given };
        let mut criterion = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            search.select(search.candidates());
            let prices: f64 = search.model.iter().map(|(basis, _)| search.price(&basis.term)).sum();
            let latest = target.len() as f64 * ln(search.residual_square()) + prices;
            if latest > criterion - 2.0 {
                break;
            }
            criterion = latest;
        }
        let part = |(basis, coefficient): (Basis, f64)| {
            let (low, high) = extent(&basis.term.values(columns));
            Part {
                size: coefficient * coefficient * dot(&basis.values, &basis.values),
                term: basis.term,
                centre: basis.centre,
                range: [low - basis.centre, high - basis.centre],
                coefficient,
            }
        };
        search.model.into_iter().map(part).collect()
    }

    /// Never so small that rounding error looks like signal.
    fn residual_square(&self) -> f64 {
        dot(&self.residuals, &self.residuals).max(1e-9 * dot(self.target, self.target))
    }

    fn noise_variance(&self) -> f64 {
        self.residual_square() / self.target.len().saturating_sub(2 * self.model.len() + 1).max(1) as f64
    }

    /// In units of the noise variance: about what the best of that many useless terms would gain by chance.
    fn price(&self, term: &Term) -> f64 {
        if self.given.contains(term) {
            return 0.0;
        }
        let choice = ln(self.columns.len() as f64);
        let knots = term.factors().iter().filter(|factor| self.scanner.has_choice_of_knot(factor)).count();
        let extra = term.factors().len().saturating_sub(1) as f64;
        2.0 + 2.0 * choice + FACTOR_PRICE * extra + KNOT_PRICE * knots as f64
    }

    fn parents(&self) -> Vec<Term> {
        let mut parents: Vec<Term> = [Term::default()].into_iter().chain(self.given.clone()).collect();
        for (Basis { term, .. }, _) in &self.model {
            let simpler = (0..term.factors().len()).map(|index| term.without(index));
            let lone = term.factors().iter().map(|&factor| Term::default().times(factor));
            let mirrors = (term.factors().len() == 1).then(|| Term::default().times(term.factors()[0].mirrored()));
            for parent in simpler.chain(lone).chain([term.clone()]).chain(mirrors) {
                if parent.factors().len() < MOST_FACTORS {
                    push_new(&mut parents, parent);
                }
            }
        }
        parents
    }

    /// New terms that look promising, and variations on the present ones.
    fn candidates(&self) -> Vec<Term> {
        let noise = self.noise_variance();
        let knot_price = KNOT_PRICE * noise;
        let parents = self.parents();
        let mut proposals = Vec::new();
        for parent in &parents {
            for proposal in
                self.scanner.scan(&weighted(parent.values(self.columns), self.roots), &self.residuals, knot_price)
            {
                let promise = proposal.gain / noise - self.price(&parent.times(proposal.factor));
                proposals.push((promise, parent, proposal.factor));
            }
        }
        proposals.sort_unstable_by(|left, right| right.0.total_cmp(&left.0));
        // One signal shows through many parents, so no column may take all the places.
        let mut uses = vec![0; self.columns.len()];
        proposals.retain(|(_, _, factor)| {
            uses[factor.column] += 1;
            uses[factor.column] <= PROPOSALS_PER_COLUMN
        });
        let mut terms: Vec<Term> = self.given.clone();
        for &(_, parent, factor) in proposals.iter().take(PROPOSALS) {
            terms.extend([parent.clone(), parent.times(factor), parent.times(factor.mirrored())]);
            if factor.kind == Kind::HingeAbove {
                terms.push(parent.times(Factor::line(factor.column)));
            }
        }
        for (basis, coefficient) in &self.model {
            let mut partial = self.residuals.clone();
            add_scaled(&mut partial, *coefficient, &basis.values);
            for (index, factor) in basis.term.factors().iter().enumerate() {
                let rest = basis.term.without(index);
                let refit = self.scanner.scan_column(
                    factor.column,
                    &weighted(rest.values(self.columns), self.roots),
                    &partial,
                    knot_price,
                );
                let below = matches!(factor.kind, Kind::StepBelow | Kind::HingeBelow);
                terms.extend(refit.map(|refit| rest.times(if below { refit.factor.mirrored() } else { refit.factor })));
                terms.push(rest);
            }
        }
        terms
    }

    /// `None` where one row holds nearly all of the term's variation, and would fit its own noise.
    fn basis(&self, term: Term) -> Option<Basis> {
        let mut values = term.values(self.columns);
        let weighted_mean = |roots| sum_lanes([&values, roots], |[x, root]| x * root * root) / values.len() as f64;
        let centre = self.roots.map_or_else(|| mean(&values), weighted_mean);
        values.iter_mut().for_each(|value| *value -= centre);
        let values = weighted(values, self.roots);
        let (square, fourth) = (dot(&values, &values), sum_lanes([&values], |[x]| x * x * x * x));
        let varies = square > 1e-12 * centre * centre * values.len() as f64;
        (varies && square * square > LEAST_SUPPORT * fourth).then_some(Basis { term, centre, values })
    }

    fn select(&mut self, candidates: Vec<Term>) {
        let noise = self.noise_variance();
        let mut terms: Vec<Term> = self.model.iter().map(|(basis, _)| basis.term.clone()).collect();
        let present = terms.len();
        candidates.into_iter().for_each(|term| push_new(&mut terms, term));
        let mut pool: Vec<Basis> = self.model.drain(..).map(|(basis, _)| basis).collect();
        pool.extend(terms.drain(present..).filter_map(|term| self.basis(term)));
        let columns: Vec<&[f64]> = pool.iter().map(|basis| basis.values.as_slice()).chain([self.target]).collect();
        let mut stepwise = Stepwise::new(gram(&columns));
        for j in 0..present {
            if stepwise.worth(j).is_some() {
                stepwise.toggle(j);
            }
        }
        let prices: Vec<f64> = pool.iter().map(|basis| self.price(&basis.term) * noise).collect();
        stepwise.settle(|j| prices[j], (self.target.len() / 8).min(MOST_TERMS));
        let mut pool: Vec<Option<Basis>> = pool.into_iter().map(Some).collect();
        self.model = stepwise.coefficients().filter_map(|(j, beta)| Some((pool[j].take()?, beta))).collect();
        self.residuals.copy_from_slice(self.target);
        self.model.iter().for_each(|(basis, beta)| add_scaled(&mut self.residuals, -beta, &basis.values));
    }
}

fn weighted(mut values: Vec<f64>, roots: Option<&[f64]>) -> Vec<f64> {
    values.iter_mut().zip(roots.unwrap_or_default()).for_each(|(value, root)| *value *= root);
    values
}

fn push_new(terms: &mut Vec<Term>, term: Term) {
    if !terms.contains(&term) {
        terms.push(term);
    }
}

fn gram(columns: &[&[f64]]) -> Vec<Vec<f64>> {
    let mut matrix = vec![vec![0.0; columns.len()]; columns.len()];
    for (i, left) in columns.iter().enumerate() {
        for (j, right) in columns[..=i].iter().enumerate() {
            matrix[i][j] = dot(left, right);
            matrix[j][i] = matrix[i][j];
        }
    }
    matrix
}

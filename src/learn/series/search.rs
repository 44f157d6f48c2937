//! The order in which kinds of terms are offered to a series.

use super::curves::{CURVES, Curves};
use super::fit::{Fit, Member};
use super::term::{Input, Source, Term, curves_of, pairs, product, raised};
use crate::numeric::rank::sort_by_number;

/// How many covariates, the strongest first, are offered curves, products with each other, and with other terms.
const CURVED: usize = 30;
const PAIRED: usize = 20;
const GROWN: usize = 6;
/// The most terms of one kind, lines apart.
const MOST_TAKEN: usize = 40;
/// A term stronger than this is taken to be real, and is built on.
const CLEAR: f64 = 6.0;

pub struct Search<'a, 'r> {
    pub inputs: Vec<Input<'a>>,
    pub fit: Fit,
    rows: &'r [u32],
    /// Each input's curves on those rows.
    drawn: Vec<Vec<Vec<f64>>>,
    arms: Vec<usize>,
}

impl<'a, 'r> Search<'a, 'r> {
    pub fn run(fit: Fit, rows: &'r [u32], covariates: &[&'a [f64]], arms: &[&'a [f64]]) -> Self {
        let mut search = Self { inputs: Vec::new(), fit, rows, drawn: Vec::new(), arms: Vec::new() };
        let covariates: Vec<usize> = covariates.iter().filter_map(|own| search.add(Source::Covariate(own))).collect();
        let arms: Vec<usize> =
            arms.iter().zip(1..).filter_map(|(own, arm)| search.add(Source::Arm(arm, own))).collect();
        search.arms = arms.clone();
        search.fit.insist(curves_of(&arms, 0..1), |term| product(term, &search.drawn));
        search.fit.offer(curves_of(&covariates, 0..1), |term| product(term, &search.drawn), usize::MAX);
        search.fit.settle(8);

        search.offer_curves_of_fit();
        let curved = search.strongest(&covariates, CURVED);
        curved.iter().for_each(|&input| search.inputs[input].curves.bend(&mut search.drawn[input]));
        search.offer(curves_of(&curved, 1..2));
        search.fit.settle(1);
        let paired = search.strongest(&covariates, PAIRED);
        search.offer(pairs(&paired, &paired));
        search.offer(pairs(&curved, &arms));
        search.fit.settle(2);
        search.offer(curves_of(&curved, 2..CURVES));
        search.fit.settle(2);
        if search.parents().next().is_some() {
            search.offer_curves_of_fit();
            search.fit.settle(2);
        }
        for _ in 0..2 {
            search.offer(search.offspring(&[search.strongest(&covariates, GROWN), arms.clone()].concat()));
            search.fit.settle(3);
        }
        search
    }

    /// `None` unless the source varies.
    fn add(&mut self, source: Source<'a>) -> Option<usize> {
        let values = source.values(self.rows, None, &self.drawn);
        let curves = Curves::new(&values)?;
        self.drawn.push(curves.at(values, 1));
        self.inputs.push(Input { source, curves });
        Some(self.inputs.len() - 1)
    }

    fn offer(&mut self, mut terms: Vec<Term>) {
        terms.iter_mut().for_each(|term| term.sort_unstable());
        terms.sort_unstable();
        terms.dedup();
        terms.retain(|term| term.iter().all(|&(input, curve)| curve < self.drawn[input].len()));
        terms.retain(|term| self.fit.members.iter().all(|member| member.term != *term));
        self.fit.offer(terms, |term| product(term, &self.drawn), MOST_TAKEN);
    }

    /// Curves in what the arms share of the fit so far. With a few terms they learn a link, such as a floor or a power.
    fn offer_curves_of_fit(&mut self) {
        let is_shared = |member: &&Member| member.term.iter().all(|(input, _)| !self.arms.contains(input));
        let shared = self.fit.members.iter().filter(is_shared);
        let is_sum = shared.clone().filter(|member| member.strength > CLEAR).count() > 1;
        let terms = shared.filter(|_| is_sum).map(|member| (member.term.clone(), member.coefficient)).collect();
        if let Some(sum) = self.add(Source::Sum(terms)) {
            self.inputs[sum].curves.bend(&mut self.drawn[sum]);
            self.offer([curves_of(&[sum], 1..4), pairs(&[sum], &self.arms)].concat());
        }
    }

    /// These inputs, by the strength of the terms that they are in.
    fn strongest(&self, inputs: &[usize], count: usize) -> Vec<usize> {
        let mut strengths = vec![0.0; self.inputs.len()];
        for member in &self.fit.members {
            member.term.iter().for_each(|&(input, _)| strengths[input] += member.strength);
        }
        let mut ranked = inputs.to_vec();
        sort_by_number(&mut ranked, |&input| -strengths[input]);
        ranked.truncate(count);
        ranked
    }

    /// The clear terms that are more than lines.
    fn parents(&self) -> impl Iterator<Item = &Member> {
        let is_bent = |term: &Term| term.len() > 1 || term[0].1 > 0;
        self.fit.members.iter().filter(move |member| member.strength > CLEAR && is_bent(&member.term))
    }

    /// The strongest parents, each with one more degree in an input of its own or in one of these.
    fn offspring(&self, inputs: &[usize]) -> Vec<Term> {
        let mut parents: Vec<&Member> = self.parents().collect();
        sort_by_number(&mut parents, |parent| -parent.strength);
        let children = |Member { term, .. }: &Member| -> Vec<Term> {
            term.iter().map(|factor| &factor.0).chain(inputs).map(|&input| raised(term, input)).collect()
        };
        parents.into_iter().take(2 * GROWN).flat_map(children).collect()
    }
}

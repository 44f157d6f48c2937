//! The columns of weights, clusters and strata, to a [`Sampling`].

use super::casting::Casting;
use super::roles::{CLUSTER, SAMPLING_STRATA, SAMPLING_WEIGHTS};
use super::{Arms, Roles, SampleError, Sampling, Units};
use crate::notice::Notice;
use crate::numeric::vector::gather;
use crate::table::{GAP, Levels, Source, format_number};
use crate::words::{counted_rows, excerpt, grouped};
use serde::Serialize;
use std::collections::HashMap;
use std::rc::Rc;

const MIN_CLUSTERS: usize = 4;
/// With one, an arm's variance cannot be told.
const MIN_CLUSTERS_PER_ARM: usize = 2;

#[derive(Clone, Debug, Serialize)]
pub struct UnitCounts {
    /// The column of clusters, given or found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// Those that hold a row of the sample.
    pub units: usize,
    pub strata: usize,
}

/// For every row of the table, with NaN in a gap.
pub fn read_weights(source: &Source, rows: &[u32]) -> Result<Rc<Vec<f64>>, SampleError> {
    let weights = source.unscreened_numbers()?;
    source.check_size(&gather(&weights, rows), rows)?;
    match rows.iter().find(|&&row| weights[row as usize] < 0.0) {
        Some(&row) => Err(SampleError::NegativeWeight(source.place(row, &format_number(weights[row as usize])))),
        None => Ok(weights),
    }
}

fn keys(source: &Source, role: &'static str, rows: &[u32]) -> Result<Levels, SampleError> {
    let keys = source.keys();
    match rows.iter().find(|&&row| keys.codes[row as usize] == GAP) {
        Some(&row) => Err(SampleError::KeyMissing { role, column: source.name(), row: source.place(row, "").row }),
        None => Ok(keys),
    }
}

pub fn sampling(
    casting: &Casting,
    roles: &Roles,
    rows: &[u32],
    arms: &Arms,
) -> Result<(Sampling, Option<UnitCounts>), SampleError> {
    let mut sampling = Sampling::independent(rows.len());
    if let Some(source) = casting.column(&SAMPLING_WEIGHTS) {
        sampling = sampling.weighted(&gather(&source.unscreened_numbers()?, rows));
    }
    let (cluster, stratifier) = (casting.column(&CLUSTER), casting.column(&SAMPLING_STRATA));
    // A key that was found, not given, may have gaps. Each such row is a unit of its own.
    let must_be_whole = if roles.text(&CLUSTER).is_some() { rows } else { &[] };
    let clusters = cluster.map(|source| keys(source, CLUSTER.name, must_be_whole)).transpose()?;
    let strata = stratifier.map(|source| keys(source, SAMPLING_STRATA.name, rows)).transpose()?;
    let Some(table_rows) = clusters.as_ref().or(strata.as_ref()).map(|keys| keys.codes.len()) else {
        return Ok((sampling, None));
    };
    // Units are numbered over the whole table, since those that a filter empties still count.
    let (mut known, mut unit_strata) = (HashMap::new(), Vec::new());
    let unit_of = |row: usize| {
        let stratum = strata.as_ref().map_or(0, |strata| strata.codes[row]);
        let key = clusters.as_ref().map_or(GAP, |clusters| clusters.codes[row]);
        let mut add = || {
            unit_strata.push(stratum);
            unit_strata.len() as u32 - 1
        };
        match key {
            _ if stratum == GAP || (key == GAP && !must_be_whole.is_empty() && clusters.is_some()) => GAP,
            GAP => add(),
            _ => *known.entry((stratum, key)).or_insert_with(add),
        }
    };
    let of_row = gather(&Vec::from_iter((0..table_rows).map(unit_of)), rows);
    let mut units = Units { of_row: Rc::new(of_row), strata: Rc::new(unit_strata), freedom: 0.0 };
    let members = units.by_stratum();
    if let (Some(source), Some(strata)) = (stratifier, &strata)
        && let Some(lone) = members.iter().position(|members| members.len() == 1)
    {
        return Err(SampleError::LoneUnit { column: source.name(), stratum: excerpt(&strata.labels[lone]) });
    }
    let occupied = count_occupied(&units, cluster, arms)?;
    let strata_count = members.iter().filter(|members| !members.is_empty()).count();
    units.freedom = (if strata.is_some() { units.strata.len() } else { occupied } - strata_count) as f64;
    let counts = UnitCounts {
        cluster: cluster.map(|source| source.full_name().to_owned()),
        units: occupied,
        strata: strata_count,
    };
    let is_covariate = cluster.is_some_and(|source| casting.term(source.index).is_some());
    Ok((sampling.in_units(units, is_covariate), Some(counts)))
}

/// The units that hold rows. Refuses too few of them.
fn count_occupied(units: &Units, cluster: Option<&Source>, arms: &Arms) -> Result<usize, SampleError> {
    let mut arms_in = vec![0_u8; units.strata.len()];
    units.of_row.iter().zip(arms.codes()).for_each(|(&unit, arm)| arms_in[unit as usize] |= 1 << arm);
    let holding = |mask: u8| arms_in.iter().filter(|&&held| held & mask != 0).count();
    let needs = arms.all().map(|arm| (arms.rows_in_words(arm), holding(1 << arm), MIN_CLUSTERS_PER_ARM));
    let mut needs = [("rows".to_owned(), holding(u8::MAX), MIN_CLUSTERS)].into_iter().chain(needs);
    match (cluster, needs.find(|(_, count, least)| count < least)) {
        (Some(source), Some((rows, count, least))) => {
            Err(SampleError::FewClusters { column: source.name(), rows, count, least })
        }
        _ => Ok(holding(u8::MAX)),
    }
}

/// Says what was done with a cluster that the user did not name, or that `*` left out.
pub fn notice(casting: &Casting, roles: &Roles, counts: &UnitCounts, row_count: usize) -> Option<Notice> {
    let source = casting.column(&CLUSTER)?;
    let (name, rows, units) = (source.name(), counted_rows(row_count), grouped(counts.units as u64));
    if roles.text(&CLUSTER).is_none() {
        let message = format!(
            "\"{name}\" repeats, so the {rows} are taken as {units} subjects, in folds and intervals alike, and it is no \
             covariate. If the rows are independent, set \"cluster\" to none."
        );
        return Some(Notice::new("clustered", message));
    }
    let message = format!(
        "\"{name}\" is the cluster, so * does not adjust for it. If its units differ in who is treated and in the \
         outcome, add it to \"categorical\" as well."
    );
    let is_passed_over = casting.terms.iter().any(|term| !term.form.is_named) && casting.term(source.index).is_none();
    (is_passed_over && casting.column(&SAMPLING_STRATA).is_none()).then(|| Notice::new("cluster-not-adjusted", message))
}

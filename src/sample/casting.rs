//! Names to columns: which column plays which role, and what `*` stands for.

use super::roles::{
    BY, CATEGORICAL, CLUSTER, COVARIATES, INTERACTIONS, NONE, OUTCOME, ROLES, Roles, SQUARES, TIME, TREATMENT,
};
use super::{SampleError, hints};
use crate::notice::Notice;
use crate::parameter::{Kind, Parameter};
use crate::table::{Content, Source, Table, check_model_size, trim};
use crate::words::{excerpt, listed};

/// These can play no second role. The others can: a covariate may serve as the prediction.
const EXCLUSIVE: [&str; 3] = [TREATMENT.name, OUTCOME.name, TIME.name];

type Taken = (&'static str, usize);

pub struct Casting<'a> {
    columns: Vec<(&'static str, Source<'a>)>,
    pub terms: Vec<Term<'a>>,
    /// Pairs of places in `terms`.
    pub products: Vec<[usize; 2]>,
    pub notices: Vec<Notice>,
}

/// A covariate, and how it enters the model.
pub struct Term<'a> {
    pub source: Source<'a>,
    pub form: Form,
}

#[derive(Clone, Copy, Default)]
pub struct Form {
    /// Asked for by name, not through `*`.
    pub is_named: bool,
    pub is_categorical: bool,
    pub is_squared: bool,
}

impl<'a> Casting<'a> {
    pub fn new(table: &'a Table, roles: &Roles) -> Result<Self, SampleError> {
        let mut taken: Vec<Taken> = Vec::new();
        for role in ROLES.iter().filter(|role| matches!(role.kind, Kind::Column)) {
            let may_be_none = [CLUSTER.name, TIME.name].contains(&role.name) && !table.has_column(NONE);
            if let Some(name) = roles.text(role).filter(|name| !(may_be_none && name.eq_ignore_ascii_case(NONE))) {
                taken.push((role.name, find_free(table, name, role.name, &taken)?));
            }
        }
        let pairs = roles.texts(&INTERACTIONS).iter().map(|pair| find_pair(table, pair, &taken));
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        let by = taken.iter().filter(|(role, _)| *role == BY.name).map(|&(_, index)| index);
        let mut forms = choose(table, roles, &taken, &by.chain(pairs.concat()).collect::<Vec<_>>())?;
        let is_free = |index: usize| taken.iter().all(|&(role, other)| other != index || !EXCLUSIVE.contains(&role));
        if roles.text(&CLUSTER).is_none()
            && let Some(key) = hints::subject_key(table, is_free)?
        {
            forms.retain(|(index, form)| *index != key || form.is_categorical);
            taken.push((CLUSTER.name, key));
        }
        let covariates: Vec<usize> = forms.iter().map(|&(index, _)| index).collect();
        check_model_size(table, &covariates)?;

        let indices: Vec<usize> = taken.iter().map(|&(_, index)| index).chain(covariates).collect();
        let mut sources = Source::load(table, &indices)?.into_iter();
        let columns = taken.iter().map(|&(role, _)| role).zip(&mut sources).collect();
        let (mut terms, mut left_out) = (Vec::new(), Vec::new());
        for (source, (_, form)) in sources.zip(forms) {
            if form.is_named || !source.is_identifier() {
                table.find(source.full_name())?;
                terms.push(Term { source, form });
            } else if source.content() != Content::Empty {
                left_out.push(source.full_name());
            }
        }
        let place = |index: usize| terms.iter().position(|term: &Term| term.source.index == index);
        let products = pairs.iter().filter_map(|&[left, right]| Some([place(left)?, place(right)?])).collect();
        let message =
            format!("Left out as row numbers or keys: {}. To use one, name it in \"covariates\".", listed(&left_out));
        let notices = Vec::from_iter((!left_out.is_empty()).then(|| Notice::new("identifier-column", message)));
        Ok(Self { columns, terms, products, notices })
    }

    pub fn column(&self, role: &Parameter) -> Option<&Source<'a>> {
        self.columns.iter().find(|(name, _)| *name == role.name).map(|(_, source)| source)
    }

    pub fn required(&self, role: &Parameter) -> Result<&Source<'a>, SampleError> {
        self.column(role).ok_or(SampleError::RoleNotSet(role.name))
    }

    pub fn term(&self, index: usize) -> Option<&Term<'a>> {
        self.terms.iter().find(|term| term.source.index == index)
    }

    /// Whether the user has said what this column is.
    pub fn is_spoken_for(&self, index: usize) -> bool {
        self.columns.iter().any(|(_, source)| source.index == index)
            || self.term(index).is_some_and(|term| term.form.is_named)
    }
}

fn find_free(table: &Table, name: &str, role: &'static str, taken: &[Taken]) -> Result<usize, SampleError> {
    let index = table.find(name).map_err(|cause| SampleError::NoColumn { role, name: name.to_owned(), cause })?;
    match taken.iter().find(|(first, other)| *other == index && EXCLUSIVE.contains(first)) {
        Some(&(first, _)) => Err(SampleError::TwoRoles { column: name.to_owned(), first, second: role }),
        None => Ok(index),
    }
}

/// A name may hold a colon of its own.
fn find_pair(table: &Table, pair: &str, taken: &[Taken]) -> Result<[usize; 2], SampleError> {
    let mut splits = pair.match_indices([':', '*']).map(|(at, _)| [&pair[..at], &pair[at + 1..]]);
    let known = splits.clone().find(|names| names.iter().all(|name| table.has_column(name)));
    let [left, right] = known.or(splits.next()).ok_or_else(|| SampleError::NotAPair(excerpt(pair)))?;
    Ok([find_free(table, left, INTERACTIONS.name, taken)?, find_free(table, right, INTERACTIONS.name, taken)?])
}

/// Each covariate once, in the order in which it is first mentioned. `implied` are those that other roles bring.
fn choose(table: &Table, roles: &Roles, taken: &[Taken], implied: &[usize]) -> Result<Vec<(usize, Form)>, SampleError> {
    let mut mentions = Vec::new();
    for role in [&COVARIATES, &CATEGORICAL, &SQUARES] {
        for name in roles.texts(role).iter().map(|name| trim(name)).filter(|name| !name.is_empty()) {
            if name == "*" && role.name == COVARIATES.name {
                let is_free = |index: &usize| taken.iter().all(|(role, other)| other != index || *role == BY.name);
                mentions.extend((0..table.names().len()).filter(is_free).map(|index| (index, None)));
            } else {
                mentions.push((find_free(table, name, role.name, taken)?, Some(role.name)));
            }
        }
    }
    mentions.extend(implied.iter().map(|&index| (index, Some(COVARIATES.name))));
    let (mut forms, mut order) = (vec![None::<Form>; table.names().len()], Vec::new());
    for (index, role) in mentions {
        let form = forms[index].get_or_insert_with(|| {
            order.push(index);
            Form::default()
        });
        form.is_named |= role.is_some();
        form.is_categorical |= role == Some(CATEGORICAL.name);
        form.is_squared |= role == Some(SQUARES.name);
        if form.is_categorical && form.is_squared {
            let column = table.names()[index].clone();
            return Err(SampleError::TwoRoles { column, first: CATEGORICAL.name, second: SQUARES.name });
        }
    }
    Ok(order.into_iter().map(|index| (index, forms[index].unwrap_or_default())).collect())
}

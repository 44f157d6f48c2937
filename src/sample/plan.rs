//! Names to columns: which column plays which role, and what `*` stands for.

use super::{Roles, SampleError};
use crate::notice::Notice;
use crate::table::{Content, Source, Table, check_model_size, trim};
use crate::words::listed;

type Role = (&'static str, usize);

pub struct Plan<'a> {
    roles: Vec<(&'static str, Source<'a>)>,
    pub terms: Vec<Term<'a>>,
    pub notice: Option<Notice>,
}

/// A covariate, and how it enters the model.
pub struct Term<'a> {
    pub source: Source<'a>,
    pub choice: Choice,
}

#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// Asked for by name, not through `*`.
    pub is_named: bool,
    pub is_categorical: bool,
    pub is_squared: bool,
}

impl<'a> Plan<'a> {
    pub fn new(table: &'a Table, roles: &Roles) -> Result<Self, SampleError> {
        let mut found: Vec<Role> = Vec::new();
        let required = [("treatment", Some(&roles.treatment)), ("outcome", Some(&roles.outcome))];
        let optional =
            [("score", &roles.score), ("prediction", &roles.prediction), ("mu0", &roles.mu0), ("mu1", &roles.mu1)];
        for (role, name) in required.into_iter().chain(optional.map(|(role, name)| (role, name.as_ref()))) {
            match name {
                Some(name) if trim(name).is_empty() => {
                    return Err(SampleError::RoleNotSet { role, known: listed(table.names()) });
                }
                Some(name) => found.push((role, find_free(table, name, role, &found)?)),
                None => {}
            }
        }
        Self::for_covariates(table, roles, &found)
    }

    pub fn for_covariates(table: &'a Table, roles: &Roles, others: &[Role]) -> Result<Self, SampleError> {
        let choices = choose(table, roles, others)?;
        check_model_size(table, &Vec::from_iter(choices.iter().map(|choice| choice.0)))?;
        let indices: Vec<usize> =
            others.iter().map(|role| role.1).chain(choices.iter().map(|choice| choice.0)).collect();
        let mut sources = Source::load(table, &indices)?.into_iter();
        let roles = others.iter().map(|role| role.0).zip(&mut sources).collect();
        let (mut terms, mut left_out) = (Vec::new(), Vec::new());
        for (source, (_, choice)) in sources.zip(choices) {
            if choice.is_named || !source.is_identifier() {
                table.find(source.full_name())?;
                terms.push(Term { source, choice });
            } else if source.content() != Content::Empty {
                left_out.push(source.full_name());
            }
        }
        let notice = (!left_out.is_empty()).then(|| {
            let message = format!(
                "Left out as row numbers or keys: {}. To use one, name it in \"covariates\".",
                listed(&left_out)
            );
            Notice::new("identifier-column", message)
        });
        Ok(Self { roles, terms, notice })
    }

    pub fn take(&mut self, role: &str) -> Option<Source<'a>> {
        let position = self.roles.iter().position(|(known, _)| *known == role)?;
        Some(self.roles.remove(position).1)
    }
}

/// The treatment and the outcome can play no second role. The others can: a covariate may serve as the prediction.
fn find_free(table: &Table, name: &str, role: &'static str, taken: &[Role]) -> Result<usize, SampleError> {
    let index = table.find(name)?;
    match taken.iter().take(2).find(|(_, other)| *other == index) {
        Some(&(first, _)) => Err(SampleError::TwoRoles { column: name.to_owned(), first, second: role }),
        None => Ok(index),
    }
}

/// Each covariate once, in the order in which it is first mentioned.
fn choose(table: &Table, roles: &Roles, others: &[Role]) -> Result<Vec<(usize, Choice)>, SampleError> {
    let mut choices: Vec<Option<Choice>> = vec![None; table.names().len()];
    let mut order = Vec::new();
    for (role, names) in
        [("covariates", &roles.covariates), ("categorical", &roles.categorical), ("squares", &roles.squares)]
    {
        for name in names.iter().map(|name| trim(name)).filter(|name| !name.is_empty()) {
            let is_named = name != "*" || role != "covariates";
            let is_free = |index: &usize| others.iter().all(|(_, other)| other != index);
            let indices = match is_named {
                true => vec![find_free(table, name, role, others)?],
                false => (0..choices.len()).filter(is_free).collect(),
            };
            for index in indices {
                let choice = choices[index].get_or_insert_with(|| {
                    order.push(index);
                    Choice::default()
                });
                choice.is_named |= is_named;
                choice.is_categorical |= role == "categorical";
                choice.is_squared |= role == "squares";
                if choice.is_categorical && choice.is_squared {
                    return Err(SampleError::TwoRoles {
                        column: name.to_owned(),
                        first: "categorical",
                        second: "squares",
                    });
                }
            }
        }
    }
    Ok(order.into_iter().map(|index| (index, choices[index].unwrap_or_default())).collect())
}

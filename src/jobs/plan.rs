//! A study's jobs, and their outputs as bytes that can pass between workers.

use super::{Desk, Key};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;

pub trait Job: Serialize + 'static {
    type Output: Serialize + DeserializeOwned;
    type Error;

    /// `inputs` has the outputs of the jobs that it was planned to need.
    fn run(&self, desk: Desk, inputs: &Outputs) -> Result<Self::Output, Self::Error>;
}

type Work<E> = Box<dyn Fn(Desk, &Outputs) -> Result<Output, E>>;

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Planned<E> {
    pub key: Key,
    /// The earlier jobs whose outputs it takes.
    pub needs: Vec<usize>,
    /// Whether the first result waits for it. The other jobs stream in afterwards.
    pub leads: bool,
    #[serde(skip)]
    work: Work<E>,
}

pub struct Plan<E> {
    pub jobs: Vec<Planned<E>>,
    places: HashMap<Key, usize>,
}

impl<E> Default for Plan<E> {
    fn default() -> Self {
        Self { jobs: Vec::new(), places: HashMap::new() }
    }
}

impl<E> Plan<E> {
    /// Adds the job unless it is there already, and returns its place.
    pub fn add(&mut self, job: impl Job<Error = E>, needs: &[usize], leads: bool) -> usize {
        let key = Key::of(&job);
        *self.places.entry(key).or_insert_with(|| {
            let work: Work<E> = Box::new(move |desk, inputs| Ok(Output::of(&job.run(desk, inputs)?)));
            self.jobs.push(Planned { key, needs: needs.into(), leads, work });
            self.jobs.len() - 1
        })
    }

    pub fn stream(&mut self, job: impl Job<Error = E>, needs: &[usize]) -> usize {
        self.add(job, needs, false)
    }

    /// `inputs` are the outputs of the job's needs, in order.
    pub fn run(&self, place: usize, desk: Desk, inputs: Vec<Option<Output>>) -> Result<Output, E> {
        let job = &self.jobs[place];
        (job.work)(desk, &self.keyed(job.needs.iter().copied(), inputs))
    }

    /// From a place for each job, filled if the job is done.
    pub fn outputs(&self, finished: Vec<Option<Output>>) -> Outputs {
        self.keyed(0..self.jobs.len(), finished)
    }

    fn keyed(&self, places: impl Iterator<Item = usize>, outputs: Vec<Option<Output>>) -> Outputs {
        Outputs(places.zip(outputs).filter_map(|(place, output)| Some((self.jobs[place].key, output?))).collect())
    }
}

#[derive(Clone, Debug)]
pub struct Output(pub Vec<u8>);

impl Output {
    pub fn of(value: &impl Serialize) -> Self {
        Self(postcard::to_allocvec(value).expect("job outputs are plain data"))
    }

    pub fn read<T: DeserializeOwned>(&self) -> T {
        postcard::from_bytes(&self.0).expect("an output is read as the type that wrote it")
    }
}

#[derive(Default)]
pub struct Outputs(HashMap<Key, Output>);

impl Outputs {
    /// `None` until the job is done.
    pub fn of<J: Job>(&self, job: &J) -> Option<J::Output> {
        self.0.get(&Key::of(job)).map(Output::read)
    }
}

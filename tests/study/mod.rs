mod cate;
mod learners;
mod mutation;
mod parameters;

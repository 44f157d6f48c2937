mod cate;
mod deformation;
mod learners;
mod mutation;
mod parameters;

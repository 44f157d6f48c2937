mod cautions;
mod confounding;
mod verdict;

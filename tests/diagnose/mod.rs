mod cautions;
mod verdict;

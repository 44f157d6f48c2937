mod overlap;
mod refusals;
mod sampling;

mod distribution;
mod elementary;
mod smoother;

mod effect;
mod propensity;

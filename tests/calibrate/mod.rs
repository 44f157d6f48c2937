mod balance;
mod effect;
mod propensity;

mod invariance;
mod reference;

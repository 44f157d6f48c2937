mod invariance;
mod reference;
mod survival;

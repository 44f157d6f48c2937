mod bootstrap;
mod small_samples;

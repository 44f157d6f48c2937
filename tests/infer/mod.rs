mod bootstrap;
mod shapes;
mod small_samples;

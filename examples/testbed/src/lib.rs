//! The behaviors of the testbed's scenes and of the benchmarks.

mod course;
mod machines;
mod walkers;

faset_gameplay::export_behaviors!(
    course::Chase,
    course::Runner,
    course::Shuttle,
    machines::Car,
    machines::Counter,
    machines::Gun,
    machines::Pyramid,
    machines::Tether,
    walkers::MotorWalker,
    walkers::Walker,
);

//! Tests of the library and the command: text in, report out.

mod api_server;
mod archives;
mod breakdowns;
mod causes;
mod collectors;
mod command;
mod diagnosis;
mod encodings;
mod exports;
mod harm;
mod host;
mod identity;
mod invariance;
mod joining;
mod layout;
mod leaks;
mod limits;
mod lines;
mod metrics;
mod pastes;
mod properties;
mod reading;
mod scenario;
mod snapshots;
mod views;

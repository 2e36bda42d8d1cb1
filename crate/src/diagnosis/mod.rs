//! From symptoms to episodes, patterns, facts, causes and harm. Never words a fact. `docs/diagnosis.md` explains each step.

pub mod advice;
pub mod bearing;
pub mod cases;
pub mod causes;
pub mod caveats;
pub mod chance;
pub mod checks;
pub mod episode;
pub mod evidence;
pub mod fact;
pub mod finding;
pub mod harm;
pub mod measures;
pub mod observers;
pub mod patterns;
pub mod period;
pub mod pool;
pub mod splitting;
pub mod symptom;
pub mod timing;
pub mod trend;
pub mod verdict;
pub mod weighing;

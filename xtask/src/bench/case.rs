//! What a suite asks to have timed.

use bench_protocol::Job;

use super::program::{Program, Version};

/// One row of a table: Lamella's entry, and those that it is compared with.
pub struct Case {
    pub name: String,
    pub ours: Entry,
    pub others: Vec<Entry>,
}

/// One program's way to do a case.
#[derive(Clone)]
pub struct Entry {
    /// The column's title.
    pub name: &'static str,
    pub program: Program,
    pub version: Version,
    pub job: Job,
    /// Flags that might make a peer quicker. Each is tried in turn, and stays if it does.
    pub tweaks: Vec<&'static str>,
    /// Whether it counts towards the speed-up. If not, it is only shown beside Lamella's time.
    pub is_rival: bool,
}

impl Entry {
    pub fn new(name: &'static str, program: Program, job: &Job) -> Self {
        Self {
            name,
            program,
            version: Version::Present,
            job: job.clone(),
            tweaks: Vec::new(),
            is_rival: true,
        }
    }

    pub fn lamella(program: Program, job: &Job) -> Self {
        Self::new("lamella", program, job).for_reference()
    }

    /// The function `name` of the job's Python module.
    pub fn python(name: &'static str, job: &Job) -> Self {
        Self::new(name, Program::Python(name), job)
    }

    pub fn trying(mut self, tweaks: &[&'static str]) -> Self {
        self.tweaks.extend(tweaks);
        self
    }

    pub fn for_reference(self) -> Self {
        Self { is_rival: false, ..self }
    }

    /// The same work, done by the older build of Lamella.
    pub fn older(&self) -> Self {
        Self { name: "older", version: Version::Older, ..self.clone() }
    }
}

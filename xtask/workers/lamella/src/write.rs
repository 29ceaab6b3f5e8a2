//! Arrow batches in memory to a file, from creating it to closing it.

use anyhow::Result;
use bench_protocol::{Job, Measure, time_write};
use lamella_writer::{Options, Writer};

pub fn run(job: &Job) -> Result<Measure> {
    let batches = lamella::read(&job.files[0])?;
    let codec = job.args["codec"].as_str().unwrap_or_default();
    let options = Options::default().compression(codec.parse()?).threads(job.threads);
    time_write(job, |file| {
        let mut writer = Writer::new(file, batches[0].schema(), &options)?;
        for batch in &batches {
            writer.write(batch)?;
        }
        Ok(writer.finish()?.rows)
    })
}

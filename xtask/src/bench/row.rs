//! The results of one case.

use bench_protocol::Measure;

pub struct Row {
    pub name: String,
    pub ours: Measure,
    /// The other entries that did not fail.
    pub others: Vec<Outcome>,
}

pub struct Outcome {
    pub name: &'static str,
    pub is_rival: bool,
    pub measure: Measure,
}

/// How many times Lamella's time another program took.
#[derive(Clone, Copy)]
pub struct SpeedUp {
    pub over: &'static str,
    pub ratio: f64,
}

impl Row {
    pub fn measure_of(&self, name: &str) -> Option<Measure> {
        let outcome = self.others.iter().find(|outcome| outcome.name == name)?;
        Some(outcome.measure)
    }

    pub fn rivals(&self) -> impl Iterator<Item = &Outcome> {
        self.others.iter().filter(|outcome| outcome.is_rival)
    }

    /// The speed-up over the quickest rival.
    pub fn speed_up(&self) -> Option<SpeedUp> {
        let quickest =
            self.rivals().min_by(|a, b| a.measure.seconds.total_cmp(&b.measure.seconds))?;
        Some(SpeedUp { over: quickest.name, ratio: quickest.measure.seconds / self.ours.seconds })
    }

    pub fn speed_up_over(&self, name: &str) -> Option<f64> {
        Some(self.measure_of(name)?.seconds / self.ours.seconds)
    }
}

/// One ratio over several rows.
pub struct Summary<'a> {
    pub geometric_mean: f64,
    pub least: (&'a str, f64),
    pub greatest: (&'a str, f64),
}

impl<'a> Summary<'a> {
    /// Leaves out the rows for which there is no `ratio`.
    pub fn of(
        rows: impl IntoIterator<Item = &'a Row>,
        ratio: impl Fn(&Row) -> Option<f64>,
    ) -> Option<Self> {
        let named_ratio = |row: &'a Row| Some((row.name.as_str(), ratio(row)?));
        let mut ratios: Vec<_> = rows.into_iter().filter_map(named_ratio).collect();
        ratios.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let sum_of_logs: f64 = ratios.iter().map(|(_, ratio)| ratio.ln()).sum();
        Some(Self {
            least: *ratios.first()?,
            greatest: *ratios.last()?,
            geometric_mean: (sum_of_logs / ratios.len() as f64).exp(),
        })
    }
}

//! Predicting how large a dictionary will get.

/// How a dictionary grows with the values that it has seen, judged from one page.
pub(super) struct Growth {
    values: f64,
    entries: f64,
    outlook: Outlook,
}

struct Outlook {
    /// New entries for each value, at the end of the page.
    rate: f64,
    /// How many entries are still to come.
    unseen: f64,
}

impl Growth {
    /// `indexes` are those of a page that gave a new dictionary this many `entries`.
    pub fn of(indexes: &[u32], entries: usize) -> Self {
        let scattered = Outlook::if_scattered(indexes, entries);
        let drifting = Outlook::if_drifting(indexes, entries);
        let outlook = if drifting.unseen > scattered.unseen { drifting } else { scattered };
        Self { values: indexes.len() as f64, entries: entries as f64, outlook }
    }

    /// The entries to expect after this many `values` in all.
    pub fn entries(&self, values: f64) -> f64 {
        let Outlook { rate, unseen } = self.outlook;
        let draws = (values - self.values).max(0.0) * rate;
        let share_found = -(-draws / unseen.max(1e-9)).exp_m1();
        self.entries + unseen * share_found
    }
}

impl Outlook {
    /// For values in no order. The rate is the Good-Turing estimate, and what is unseen is Chao's.
    fn if_scattered(indexes: &[u32], entries: usize) -> Self {
        let mut counts = vec![0u8; entries];
        for &index in indexes {
            let count = &mut counts[index as usize];
            *count = count.saturating_add(1);
        }
        let occurring = |times| counts.iter().filter(|&&count| count == times).count() as f64;
        let once = occurring(1);
        let twice = occurring(2);
        Self { rate: once / indexes.len() as f64, unseen: once * once / (2.0 * twice + 1.0) }
    }

    /// For values that drift: what the second half of the page added, against the first half.
    fn if_drifting(indexes: &[u32], entries: usize) -> Self {
        let first_half = &indexes[..indexes.len() / 2];
        let early = f64::from(lamella_kernels::max(first_half)) + 1.0;
        let late = entries as f64 - early;
        Self {
            rate: 2.0 * late / indexes.len() as f64,
            unseen: late * late / (early - late).max(1e-3),
        }
    }
}

//! A stream of jobs that run side by side, and whose results come back in order.

use std::collections::VecDeque;

use crate::crew::{Crew, SharedQueue, Work};
use crate::threads::thread_count;

/// What `job` makes of each of `inputs`, in their order.
///
/// `threads` counts the caller's, and 0 means one for each core. At most `ahead` inputs are between
/// being drawn and being returned. One thread at a time draws from `inputs`, which may be slow.
pub fn map_in_order<I: Send + 'static, T: Send + 'static>(
    inputs: impl IntoIterator<Item = I, IntoIter: Send + 'static>,
    threads: usize,
    ahead: usize,
    job: impl Fn(I) -> T + Send + Sync + 'static,
) -> InOrder<I, T> {
    let inputs = inputs.into_iter();
    let most_inputs = inputs.size_hint().1.unwrap_or(usize::MAX);
    let work = Mapping { job: Box::new(job), ahead: ahead.max(1) };
    let queue = Progress {
        inputs: Some(Box::new(inputs)),
        has_ended: false,
        drawn: VecDeque::new(),
        results: VecDeque::new(),
        returned: 0,
    };
    InOrder(Crew::new(work, queue, thread_count(threads).min(most_inputs)))
}

/// The results of [`map_in_order`]. Dropping it waits for the jobs that are running.
pub struct InOrder<I: Send + 'static, T: Send + 'static>(Crew<Mapping<I, T>>);

impl<I: Send, T: Send> Iterator for InOrder<I, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let next = self.0.work_until(|progress| match progress.results.front() {
            Some(Some(_)) => {
                progress.returned += 1;
                progress.results.pop_front()
            }
            None if progress.has_ended => Some(None),
            _ => None,
        });
        next.flatten()
    }
}

type Inputs<I> = Box<dyn Iterator<Item = I> + Send>;

struct Mapping<I, T> {
    job: Box<dyn Fn(I) -> T + Send + Sync>,
    ahead: usize,
}

struct Progress<I, T> {
    /// Absent while a thread draws from them, and once they have ended.
    inputs: Option<Inputs<I>>,
    has_ended: bool,
    /// The inputs that no job has begun on, each with its position.
    drawn: VecDeque<(usize, I)>,
    /// A place for the result of each input that has been drawn and not yet returned.
    results: VecDeque<Option<T>>,
    returned: usize,
}

enum Job<I> {
    Draw(Inputs<I>),
    Map(usize, I),
}

enum Outcome<I, T> {
    Drawn(Inputs<I>, I),
    Ended,
    Mapped(usize, T),
}

impl<I: Send + 'static, T: Send + 'static> Work for Mapping<I, T> {
    type Queue = Progress<I, T>;
    type Worker = ();
    type Job = Job<I>;
    type Outcome = Outcome<I, T>;

    fn worker(&self, _: &SharedQueue<Self::Queue>) {}

    /// The thread that has drawn an input still holds the lock when it claims its next job. So it
    /// maps that input itself, while the input is in its cache.
    fn claim(&self, progress: &mut Self::Queue, (): &mut ()) -> Option<Job<I>> {
        if let Some((position, input)) = progress.drawn.pop_front() {
            return Some(Job::Map(position, input));
        }
        let has_room = progress.results.len() < self.ahead;
        progress.inputs.take_if(|_| has_room).map(Job::Draw)
    }

    fn run(&self, job: Job<I>, (): &mut ()) -> Outcome<I, T> {
        match job {
            Job::Draw(mut inputs) => match inputs.next() {
                Some(input) => Outcome::Drawn(inputs, input),
                None => Outcome::Ended,
            },
            Job::Map(position, input) => Outcome::Mapped(position, (self.job)(input)),
        }
    }

    fn post(&self, progress: &mut Self::Queue, outcome: Outcome<I, T>) {
        match outcome {
            Outcome::Drawn(inputs, input) => {
                let position = progress.returned + progress.results.len();
                progress.inputs = Some(inputs);
                progress.drawn.push_back((position, input));
                progress.results.push_back(None);
            }
            Outcome::Ended => progress.has_ended = true,
            Outcome::Mapped(position, result) => {
                progress.results[position - progress.returned] = Some(result);
            }
        }
    }
}

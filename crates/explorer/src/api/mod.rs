//! The questions that the page asks. `web/model.js` gives the shape of each answer.

mod compare;
mod damage;
mod filter;
mod footer;
mod lists;
mod pages;
mod query;
mod router;
mod rows;
mod strip;

pub(crate) use router::Api;

//! From the names that people type to column numbers.

use std::ops::Range;

use lamella_schema::{Field, Nesting, Schema};

use crate::Error;

/// The numbers of the columns at or below each name, in the order given and without repeats.
///
/// A name is a top-level field's, exactly, or else a path such as `b.c`. A path may leave out the
/// wrappers of lists and maps (`list`, `element`, `key_value`). A part in double quotes may hold
/// dots, and `""` for a quote.
pub fn select(schema: &Schema, names: &[impl AsRef<str>]) -> Result<Vec<usize>, Error> {
    let found = select_each(schema, names)?;
    let mut seen = vec![false; schema.num_columns()];
    let mut columns = Vec::new();
    for column in found.into_iter().flatten().flatten() {
        if !seen[column] {
            seen[column] = true;
            columns.push(column);
        }
    }
    Ok(columns)
}

/// For each of `names`, spelled as for [`select`], the columns of each field that it names.
pub fn select_each(
    schema: &Schema,
    names: &[impl AsRef<str>],
) -> Result<Vec<Vec<Range<usize>>>, Error> {
    let found = find(schema, names);
    if let Some(number) = found.iter().position(Vec::is_empty) {
        let name = names[number].as_ref();
        return Err(Error::UnknownColumn { name: name.into(), nearest: nearest(schema, name) });
    }
    Ok(found)
}

/// The positions in `names` of those that [`select`] would not find, ascending.
pub fn unknown_names(schema: &Schema, names: &[impl AsRef<str>]) -> Vec<usize> {
    let found = find(schema, names);
    (0..names.len()).filter(|&number| found[number].is_empty()).collect()
}

/// For each name, the columns of each field that it names.
fn find(schema: &Schema, names: &[impl AsRef<str>]) -> Vec<Vec<Range<usize>>> {
    let mut found = vec![Vec::new(); names.len()];
    let as_one_name = |name: &str| vec![name.to_owned()];
    for parse in [as_one_name, parse_path] {
        let missing = names.iter().enumerate().filter(|&(number, _)| found[number].is_empty());
        let paths: Vec<_> = missing.map(|(number, name)| (parse(name.as_ref()), number)).collect();
        let queries = paths.iter().map(|(path, number)| Query { path, number: *number });
        search(schema.root(), queries.collect(), &mut found);
    }
    found
}

/// What is left to match of the name numbered `number`. Never nothing.
#[derive(Clone, Copy)]
struct Query<'a> {
    path: &'a [String],
    number: usize,
}

/// Matches all queries in one pass over the group, so that many names cost little more than one.
fn search(group: Field<'_>, mut queries: Vec<Query<'_>>, found: &mut [Vec<Range<usize>>]) {
    if queries.is_empty() {
        return;
    }
    queries.sort_by_key(|query| &query.path[0]);
    let is_lone = group.children().len() == 1;
    for child in group.children() {
        let name = child.name();
        let (before, rest) =
            queries.split_at(queries.partition_point(|q| q.path[0].as_str() < name));
        let (matching, after) =
            rest.split_at(rest.iter().take_while(|q| q.path[0] == name).count());
        let mut deeper = Vec::new();
        for query in matching {
            match &query.path[1..] {
                [] => found[query.number].push(child.column_range()),
                path => deeper.push(Query { path, ..*query }),
            }
        }
        if is_lone && is_wrapper(child) {
            deeper.extend(before.iter().chain(after));
        }
        search(child, deeper, found);
    }
}

/// Whether `field` is there only because Parquet spells a list or a map in several levels.
fn is_wrapper(field: Field<'_>) -> bool {
    field.ancestry().skip(1).take(2).any(|above| match above.nesting() {
        Nesting::List { repeated, element } => field == repeated || field == element,
        Nesting::Map { entries, .. } => field == entries,
        Nesting::Leaf(_) | Nesting::Struct => false,
    })
}

fn parse_path(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut is_quoted = false;
    let mut chars = name.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => part.push('"'),
            '"' if is_quoted || part.is_empty() => is_quoted = !is_quoted,
            '.' if !is_quoted => parts.push(std::mem::take(&mut part)),
            _ => part.push(c),
        }
    }
    parts.push(part);
    parts
}

/// The path that is the fewest edits from `name`, or whose last part is.
fn nearest(schema: &Schema, name: &str) -> Option<String> {
    const LONGEST: usize = 256;
    let name: String = name.to_lowercase().chars().take(LONGEST).collect();
    let distance = |to: &str| lamella_schema::edit_distance(&name, &to.to_lowercase());
    let mut best: Option<(usize, String)> = None;
    let mut groups = vec![(schema.root(), String::new())];
    while let Some((group, prefix)) = groups.pop() {
        for child in group.children().filter(|child| prefix.len() + child.name().len() <= LONGEST) {
            if is_wrapper(child) {
                groups.push((child, prefix.clone()));
                continue;
            }
            let needs_quotes =
                child.name().contains('.') && !(prefix.is_empty() && child.as_column().is_some());
            let path = match child.name() {
                part if needs_quotes => format!("{prefix}\"{}\"", part.replace('"', "\"\"")),
                part => format!("{prefix}{part}"),
            };
            if child.as_column().is_none() {
                groups.push((child, format!("{path}.")));
            }
            let edits = distance(&path).min(distance(child.name()) + 1);
            if best.as_ref().is_none_or(|(fewest, _)| edits < *fewest) {
                best = Some((edits, path));
            }
        }
    }
    best.map(|(_, path)| path)
}

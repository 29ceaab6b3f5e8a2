//! Comparing names, to suggest the one that was meant.

/// How many characters must be added, removed, replaced or swapped with their neighbour to turn
/// `left` into `right`. It takes time in proportion to the product of their lengths.
pub fn edit_distance(left: &str, right: &str) -> usize {
    let left: Vec<char> = left.chars().collect();
    let right: Vec<char> = right.chars().collect();
    // Cell `j` of row `i` is the distance between the first `i` of `left` and the first `j` of `right`.
    let mut row: Vec<usize> = (0..=right.len()).collect();
    let mut row_before = Vec::new();
    for i in 0..left.len() {
        let mut next = vec![i + 1];
        for j in 0..right.len() {
            let replaced = row[j] + usize::from(left[i] != right[j]);
            let mut distance = replaced.min(row[j + 1] + 1).min(next[j] + 1);
            if i > 0 && j > 0 && left[i] == right[j - 1] && left[i - 1] == right[j] {
                distance = distance.min(row_before[j - 1] + 1);
            }
            next.push(distance);
        }
        row_before = row;
        row = next;
    }
    row[right.len()]
}

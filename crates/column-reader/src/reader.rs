//! Several fields of one row group, read in step.

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use lamella_arrow_mapping::{Node, Shape};
use lamella_dictionary::IndexSet;
use lamella_kernels::Bitmap;
use lamella_schema::Schema;

use crate::batch::LeafBatch;
use crate::column::LeafColumn;
use crate::error::Result;
use crate::leaf::{Context, LeafReader};
use crate::placeholder::Placeholder;
use crate::{Chunk, Input, Selection, Values, Workspace, arrays};

/// The most bytes that a leaf adds to a batch, so that 32-bit offsets reach them all.
const LARGEST_BUDGET: usize = i32::MAX as usize;

/// Reads the leaves of some top-level fields of one row group.
pub struct Reader {
    input: Input,
    leaves: Vec<LeafReader>,
    /// The rows of the request that are yet to be handed out.
    pending: usize,
}

/// The same rows of each leaf of a [`Reader`].
pub struct Columns {
    rows: usize,
    #[expect(clippy::vec_box, reason = "they arrive boxed, and are large")]
    leaves: Vec<Box<LeafBatch>>,
}

/// Calls `visit` with each leaf under `node` and its column number, in the order they are read.
pub fn leaves<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node, usize)) {
    match &node.shape {
        Shape::Leaf { column } => visit(node, *column),
        Shape::Struct(children) => {
            for child in children {
                leaves(child, visit);
            }
        }
        Shape::List { element, .. } => leaves(element, visit),
    }
}

/// The number of the first column under `node`.
fn first_column(node: &Node) -> usize {
    match &node.shape {
        Shape::Leaf { column } => *column,
        Shape::Struct(children) => children.first().map_or(0, first_column),
        Shape::List { element, .. } => first_column(element),
    }
}

impl Reader {
    /// A reader of `fields`. For each of their [`leaves`], `chunks` gives its chunk and the most
    /// bytes that it may add to a batch.
    ///
    /// # Panics
    /// If there are too few chunks.
    pub fn new<'a>(
        input: Input,
        schema: &Schema,
        fields: impl IntoIterator<Item = &'a Node>,
        chunks: Vec<(Chunk, usize)>,
    ) -> Result<Self> {
        let mut reader = Self { input, leaves: Vec::with_capacity(chunks.len()), pending: 0 };
        let mut chunks = chunks.into_iter();
        for field in fields {
            reader.add(schema, field, false, 0, &mut chunks, &mut Vec::new())?;
        }
        Ok(reader)
    }

    fn add(
        &mut self,
        schema: &Schema,
        node: &Node,
        nested: bool,
        slot_definition: u8,
        chunks: &mut std::vec::IntoIter<(Chunk, usize)>,
        placeholders: &mut Vec<Placeholder>,
    ) -> Result<()> {
        match &node.shape {
            &Shape::Leaf { column: number } => {
                let column = LeafColumn::new(schema, node, number, nested, slot_definition);
                let (chunk, budget) = chunks.next().expect("a chunk for each leaf");
                self.input.expect(&chunk);
                if chunk.cipher.is_some() {
                    self.input.pool = self.input.pool.confidential();
                }
                self.leaves.push(LeafReader::new(
                    column.map_err(|error| error.in_column(number))?,
                    chunk,
                    budget.min(LARGEST_BUDGET),
                    std::mem::take(placeholders),
                ));
                Ok(())
            }
            Shape::Struct(children) => {
                for child in children {
                    self.add(schema, child, true, slot_definition, chunks, placeholders)?;
                }
                Ok(())
            }
            Shape::List { element, element_definition, .. } => {
                placeholders.extend(Placeholder::of(node, slot_definition));
                self.add(schema, element, true, *element_definition, chunks, placeholders)
            }
        }
    }

    /// Leaves dictionary-encoded values as [`Keys`](crate::Keys) until they become arrays.
    pub fn keep_keys(&mut self) {
        for leaf in &mut self.leaves {
            leaf.keep_keys();
        }
    }

    /// The first leaf's dictionary as `data_type`, if its chunk begins with one. Before any row is
    /// read, this reads that page alone.
    pub fn dictionary(
        &mut self,
        data_type: &DataType,
        workspace: &mut Workspace,
    ) -> Result<Option<ArrayRef>> {
        let mut cx = Context { input: &mut self.input, workspace };
        self.leaves.first_mut().map_or(Ok(None), |leaf| leaf.dictionary(data_type, &mut cx))
    }

    /// The dictionary of the page that holds the next pending row, as `data_type`. `None` unless
    /// [`mark`](Self::mark) can test that row: there is one leaf, in no list, and the page has indexes.
    pub fn next_dictionary(
        &mut self,
        data_type: &DataType,
        workspace: &mut Workspace,
    ) -> Result<Option<ArrayRef>> {
        let [leaf] = &mut self.leaves[..] else { return Ok(None) };
        leaf.next_dictionary(data_type, &mut Context { input: &mut self.input, workspace })
    }

    /// Consumes pending rows for as long as their pages use the dictionary that
    /// [`next_dictionary`](Self::next_dictionary) has just given.
    ///
    /// Returns a bit for each row from `first` to the last one consumed. It is set if the row's index
    /// is `passing`, or if the row is null and `nulls_pass`. The bits of rows that were not asked for
    /// mean nothing.
    pub fn mark(
        &mut self,
        first: u64,
        passing: &IndexSet,
        nulls_pass: bool,
        workspace: &mut Workspace,
    ) -> Result<Bitmap> {
        let mut cx = Context { input: &mut self.input, workspace };
        let mut marks = Bitmap::default();
        self.pending -= self.leaves[0].mark(first, (passing, nulls_pass), &mut marks, &mut cx)?;
        Ok(marks)
    }

    /// Offers each leaf's next `depth` pages to the workspace's [`Helpers`](crate::Helpers). It suits
    /// a reader that will go on to the last row, since it cannot know which pages will be skipped.
    pub fn share_pages(&mut self, depth: usize) {
        for leaf in &mut self.leaves {
            leaf.share_pages(depth);
        }
    }

    /// Asks for `rows`, in place of any that are still pending.
    ///
    /// # Panics
    /// Reading may, if they do not come after all rows asked for before.
    pub fn request(&mut self, rows: &Selection) {
        self.pending = rows.len();
        for leaf in &mut self.leaves {
            leaf.request(rows.clone());
        }
    }

    /// The rows asked for that [`read`](Self::read) has yet to return.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// As many of the pending rows as fit the leaves' budgets, and at least one if there are any.
    pub fn read(&mut self, workspace: &mut Workspace) -> Result<Columns> {
        let mut cx = Context { input: &mut self.input, workspace };
        let mut rows = self.pending;
        for leaf in &mut self.leaves {
            rows = rows.min(leaf.prepare(&mut cx)?);
        }
        self.pending -= rows;
        let mut leaves = Vec::with_capacity(self.leaves.len());
        leaves.extend(self.leaves.iter_mut().filter_map(|leaf| leaf.take(rows)));
        Ok(Columns { rows, leaves })
    }
}

impl Columns {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// About how many bytes the arrays will take.
    pub fn weight(&self) -> usize {
        self.leaves.iter().map(|leaf| leaf.weight).sum()
    }

    /// The values of each leaf. One that is in no list has a slot for each row, which is null if
    /// the leaf or any struct around it is.
    pub fn into_values(self) -> impl Iterator<Item = Values> {
        self.leaves.into_iter().map(|leaf| leaf.values)
    }

    /// An array for each of the `fields` that the reader was made for.
    pub fn into_arrays<'a>(
        self,
        fields: impl IntoIterator<Item = &'a Node>,
    ) -> Result<Vec<ArrayRef>> {
        let fields = fields.into_iter();
        let mut batches = self.leaves.into_iter();
        let mut arrays = Vec::with_capacity(fields.size_hint().0);
        for field in fields {
            let array = arrays::assemble(field, &mut batches);
            arrays.push(array.map_err(|error| error.in_column(first_column(field)))?);
        }
        Ok(arrays)
    }
}

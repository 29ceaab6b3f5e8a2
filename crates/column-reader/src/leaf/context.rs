use crate::pages::Input;
use crate::workspace::Workspace;

/// What a reader borrows for one call.
pub(crate) struct Context<'a> {
    pub(crate) input: &'a mut Input,
    pub(crate) workspace: &'a mut Workspace,
}

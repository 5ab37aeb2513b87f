//! The time by which an update must end.

/// Asks the caller whether time is up, until it first is.
pub(super) struct Deadline<'a> {
    is_late: &'a mut dyn FnMut() -> bool,
    passed: bool,
}

impl<'a> Deadline<'a> {
    pub(super) fn new(is_late: &'a mut dyn FnMut() -> bool) -> Self {
        Self { is_late, passed: false }
    }

    pub(super) fn has_passed(&mut self) -> bool {
        self.passed = self.passed || (self.is_late)();
        self.passed
    }
}

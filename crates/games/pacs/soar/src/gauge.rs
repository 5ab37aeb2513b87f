//! Elements that are touched only when their value changes, so that no rule fires for nothing.

use soar_sml::{Constant, InputId, InputLink, InputWme, Result};

/// An attribute with one constant value, which is not on the link until it is first set.
#[derive(Debug, Default)]
pub(crate) struct Gauge(Option<(Constant<'static>, InputWme)>);

impl Gauge {
    pub(crate) fn set(
        &mut self,
        link: InputLink<'_>,
        owner: InputId,
        attribute: &str,
        value: impl Into<Constant<'static>>,
    ) -> Result<()> {
        let value = value.into();
        match &mut self.0 {
            Some((shown, _)) if *shown == value => {}
            Some((shown, wme)) => {
                *shown = value;
                link.replace(*wme, value)?;
            }
            None => self.0 = Some((value, link.add(owner, attribute, value)?)),
        }
        Ok(())
    }

    /// Takes the attribute off the link.
    pub(crate) fn clear(&mut self, link: InputLink<'_>) -> Result<()> {
        self.0.take().map_or(Ok(()), |(_, wme)| link.remove(wme))
    }
}

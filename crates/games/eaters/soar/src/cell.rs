//! One cell of the view, as it stands on the input link.

use std::collections::BTreeMap;

use eaters_engine::{BoxSight, Content, Sight, View};
use soar_sml::{InputId, InputLink, InputWme, Result};

#[derive(Debug)]
pub(crate) struct Cell {
    pub(crate) id: InputId,
    contents: Vec<(Content, InputWme)>,
    occupant: Option<(String, InputWme)>,
    shown_box: Option<ShownBox>,
}

impl Cell {
    pub(crate) fn new(id: InputId) -> Self {
        Self { id, contents: Vec::new(), occupant: None, shown_box: None }
    }

    /// Replaces everything, changed or not. An agent's operator retracts only because of this.
    #[inline]
    pub(crate) fn renew(
        &mut self,
        link: InputLink<'_>,
        view: &View<'_>,
        sight: Sight<'_>,
    ) -> Result<()> {
        // Nearly every cell is like this, and this is the game's hottest path.
        if let ([(old, wme)], None, None) =
            (&mut self.contents[..], &self.occupant, &self.shown_box)
            && let Some(content) = sight.plain_content()
        {
            *old = content;
            return link.replace(*wme, view.word(content));
        }
        self.renew_in_full(link, view, sight)
    }

    fn renew_in_full(
        &mut self,
        link: InputLink<'_>,
        view: &View<'_>,
        sight: Sight<'_>,
    ) -> Result<()> {
        let mut shown = 0;
        for content in sight.contents() {
            if let Some((old, wme)) = self.contents.get_mut(shown) {
                *old = content;
                link.replace(*wme, view.word(content))?;
            } else {
                self.contents.push((content, link.add(self.id, "content", view.word(content))?));
            }
            shown += 1;
        }
        for (_, wme) in self.contents.drain(shown..) {
            link.remove(wme)?;
        }
        self.show_occupant(link, sight.eater())?;
        if let Some(old) = self.shown_box.take() {
            link.remove(old.wme)?;
        }
        self.show_box(link, sight.box_in_it())
    }

    /// Replaces only what has changed.
    pub(crate) fn update(
        &mut self,
        link: InputLink<'_>,
        view: &View<'_>,
        sight: Sight<'_>,
    ) -> Result<()> {
        let new_occupant = self.occupant.as_ref().map(|(name, _)| name.as_str()) != sight.eater();
        let is_gone = |(content, _): &mut (Content, InputWme)| {
            (*content == Content::Eater && new_occupant)
                || sight.contents().all(|seen| seen != *content)
        };
        for (_, wme) in self.contents.extract_if(.., is_gone) {
            link.remove(wme)?;
        }
        for content in sight.contents() {
            if self.contents.iter().all(|&(shown, _)| shown != content) {
                self.contents.push((content, link.add(self.id, "content", view.word(content))?));
            }
        }
        if new_occupant {
            self.show_occupant(link, sight.eater())?;
        }
        self.show_box(link, sight.box_in_it())
    }

    fn show_occupant(&mut self, link: InputLink<'_>, name: Option<&str>) -> Result<()> {
        match (&mut self.occupant, name) {
            (None, None) => {}
            (None, Some(name)) => {
                self.occupant = Some((name.to_owned(), link.add(self.id, "content-name", name)?));
            }
            (Some((shown, wme)), Some(name)) => {
                name.clone_into(shown);
                link.replace(*wme, name)?;
            }
            (Some((_, wme)), None) => {
                link.remove(*wme)?;
                self.occupant = None;
            }
        }
        Ok(())
    }

    #[inline]
    fn show_box(&mut self, link: InputLink<'_>, seen: Option<BoxSight<'_>>) -> Result<()> {
        let symbol = seen.map(|seen| seen.symbol());
        if let Some(old) = self.shown_box.take_if(|old| Some(old.symbol.as_str()) != symbol) {
            link.remove(old.wme)?;
        }
        let Some(seen) = seen else { return Ok(()) };
        let shown = match self.shown_box.take() {
            Some(shown) => shown,
            None => ShownBox::new(link, self.id, seen.symbol())?,
        };
        self.shown_box.insert(shown).label(link, seen.labels())
    }
}

#[derive(Debug)]
struct ShownBox {
    symbol: String,
    id: InputId,
    wme: InputWme,
    labels: BTreeMap<String, (String, InputWme)>,
}

impl ShownBox {
    fn new(link: InputLink<'_>, cell: InputId, symbol: &str) -> Result<Self> {
        let (id, wme) = link.add_id(cell, symbol)?;
        Ok(Self { symbol: symbol.to_owned(), id, wme, labels: BTreeMap::new() })
    }

    fn label(&mut self, link: InputLink<'_>, mut labels: BTreeMap<String, String>) -> Result<()> {
        for (name, (value, wme)) in std::mem::take(&mut self.labels) {
            if labels.get(&name) == Some(&value) {
                labels.remove(&name);
                self.labels.insert(name, (value, wme));
            } else {
                link.remove(wme)?;
            }
        }
        for (name, value) in labels {
            let wme = link.add(self.id, &name, value.as_str())?;
            self.labels.insert(name, (value, wme));
        }
        Ok(())
    }
}

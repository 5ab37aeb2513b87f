//! The input link as the game has written it, while Soar has yet to take that in.
//!
//! Soar changes working memory only in an input phase, which the lab cannot run without changing the
//! game. So until then the pane shows what that phase will bring, and marks it as pending.

use std::collections::HashMap;

use soar_sml::{
    Agent, Phase,
    inspect::{Augmentation, Maker},
};

use super::memory::Edge;
use crate::worker::{Result, player_state::PlayerState};

/// The elements of each object on the link, by the object's name. It is empty if nothing is pending.
#[derive(Default)]
pub(super) struct WrittenInput(HashMap<String, Vec<Augmentation>>);

impl WrittenInput {
    pub(super) fn of(agent: &Agent, player: &PlayerState) -> Result<Self> {
        let is_pending = agent.next_phase()? == Phase::Input
            || player.input_rewritten_after == Some(agent.input_phases()?);
        let mut objects = HashMap::<_, Vec<_>>::new();
        if is_pending && !agent.is_halted() {
            for element in agent.written_input()? {
                if element.is_object {
                    objects.entry(element.value.to_uppercase()).or_default();
                }
                objects.entry(element.id.to_uppercase()).or_default().push(element);
            }
        }
        Ok(Self(objects))
    }

    pub(super) fn has(&self, id: &str) -> bool {
        self.0.contains_key(&id.to_uppercase())
    }

    /// What an object will have after the next input phase, given what it has now.
    pub(super) fn apply(&self, agent: &Agent, id: &str, mut now: Vec<Edge>) -> Result<Vec<Edge>> {
        let Some(written) = self.0.get(&id.to_uppercase()) else { return Ok(now) };
        let mut edges = Vec::new();
        for element in written {
            let is_same =
                |edge: &Edge| edge.attribute == element.attribute && edge.value == element.value;
            edges.push(match now.iter().position(is_same) {
                Some(index) => now.remove(index),
                None => Edge { is_pending: true, ..Edge::from(element.clone()) },
            });
        }
        // Of the rest, only what the agent's own rules have added will stay.
        for edge in now {
            let is_replaced = written.iter().any(|element| element.attribute == edge.attribute);
            if let Some(wme) = &edge.wme
                && !is_replaced
                && matches!(agent.maker(wme)?, Maker::Rules(_))
            {
                edges.push(edge);
            }
        }
        edges.sort_by_cached_key(|edge| {
            (edge.attribute.clone(), edge.wme.as_ref().map_or(u64::MAX, |wme| wme.timetag))
        });
        Ok(edges)
    }
}

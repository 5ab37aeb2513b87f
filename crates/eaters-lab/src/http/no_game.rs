//! The second lab that a page is sent to, when its agent has no use for a game.

use std::{
    sync::{Arc, Mutex},
    thread,
};

use eaters_no_game::NoGame;

use super::Lab;
use crate::{error::Result, journal::OnLoadError, plan::Plan, server::Server};

/// Its address and server, once it has been asked for. There is only ever one.
#[derive(Default)]
pub(super) struct SecondLab(Mutex<Option<(String, Arc<Server<NoGame>>)>>);

impl SecondLab {
    /// Gives the address of a lab that has the plan's agent.
    pub(super) fn open(&self, plan: Plan<NoGame>) -> Result<String> {
        let mut running = self.0.lock()?;
        if let Some((url, server)) = &*running {
            server.start_worker()?;
            return server.start(plan.players, OnLoadError::Refuse).map(|()| url.clone());
        }
        let lab = Lab::open(plan)?;
        let (url, server) = (lab.url(), Arc::clone(&lab.server));
        thread::Builder::new().spawn(move || lab.serve())?;
        *running = Some((url.clone(), server));
        Ok(url)
    }
}

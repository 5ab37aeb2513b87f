//! The second lab that a page is sent to, when its agent has no use for a game.

use std::{
    sync::{Arc, Mutex},
    thread,
};

use eaters_sandbox::lock;

use super::Lab;
use crate::{
    config::LabConfig,
    error::{InternalError, RequestError},
    journal::OnLoadError,
    server::Server,
};

/// The address and server of the second lab, once it has been asked for. There is only ever one.
#[derive(Default)]
pub(super) struct SecondLab(Mutex<Option<(String, Arc<Server>)>>);

impl SecondLab {
    /// Gives the address of a lab that has the config's agent.
    pub(super) fn open(&self, config: LabConfig) -> Result<String, RequestError> {
        let mut running = lock(&self.0);
        if let Some((url, server)) = &*running {
            if server.has_unsaved_work() {
                return Err(RequestError::SecondLabInUse(url.clone()));
            }
            server.start_worker()?;
            server.start(config.players, OnLoadError::Refuse)?;
            return Ok(url.clone());
        }
        let lab = Lab::open(config)?;
        let url = lab.page().url();
        let server = Arc::clone(&lab.server);
        thread::Builder::new().spawn(move || lab.serve()).map_err(InternalError::from)?;
        *running = Some((url.clone(), server));
        Ok(url)
    }
}

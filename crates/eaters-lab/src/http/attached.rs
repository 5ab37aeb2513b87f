//! The web server of a lab that is attached to another program's Soar.

use std::{fmt, sync::Arc};

use axum::{
    Json,
    extract::State,
    response::Response,
    routing::{get, post},
};
use eaters_arena::GameName;

use super::{PagePort, routes};
use crate::{
    attach::{AttachConfig, Call, Server},
    error::{LabError, RequestError},
};

/// A lab for the agents of another program on this machine. It has its port, and is ready to serve.
pub struct AttachedLab {
    page: PagePort,
    server: Arc<Server>,
}

impl AttachedLab {
    /// Takes the page's port, and starts to look for the host.
    pub fn open(config: &AttachConfig) -> Result<Self, LabError> {
        Ok(Self { page: PagePort::open(config.port)?, server: Arc::new(Server::open(config)?) })
    }

    /// Where the page is.
    pub fn page(&self) -> &PagePort {
        &self.page
    }

    /// Serves until the process ends.
    pub fn serve(self) -> Result<(), LabError> {
        let root = self.page.guard.path();
        let changes =
            |State(server): State<Arc<Server>>| async move { routes::events(server.changes()) };
        let routes = routes::page_files(&root, GameName::NoGame)
            .route(&format!("{root}/changes"), get(changes))
            .route(&format!("{root}/call"), post(call))
            .with_state(self.server);
        Ok(self.page.serve(routes)?)
    }
}

async fn call(
    State(server): State<Arc<Server>>,
    Json(call): Json<Call>,
) -> Result<Response, RequestError> {
    routes::blocking(move || server.answer(call).map(Json)).await
}

impl fmt::Debug for AttachedLab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AttachedLab").field(&self.page).finish()
    }
}

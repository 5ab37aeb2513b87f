//! The routes. The server pushes word of each change, and the page then asks for what it shows, so
//! a slow page skips turns rather than falling behind.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Extension, Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, State, rejection::BytesRejection},
    http::{StatusCode, header},
    response::{
        IntoResponse, Redirect, Response,
        sse::{Event, KeepAlive, Sse},
    },
    routing::{get, post},
};
use eaters_arena::GameName;
use eaters_render::replay_page;
use futures_util::stream;
use tokio::sync::watch;

use super::{assets, no_game::SecondLab};
use crate::{
    error::{InternalError, RequestError},
    server::{Call, Server},
};

/// The drawing of the largest map takes 1 MiB.
const MAX_CALL_BYTES: usize = 2 << 20;
/// This holds half a million turns of seven eaters.
const MAX_REPLAY_BYTES: usize = 32 << 20;
const PUSH_EVERY: Duration = Duration::from_millis(16);

type Result<T> = std::result::Result<T, RequestError>;
type Shared = State<Arc<Server>>;

pub(super) fn under(root: &str, server: Arc<Server>) -> Router {
    let at = |path: &str| format!("{root}/{path}");
    page_files(root, server.game())
        .route(&at("changes"), get(changes))
        .route(&at("call"), post(call).layer(DefaultBodyLimit::max(MAX_CALL_BYTES)))
        .route(&at("open/{name}"), post(open).layer(DefaultBodyLimit::max(MAX_REPLAY_BYTES)))
        .route(&at("replay.jsonl"), get(replay))
        .route(&at("replay.html"), get(page))
        .route(&at("no-game"), post(no_game).layer(Extension(Arc::<SecondLab>::default())))
        .with_state(server)
}

/// The routes to the page and the files that it loads.
pub(super) fn page_files<S: Clone + Send + Sync + 'static>(
    root: &str,
    game: GameName,
) -> Router<S> {
    let home = Redirect::temporary(&format!("{root}/"));
    Router::new()
        .route(root, get(|| async { home }))
        .route(&format!("{root}/"), get(move || async move { asset(game, "index.html") }))
        .route(
            &format!("{root}/{{*name}}"),
            get(move |Path(name): Path<String>| async move { asset(game, &name) }),
        )
}

impl IntoResponse for RequestError {
    fn into_response(self) -> Response {
        let status = if let Self::Internal(_) = self {
            tracing::error!("{self}");
            StatusCode::INTERNAL_SERVER_ERROR
        } else {
            StatusCode::UNPROCESSABLE_ENTITY
        };
        (status, self.to_string()).into_response()
    }
}

fn asset(game: GameName, name: &str) -> Response {
    match assets::find(game, name) {
        Some((media_type, text)) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn changes(State(server): Shared) -> Response {
    events(server.changes())
}

/// The stream that tells a page of each change.
pub(super) fn events(mut changes: watch::Receiver<()>) -> Response {
    changes.mark_changed();
    let events = stream::unfold(changes, |mut changes| async move {
        tokio::time::sleep(PUSH_EVERY).await;
        changes.changed().await.ok()?;
        Some((Ok::<_, Infallible>(Event::default().data("changed")), changes))
    });
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}

async fn call(State(server): Shared, Json(call): Json<Call>) -> Result<Response> {
    blocking(move || server.answer(call).map(Json)).await
}

async fn open(
    State(server): Shared,
    Path(name): Path<String>,
    replay: std::result::Result<Bytes, BytesRejection>,
) -> Result<Response> {
    let replay = match replay {
        Ok(replay) => replay,
        Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            return Err(RequestError::ReplayTooLarge { name, mib: MAX_REPLAY_BYTES >> 20 });
        }
        Err(rejection) => return Ok(rejection.into_response()),
    };
    blocking(move || server.open_replay(&name, &replay)).await
}

async fn no_game(
    State(server): Shared,
    Extension(second): Extension<Arc<SecondLab>>,
    name: String,
) -> Result<Response> {
    blocking(move || second.open(server.config_without_game(&name)?)).await
}

async fn replay(State(server): Shared) -> Result<Response> {
    blocking(move || server.replay()).await
}

async fn page(State(server): Shared) -> Result<Response> {
    let title = format!("A game of {}", server.game());
    blocking(move || Ok(replay_page(&title, &server.replay()?)?.into_bytes())).await
}

pub(super) async fn blocking<T: IntoResponse>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Response> {
    // The work is boxed, so that Tokio's task is compiled once and not for each route.
    let work: Box<dyn FnOnce() -> _ + Send> = Box::new(|| work().map(IntoResponse::into_response));
    tokio::task::spawn_blocking(work).await.map_err(InternalError::from)?
}

//! The routes. The server pushes word of each change, and the page then asks for what it shows, so
//! a slow page skips turns rather than falling behind.

use std::sync::Arc;

use eaters_arena::GameName;
use eaters_render::replay_page;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{
    Method, Request, StatusCode,
    body::Incoming,
    header::{HeaderValue, LOCATION},
};
use percent_encoding::percent_decode_str;
use tokio::sync::watch;

use super::{
    assets,
    no_game::SecondLab,
    response::{self, Response},
};
use crate::{
    attach,
    error::{InternalError, RequestError},
    page::Answer,
    server::Server,
};

/// The drawing of the largest map takes 1 MiB.
const MAX_CALL_BYTES: usize = 2 << 20;
/// This holds half a million turns of seven eaters.
const MAX_REPLAY_BYTES: usize = 32 << 20;
/// A browser saves a file of this type, and does not show it.
const DOWNLOAD: &str = "application/octet-stream";

type Result<T = Response> = std::result::Result<T, RequestError>;

/// What is behind a page.
pub(super) enum Site {
    Game(Arc<Server>, SecondLab),
    Attached(attach::Server),
}

impl Site {
    /// Answers a request whose path is `root`, or else `root`, a slash and a route.
    pub(super) async fn answer(
        self: Arc<Self>,
        root: &str,
        request: Request<Incoming>,
    ) -> Response {
        let (head, body) = request.into_parts();
        let Some(route) =
            head.uri.path().strip_prefix(root).and_then(|rest| rest.strip_prefix('/'))
        else {
            return redirect_to(&format!("{root}/"));
        };
        let route = percent_decode_str(route).decode_utf8_lossy().into_owned();
        if head.method == Method::GET && route == "changes" {
            return response::events(self.changes());
        }

        let replay_name = route.strip_prefix("open/");
        let limit = if replay_name.is_some() { MAX_REPLAY_BYTES } else { MAX_CALL_BYTES };
        let body = match (Limited::new(body, limit).collect().await, replay_name) {
            (Ok(body), _) => body.to_bytes(),
            (Err(cause), _) if !cause.is::<LengthLimitError>() => {
                return response::text(StatusCode::BAD_REQUEST, cause.to_string());
            }
            (Err(_), Some(name)) => {
                let error =
                    RequestError::ReplayTooLarge { name: name.to_owned(), mib: limit >> 20 };
                return response::refusal(&error);
            }
            (Err(cause), None) => {
                return response::text(StatusCode::PAYLOAD_TOO_LARGE, cause.to_string());
            }
        };
        let work = tokio::task::spawn_blocking(move || self.serve(&head.method, &route, &body));
        let answer = work.await.unwrap_or_else(|panic| Err(InternalError::from(panic).into()));
        answer.unwrap_or_else(|error| response::refusal(&error))
    }

    fn game(&self) -> GameName {
        match self {
            Self::Game(server, _) => server.game(),
            Self::Attached(_) => GameName::NoGame,
        }
    }

    fn changes(&self) -> watch::Receiver<()> {
        match self {
            Self::Game(server, _) => server.changes(),
            Self::Attached(server) => server.changes(),
        }
    }

    /// Answers a whole request. This may have to wait for Soar.
    fn serve(&self, method: &Method, route: &str, body: &[u8]) -> Result {
        match (self, method.as_str(), route) {
            (Self::Attached(server), "POST", "call") => json(
                &server.answer(serde_json::from_slice(body).map_err(RequestError::Malformed)?)?,
            ),
            (Self::Game(server, _), "POST", "call") => json(
                &server.answer(serde_json::from_slice(body).map_err(RequestError::Malformed)?)?,
            ),
            (Self::Game(server, second), "POST", "no-game") => {
                let config = server.config_without_game(&String::from_utf8_lossy(body))?;
                Ok(response::text(StatusCode::OK, second.open(config)?))
            }
            (Self::Game(server, _), "POST", _) if route.starts_with("open/") => {
                server.open_replay(&route["open/".len()..], body)?;
                Ok(response::text(StatusCode::OK, ""))
            }
            (Self::Game(server, _), "GET", "replay.jsonl") => {
                Ok(response::whole(DOWNLOAD, server.replay()?))
            }
            (Self::Game(server, _), "GET", "replay.html") => {
                let title = format!("A game of {}", server.game());
                Ok(response::whole(DOWNLOAD, replay_page(&title, &server.replay()?)?))
            }
            _ => Ok(match assets::find(self.game(), route) {
                Some((media_type, text)) if method == Method::GET => {
                    response::whole(media_type, text)
                }
                _ => response::text(StatusCode::NOT_FOUND, ""),
            }),
        }
    }
}

fn json(answer: &Answer) -> Result {
    let json = serde_json::to_vec(answer).map_err(InternalError::from)?;
    Ok(response::whole("application/json", json))
}

fn redirect_to(path: &str) -> Response {
    let mut response = response::text(StatusCode::TEMPORARY_REDIRECT, "");
    response.headers_mut().extend(HeaderValue::from_str(path).map(|path| (LOCATION, path)));
    response
}

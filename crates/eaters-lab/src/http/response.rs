//! What the server sends back.

use std::time::Duration;

use http_body_util::{Either, Full, channel::Channel};
use hyper::{
    StatusCode,
    body::Bytes,
    header::{CONTENT_TYPE, HeaderValue},
};
use tokio::{sync::watch, time};

use crate::error::RequestError;

const PUSH_EVERY: Duration = Duration::from_millis(16);
/// A page that has gone is noticed only when something is sent to it.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub(super) type Response = hyper::Response<Either<Full<Bytes>, Channel<Bytes>>>;

pub(super) fn whole(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Either::Left(Full::new(body.into())));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub(super) fn text(status: StatusCode, text: impl Into<Bytes>) -> Response {
    let mut response = whole("text/plain; charset=utf-8", text);
    *response.status_mut() = status;
    response
}

pub(super) fn refusal(error: &RequestError) -> Response {
    let status = if let RequestError::Internal(_) = error {
        log::error!("{error}");
        StatusCode::INTERNAL_SERVER_ERROR
    } else {
        StatusCode::UNPROCESSABLE_ENTITY
    };
    text(status, error.to_string())
}

/// The stream that tells a page of each change.
pub(super) fn events(mut changes: watch::Receiver<()>) -> Response {
    let (mut page, stream) = Channel::new(1);
    changes.mark_changed();
    tokio::spawn(async move {
        loop {
            time::sleep(PUSH_EVERY).await;
            let event = match time::timeout(KEEP_ALIVE, changes.changed()).await {
                Ok(Ok(())) => "data: changed\n\n",
                Ok(Err(_closed)) => break,
                Err(_elapsed) => ":\n\n",
            };
            if page.send_data(event.into()).await.is_err() {
                break;
            }
        }
    });
    let mut response = Response::new(Either::Right(stream));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
    response
}

//! Who may use the lab: a page of its own, in a browser that was given its address.
//!
//! The token is the first part of every path. A cookie would also go to other servers on this
//! machine, since cookies ignore ports.
//!
//! Other users of the machine can read a browser's command line. So a browser that the lab opens is
//! given a ticket in place of the token, which leads to the page only once.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use subtle::ConstantTimeEq;

const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) struct Guard {
    port: u16,
    token: String,
    ticket: String,
    is_ticket_used: AtomicBool,
}

/// What a request has shown that it may have.
enum Admission {
    Lab,
    Address,
}

impl Guard {
    pub(super) fn new(port: u16) -> io::Result<Self> {
        Ok(Self {
            port,
            token: secret()?,
            ticket: secret()?,
            is_ticket_used: AtomicBool::new(false),
        })
    }

    pub(super) fn path(&self) -> String {
        format!("/{}", self.token)
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub(super) fn ticket_url(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.ticket)
    }

    fn check(&self, request: &Request) -> Result<Admission, &'static str> {
        let text = |name| Some(request.headers().get(name)?.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        let is_given = |secret: &str| bool::from(token.as_bytes().ct_eq(secret.as_bytes()));
        if !matches!(name, "127.0.0.1" | "localhost") || port != self.port.to_string() {
            Err("The lab answers only at 127.0.0.1 and localhost, on its own port.")
        } else if text(header::ORIGIN)
            .is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
        {
            Err("The lab answers only its own page.")
        } else if is_given(&self.token) {
            Ok(Admission::Lab)
        } else if is_given(&self.ticket) && !self.is_ticket_used.swap(true, Ordering::Relaxed) {
            Ok(Admission::Address)
        } else if is_given(&self.ticket) {
            Err(
                "This address works only once, and has been used. If that was not by you, end the lab \
                 and start it with --no-open. Otherwise open the address that `eaters lab` printed.",
            )
        } else {
            Err("Open the whole address that `eaters lab` printed. It is new at each launch.")
        }
    }
}

fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub(super) async fn admit(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.check(&request) {
        Ok(Admission::Lab) => next.run(request).await,
        Ok(Admission::Address) => Redirect::to(&guard.url()).into_response(),
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

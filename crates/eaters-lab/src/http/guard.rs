//! Who may use the lab: a page of its own, in a browser that was given its address.
//!
//! The token is the first part of every path. A cookie would also go to other servers on this
//! machine, since cookies ignore ports.

use std::{
    io,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use eaters_sandbox::lock;
use hyper::{
    Request, StatusCode,
    body::Incoming,
    header::{self, HeaderValue},
};
use subtle::ConstantTimeEq;

use super::{
    redirect::Redirect,
    response::{self, Response},
    routes::Site,
};

const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) struct Guard {
    port: u16,
    token: String,
    /// The file that leads a browser here, until one has come.
    redirect: Mutex<Option<Redirect>>,
}

impl Guard {
    pub(super) fn new(port: u16) -> io::Result<Self> {
        Ok(Self { port, token: secret()?, redirect: Mutex::default() })
    }

    fn path(&self) -> String {
        format!("/{}", self.token)
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub(super) fn redirect_file(&self) -> io::Result<PathBuf> {
        let redirect = Redirect::to(&self.url())?;
        Ok(lock(&self.redirect).insert(redirect).path().to_owned())
    }

    fn check(&self, request: &Request<Incoming>) -> Result<(), &'static str> {
        let text = |name| Some(request.headers().get(name)?.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        if !matches!(name, "127.0.0.1" | "localhost") || port != self.port.to_string() {
            Err("The lab answers only at 127.0.0.1 and localhost, on its own port.")
        } else if text(header::ORIGIN)
            .is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
        {
            Err("The lab answers only its own page.")
        } else if token.as_bytes().ct_eq(self.token.as_bytes()).into() {
            Ok(())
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

/// Has the site answer a request, if it comes from the lab's own page.
pub(super) async fn admit(guard: &Guard, site: Arc<Site>, request: Request<Incoming>) -> Response {
    let mut response = match guard.check(&request) {
        Ok(()) => {
            // The browser has arrived, so the file that led it here can go.
            lock(&guard.redirect).take();
            site.answer(&guard.path(), request).await
        }
        Err(reason) => response::text(StatusCode::FORBIDDEN, reason),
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

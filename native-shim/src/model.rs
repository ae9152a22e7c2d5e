//! Carries the model layer's one request. Nothing here is set up until there is one.

use std::error::Error;
use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bashguard_core::model::{Reply, Request};
use rustls::crypto::CryptoProvider;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

pub fn send(request: &Request) -> Reply {
    post(request).unwrap_or_else(|error| {
        // While the body is read, the client's errors come wrapped in I/O errors.
        let cause = error.downcast_ref::<std::io::Error>().and_then(|error| error.get_ref()?.downcast_ref());
        match cause.or(error.downcast_ref()) {
            Some(ureq::Error::Timeout(_)) => Reply::TimedOut,
            _ => Reply::Failed { detail: error.to_string() },
        }
    })
}

fn post(request: &Request) -> Result<Reply, Box<dyn Error>> {
    let url: Uri = request.url.parse()?;
    #[allow(deprecated, reason = "the provider with post-quantum algorithms takes minutes to build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let idempotency_key = uuid(&crypto)?;
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(Proxy::try_from_env().filter(|_| !is_loopback(&url)))
        .timeout_global(Some(Duration::from_millis(request.timeout_ms)))
        .max_redirects(0)
        .http_status_as_error(false);
    let post = config.build().new_agent().post(url).header("Idempotency-Key", idempotency_key);
    let post = request.headers.iter().fold(post, |post, (name, value)| post.header(name, value));
    let response = post.send(&request.body)?;
    let (status, mut body) = (response.status(), Vec::new());
    if status.is_success() {
        response.into_body().into_reader().take(request.max_reply_bytes as u64 + 1).read_to_end(&mut body)?;
    }
    if body.len() > request.max_reply_bytes {
        return Ok(Reply::TooLarge);
    }
    Ok(Reply::Answered { status: status.as_u16(), body: String::from_utf8_lossy(&body).into_owned() })
}

/// A proxy would take such an address for its own.
fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Version 4.
fn uuid(crypto: &CryptoProvider) -> Result<String, rustls::Error> {
    let mut bytes = [0; 16];
    crypto.secure_random.fill(&mut bytes)?;
    bytes[6] = bytes[6] & 0x0F | 0x40;
    bytes[8] = bytes[8] & 0x3F | 0x80;
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    Ok([&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
}

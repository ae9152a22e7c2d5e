//! Carries the model layer's one request. Nothing here is set up until there is one.

use std::error::Error;
use std::io::Read;
use std::net::IpAddr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use bashguard_core::api::{ModelReply, ModelRequest};
use rustls::crypto::CryptoProvider;
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

pub fn send(request: &ModelRequest) -> ModelReply {
    post(request).unwrap_or_else(|error| {
        // While the body is read, the client's errors come wrapped in I/O errors.
        let cause = error.downcast_ref::<std::io::Error>().and_then(|error| error.get_ref()?.downcast_ref());
        match cause.or(error.downcast_ref()) {
            Some(ureq::Error::Timeout(_)) => ModelReply::TimedOut,
            _ => ModelReply::Failed { detail: error.to_string() },
        }
    })
}

fn post(request: &ModelRequest) -> Result<ModelReply, Box<dyn Error>> {
    let url: Uri = request.url.parse()?;
    #[allow(deprecated, reason = "the provider with post-quantum algorithms takes minutes to build")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let idempotency_key = uuid(&crypto)?;
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(crypto);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(Proxy::try_from_env().filter(|_| !is_loopback(&url)))
        .max_redirects(0)
        .http_status_as_error(false);
    let agent = config.build().new_agent();
    let deadline = Instant::now() + Duration::from_millis(request.timeout_ms);
    let mut pauses = request.retry_pauses_ms.iter().copied().map(Duration::from_millis);
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let post = agent.post(&url).config().timeout_global(Some(left)).build();
        let post = request.headers.iter().fold(post, |post, (name, value)| post.header(name, value));
        let response = post.header("Idempotency-Key", &idempotency_key).send(&request.body)?;
        let pause = pauses.next().map(|pause| pause.max(retry_after(&response)));
        let fits = |pause: &Duration| *pause < deadline.saturating_duration_since(Instant::now());
        match pause.filter(|pause| response.status() == StatusCode::TOO_MANY_REQUESTS && fits(pause)) {
            Some(pause) => thread::sleep(pause),
            None => return read(response, request.max_reply_bytes),
        }
    }
}

/// Zero where the server names no number of seconds.
fn retry_after(response: &Response<Body>) -> Duration {
    let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.trim().parse().ok());
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or_default()
}

fn read(response: Response<Body>, max_bytes: usize) -> Result<ModelReply, Box<dyn Error>> {
    let (status, mut body) = (response.status().as_u16(), Vec::new());
    response.into_body().into_reader().take(max_bytes as u64 + 1).read_to_end(&mut body)?;
    if body.len() > max_bytes {
        return Ok(ModelReply::TooLarge);
    }
    Ok(ModelReply::Answered { status, body: String::from_utf8_lossy(&body).into_owned() })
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

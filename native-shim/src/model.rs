//! Carries the model layer's one request.

use bashguard_core::model::{Reply, Request};

pub fn send(_request: &Request) -> Reply {
    Reply::Failed { detail: "this build has no HTTP client".into() }
}

//! Reads and writes objects on S3 or WebDAV.

use std::error::Error;
use std::time::Duration;
use std::{io, iter};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::TryStreamExt;
use object_store::aws::{AmazonS3Builder, AwsCredential};
use object_store::http::HttpBuilder;
use object_store::path::Path;
use object_store::{
    ClientOptions, ObjectStore, ObjectStoreExt, RetryConfig, StaticCredentialProvider,
};
use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use tokio::time::error::Elapsed;
use tokio::time::timeout;
use url::Url;

use super::{URL_VARIABLE, variable};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;

const AUTHORIZATION_VARIABLE: &str = "ASSET_BUILD_REMOTE_AUTHORIZATION";

pub(super) struct Server {
    /// The URL, without anything that may be secret.
    pub name: String,
    store: Box<dyn ObjectStore>,
    folder: Path,
}

/// What went wrong. It keeps no text of the server's, which may repeat the credentials.
pub(super) enum Fault {
    Unreachable(String),
    Refused,
    Failed,
    Slow,
    Damaged,
}

impl Server {
    pub fn at(url: &str) -> Result<Self> {
        let unusable = || {
            Diagnostic::new(format!("{URL_VARIABLE} is not the address of a shared cache"))
                .hint("write `s3://BUCKET/FOLDER` or `https://HOST/FOLDER`")
        };
        // A password with a bare `/`, `?` or `#` would pass for another part of the address.
        let clear = |url: &Url| {
            url.query().is_none() && url.fragment().is_none() && !url.path().contains('@')
        };
        let url = Url::parse(url).ok().filter(clear).ok_or_else(unusable)?;
        let (scheme, host) = (url.scheme(), url.host_str().ok_or_else(unusable)?);
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let name = format!("{scheme}://{host}{port}{}", url.path().trim_end_matches('/'));

        // This fails only if the user's own code has already chosen a provider.
        #[allow(deprecated, reason = "it only lacks post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let (store, folder) = match scheme {
            "s3" => (bucket(host), Path::from_url_path(url.path()).map_err(|_| unusable())?),
            "http" | "https" => (web_folder(&name, authorization(&url)?), Path::default()),
            _ => return Err(unusable()),
        };
        let store = store.map_err(|_| {
            Diagnostic::new(format!("cannot set up a client for the shared cache `{name}`"))
                .hint("check the AWS_ variables, and that the system has root certificates")
        })?;
        Ok(Self { name, store, folder })
    }

    /// Gives up on an object of more than `limit` bytes, and after any silence of `patience`.
    pub async fn get(
        &self,
        name: Digest,
        limit: u64,
        patience: Duration,
    ) -> Result<Option<Vec<u8>>, Fault> {
        let mut body = match timeout(patience, self.store.get(&self.path(name))).await? {
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            found => found?.into_stream(),
        };
        let mut bytes = Vec::new();
        while let Some(chunk) = timeout(patience, body.try_next()).await?? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > limit {
                return Err(Fault::Damaged);
            }
        }
        Ok(Some(bytes))
    }

    pub async fn put(&self, name: Digest, bytes: Vec<u8>) -> Result<(), Fault> {
        self.store.put(&self.path(name), bytes.into()).await?;
        Ok(())
    }

    /// Servers made for Bazel take a hash of any kind only below `ac`.
    fn path(&self, name: Digest) -> Path {
        self.folder.parts().chain(["ac".into(), name.to_string().into()]).collect()
    }
}

fn bucket(name: &str) -> object_store::Result<Box<dyn ObjectStore>> {
    let either = |names: [&str; 2]| names.into_iter().find_map(variable);
    let keys = variable("AWS_ACCESS_KEY_ID").zip(variable("AWS_SECRET_ACCESS_KEY"));
    let unsigned = keys.is_none();
    let (key_id, secret_key) = keys.unwrap_or_default();
    let credential = AwsCredential { key_id, secret_key, token: variable("AWS_SESSION_TOKEN") };

    // Without a provider of ours, even an empty one, the library would ask a metadata service.
    let mut builder = AmazonS3Builder::new()
        .with_credentials(std::sync::Arc::new(StaticCredentialProvider::new(credential)))
        .with_skip_signature(unsigned)
        .with_bucket_name(name)
        .with_client_options(options())
        .with_retry(retries());
    if let Some(region) = either(["AWS_REGION", "AWS_DEFAULT_REGION"]) {
        builder = builder.with_region(region);
    }
    if let Some(endpoint) = either(["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]) {
        builder = builder.with_endpoint(endpoint);
    }
    Ok(Box::new(builder.build()?))
}

fn web_folder(url: &str, headers: HeaderMap) -> object_store::Result<Box<dyn ObjectStore>> {
    let options = options().with_default_headers(headers);
    let builder = HttpBuilder::new().with_url(url).with_client_options(options);
    Ok(Box::new(builder.with_retry(retries()).build()?))
}

fn authorization(url: &Url) -> Result<HeaderMap> {
    let basic = || {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let bytes: Vec<u8> = percent_decode_str(&pair).collect();
        (pair != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(bytes)))
    };
    let Some(text) = variable(AUTHORIZATION_VARIABLE).or_else(basic) else {
        return Ok(HeaderMap::new());
    };
    let mut value = HeaderValue::try_from(text).map_err(|_| {
        Diagnostic::new(format!("{AUTHORIZATION_VARIABLE} cannot be sent as a header"))
            .hint("write one line, such as `Bearer TOKEN`")
    })?;
    value.set_sensitive(true);
    Ok(HeaderMap::from_iter([(AUTHORIZATION, value)]))
}

/// The client sets its own deadlines, by the size of what it moves.
fn options() -> ClientOptions {
    ClientOptions::new().with_allow_http(true).with_timeout_disabled()
}

fn retries() -> RetryConfig {
    RetryConfig { max_retries: 2, ..RetryConfig::default() }
}

impl From<Elapsed> for Fault {
    fn from(_: Elapsed) -> Self {
        Self::Slow
    }
}

impl From<object_store::Error> for Fault {
    fn from(error: object_store::Error) -> Self {
        use object_store::Error::{PermissionDenied, Unauthenticated};
        if let PermissionDenied { .. } | Unauthenticated { .. } = error {
            return Self::Refused;
        }
        iter::successors(error.source(), |&cause| cause.source())
            .find_map(|cause| cause.downcast_ref::<io::Error>())
            .map_or(Self::Failed, |cause| Self::Unreachable(cause.to_string()))
    }
}

impl Fault {
    pub fn warning(&self, server: &str) -> Diagnostic {
        let (what, remedy) = match self {
            Self::Unreachable(cause) => {
                (&*format!("cannot be reached: {cause}"), "check its address and the network")
            }
            Self::Refused => ("refused access", "check the credentials and what they may do"),
            Self::Failed => ("answered with an error", "check its address and its log"),
            Self::Slow => ("is too slow", "to wait longer, raise ASSET_BUILD_REMOTE_TIMEOUT"),
            Self::Damaged => ("sent damaged data", "a build that may write to it repairs that"),
        };
        Diagnostic::new(format!("the shared cache `{server}` {what}"))
            .hint(format!("the assets are unharmed; {remedy}"))
    }
}

//! Real servers for the shared cache, on the loopback address.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::{PATIENCE, eventually, tool, write};

/// The password of every server. It must show up nowhere.
pub const SECRET: &str = "s3cr3t-for-tests";

/// Lets nginx store anything anywhere.
const WEBDAV: &str = "root data; client_max_body_size 0; dav_methods PUT; create_full_put_path on;";

/// A running server, which ends when this is dropped.
pub struct Server {
    /// What a client needs in its environment to read from it.
    pub variables: Vec<(&'static str, String)>,
    process: Child,
    folder: TempDir,
    _claims: Vec<File>,
}

impl Server {
    /// nginx as a WebDAV server that wants a password.
    pub fn webdav() -> Option<Self> {
        let rules = format!("; {WEBDAV} auth_basic cache; auth_basic_user_file writers;");
        Self::nginx(TempDir::new().unwrap(), &format!("http://builder:{SECRET}@"), &rules)
    }

    /// nginx with one `location`, for `/assets/`. Its address holds no password.
    pub fn located(location: &str) -> Option<Self> {
        Self::nginx(TempDir::new().unwrap(), "http://", &format!("; {location}"))
    }

    /// nginx as a WebDAV server that wants HTTPS and a token. Its certificate is its own.
    pub fn https() -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let options = "req -config /dev/null -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 \
            -nodes -subj /CN=cache -addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate";
        let mut openssl = Command::new(tool("openssl")?);
        let made = openssl.args(options.split_whitespace()).current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        let certificate = folder.path().join("certificate").display().to_string();
        let rules = format!(
            r#"ssl; ssl_certificate certificate; ssl_certificate_key key; {WEBDAV}
            if ($http_authorization != "Bearer {SECRET}") {{ return 401; }}"#
        );
        let mut server = Self::nginx(folder, "https://", &rules)?;
        server.variables.push(("ASSET_BUILD_REMOTE_AUTHORIZATION", format!("Bearer {SECRET}")));
        server.variables.push(("SSL_CERT_FILE", certificate));
        Some(server)
    }

    /// `rules` follow the address that it listens at.
    fn nginx(folder: TempDir, url_start: &str, rules: &str) -> Option<Self> {
        let (nginx, (claims, [port])) = (tool("nginx")?, claim_ports());
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path tmp;"))
            .concat();
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
            http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port} {rules} }} }}"
        );
        write(&folder.path().join("writers"), format!("builder:{{PLAIN}}{SECRET}\n"));
        write(&folder.path().join("nginx.conf"), settings);
        let mut command = Command::new(nginx);
        command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
        let variables = vec![("ASSET_BUILD_REMOTE", format!("{url_start}127.0.0.1:{port}/assets"))];
        Some(Self::start(command, folder, claims, variables, || request(port, "GET /").is_some()))
    }

    /// SeaweedFS as an S3 server. Reading and writing the bucket `assets` takes a signature.
    pub fn s3() -> Option<Self> {
        let (weed, folder) = (tool("weed")?, TempDir::new().unwrap());
        let (claims, ports) = claim_ports::<8>();
        let identities = json!({ "identities": [
            {
                "name": "builder",
                "credentials": [{ "accessKey": "builder", "secretKey": SECRET }],
                "actions": ["Admin", "Read", "Write", "List"],
            },
        ]});
        write(&folder.path().join("s3.json"), identities.to_string());
        let mut command = Command::new(weed);
        command.args(["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]);
        command.args(["-master.telemetry=false", "-master.volumeSizeLimitMB=256"]);
        command.args(["-master.electionTimeout=1s", "-volume.max=100"]);
        command.args(["-s3", "-s3.ip.bind=127.0.0.1", "-s3.config=s3.json", "-s3.port.iceberg=0"]);
        for (service, ports) in ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2)) {
            command.arg(format!("-{service}.port={}", ports[0]));
            command.arg(format!("-{service}.port.grpc={}", ports[1]));
        }
        let [s3, _, master, .., filer, _] = ports;
        let variables = vec![
            ("ASSET_BUILD_REMOTE", "s3://assets/team".into()),
            ("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{s3}")),
            ("AWS_ACCESS_KEY_ID", "builder".into()),
            ("AWS_SECRET_ACCESS_KEY", SECRET.into()),
        ];
        // A file put through the filer makes the bucket. Its first volume takes longer to appear.
        Some(Self::start(command, folder, claims, variables, || {
            request(filer, "PUT /buckets/assets/ready") == Some(201)
                && request(master, "GET /dir/assign?collection=assets") == Some(200)
                && request(s3, "GET /assets/ready") == Some(403)
        }))
    }

    /// Where the WebDAV server keeps what it is sent.
    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    fn start(
        mut command: Command,
        folder: TempDir,
        _claims: Vec<File>,
        variables: Vec<(&'static str, String)>,
        is_ready: impl Fn() -> bool,
    ) -> Self {
        let log = folder.path().join("log");
        command.current_dir(&folder).stdout(Stdio::null()).stderr(File::create(&log).unwrap());
        let mut server = Self { variables, process: command.spawn().unwrap(), folder, _claims };
        eventually(|| {
            let said = fs::read_to_string(&log).unwrap();
            assert!(server.process.try_wait().unwrap().is_none(), "{said}");
            (!is_ready()).then_some(said)
        });
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// `cargo assets build` of `assets` in `checkout`, with only these variables. So it sees no
/// credentials and no proxy of the machine's. A busy machine does not pass for a slow server.
pub fn build(program: &Path, checkout: &Path, variables: &[(&str, String)]) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("ASSET_BUILD_REMOTE_TIMEOUT", PATIENCE.as_secs().to_string());
    command.current_dir(checkout).envs(variables.iter().cloned());
    command.args(["build", "--root", "assets", "--cache", "cache", "--json"]);
    command
}

/// Ports that are ours while the files are open. They lie below those that the system hands out, so
/// no connection takes one before its server has started.
fn claim_ports<const N: usize>() -> (Vec<File>, [u16; N]) {
    let claim = |port| {
        let file =
            File::create(std::env::temp_dir().join(format!("asset-tests-port-{port}"))).ok()?;
        file.try_lock().ok()?;
        TcpListener::bind(("127.0.0.1", port)).ok().map(|_| (file, port))
    };
    let (files, ports): (_, Vec<u16>) = (21000..22000).filter_map(claim).take(N).unzip();
    (files, ports.try_into().unwrap())
}

/// The status of the reply.
fn request(port: u16, line: &str) -> Option<u16> {
    let (mut stream, mut start) = (TcpStream::connect(("127.0.0.1", port)).ok()?, [0; 12]);
    stream.set_read_timeout(Some(Duration::from_secs(10))).ok()?;
    write!(stream, "{line} HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: 1\r\n\r\n.").ok()?;
    stream.read_exact(&mut start).ok()?;
    str::from_utf8(&start[9..]).ok()?.parse().ok()
}

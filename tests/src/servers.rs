//! Real servers for the shared cache, on the loopback address.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use crate::{tool, write};

/// The password of every server. It must show up nowhere.
pub const SECRET: &str = "s3cr3t-for-tests";

/// A running server, which ends when this is dropped.
pub struct Server {
    /// What a client needs in its environment to read from it.
    pub variables: Vec<(&'static str, String)>,
    process: Child,
    folder: TempDir,
}

impl Server {
    /// nginx as a WebDAV server that wants a password.
    pub fn webdav() -> Option<Self> {
        let (nginx, folder, [port]) = (tool("nginx")?, TempDir::new().unwrap(), free_ports());
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path tmp;"))
            .concat();
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
            http {{ access_log off; {temporary} server {{
                listen 127.0.0.1:{port}; root data; client_max_body_size 0;
                dav_methods PUT; create_full_put_path on;
                auth_basic cache; auth_basic_user_file users;
            }} }}"
        );
        write(&folder.path().join("nginx.conf"), settings);
        write(&folder.path().join("users"), format!("builder:{{PLAIN}}{SECRET}\n"));
        let mut command = Command::new(nginx);
        command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
        let url = format!("http://builder:{SECRET}@127.0.0.1:{port}/team");
        Some(Self::start(command, folder, vec![("ASSET_BUILD_REMOTE", url)], || {
            request(port, "GET /") == Some(401)
        }))
    }

    /// SeaweedFS as an S3 server. Reading and writing the bucket `assets` takes a signature.
    pub fn s3() -> Option<Self> {
        let (weed, folder, ports) = (tool("weed")?, TempDir::new().unwrap(), free_ports::<8>());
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
        Some(Self::start(command, folder, variables, || {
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
        variables: Vec<(&'static str, String)>,
        is_ready: impl Fn() -> bool,
    ) -> Self {
        let log = folder.path().join("log");
        command.current_dir(&folder).stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap());
        let mut server = Self { variables, process: command.spawn().unwrap(), folder };
        let start = Instant::now();
        while !is_ready() {
            let is_running = server.process.try_wait().unwrap().is_none();
            let has_time = start.elapsed() < Duration::from_secs(120);
            assert!(is_running && has_time, "{}", fs::read_to_string(&log).unwrap());
            std::thread::sleep(Duration::from_millis(100));
        }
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
/// credentials and no proxy of the machine's.
pub fn build(program: &Path, checkout: &Path, variables: &[(&str, String)]) -> Command {
    let mut command = Command::new(program);
    command.current_dir(checkout).env_clear().envs(variables.iter().cloned());
    command.args(["build", "--root", "assets", "--cache", "cache", "--json"]);
    command
}

fn free_ports<const N: usize>() -> [u16; N] {
    let listeners = [(); N].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    listeners.map(|listener| listener.local_addr().unwrap().port())
}

/// The status of the reply.
fn request(port: u16, line: &str) -> Option<u16> {
    let (mut stream, mut start) = (TcpStream::connect(("127.0.0.1", port)).ok()?, [0; 12]);
    stream.set_read_timeout(Some(Duration::from_secs(10))).ok()?;
    write!(stream, "{line} HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: 1\r\n\r\n.").ok()?;
    stream.read_exact(&mut start).ok()?;
    str::from_utf8(&start[9..]).ok()?.parse().ok()
}

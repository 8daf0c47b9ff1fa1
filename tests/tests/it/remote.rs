//! The shared cache, against real servers and against bad ones.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use asset_tests::servers::{self, SECRET, Server};
use asset_tests::{Game, PATIENCE, Project, Tree, assert_says, files, samples, tree};
use serde_json::Value;

type Variables = Vec<(&'static str, String)>;

const PICTURES: u8 = 12;

/// Each call gives the same sources at another path, with an empty cache.
fn checkout() -> Project {
    let project = Project::with(&[
        ("notes.txt", "hello"),
        ("build.rhai", r#"generate("loud.txt", || read_text("notes.txt").to_upper());"#),
        ("sign.gltf", &samples::gltf("wood.png", 10497)),
    ]);
    project.write("wood.png", samples::png(16, 16, [120, 80, 40]));
    for shade in 0..PICTURES {
        project.write(&format!("{shade}.png"), samples::png(64, 64, [shade, 0, 0]));
    }
    project
}

fn command(project: &Project, variables: &Variables) -> Command {
    let program = Path::new(env!("CARGO_BIN_EXE_cargo-assets-under-test"));
    servers::build(program, &project.beside(""), variables)
}

#[track_caller]
fn succeed(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    let text = String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap();
    assert!(output.status.success() && !text.contains(SECRET), "{text}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn build(project: &Project, variables: &Variables) -> Value {
    succeed(command(project, variables).args(["--out", "out"]))
}

fn with(variables: &Variables, name: &'static str, value: &str) -> Variables {
    [variables.clone(), vec![(name, value.into())]].concat()
}

fn writing(variables: &Variables) -> Variables {
    with(variables, "ASSET_BUILD_REMOTE_WRITE", "1")
}

fn products(project: &Project) -> Tree {
    tree(&project.beside("out"))
}

#[track_caller]
fn assert_quiet(report: &Value, ran: impl PartialEq<Value> + std::fmt::Debug) {
    assert_eq!(report["warnings"], Value::Array(Vec::new()));
    assert_eq!(ran, report["ran"]);
}

/// Builds a new checkout, which must come out right with one warning.
#[track_caller]
fn assert_survives(variables: &Variables, warning: &str) {
    let (alone, project) = (checkout(), checkout());
    build(&alone, &Vec::new());
    let report = build(&project, variables);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1, "{report}");
    assert_says(&report["warnings"].to_string(), &[warning]);
    assert!(products(&project) == products(&alone));
}

fn shares_between_checkouts(server: &Server) {
    let (reader, writer, second) = (checkout(), checkout(), checkout());
    let steps = build(&reader, &server.variables)["ran"].as_u64().unwrap();
    assert!(steps > PICTURES.into());
    // The reader has left nothing there.
    assert_quiet(&build(&writer, &writing(&server.variables)), steps);
    assert_quiet(&build(&second, &server.variables), 0);
    assert!(products(&second) == products(&reader));
    assert_quiet(&build(&second, &Vec::new()), 0);

    // The generator's key is the same, but what it read is not.
    let edited = checkout();
    edited.write("notes.txt", "goodbye");
    build(&edited, &server.variables);
    assert_eq!(fs::read(edited.beside("out/loud.txt")).unwrap(), b"GOODBYE");

    let wrong = server.variables.iter().map(|(name, it)| (*name, it.replace(SECRET, "wrong")));
    assert_survives(&wrong.collect(), "refused access");
}

#[test]
fn checkouts_share_through_s3() {
    let Some(server) = Server::s3() else { return };
    shares_between_checkouts(&server);
}

#[test]
fn checkouts_share_through_webdav() {
    let Some(server) = Server::webdav() else { return };
    shares_between_checkouts(&server);
    let home = std::env::temp_dir().join(".tmp");
    for bytes in files(&server.data()).iter().map(|file| fs::read(file).unwrap()) {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains(SECRET) && !text.contains(home.to_str().unwrap()));
    }
}

/// Only on Linux does `SSL_CERT_FILE` name the certificates to trust.
#[cfg(target_os = "linux")]
#[test]
fn checkouts_share_through_https_with_a_token_if_the_certificate_is_trusted() {
    let Some((server, other)) = Server::https().zip(Server::https()) else { return };
    let (name, certificate) = other.variables.last().unwrap();
    assert_survives(&with(&writing(&server.variables), name, certificate), "certificate");
    assert!(!server.data().exists());
    shares_between_checkouts(&server);
}

#[test]
fn a_warm_cache_fills_an_empty_server() {
    let Some(server) = Server::webdav() else { return };
    let warm = checkout();
    build(&warm, &Vec::new());
    assert_quiet(&build(&warm, &writing(&server.variables)), 0);
    assert_quiet(&build(&checkout(), &server.variables), 0);
}

#[test]
fn damage_is_noticed_and_a_writer_mends_it() {
    let Some(server) = Server::webdav() else { return };
    build(&checkout(), &writing(&server.variables));
    let (textures, others): (Vec<_>, Vec<_>) = (files(&server.data()).into_iter())
        .partition(|file| fs::read(file).unwrap().starts_with(b"\xABKTX"));
    // Each object gets the content of another, which is sound in itself.
    for objects in [textures, others] {
        let contents: Vec<_> = objects.iter().map(|file| fs::read(file).unwrap()).collect();
        for (file, content) in objects.iter().zip(contents.iter().cycle().skip(1)) {
            fs::write(file, content).unwrap();
        }
        assert_survives(&server.variables, "sent damaged data");
        assert_survives(&writing(&server.variables), "sent damaged data");
        assert_quiet(&build(&checkout(), &server.variables), 0);
    }
}

#[test]
fn shards_divide_the_steps_and_leave_none() {
    let Some(server) = Server::webdav() else { return };
    let mut cooked = BTreeSet::new();
    for number in 1..=4 {
        let shard = ["--shard", &format!("{number}/4")];
        let report = succeed(command(&checkout(), &writing(&server.variables)).args(shard));
        let paths = report["shard"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let pictures = paths.clone().filter(|path| path.starts_with(char::is_numeric));
        assert_eq!(pictures.count(), usize::from(PICTURES / 4));
        // The first also runs the generator and outlines the scene, which the others then fetch.
        assert_quiet(&report, paths.clone().count() + if number == 1 { 2 } else { 0 });
        paths.for_each(|path| assert!(cooked.insert(path.to_owned()), "{path} ran twice"));
    }
    assert_quiet(&build(&checkout(), &server.variables), 0);
}

#[test]
fn a_shard_tells_of_bad_numbers_bad_assets_and_lost_work() {
    let project = checkout();
    let shard = |text| command(&project, &Vec::new()).args(["--shard", text]).output().unwrap();
    for text in ["0/4", "5/4", "1/0", "2", "1/99999999999"] {
        assert_says(&String::from_utf8_lossy(&shard(text).stderr), &["write K/N"]);
    }
    project.write("broken.png", "not a picture");
    let output = shard("1/1");
    assert!(!output.status.success());
    assert_says(&String::from_utf8_lossy(&output.stdout), &["broken.png", "stays in the local"]);
}

#[test]
fn a_build_script_uses_the_shared_cache_once_it_has_the_feature() {
    let Some(server) = Server::webdav() else { return };
    let mut game = Game::new("shared-cache").env("NO_PROXY", "127.0.0.1");
    game = game.env("ASSET_BUILD_REMOTE_TIMEOUT", PATIENCE.as_secs().to_string());
    for (name, value) in writing(&server.variables) {
        game = game.env(name, value);
    }
    let use_features = |list| {
        let line = format!("asset-build = {{ default-features = false, features = [{list}], ");
        game.write("Cargo.toml", Game::manifest("shared-cache").replace("asset-build = { ", &line));
    };
    game.asset("notes.txt", "hello");
    use_features("");
    assert_says(&game.cargo("check"), &["turn on the feature `remote`"]);
    assert!(!server.data().exists());

    use_features(r#""remote""#);
    assert!(!game.cargo("check").contains("shared cache"));
    assert!(files(&server.data()).iter().any(|file| fs::read(file).unwrap() == b"hello"));

    let fingerprints =
        fs::read_dir(game.target_dir().join("debug/.fingerprint")).unwrap().flatten();
    let ours =
        fingerprints.filter(|it| it.file_name().to_string_lossy().starts_with("shared-cache"));
    let kept: String = ours.flat_map(|it| files(&it.path())).flat_map(fs::read_to_string).collect();
    assert!(kept.contains("ASSET_BUILD_REMOTE_WRITE") && !kept.contains(SECRET));
}

/// Serves each request on a thread of its own. `reply` is given its head.
fn mock(reply: impl Fn(&str, &TcpStream) + Send + Sync + 'static) -> Variables {
    let (listener, reply) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(reply));
    let url = format!("http://builder:{SECRET}@{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (stream, reply) in listener.incoming().flatten().zip(std::iter::repeat(reply)) {
            thread::spawn(move || {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                reply(&head.join("\n"), &stream);
            });
        }
    });
    vec![("ASSET_BUILD_REMOTE", url)]
}

fn respond(mut stream: &TcpStream, status: u16, length: usize, body: &str) {
    let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}");
    let _ = write!(stream, "{head}\r\n\r\n{body}");
}

#[test]
fn a_server_that_is_down_costs_one_warning() {
    // The near end of a connection holds a port on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let held = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://builder:{SECRET}@{}", held.local_addr().unwrap());
    assert_survives(&writing(&vec![("ASSET_BUILD_REMOTE", url)]), "cannot be reached");
}

#[test]
fn a_slow_server_is_given_up() {
    let silent = mock(|_, _| thread::sleep(Duration::MAX));
    let trickling = mock(|_, mut stream| {
        respond(stream, 200, 1 << 20, "");
        while stream.write_all(b".").is_ok() {
            thread::sleep(Duration::from_millis(100));
        }
    });
    let deaf_to_uploads = mock(|head, stream| match head.starts_with("GET") {
        true => respond(stream, 404, 0, ""),
        false => thread::sleep(Duration::MAX),
    });
    for server in [silent, trickling, deaf_to_uploads] {
        assert_survives(&with(&writing(&server), "ASSET_BUILD_REMOTE_TIMEOUT", "1"), "too slow");
    }
}

#[test]
fn a_wrong_server_is_not_believed_or_quoted() {
    for (status, warning) in [(200, "damaged"), (403, "refused"), (500, "with an error")] {
        let server = mock(move |_, stream| respond(stream, status, SECRET.len(), SECRET));
        assert_survives(&server, warning);
    }
}

#[test]
fn requests_overlap() {
    // The server answers nothing until all the requests for records have come.
    let arrived = (Mutex::new(0), Condvar::new());
    let server = mock(move |_, stream| {
        let (count, grown) = &arrived;
        *count.lock().unwrap() += 1;
        grown.notify_all();
        drop(grown.wait_while(count.lock().unwrap(), |count| *count < PICTURES));
        respond(stream, 404, 0, "");
    });
    let project = Project::new();
    for shade in 0..PICTURES {
        project.write(&format!("{shade}.png"), samples::png(4, 4, [shade, 0, 0]));
    }
    let report = succeed(command(&project, &server).args(["--out", "out", "--jobs", "1"]));
    assert_quiet(&report, PICTURES);
}

#[test]
fn a_wrong_setting_costs_one_warning() {
    for url in [SECRET, &format!("ftp://a:{SECRET}@127.0.0.1"), &format!("http://a:{SECRET}/@b")] {
        assert_survives(&with(&Vec::new(), "ASSET_BUILD_REMOTE", url), "not the address");
    }
    let server = mock(|_, stream| respond(stream, 404, 0, ""));
    assert_survives(&with(&server, "ASSET_BUILD_REMOTE_WRITE", "maybe"), "is `maybe`");
    assert_survives(&with(&server, "ASSET_BUILD_REMOTE_TIMEOUT", "-1"), "is `-1`");
}

#[test]
fn a_product_that_many_steps_give_is_sent_once() {
    let puts = Arc::new(Mutex::new(Vec::new()));
    let received = puts.clone();
    let server = mock(move |head, mut stream| {
        let line = head.lines().next().unwrap_or_default();
        let is_put = line.starts_with("PUT ");
        received.lock().unwrap().extend(is_put.then(|| line.to_owned()));
        respond(stream, if is_put { 201 } else { 404 }, 0, "");
        // Closing with a body unread would reset the connection.
        let _ = std::io::copy(&mut stream, &mut std::io::sink());
    });
    let rules = r#"for index in 0..10 { generate(`${index}.bin`, || "same"); }"#;
    assert_quiet(&build(&Project::with(&[("build.rhai", rules)]), &writing(&server)), 11);
    // The record of each generator and of the import, and their one product.
    assert_eq!(puts.lock().unwrap().len(), 12, "{puts:#?}");
}

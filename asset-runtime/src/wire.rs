//! What a live game and its cooking process say to each other, over that process's standard streams.
//!
//! Both ends come from one build, so the protocol has no version.

use std::collections::BTreeMap;
use std::io::ErrorKind::{InvalidData, UnexpectedEof};
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{FindError, Kind};

/// Starts the line of a reply. Any other line is something that the user's build script printed.
const REPLY: &[u8] = b"\x1easset-build\x1e";
/// Ends a reply.
const END: &[u8] = b"\x1eend\x1e\n";

/// How to start the cooking process. A live catalog's header is the path of a file that holds this.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    /// A copy of the build script.
    pub program: PathBuf,
    /// The folder of the package.
    pub folder: PathBuf,
    /// What Cargo gave the build script. `None` unsets a variable.
    pub variables: BTreeMap<String, Option<String>>,
}

/// What a handle stands for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name {
    /// The path, which was canonical when the handle was made.
    pub text: String,
    /// The type of the handle.
    pub kind: Kind,
}

/// All that the game needs to make a handle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Described {
    /// The path and kind.
    pub name: Name,
    /// See [`Listed::settings`](crate::internal::Listed::settings).
    pub settings: String,
}

/// Tells one version of a product from another.
pub type Revision = [u8; 32];

/// From the game.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Request {
    /// Asks for every version of a product from now on, but for the one that the game `has`.
    /// Somebody is waiting for an `urgent` one.
    Load { name: Name, has: Option<Revision>, urgent: bool },
    /// Asks for the asset at any spelling of a path.
    Find { call: u64, text: String, kind: Kind },
    /// Like `Find`, whether or not the build declares those settings.
    Cook { call: u64, text: String, kind: Kind },
}

/// From the cooking process.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Reply {
    /// A version of a product. Its `size` bytes follow.
    Product {
        asset: Described,
        revision: Revision,
        header: Vec<u8>,
        links: Vec<Described>,
        size: usize,
    },
    /// An asset cannot be cooked.
    Failed { name: Name, message: String },
    /// These assets, or others that they depend on, have new versions.
    Changed(Vec<Described>),
    /// The answer to `Find` or `Cook`.
    Found { call: u64, result: Result<Described, FindError> },
}

impl Request {
    /// Writes one line.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        out.write_all(&line)
    }

    /// The requests in `input`, up to its end or the first that is malformed.
    pub fn read_all(input: impl Read) -> impl Iterator<Item = Self> {
        serde_json::Deserializer::from_reader(input).into_iter().map_while(Result::ok)
    }
}

impl Reply {
    /// Writes the reply, and after it the `bytes` of a product.
    ///
    /// Each has a checksum, since any program that a generator starts can write to the same stream.
    pub fn write(&self, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
        let line = [&serde_json::to_vec(self)?[..], b"\n"].concat();
        out.write_all(&[REPLY, &checksum(&line), &line].concat())?;
        out.write_all(bytes)?;
        out.write_all(&ending(bytes))?;
        out.flush()
    }

    /// Reads up to the next reply, and gives all that comes before it to `printed`. Read any bytes
    /// of a product next, and then call [`Reply::finish`].
    pub fn read(input: &mut impl BufRead, mut printed: impl FnMut(&[u8])) -> io::Result<Self> {
        let mut line = Vec::new();
        while input.read_until(b'\n', &mut line)? > 0 {
            // What was printed last need not have ended its line.
            let start = line.windows(REPLY.len()).position(|window| window == REPLY);
            printed(&line[..start.unwrap_or(line.len())]);
            if let Some(start) = start {
                let checked = line[start + REPLY.len()..].split_first_chunk();
                let checked = checked.filter(|(sum, json)| **sum == checksum(json));
                return Ok(serde_json::from_slice(checked.ok_or(InvalidData)?.1)?);
            }
            // A reply has lost its start, and the game would wait for it for ever.
            if line.ends_with(END) {
                return Err(InvalidData.into());
            }
            line.clear();
        }
        Err(UnexpectedEof.into())
    }

    /// Checks that `bytes` are those that were sent.
    pub fn finish(input: &mut impl Read, bytes: &[u8]) -> io::Result<()> {
        let expected = ending(bytes);
        let mut found = vec![0; expected.len()];
        input.read_exact(&mut found)?;
        if found == expected { Ok(()) } else { Err(InvalidData.into()) }
    }
}

fn ending(bytes: &[u8]) -> Vec<u8> {
    [&checksum(bytes), END].concat()
}

/// CRC-32, as letters, so that it never ends a line.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    let sum = crc32fast::hash(bytes);
    std::array::from_fn(|digit| b'a' + (sum >> (4 * digit) & 15) as u8)
}

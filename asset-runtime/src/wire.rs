//! What a live game and its cooking process say to each other, over that process's standard streams.
//!
//! Both ends come from one build, so the protocol has no version.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{FindError, Kind};

/// Starts the line of a reply. Any other line is something that the user's build script printed.
const REPLY: &[u8] = b"\x1easset-build\x1e";
/// Follows a reply's bytes. It is out of place if another program wrote in between.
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
    pub fn write(&self, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
        out.write_all(&[REPLY, &serde_json::to_vec(self)?, b"\n"].concat())?;
        out.write_all(bytes)?;
        out.write_all(END)?;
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
                return Ok(serde_json::from_slice(&line[start + REPLY.len()..])?);
            }
            line.clear();
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    /// Checks that the reply arrived whole.
    pub fn finish(input: &mut impl Read) -> io::Result<()> {
        let mut end = [0; END.len()];
        input.read_exact(&mut end)?;
        if end == END { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}

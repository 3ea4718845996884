//! The netcode role of docs/reference/protocol.md.

use std::io::{self, BufRead, BufWriter, Write};
use std::time::Duration;

use crate::driver::Driver;
use crate::{set_now, Library, Options, Result, ARRIVED, LEAVING};

/// The match, as the lab describes it.
#[derive(Default)]
pub struct Terms {
    /// The local player, from 0.
    pub seat: usize,
    pub frames: i32,
    /// So many frames in so many seconds.
    pub rate: (u64, u64),
    pub prediction_limit: usize,
    pub checksum_interval: u32,
    pub timeout: Duration,
    pub skew_ppm: i64,
    pub seed: u64,
    pub delays: [usize; 2],
    /// Each player's inputs of the frames below its delay.
    pub openings: [Vec<u16>; 2],
}

impl Terms {
    pub fn fps(&self) -> usize {
        ((self.rate.0 + self.rate.1 / 2) / self.rate.1) as usize
    }

    /// Both libraries count the last confirmed frame as a part of their window, so
    /// they guess one frame less than it says. A window of 0 is lockstep.
    pub fn prediction_window(&self) -> usize {
        self.prediction_limit + usize::from(self.prediction_limit > 0)
    }

    fn take(&mut self, words: &[&str]) -> Result<()> {
        match *words {
            ["peer", peer] => self.seat = peer.parse::<usize>()? - 1,
            ["frames", frames] => self.frames = frames.parse()?,
            ["rate", frames, seconds] => self.rate = (frames.parse()?, seconds.parse()?),
            ["prediction-limit", limit] => self.prediction_limit = limit.parse()?,
            ["checksum-interval", frames] => self.checksum_interval = frames.parse()?,
            ["timeout", time] => self.timeout = Duration::from_nanos(time.parse()?),
            ["skew", ppm] => self.skew_ppm = ppm.parse()?,
            ["seed", seed] => self.seed = seed.parse()?,
            ["delay", player, delay, ref inputs @ ..] => {
                let seat = player.parse::<usize>()? - 1;
                self.delays[seat] = delay.parse()?;
                for input in inputs {
                    self.openings[seat].push(u16::from_str_radix(input, 16)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

pub fn serve<L: Library>(options: Options) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut terms = Terms::default();
    let mut started: Option<Driver<L>> = None;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let words: Vec<&str> = line.split(' ').collect();
        let answered = match (&words[..], &mut started) {
            (["hello", ..], _) => {
                write!(out, "{}", hello::<L>(options))?;
                out.flush()?;
                false
            }
            (["start", time, ..], None) => {
                let terms = std::mem::take(&mut terms);
                started = Some(Driver::start(terms, options, time.parse()?, &mut out)?);
                true
            }
            (_, None) => terms.take(&words).map(|()| false)?,
            (_, Some(driver)) => play(driver, &words, &mut out)?,
        };
        if let (true, Some(driver)) = (answered, &started) {
            for datagram in LEAVING.take() {
                writeln!(out, "send {}", hex::encode(datagram))?;
            }
            writeln!(out, "next {}", driver.wakes())?;
            out.flush()?;
        }
    }
    Ok(())
}

/// Takes one line of a running match, and says whether it is a request with an answer.
fn play<L: Library>(driver: &mut Driver<L>, words: &[&str], out: &mut impl Write) -> Result<bool> {
    match *words {
        ["input", input, ..] => driver.pad = u16::from_str_radix(input, 16)?,
        ["hash", checksum, ..] => driver.take_checksum(u64::from_str_radix(checksum, 16)?),
        ["packet", time, data, ..] => {
            set_now(time.parse()?);
            ARRIVED.push(hex::decode(data)?);
            return driver.receive(out).map(|()| true);
        }
        [waking @ ("tick" | "alarm"), time, ..] => {
            set_now(time.parse()?);
            return driver.wake(waking == "tick", out).map(|()| true);
        }
        _ => {}
    }
    Ok(false)
}

fn hello<L: Library>(options: Options) -> String {
    let sparse = if options.sparse { ", sparse" } else { "" };
    let pacing = if options.no_pacing { ", unpaced" } else { "" };
    let preset = options.preset.map(|name| format!(", {name}"));
    let preset = preset.unwrap_or_default();
    let (name, version) = (L::NAME, locked_version(L::CRATE));
    format!("hello 1 netcode\nname {name}\nversion {version}{preset}{sparse}{pacing}\nready\n")
}

/// The version of a crate in this build, which Cargo tells nobody but that crate.
fn locked_version(name: &str) -> &'static str {
    let entry = format!("name = \"{name}\"");
    let mut lines = include_str!("../Cargo.lock").lines();
    lines.find(|line| *line == entry);
    let version = lines.next().and_then(|line| line.split('"').nth(1));
    version.expect("Cargo.lock lists every dependency")
}

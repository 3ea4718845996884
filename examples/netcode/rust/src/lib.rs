//! What the two adapters share: snesbench's protocol, and a game loop around a
//! library with the design of GGPO.

mod driver;
mod protocol;

use std::collections::VecDeque;
use std::error::Error;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::Mutex;
use std::time::Duration;

pub use protocol::Terms;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What a library asks of its game.
pub enum Request {
    Save(i32),
    Load(i32),
    Advance([u16; 2]),
}

/// The adapter's own command line.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// `--sparse` turns the library's sparse saving on.
    pub sparse: bool,
    /// `--no-pacing` ignores its advice to slow down, to show what that advice is worth.
    pub no_pacing: bool,
    /// `--preset NAME` is one of [`Library::PRESETS`].
    pub preset: Option<&'static str>,
}

/// One peer's session of a library.
pub trait Library: Sized {
    const NAME: &'static str;
    const CRATE: &'static str;
    /// The settings that its documentation gives for kinds of link.
    const PRESETS: &'static [&'static str] = &[];

    fn start(terms: &Terms, options: Options) -> Result<Self>;
    /// Reads the socket and the events. It gives a reason if the match cannot go on.
    fn poll(&mut self) -> Option<String>;
    fn is_running(&self) -> bool;
    /// The length of the next tick, in hundredths of a frame.
    fn tick_percent(&self) -> u64;
    /// Whether this tick is to be left out, so that the other peer catches up.
    fn skips_tick(&mut self) -> bool;
    fn advance(&mut self, input: u16) -> Result<Vec<Request>>;
    /// The last frame for which all inputs are there, or -1.
    fn confirmed_frame(&self) -> i32;
    /// Adds the checksum to a state that has been saved.
    fn set_checksum(&mut self, frame: i32, checksum: u64);
}

static NOW_NS: AtomicU64 = AtomicU64::new(0);

/// The lab's time.
pub fn now() -> Duration {
    Duration::from_nanos(NOW_NS.load(Ordering::Relaxed))
}

/// Moves the lab's time.
pub fn set_now(nanoseconds: u64) {
    NOW_NS.store(nanoseconds, Ordering::Relaxed);
}

/// Datagrams on their way between the lab and the library's socket.
pub struct Queue(Mutex<VecDeque<Vec<u8>>>);

pub static ARRIVED: Queue = Queue(Mutex::new(VecDeque::new()));
pub static LEAVING: Queue = Queue(Mutex::new(VecDeque::new()));

impl Queue {
    pub fn push(&self, datagram: Vec<u8>) {
        self.0.lock().expect("one thread").push_back(datagram);
    }

    pub fn take(&self) -> VecDeque<Vec<u8>> {
        std::mem::take(&mut self.0.lock().expect("one thread"))
    }
}

/// Answers the lab until its input ends.
pub fn serve<L: Library>() -> ExitCode {
    match options::<L>().and_then(protocol::serve::<L>) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("error {error}");
            ExitCode::FAILURE
        }
    }
}

fn options<L: Library>() -> Result<Options> {
    let mut options = Options::default();
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--sparse" => options.sparse = true,
            "--no-pacing" => options.no_pacing = true,
            "--preset" => options.preset = Some(preset::<L>(arguments.next().as_deref())?),
            _ => return Err(format!("{argument} is not --sparse, --no-pacing or --preset").into()),
        }
    }
    Ok(options)
}

fn preset<L: Library>(name: Option<&str>) -> Result<&'static str> {
    match L::PRESETS.iter().find(|known| Some(**known) == name) {
        Some(known) => Ok(known),
        None if L::PRESETS.is_empty() => Err(format!("{} has no presets", L::NAME).into()),
        None => Err(format!("--preset takes one of {}", L::PRESETS.join(", ")).into()),
    }
}

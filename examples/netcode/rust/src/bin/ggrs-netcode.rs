//! GGRS as a netcode for snesbench, driven as its docs/main-loop.md and
//! docs/time-synchronization.md advise.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ggrs::{
    Config, DesyncDetection, GameStateCell, GgrsEvent, GgrsRequest, Message, NonBlockingSocket,
    P2PSession, PlayerType, PredictRepeatLast, SessionBuilder, SessionState,
};
use netcode_adapters::{now, set_now, Library, Options, Request, Result, Terms, ARRIVED, LEAVING};

/// GGRS reads the system's clocks. A program's own definition of a function wins
/// over the C library's, so every clock in this one tells the lab's time.
///
/// # Safety
/// `time` must be valid for a write.
#[cfg(target_os = "linux")]
#[no_mangle]
pub unsafe extern "C" fn clock_gettime(_: libc::clockid_t, time: *mut libc::timespec) -> i32 {
    let since_epoch = now() + Duration::from_secs(1_000_000_000);
    (*time).tv_sec = since_epoch.as_secs() as _;
    (*time).tv_nsec = since_epoch.subsec_nanos() as _;
    0
}

/// On the wall clock GGRS would still play, and all its timers would be wrong.
fn check_clock() -> Result<()> {
    const LEAP_NS: u64 = 1_234_567_891;
    let before = Instant::now();
    set_now(LEAP_NS);
    let follows = before.elapsed() == now();
    set_now(0);
    if follows {
        return Ok(());
    }
    Err("this adapter can replace the system's clock only on Linux".into())
}

struct Types;

impl Config for Types {
    type Input = u16;
    type InputPredictor = PredictRepeatLast;
    /// The lab holds the states, so a cell holds only the frame's number.
    type State = i32;
    type Address = ();
}

/// The same bytes as GGRS's `UdpNonBlockingSocket`.
struct Socket;

impl NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &Message, (): &()) {
        LEAVING.push(bincode::serialize(message).expect("GGRS can encode its own messages"));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        let decode = |data: Vec<u8>| Some(((), bincode::deserialize(&data).ok()?));
        ARRIVED.take().into_iter().filter_map(decode).collect()
    }
}

struct Ggrs {
    session: P2PSession<Types>,
    seat: usize,
    /// The latest saves, by frame.
    cells: BTreeMap<i32, GameStateCell<i32>>,
}

impl Library for Ggrs {
    const NAME: &'static str = "GGRS";
    const CRATE: &'static str = "ggrs";

    fn start(terms: &Terms, options: Options) -> Result<Self> {
        check_clock()?;
        let session = SessionBuilder::<Types>::new()
            .with_fps(terms.fps())?
            .with_input_delay(terms.delays[terms.seat])
            .with_max_prediction_window(terms.prediction_window())
            .with_sparse_saving_mode(options.sparse)
            .with_disconnect_timeout(terms.timeout)
            .with_desync_detection_mode(match terms.checksum_interval {
                0 => DesyncDetection::Off,
                interval => DesyncDetection::On { interval },
            })
            .add_player(PlayerType::Local, terms.seat)?
            .add_player(PlayerType::Remote(()), 1 - terms.seat)?
            .start_p2p_session(Socket)?;
        Ok(Self {
            session,
            seat: terms.seat,
            cells: BTreeMap::new(),
        })
    }

    fn poll(&mut self) -> Option<String> {
        self.session.poll_remote_clients();
        self.session.events().find_map(|event| match event {
            GgrsEvent::Disconnected { .. } => Some("the other peer disconnected".into()),
            GgrsEvent::DesyncDetected { frame, .. } => Some(format!("a desync at frame {frame}")),
            _ => None,
        })
    }

    fn is_running(&self) -> bool {
        self.session.current_state() == SessionState::Running
    }

    /// The way that GGRS recommends for most games: a tenth slower for each frame ahead, up to three.
    fn tick_percent(&self) -> u64 {
        100 + 10 * self.session.frames_ahead().clamp(0, 3) as u64
    }

    /// Its `WaitRecommendation` is the other way, and not an addition.
    fn skips_tick(&mut self) -> bool {
        false
    }

    fn advance(&mut self, input: u16) -> Result<Vec<Request>> {
        self.session.add_local_input(self.seat, input)?;
        while self.cells.len() > self.session.max_prediction() + 1 {
            self.cells.pop_first();
        }
        let requests = self.session.advance_frame()?.into_iter();
        let requests = requests.map(|request| match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(frame), None);
                self.cells.insert(frame, cell);
                Request::Save(frame)
            }
            GgrsRequest::LoadGameState { frame, .. } => Request::Load(frame),
            GgrsRequest::AdvanceFrame { inputs } => Request::Advance([inputs[0].0, inputs[1].0]),
        });
        Ok(requests.collect())
    }

    fn confirmed_frame(&self) -> i32 {
        self.session.confirmed_frame()
    }

    fn set_checksum(&mut self, frame: i32, checksum: u64) {
        if let Some(cell) = self.cells.get(&frame).filter(|c| c.load() == Some(frame)) {
            cell.save(frame, Some(frame), Some(checksum.into()));
        }
    }
}

fn main() -> ExitCode {
    netcode_adapters::serve::<Ggrs>()
}

//! Fortress Rollback as a netcode for snesbench, driven as "The Game Loop" of its
//! user guide shows.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use fortress_rollback::network::codec;
use fortress_rollback::{
    Config, DesyncDetection, FortressEvent, FortressRequest, Frame, GameStateCell, Message,
    NonBlockingSocket, P2PSession, PlayerHandle, ProtocolConfig, SaveMode, SessionBuilder,
    SessionState, SyncConfig, TimeSyncConfig,
};
use netcode_adapters::{now, Library, Options, Request, Result, Terms, ARRIVED, LEAVING};

/// The address of the other peer.
const OTHER: u8 = 0;

struct Types;

impl Config for Types {
    type Input = u16;
    /// The lab holds the states, so a cell holds only the frame's number.
    type State = i32;
    type Address = u8;
}

/// The same bytes as Fortress's `UdpNonBlockingSocket`.
struct Socket;

impl NonBlockingSocket<u8> for Socket {
    fn send_to(&mut self, message: &Message, _: &u8) {
        LEAVING.push(codec::encode(message).expect("Fortress can encode its own messages"));
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, Message)> {
        let decode = |data: Vec<u8>| Some((OTHER, codec::decode_message(&data).ok()?.0));
        ARRIVED.take().into_iter().filter_map(decode).collect()
    }
}

/// The scenarios of its user guide, without their input delays, windows and time-outs,
/// which the terms fix.
fn scenario(preset: Option<&str>) -> (SyncConfig, ProtocolConfig, TimeSyncConfig) {
    use {ProtocolConfig as Protocol, SyncConfig as Sync, TimeSyncConfig as Time};
    match preset {
        Some("lan") => (Sync::lan(), Protocol::competitive(), Time::lan()),
        Some("competitive") => (Sync::lan(), Protocol::competitive(), Time::responsive()),
        Some("lossy") => (Sync::lossy(), Protocol::default(), Time::smooth()),
        Some("high-latency") => (
            Sync::high_latency(),
            Protocol::high_latency(),
            Time::smooth(),
        ),
        _ => Default::default(),
    }
}

struct Fortress {
    session: P2PSession<Types>,
    handle: PlayerHandle,
    /// The latest saves, by frame.
    cells: BTreeMap<i32, GameStateCell<i32>>,
    recommended_skips: u32,
}

impl Library for Fortress {
    const NAME: &'static str = "Fortress Rollback";
    const CRATE: &'static str = "fortress-rollback";
    const PRESETS: &'static [&'static str] = &["lan", "competitive", "lossy", "high-latency"];

    fn start(terms: &Terms, options: Options) -> Result<Self> {
        let epoch = Instant::now();
        let (sync, protocol, time_sync) = scenario(options.preset);
        let session = SessionBuilder::<Types>::new()
            .with_sync_config(sync)
            .with_time_sync_config(time_sync)
            .with_protocol_config(ProtocolConfig {
                clock: Some(Arc::new(move || epoch + now())),
                protocol_rng_seed: Some(terms.seed.wrapping_add(terms.seat as u64)),
                ..protocol
            })
            .with_fps(terms.fps())?
            .with_input_delay(terms.delays[terms.seat])?
            .with_max_prediction_window(terms.prediction_window())
            .with_save_mode(if options.sparse {
                SaveMode::Sparse
            } else {
                SaveMode::EveryFrame
            })
            .with_disconnect_timeout(terms.timeout)
            .with_desync_detection_mode(match terms.checksum_interval {
                0 => DesyncDetection::Off,
                interval => DesyncDetection::On { interval },
            })
            .add_local_player(terms.seat)?
            .add_remote_player(1 - terms.seat, OTHER)?
            .start_p2p_session(Socket)?;
        Ok(Self {
            session,
            handle: PlayerHandle::new(terms.seat),
            cells: BTreeMap::new(),
            recommended_skips: 0,
        })
    }

    fn poll(&mut self) -> Option<String> {
        self.session.poll_remote_clients();
        for event in self.session.events() {
            match event {
                FortressEvent::WaitRecommendation { skip_frames } => {
                    self.recommended_skips = skip_frames;
                }
                FortressEvent::Disconnected { .. }
                | FortressEvent::DesyncDetected { .. }
                | FortressEvent::IncompatibleSession { .. } => return Some(event.to_string()),
                _ => {}
            }
        }
        None
    }

    fn is_running(&self) -> bool {
        self.session.current_state() == SessionState::Running
    }

    fn tick_percent(&self) -> u64 {
        if self.session.frames_ahead() > 0 {
            110
        } else {
            100
        }
    }

    fn skips_tick(&mut self) -> bool {
        let skips = self.recommended_skips > 0;
        self.recommended_skips -= u32::from(skips);
        skips
    }

    fn advance(&mut self, input: u16) -> Result<Vec<Request>> {
        self.session.add_local_input(self.handle, input)?;
        while self.cells.len() > self.session.max_prediction() + 1 {
            self.cells.pop_first();
        }
        let requests = self.session.advance_frame()?.into_iter();
        let requests = requests.map(|request| match request {
            FortressRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(frame.as_i32()), None);
                self.cells.insert(frame.as_i32(), cell);
                Request::Save(frame.as_i32())
            }
            FortressRequest::LoadGameState { frame, .. } => Request::Load(frame.as_i32()),
            FortressRequest::AdvanceFrame { inputs } => {
                Request::Advance([inputs[0].0, inputs[1].0])
            }
        });
        Ok(requests.collect())
    }

    fn confirmed_frame(&self) -> i32 {
        self.session.confirmed_frame().as_i32()
    }

    fn set_checksum(&mut self, frame: i32, checksum: u64) {
        if let Some(cell) = self.cells.get(&frame).filter(|c| c.load() == Some(frame)) {
            cell.save(Frame::new(frame), Some(frame), Some(checksum.into()));
        }
    }
}

fn main() -> ExitCode {
    netcode_adapters::serve::<Fortress>()
}

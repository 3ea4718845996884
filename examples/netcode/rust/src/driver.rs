//! The game loop that both libraries document: poll, then run a frame whenever a
//! fixed-step accumulator has the time for one.

use std::collections::VecDeque;
use std::io::Write;

use crate::{now, Library, Options, Request, Result, Terms};

pub struct Driver<L> {
    library: L,
    terms: Terms,
    options: Options,
    /// What the player holds now.
    pub pad: u16,
    /// A frame's length on this computer, and when the next tick is due, in nanoseconds.
    period: u64,
    due: u64,
    /// In lockstep, a tick that lacked an input tries again when a packet comes. It does
    /// not keep its time for later, since the lab reads the pad only at ticks.
    waiting: bool,
    retry: bool,
    /// The frame before which the game stands. The libraries know no last frame, so
    /// they play on beyond it, and the lab is not told.
    frame: i32,
    /// The frame in each of the lab's slots.
    slots: Vec<Option<i32>>,
    next_checksum: i32,
    awaited_checksums: VecDeque<i32>,
}

impl<L: Library> Driver<L> {
    pub fn start(terms: Terms, options: Options, due: u64, out: &mut impl Write) -> Result<Self> {
        const MILLION: i128 = 1_000_000;
        let nominal = i128::from(terms.rate.1) * 1_000_000_000 / i128::from(terms.rate.0);
        let mut driver = Self {
            library: L::start(&terms, options)?,
            options,
            pad: 0,
            period: (nominal * MILLION / (MILLION + i128::from(terms.skew_ppm))).try_into()?,
            due,
            waiting: false,
            retry: false,
            frame: 0,
            slots: vec![None; terms.prediction_window() + 2],
            next_checksum: terms.checksum_interval.try_into()?,
            awaited_checksums: VecDeque::new(),
            terms,
        };
        writeln!(out, "slots {}", driver.slots.len())?;
        driver.poll(out)?;
        Ok(driver)
    }

    /// The words of `next`.
    pub fn wakes(&self) -> String {
        if self.retry {
            return format!("{} {}", self.due, now().as_nanos());
        }
        self.due.to_string()
    }

    pub fn take_checksum(&mut self, checksum: u64) {
        if let Some(frame) = self.awaited_checksums.pop_front() {
            self.library.set_checksum(frame, checksum);
        }
    }

    /// Polls as each packet arrives, which is the best that a game can do.
    pub fn receive(&mut self, out: &mut impl Write) -> Result<()> {
        self.retry = self.waiting;
        self.poll(out).map(drop)
    }

    fn poll(&mut self, out: &mut impl Write) -> Result<bool> {
        if let Some(reason) = self.library.poll() {
            writeln!(out, "quit {reason}")?;
            return Ok(false);
        }
        Ok(self.library.is_running())
    }

    pub fn wake(&mut self, tick: bool, out: &mut impl Write) -> Result<()> {
        (self.waiting, self.retry) = (false, false);
        let paced = tick && !self.options.no_pacing;
        if self.poll(out)? && !(paced && self.library.skips_tick()) && self.within_limit() {
            let before = self.frame;
            for request in self.library.advance(self.pad)? {
                self.fulfil(&request, out)?;
            }
            self.waiting = self.frame == before && self.terms.prediction_limit == 0;
            self.confirm(out)?;
        }
        if paced {
            self.due += self.period * self.library.tick_percent() / 100;
        } else if tick {
            self.due += self.period;
        }
        Ok(())
    }

    /// The number of frames whose inputs are all there. The libraries leave the frames
    /// below a delay blank, and the openings take their place.
    fn known(&self) -> i32 {
        let opening = self.terms.openings[1 - self.terms.seat].len() as i32;
        opening.max(self.library.confirmed_frame() + 1)
    }

    /// Until the first input comes, a window has no confirmed frame in it, and so is one too wide.
    fn within_limit(&self) -> bool {
        let limit = self.terms.prediction_limit as i32;
        self.known() > 0 || limit == 0 || self.frame < limit
    }

    fn slot(&self, frame: i32) -> usize {
        frame as usize % self.slots.len()
    }

    fn fulfil(&mut self, request: &Request, out: &mut impl Write) -> Result<()> {
        if let Request::Save(frame) | Request::Load(frame) = *request {
            self.frame = frame;
        }
        let (frame, slot) = (self.frame, self.slot(self.frame));
        match *request {
            _ if frame >= self.terms.frames => {}
            Request::Save(_) => {
                self.slots[slot] = Some(frame);
                writeln!(out, "save {slot}")?;
            }
            Request::Load(_) => writeln!(out, "load {slot}")?,
            Request::Advance(inputs) => {
                let [first, second] = [0, 1].map(|seat| {
                    let opening = self.terms.openings[seat].get(frame as usize);
                    opening.copied().unwrap_or(inputs[seat])
                });
                writeln!(out, "step {first:04x} {second:04x}")?;
            }
        }
        self.frame += i32::from(matches!(request, Request::Advance(_)));
        Ok(())
    }

    /// A state is hashed once it is confirmed, which is before the library reads its
    /// checksum. Hashing at every save would charge it for work that it never uses.
    fn confirm(&mut self, out: &mut impl Write) -> Result<()> {
        let confirmed = self.known().min(self.frame).min(self.terms.frames);
        while (1..=confirmed.min(self.frame - 1)).contains(&self.next_checksum) {
            let (frame, slot) = (self.next_checksum, self.slot(self.next_checksum));
            if self.slots[slot] == Some(frame) {
                self.awaited_checksums.push_back(frame);
                writeln!(out, "hash {slot}")?;
            }
            self.next_checksum += self.terms.checksum_interval as i32;
        }
        writeln!(out, "confirmed {confirmed}")?;
        if confirmed == self.terms.frames {
            writeln!(out, "done")?;
        }
        Ok(())
    }
}

//! Snakes, for two to four players. This file is its whole side of docs/reference/protocol.md.
//!
//! ```sh
//! cargo build --release --manifest-path examples/snakes/Cargo.toml
//! snesbench verify --game-cmd examples/snakes/target/release/snakes
//! ```
//!
//! `--fault unsaved`, `map-order` or `clock` plants a desync.

mod game;

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};
use std::process::ExitCode;
use std::time::Instant;

use game::{Fault, Game, HEIGHT, MAX_PLAYERS, WIDTH};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            println!("error {reason}");
            ExitCode::FAILURE
        }
    }
}

fn serve() -> Result<()> {
    let arguments = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let fault = match arguments.as_str() {
        "" => None,
        "--fault unsaved" => Some(Fault::Unsaved),
        "--fault map-order" => Some(Fault::MapOrder),
        "--fault clock" => Some(Fault::Clock),
        _ => return Err("usage: snakes [--fault unsaved|map-order|clock]".into()),
    };
    let (mut lines, mut out) = (io::stdin().lock().lines(), BufWriter::new(io::stdout().lock()));
    let hello = lines.next().ok_or("no hello")??;
    let ["hello", "1", "game", players, ..] = hello.split(' ').collect::<Vec<_>>()[..] else {
        return Err("this is a game, for version 1 of the protocol".into());
    };
    let players = players.parse::<usize>()?.min(MAX_PLAYERS);
    let version = arguments.strip_prefix("--fault ").unwrap_or(env!("CARGO_PKG_VERSION"));
    writeln!(out, "hello 1 game\nname Snakes\nversion {version}\nplayers 2 {MAX_PLAYERS}")?;
    writeln!(out, "can fields picture state flip time\nready")?;
    out.flush()?;

    let (mut game, mut slots, start) = (Game::new(players, fault), HashMap::new(), Instant::now());
    for line in lines {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["step", _shown, ref pads @ ..] => {
                let pads = pads.iter().take(players).map(|pad| Ok(u16::from_str_radix(pad, 16)?));
                game.step(&pads.collect::<Result<Vec<_>>>()?);
            }
            ["save", slot, ..] => _ = slots.insert(slot.to_owned(), game.clone()),
            ["load", slot, ..] => game.load(slots.get(slot).ok_or("no such slot")?),
            ["hash", slot, ..] => writeln!(out, "hash {:x}", hash(slots.get_mut(slot).ok_or("no such slot")?))?,
            ["hash"] => writeln!(out, "hash {:x}", hash(&mut game))?,
            ["fields", ..] => {
                let mut fields = String::new();
                game.visit(|name, value| fields += &format!("field {name} {value}\n"));
                writeln!(out, "{fields}end")?;
            }
            ["picture", ..] => send(&mut out, &format!("picture {WIDTH} {HEIGHT} rgb"), &game.draw())?,
            ["export", ..] => send(&mut out, "state", &export(&mut game))?,
            ["import", _length, hex, ..] => tell(&mut out, import(&mut game, hex))?,
            ["flip", name, bit, ..] => tell(&mut out, flip(&mut game, name, bit))?,
            ["time", ..] => writeln!(out, "time {}", start.elapsed().as_nanos())?,
            _ => return Err("unknown request".into()),
        }
        out.flush()?;
    }
    Ok(())
}

fn send(out: &mut impl Write, words: &str, data: &[u8]) -> io::Result<()> {
    writeln!(out, "{words} raw:{}", data.len())?;
    out.write_all(data)
}

fn tell(out: &mut impl Write, verdict: Result<()>) -> io::Result<()> {
    match verdict {
        Ok(()) => writeln!(out, "ok"),
        Err(reason) => writeln!(out, "refused {reason}"),
    }
}

fn export(game: &mut Game) -> Vec<u8> {
    let mut bytes = Vec::new();
    game.visit(|_, value| bytes.extend(value.to_be_bytes()));
    bytes
}

/// FNV-1a. The standard library's hashes may change from one release of Rust to the next.
fn hash(game: &mut Game) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    export(game).into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

fn import(game: &mut Game, hex: &str) -> Result<()> {
    if hex.len() != 2 * export(game).len() {
        return Err("the state has the wrong size".into());
    }
    let numbers = hex.as_bytes().chunks(4).map(|digits| Ok(u16::from_str_radix(std::str::from_utf8(digits)?, 16)?));
    let mut numbers = numbers.collect::<Result<Vec<_>>>()?.into_iter();
    game.visit(|_, value| *value = numbers.next().unwrap_or_default());
    Ok(())
}

fn flip(game: &mut Game, field: &str, bit: &str) -> Result<()> {
    let mask = 1_u16.checked_shl(bit.parse()?).ok_or("a field has 16 bits")?;
    let mut found = false;
    game.visit(|name, value| {
        if name.to_string() == field {
            (*value, found) = (*value ^ mask, true);
        }
    });
    if found { Ok(()) } else { Err("there is no such field".into()) }
}

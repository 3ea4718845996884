//! The rules: snakes on a field without edges eat fruit, and start again when they hit a snake.

use std::collections::HashSet;
use std::time::{SystemTime, UNIX_EPOCH};

pub const MAX_PLAYERS: usize = 4;
const COLUMNS: u16 = 32;
const ROWS: u16 = 24;
const CELL_PIXELS: usize = 6;
pub const WIDTH: usize = COLUMNS as usize * CELL_PIXELS;
pub const HEIGHT: usize = ROWS as usize * CELL_PIXELS;

const SHORTEST: u16 = 4;
const LONGEST: usize = 24;
const FRUIT: usize = 6;
const FRUIT_FRAMES: u16 = 150;
const FRAMES_PER_MOVE: u16 = 6;

/// The pad's up, right, down and left, in the order of a snake's headings.
const DIRECTIONS: [u16; 4] = [0x0800, 0x0100, 0x0400, 0x0200];
/// B and Y, either of which doubles the speed.
const DASH: u16 = 0xc000;

/// A desync that can be planted.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// A load leaves the snakes' headings as they were.
    Unsaved,
    /// The fruit are placed in the order of a `HashSet`.
    MapOrder,
    /// The time of day sets what fruit is worth.
    Clock,
}

#[derive(Clone, Default)]
struct Snake {
    /// Cells are numbered by rows, and the head comes first.
    body: [u16; LONGEST],
    length: u16,
    heading: u16,
    wait: u16,
    score: u16,
}

impl Snake {
    fn cells(&self) -> impl Iterator<Item = u16> {
        self.body.into_iter().take(self.length.into())
    }
}

/// The whole state. No value of any number makes the game panic, so a state from outside needs only the right size.
#[derive(Clone, Default)]
pub struct Game {
    fault: Option<Fault>,
    random: u16,
    ripeness: u16,
    worth: u16,
    fruit: [u16; FRUIT],
    snakes: Vec<Snake>,
}

impl Game {
    pub fn new(players: usize, fault: Option<Fault>) -> Self {
        let snakes = vec![Snake::default(); players];
        let mut game = Self { fault, snakes, worth: 1, ..Self::default() };
        (0..players).for_each(|player| game.hatch(player));
        game.fruit = std::array::from_fn(|_| game.roll(COLUMNS * ROWS));
        game
    }

    fn roll(&mut self, sides: u16) -> u16 {
        self.random = self.random.wrapping_mul(25173).wrapping_add(13849);
        (self.random >> 4) % sides
    }

    fn hatch(&mut self, player: usize) {
        self.snakes[player].body = [self.roll(COLUMNS * ROWS); LONGEST];
        self.snakes[player].length = SHORTEST;
    }

    pub fn step(&mut self, pads: &[u16]) {
        for (player, &pad) in pads.iter().enumerate() {
            let snake = &mut self.snakes[player];
            for (heading, button) in (0..).zip(DIRECTIONS) {
                if pad & button != 0 && heading % 2 != snake.heading % 2 {
                    snake.heading = heading;
                    break;
                }
            }
            snake.wait = snake.wait.saturating_add(if pad & DASH == 0 { 1 } else { 2 });
            if snake.wait >= FRAMES_PER_MOVE {
                snake.wait = 0;
                self.crawl(player);
            }
        }
        self.ripeness = self.ripeness.saturating_add(1);
        if self.ripeness >= FRUIT_FRAMES {
            self.replant();
        }
    }

    fn crawl(&mut self, player: usize) {
        let Snake { body, heading, .. } = self.snakes[player];
        let (right, down) = [(0, ROWS - 1), (1, 0), (0, 1), (COLUMNS - 1, 0)][usize::from(heading % 4)];
        let head = (body[0] / COLUMNS + down) % ROWS * COLUMNS + (body[0] % COLUMNS + right) % COLUMNS;
        if self.snakes.iter().flat_map(Snake::cells).any(|cell| cell == head) {
            return self.hatch(player);
        }
        let snake = &mut self.snakes[player];
        snake.body.rotate_right(1);
        snake.body[0] = head;
        if let Some(eaten) = self.fruit.iter().position(|&cell| cell == head) {
            snake.score = snake.score.saturating_add(self.worth);
            snake.length = snake.length.saturating_add(self.worth);
            self.fruit[eaten] = self.roll(COLUMNS * ROWS);
        }
    }

    fn replant(&mut self) {
        let mut order: Vec<usize> = (0..FRUIT).collect();
        if self.fault == Some(Fault::MapOrder) {
            order = order.into_iter().collect::<HashSet<_>>().into_iter().collect();
        }
        for fruit in order {
            self.fruit[fruit] = self.roll(COLUMNS * ROWS);
        }
        self.ripeness = 0;
        self.worth = 1 + self.roll(5);
        if self.fault == Some(Fault::Clock) {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            self.worth = 1 + (now.as_secs() % 5) as u16;
        }
    }

    pub fn load(&mut self, saved: &Self) {
        let before = std::mem::replace(self, saved.clone());
        if self.fault == Some(Fault::Unsaved) {
            for (snake, old) in self.snakes.iter_mut().zip(before.snakes) {
                snake.heading = old.heading;
            }
        }
    }

    /// Visits every number of the state with its name. This one list serves for fields, flips, hashes and state files.
    pub fn visit(&mut self, mut visit: impl FnMut(std::fmt::Arguments, &mut u16)) {
        visit(format_args!("random"), &mut self.random);
        visit(format_args!("ripeness"), &mut self.ripeness);
        visit(format_args!("worth"), &mut self.worth);
        for (i, cell) in self.fruit.iter_mut().enumerate() {
            visit(format_args!("fruit[{i}]"), cell);
        }
        for (i, snake) in self.snakes.iter_mut().enumerate() {
            visit(format_args!("snake[{i}].heading"), &mut snake.heading);
            visit(format_args!("snake[{i}].wait"), &mut snake.wait);
            visit(format_args!("snake[{i}].length"), &mut snake.length);
            visit(format_args!("snake[{i}].score"), &mut snake.score);
            for (part, cell) in snake.body.iter_mut().enumerate() {
                visit(format_args!("snake[{i}].body[{part}]"), cell);
            }
        }
    }

    /// Gives rows of red, green and blue.
    pub fn draw(&self) -> Vec<u8> {
        const COLOURS: [[u8; 3]; MAX_PLAYERS] = [[96, 200, 96], [80, 144, 224], [224, 192, 64], [192, 112, 208]];
        let mut pixels = vec![[24; 3]; WIDTH * HEIGHT];
        let mut paint = |cell: u16, colour| {
            let (x, y) = (usize::from(cell % COLUMNS), usize::from(cell / COLUMNS % ROWS));
            for row in 1..CELL_PIXELS {
                pixels[(y * CELL_PIXELS + row) * WIDTH + x * CELL_PIXELS..][1..CELL_PIXELS].fill(colour);
            }
        };
        self.fruit.iter().for_each(|&cell| paint(cell, [224, 64, 64]));
        for (snake, colour) in self.snakes.iter().zip(COLOURS) {
            snake.cells().for_each(|cell| paint(cell, colour));
        }
        pixels.into_flattened()
    }
}

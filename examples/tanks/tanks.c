/* Tanks: a twin-stick duel for two to eight, with analog inputs of eight bytes.
 *
 *     cc -O2 -I sdk/c -o tanks examples/tanks/tanks.c
 *     snesbench verify --game-cmd ./tanks
 *
 * --fault unsaved, map-order, clock or drawing plants a desync.
 */
#include "snesbench.h"

enum { WIDTH = 256, HEIGHT = 192, UNIT = 16 /* steps of a position in a pixel */ };
enum { MAX_TANKS = 8, SHELLS = 4, RADIUS = 7, FULL_HP = 1000, DAMAGE = 150 };
enum { RELOAD_FRAMES = 20, SHELL_FRAMES = 70, SHELL_SPEED = 3 * UNIT, GUST_FRAMES = 120 };

/* The bytes of an input, and which buttons of a bot's pad work them. The aim wanders by itself. */
enum { BUTTONS, BOOST, MOVE_X, MOVE_Y, AIM_X, AIM_Y = AIM_X + 2, INPUT_BYTES = AIM_Y + 2 };
static const char layout[] = "button 0 0 b\n"
                             "button 0 1 y\n"
                             "button 0 2 a\n"
                             "axis 1 u8 255 r\n"
                             "axis 2 i8 127 left right\n"
                             "axis 3 i8 127 up down\n"
                             "axis 4 i16 1000\n"
                             "axis 6 i16 1000\n";

static enum fault { NONE, UNSAVED, MAP_ORDER, CLOCK, DRAWING, FAULTS } fault;
static const char *const fault_names[FAULTS] = {"none", "unsaved", "map-order", "clock", "drawing"};

struct shell {
    int16_t x, y, dx, dy, life;
};

struct tank {
    int16_t x, y, aim_x, aim_y, hp, score;
    struct shell shells[SHELLS];
};

/* The state has no pointers and no padding, so its bytes can be saved and hashed. Its numbers are
 * narrower than the arithmetic on them, so no value from outside can overflow. */
static struct world {
    uint32_t frame, random;
    int16_t wind, crate_x, crate_y, crate_hp;
    struct tank tanks[MAX_TANKS];
} world;
static int16_t reload[MAX_TANKS]; /* frames until each gun is ready */
static int players;

static int roll(int sides) {
    world.random = world.random * 1664525U + 1013904223U;
    return (int)(world.random >> 16) % sides;
}

static int16_t clamp(int value, int low, int high) {
    return (int16_t)(value < low ? low : value > high ? high : value);
}

static int touches(const struct tank *tank, int x, int y) {
    return abs(tank->x - x) < RADIUS * UNIT && abs(tank->y - y) < RADIUS * UNIT;
}

static void spawn(struct tank *tank) {
    tank->x = (int16_t)roll(WIDTH * UNIT);
    tank->y = (int16_t)roll(HEIGHT * UNIT);
    tank->aim_x = SHELL_SPEED;
    tank->hp = FULL_HP;
}

static void start(void *user, int count) {
    (void)user;
    players = count;
    for (int i = 0; i < players; i++) {
        spawn(&world.tanks[i]);
    }
}

static void drive(int player, const uint8_t *input) {
    struct tank *tank = &world.tanks[player];
    int speed = 256 + input[BOOST];
    tank->x = clamp(tank->x + (int8_t)input[MOVE_X] * speed / 1536, 0, WIDTH * UNIT);
    tank->y = clamp(tank->y + (int8_t)input[MOVE_Y] * speed / 1536, 0, HEIGHT * UNIT);

    int x = (int16_t)(input[AIM_X] | input[AIM_X + 1] << 8), y = (int16_t)(input[AIM_Y] | input[AIM_Y + 1] << 8);
    int longest = abs(x) > abs(y) ? abs(x) : abs(y);
    if (longest > 0) {
        tank->aim_x = (int16_t)(x * SHELL_SPEED / longest);
        tank->aim_y = (int16_t)(y * SHELL_SPEED / longest);
    }

    reload[player] = clamp(reload[player] - 1, 0, RELOAD_FRAMES);
    for (int i = 0; i < SHELLS && input[BUTTONS] && reload[player] == 0; i++) {
        if (tank->shells[i].life <= 0) {
            tank->shells[i] = (struct shell){tank->x, tank->y, tank->aim_x, tank->aim_y, SHELL_FRAMES};
            reload[player] = RELOAD_FRAMES;
        }
    }
    if (world.crate_hp > 0 && touches(tank, world.crate_x, world.crate_y)) {
        tank->hp = clamp(tank->hp + world.crate_hp, 0, FULL_HP);
        world.crate_hp = 0;
    }
}

static void fly(struct tank *owner, struct shell *shell) {
    shell->x = (int16_t)(shell->x + shell->dx + world.wind);
    shell->y = (int16_t)(shell->y + shell->dy);
    shell->life--;
    for (struct tank *tank = world.tanks; tank < world.tanks + players && shell->life > 0; tank++) {
        if (tank != owner && touches(tank, shell->x, shell->y)) {
            shell->life = 0;
            tank->hp = clamp(tank->hp - DAMAGE, 0, FULL_HP);
            if (tank->hp == 0) {
                owner->score++;
                spawn(tank);
            }
        }
    }
}

/* The order of a map that is keyed by address, which differs from process to process. */
static int by_address(const void *a, const void *b) {
    return snesbench_hash(0, a, sizeof(int16_t *)) < snesbench_hash(0, b, sizeof(int16_t *)) ? -1 : 1;
}

/* Turns the wind, and drops a repair crate on a spot that is drawn from those of a grid. */
static void change_weather(void) {
    enum { COLUMNS = 15, ROWS = 11, SPOTS = COLUMNS * ROWS, PITCH = 16 * UNIT };
    static const char grid[SPOTS] = {0};
    const char *spots[SPOTS];
    for (int i = 0; i < SPOTS; i++) {
        spots[i] = &grid[i];
    }
    if (fault == MAP_ORDER) {
        qsort(spots, SPOTS, sizeof spots[0], by_address);
    }
    int spot = (int)(spots[roll(SPOTS)] - grid);
    world.crate_x = (int16_t)((spot % COLUMNS + 1) * PITCH);
    world.crate_y = (int16_t)((spot / COLUMNS + 1) * PITCH);
    world.crate_hp = 2 * DAMAGE;
    world.wind = (int16_t)((fault == CLOCK ? (int)(time(NULL) % 31) : roll(31)) - 15);
}

static void step(void *user, const uint8_t *inputs, int shown) {
    (void)user;
    for (int i = 0; i < players; i++, inputs += INPUT_BYTES) {
        drive(i, inputs);
    }
    for (struct tank *tank = world.tanks; tank < world.tanks + players; tank++) {
        for (int i = 0; i < SHELLS; i++) {
            if (tank->shells[i].life > 0) {
                fly(tank, &tank->shells[i]);
            }
        }
    }
    if (++world.frame % GUST_FRAMES == 0) {
        change_weather();
    }
    if (fault == DRAWING && shown && reload[0] == RELOAD_FRAMES) {
        roll(3); /* the screen shakes, by the game's own random numbers */
    }
}

static size_t state_size(void) {
    return sizeof world + (fault == UNSAVED ? 0 : sizeof reload);
}

static void save(void *user, snesbench_bytes *state) {
    (void)user;
    snesbench_write(state, &world, sizeof world);
    if (fault != UNSAVED) {
        snesbench_write(state, reload, sizeof reload);
    }
}

static void load(void *user, const uint8_t *state, size_t size) {
    (void)user;
    memcpy(&world, state, sizeof world);
    memcpy(reload, state + sizeof world, size - sizeof world);
}

static const char *check(void *user, const uint8_t *state, size_t size) {
    (void)user, (void)state;
    return size == state_size() ? NULL : "the state has the wrong size";
}

static void fields(void *user, snesbench_fields *f) {
    (void)user;
    SNESBENCH_UINT(f, world.frame, "frame");
    SNESBENCH_UINT(f, world.random, "random");
    SNESBENCH_INT(f, world.wind, "wind");
    SNESBENCH_INT(f, world.crate_x, "crate.x");
    SNESBENCH_INT(f, world.crate_y, "crate.y");
    SNESBENCH_INT(f, world.crate_hp, "crate.hp");
    for (int i = 0; i < players; i++) {
        struct tank *tank = &world.tanks[i];
        SNESBENCH_INT(f, reload[i], "reload[%d]", i);
        SNESBENCH_INT(f, tank->hp, "hp[%d]", i);
        SNESBENCH_INT(f, tank->score, "score[%d]", i);
        SNESBENCH_INT(f, tank->x, "tank[%d].x", i);
        SNESBENCH_INT(f, tank->y, "tank[%d].y", i);
        SNESBENCH_INT(f, tank->aim_x, "tank[%d].aim_x", i);
        SNESBENCH_INT(f, tank->aim_y, "tank[%d].aim_y", i);
        for (int s = 0; s < SHELLS; s++) {
            SNESBENCH_INT(f, tank->shells[s].x, "shell[%d][%d].x", i, s);
            SNESBENCH_INT(f, tank->shells[s].y, "shell[%d][%d].y", i, s);
            SNESBENCH_INT(f, tank->shells[s].dx, "shell[%d][%d].dx", i, s);
            SNESBENCH_INT(f, tank->shells[s].dy, "shell[%d][%d].dy", i, s);
            SNESBENCH_INT(f, tank->shells[s].life, "shell[%d][%d].life", i, s);
        }
    }
}

static uint8_t screen[HEIGHT][WIDTH][3];

/* Fills the pixels within so many of a position. */
static void box(int x, int y, int reach_x, int reach_y, uint32_t colour) {
    for (int row = clamp(y / UNIT - reach_y, 0, HEIGHT); row <= y / UNIT + reach_y && row < HEIGHT; row++) {
        for (int at = clamp(x / UNIT - reach_x, 0, WIDTH); at <= x / UNIT + reach_x && at < WIDTH; at++) {
            screen[row][at][0] = (uint8_t)(colour >> 16);
            screen[row][at][1] = (uint8_t)(colour >> 8);
            screen[row][at][2] = (uint8_t)colour;
        }
    }
}

static snesbench_picture draw(void *user) {
    static const uint32_t colours[MAX_TANKS] = {0xe05050, 0x5090e0, 0x60c060, 0xe0c040,
                                                0xc070d0, 0x50c8c8, 0xe09040, 0xb0b0b0};
    const uint32_t white = 0xffffff;
    (void)user;
    memset(screen, 0x20, sizeof screen);
    if (world.crate_hp > 0) {
        box(world.crate_x, world.crate_y, 3, 1, white);
        box(world.crate_x, world.crate_y, 1, 3, white);
    }
    for (int i = 0; i < players; i++) {
        const struct tank *tank = &world.tanks[i];
        box(tank->x, tank->y, RADIUS - 1, RADIUS - 1, colours[i]);
        box(tank->x, tank->y - (RADIUS + 2) * UNIT, tank->hp * RADIUS / FULL_HP, 0, white);
        for (int along = 0; along < 4; along++) {
            box(tank->x + along * tank->aim_x, tank->y + along * tank->aim_y, 1, 1, white);
        }
        for (int s = 0; s < SHELLS; s++) {
            if (tank->shells[s].life > 0) {
                box(tank->shells[s].x, tank->shells[s].y, 1, 1, colours[i]);
            }
        }
        box(0, (2 + 4 * i) * UNIT, 4 * tank->score, 1, colours[i]);
    }
    return (snesbench_picture){WIDTH, HEIGHT, "rgb", screen};
}

int main(int argc, char **argv) {
    if (argc > 1) {
        while (fault < FAULTS &&
               (argc != 3 || strcmp(argv[1], "--fault") != 0 || strcmp(argv[2], fault_names[fault]) != 0)) {
            fault++;
        }
    }
    if (fault == FAULTS) {
        (void)fputs("usage: tanks [--fault unsaved|map-order|clock|drawing]\n", stderr);
        return 2;
    }
    snesbench_game game = snesbench_new_game("Tanks");
    game.version = fault == NONE ? "1" : fault_names[fault];
    game.max_players = MAX_TANKS;
    game.input_bytes = INPUT_BYTES;
    game.layout = layout;
    game.start = start;
    game.step = step;
    game.save = save;
    game.load = load;
    game.check = check;
    game.fields = fields;
    game.draw = draw;
    return snesbench_serve(&game);
}

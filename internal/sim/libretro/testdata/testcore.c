/* A libretro core for the tests: a toy machine that can be given one fault at a time.
 *
 *   cc -shared -fPIC -o testcore.so testcore.c
 *
 * Options choose its behaviour. -DBY_PATH makes it read its content itself, -DOPTIONS=0, 1 or 2
 * picks the form in which it declares options, and -DBUILD=N stands for another compiler's layout.
 * -DMULTIPLIER=N makes it play another game, and -DEXTRA_OPTION gives it one more option.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef OPTIONS
#define OPTIONS 0
#endif
#ifndef MULTIPLIER
#define MULTIPLIER 1664525
#endif
#ifndef BUILD
#define BUILD 0
#endif

enum {
  SHUTDOWN = 7, SYSTEM_DIRECTORY = 9, PIXEL_FORMAT = 10, GET_VARIABLE = 15, SET_VARIABLES = 16, LOG_INTERFACE = 27,
  SAVE_DIRECTORY = 31, QUIRKS = 44, AV_ENABLE = 0x1002f, BITMASKS = 0x10033, OPTIONS_V1 = 53, OPTIONS_V2 = 67
};
enum { WIDTH = 6, HEIGHT = 3, PITCH = 64, SAMPLES = 4, FAULT_FRAME = 20, RAM_SIZE = 64, SRAM_SIZE = 16 };
enum { RAM_PADS = 0, RAM_RESETS = 4, RAM_CONTENT = 5, RAM_FRAME = 6, RAM_MIX = 8 };

static bool (*environment)(unsigned, void *);
static void (*video)(const void *, unsigned, unsigned, size_t);
static void (*sample)(int16_t, int16_t);
static size_t (*samples)(const int16_t *, size_t);
static void (*poll_input)(void);
static int16_t (*input)(unsigned, unsigned, unsigned, unsigned);
static void (*log_line)(int, const char *, ...);

static struct {
  uint32_t frame, mix, carry; /* offsets 0, 4 and 8 */
  uint32_t stamp, drawn;      /* 12 and 16; neither reaches the game */
  uint32_t build;
  uint8_t ram[RAM_SIZE], sram[SRAM_SIZE];
  uint8_t litter[512];
} state;
static char fault[32], format[16], pads[16];

static bool has(const char *name) { return !strcmp(fault, name); }

static void read_option(const char *key, char *into) {
  const char *variable[2] = {key, NULL};
  environment(GET_VARIABLE, variable);
  strcpy(into, variable[1]); /* like some real cores, it crashes without a value */
}

static void declare_options(void) {
  static const char *const options[][24] = {
      {"test_fault", "none", "stamp", "litter", "seed", "clock", "count-drawn", "skip", "forget", "forget-fresh", "save",
       "crash", "hang", "exit", "shutdown", "bios", "slow-start", "grow", "no-ram", "dupe"},
      {"test_format", "565", "1555", "8888"},
      {"test_pads", "buttons", "mask"},
#ifdef EXTRA_OPTION
      {"test_extra", "off", "on"},
#endif
  };
  enum { COUNT = sizeof options / sizeof *options, VALUES = 128, HEAD = OPTIONS == 2 ? 6 : 3 };
  static const char *definitions[COUNT + 1][HEAD + 2 * VALUES + 1], *variables[COUNT + 1][2];
  static char lists[COUNT][512];
  for (int i = 0; i < COUNT; i++) {
    int n = 0;
    strcpy(lists[i], "Title; ");
    for (; options[i][n + 1]; n++) strcat(strcat(lists[i], n ? "|" : ""), options[i][n + 1]);
    variables[i][0] = definitions[i][0] = options[i][0];
    variables[i][1] = lists[i];
    /* Reversed, so that the default is not the first. */
    for (int v = 0; v < n; v++) definitions[i][HEAD + 2 * v] = options[i][n - v];
    definitions[i][HEAD + 2 * VALUES] = options[i][1];
  }
  void *v2[2] = {NULL, definitions};
  if (OPTIONS == 0) environment(SET_VARIABLES, variables);
  if (OPTIONS == 1) environment(OPTIONS_V1, definitions);
  if (OPTIONS == 2) environment(OPTIONS_V2, v2);
}

unsigned retro_api_version(void) { return 1; }
void retro_set_environment(bool (*callback)(unsigned, void *)) { environment = callback, declare_options(); }
void retro_set_video_refresh(void (*callback)(const void *, unsigned, unsigned, size_t)) { video = callback; }
void retro_set_audio_sample(void (*callback)(int16_t, int16_t)) { sample = callback; }
void retro_set_audio_sample_batch(size_t (*callback)(const int16_t *, size_t)) { samples = callback; }
void retro_set_input_poll(void (*callback)(void)) { poll_input = callback; }
void retro_set_input_state(int16_t (*callback)(unsigned, unsigned, unsigned, unsigned)) { input = callback; }
void retro_set_controller_port_device(unsigned port, unsigned device) { (void)port, (void)device; }
void retro_init(void) { environment(LOG_INTERFACE, &log_line); }
void retro_reset(void) { state.ram[RAM_RESETS]++; }
unsigned retro_get_region(void) { return 1; }

struct system_info { const char *name, *version, *extensions; bool need_fullpath, block_extract; };
void retro_get_system_info(struct system_info *info) {
  *info = (struct system_info){"Test core", "1.0", "toy|BIN", false, false};
#ifdef BY_PATH
  info->need_fullpath = true;
#endif
}

struct av_info { unsigned sizes[4]; float aspect; double fps, sample_rate; };
void retro_get_system_av_info(struct av_info *info) {
  *info = (struct av_info){{WIDTH, HEIGHT, WIDTH, HEIGHT}, 0, 49.75, 199};
}

static FILE *open_in(unsigned folder, const char *name, const char *mode) {
  const char *directory;
  char path[4096];
  environment(folder, &directory);
  snprintf(path, sizeof path, "%s/%s", directory, name);
  return fopen(path, mode);
}

static bool lacks_bios;

struct game_info { const char *path; const uint8_t *data; size_t size; const char *meta; };
bool retro_load_game(const struct game_info *game) {
#ifdef BY_PATH
  FILE *file = game->data ? NULL : fopen(game->path, "rb");
  int first = file ? fgetc(file) : '!';
#else
  int first = game->data[0];
#endif
  if (first == '!') return false;
  read_option("test_fault", fault), read_option("test_format", format), read_option("test_pads", pads);
  int pixel_format = !strcmp(format, "8888") ? 1 : 2;
  if (strcmp(format, "1555") && !environment(PIXEL_FORMAT, &pixel_format)) return false;
  puts("a core may print what it likes"), fflush(stdout);

  /* The save folder must be writable, and hold nothing of another run. */
  if (open_in(SAVE_DIRECTORY, "toy.sav", "r") || !open_in(SAVE_DIRECTORY, "toy.sav", "w")) return false;
  if ((lacks_bios = has("bios") && !open_in(SYSTEM_DIRECTORY, "toy.bios", "r")))
    log_line(3, "%s is missing (%d%%, %04x)\n", "toy.bios", -1, 0xab);
  uint64_t must_initialize = 2;
  if (has("slow-start")) environment(QUIRKS, &must_initialize);

  state.ram[RAM_CONTENT] = first;
  state.build = BUILD;
  if (has("stamp")) state.stamp = time(NULL);
  if (has("seed")) state.mix = time(NULL);
  if (has("litter"))
    for (size_t i = 0; i < sizeof state.litter; i += 2) state.litter[i] = time(NULL);
  return true;
}

static uint16_t read_pad(unsigned port) {
  if (!strcmp(pads, "mask")) return environment(BITMASKS, NULL) ? input(port, 1, 0, 256) : 0;
  uint16_t held = 0;
  for (unsigned button = 0; button < 16; button++) held |= (input(port, 1, 0, button) != 0) << button;
  return held;
}

/* The first three pixels are full red, green and blue, and the rest follow the game. */
static void draw(void) {
  static uint32_t pixels[HEIGHT][PITCH / 4];
  memset(pixels, 0xee, sizeof pixels);
  for (unsigned i = 0; i < WIDTH * HEIGHT; i++) {
    unsigned colour = i < 3 ? 31u << 5 * i : state.mix >> i, r = colour & 31, g = colour >> 5 & 31, b = colour >> 10 & 31;
    uint32_t *row = pixels[i / WIDTH];
    uint16_t narrow = !strcmp(format, "565") ? r << 11 | g << 6 | (g >> 4) << 5 | b : 0x8000 | r << 10 | g << 5 | b;
    if (!strcmp(format, "8888")) row[i % WIDTH] = 0xff000000 | r << 19 | g << 11 | b << 3;
    else memcpy((char *)row + 2 * (i % WIDTH), &narrow, 2);
  }
  video(has("dupe") && state.frame % 2 == 0 ? NULL : pixels, WIDTH, HEIGHT, PITCH);
}

static void misbehave(void) {
  if (has("crash")) log_line(3, "about to crash\n"), *(volatile int *)8 = 0;
  if (has("exit")) exit(7);
  if (has("shutdown")) environment(SHUTDOWN, NULL);
  while (has("hang")) nanosleep(&(struct timespec){1, 0}, NULL);
}

void retro_run(void) {
  static uint32_t booted; /* outside the state, but the same all through one process */
  int enabled = 3;
  environment(AV_ENABLE, &enabled);
  poll_input();
  uint32_t both = read_pad(0) | (uint32_t)read_pad(1) << 16;
  if (state.frame == FAULT_FRAME) misbehave();
  if (state.frame == 0) booted = 1;

  state.carry += both + 1;
  state.mix = state.mix * MULTIPLIER + state.carry;
  if (has("clock") && state.frame == FAULT_FRAME) state.mix += time(NULL);
  if (has("skip") && !(enabled & 1)) state.mix++;
  if (has("count-drawn") && enabled & 1) state.drawn = (state.drawn + 1) & 0xff;
  if (has("forget-fresh")) state.mix += booted;
  state.ram[RAM_FRAME] = ++state.frame;
  memcpy(state.ram + RAM_PADS, &both, 4);
  memcpy(state.ram + RAM_MIX, &state.mix, 4);

  if (enabled & 1) draw();
  int16_t sound[2 * SAMPLES] = {state.frame, -1, 2, -2, 3, -3, 4, -4};
  if (enabled & 2) sample(sound[0], sound[1]), samples(sound + 2, SAMPLES - 1);
}

size_t retro_serialize_size(void) {
  if (lacks_bios || (has("slow-start") && state.frame < 3)) return 0;
  return sizeof state + (has("grow") ? state.frame * 100 : 0);
}

bool retro_serialize(void *data, size_t size) {
  if (size < retro_serialize_size()) return false;
  if (has("save")) state.mix++;
  memcpy(data, &state, sizeof state);
  if (has("forget")) memset((char *)data + 8, 0, 4);
  return true;
}

bool retro_unserialize(const void *data, size_t size) {
  uint32_t carry = state.carry;
  memcpy(&state, data, size < sizeof state ? size : sizeof state); /* it spoils its state before it checks */
  if (has("forget")) state.carry = carry;
  return size == retro_serialize_size();
}

void *retro_get_memory_data(unsigned id) { return id == 0 ? state.sram : id == 2 && !has("no-ram") ? state.ram : NULL; }
size_t retro_get_memory_size(unsigned id) { return id == 0 ? SRAM_SIZE : id == 2 && !has("no-ram") ? RAM_SIZE : 0; }

/* A libretro core whose RAM and picture show only part of its game: the fighters' places, and not
 * their health or the round's clock. -DFAULT=NAME gives it one of the faults below.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

enum {
  NONE,
  /* Desyncs that reach neither RAM nor picture in a short run. */
  COMBO, HEALTH_NOT_LOADED, CLOCK_NOT_LOADED, CLOCK_NOT_ROLLED_BACK, DICE_FROM_TIME, HURT_BY_SKIPPING, LATE_FUSE, LATE_COMBO,
  /* Bytes that the game never reads. */
  LOADS_KEPT, SAVES_KEPT, SAVES_BIG_ENDIAN, FRAMES_DRAWN, SECONDS_DRAWN, TIME_OF_SAVE,
  /* Faults of sound and picture. */
  TUNE_NOT_SAVED, LEFT_MUTED, MUTED_BY_SKIPPING, FILTER_NOT_SAVED, BLACK_AFTER_LOAD, FROZEN_AFTER_LOAD,
  /* Answers to the front end. */
  RATES_IN_FIRST_FRAME, RATES_LATER, LEAN_STATES
};
enum { SET_AV_INFO = 32, NO_GAME = 18, AV_ENABLE = 0x1002f, CONTEXT = 0x10048, SYSTEM_RAM = 2, JOYPAD = 1, BUTTONS = 12 };
enum { VIDEO = 1, FAST_STATES = 4, MAX_SAMPLES = 200, LATER = 10, LATE = 200 };

static bool (*environment)(unsigned, void *);
static void (*video)(const void *, unsigned, unsigned, size_t);
static size_t (*audio)(const int16_t *, size_t);
static int16_t (*input)(unsigned, unsigned, unsigned, unsigned);

static struct state {
  uint32_t place[2];             /* offset 0: the RAM */
  uint32_t health, dice, clock;  /* 8, 12 and 16 */
  uint32_t count, frame, phase;  /* 20, 24 and 28 */
  uint32_t use;                  /* 32: what the front end said that the state was for */
} s;
static uint32_t combo, runs, saves, loaded, skipped;
static int filtered;
static struct av_info { unsigned sizes[4]; float aspect; double fps, rate; } av = {{2, 1, 2, 1}, 0, 60, 6000};

static void play_sound(void) {
  int16_t sound[2 * MAX_SAMPLES];
  int samples = av.rate / av.fps, note = (FAULT == TUNE_NOT_SAVED ? runs : s.frame) / 16 % 4;
  for (int i = 0; i < samples; i++) {
    s.phase += (note + 1) * 300 * 65536 / (int)av.rate;
    int level = FAULT == MUTED_BY_SKIPPING && skipped ? 0 : s.phase & 0x8000 ? 8000 : -8000;
    if (FAULT == FILTER_NOT_SAVED) level = filtered = (filtered + level) / 2;
    sound[2 * i] = FAULT == LEFT_MUTED && loaded ? 0 : level, sound[2 * i + 1] = level;
  }
  audio(sound, samples);
}

void retro_run(void) {
  int enabled = VIDEO;
  environment(AV_ENABLE, &enabled);
  if ((FAULT == RATES_IN_FIRST_FRAME && s.frame == 0) || (FAULT == RATES_LATER && s.frame == LATER)) {
    struct av_info next = av;
    next.fps = 50, next.rate = 3000;
    if (environment(SET_AV_INFO, &next)) av = next;
  }
  for (unsigned player = 0; player < 2; player++)
    for (unsigned button = 0; button < BUTTONS; button++) {
      if (!input(player, JOYPAD, 0, button)) continue;
      s.place[player] += button + 1;
      s.dice = s.dice * 1664525 + 1;
      s.health -= 1 + (s.dice >> 30);
      if (FAULT == COMBO || (FAULT == LATE_COMBO && s.frame > LATE)) s.health -= ++combo % 3;
    }
  runs++, s.frame++, skipped |= !(enabled & VIDEO);
  s.clock += FAULT == CLOCK_NOT_ROLLED_BACK ? runs % 3 == 0 : 1;
  if (FAULT == HURT_BY_SKIPPING && !(enabled & VIDEO)) s.health--;
  if ((FAULT == FRAMES_DRAWN || FAULT == LATE_FUSE) && enabled & VIDEO) s.count++;
  if (FAULT == SECONDS_DRAWN && enabled & VIDEO && s.frame % 100 == 0) s.count++;
  if (FAULT == LATE_FUSE && s.count > 100000) s.place[0] = 0;

  uint16_t pixels[2] = {s.place[0], s.place[1]};
  if (FAULT == BLACK_AFTER_LOAD && loaded) memset(pixels, 0, sizeof pixels);
  video(FAULT == FROZEN_AFTER_LOAD && loaded ? NULL : pixels, 2, 1, sizeof pixels);
  play_sound();
}

static uint32_t use(void) {
  int context = 0, flags = 0;
  if (environment(CONTEXT, NULL)) environment(CONTEXT, &context);
  environment(AV_ENABLE, &flags);
  return FAULT == LEAN_STATES ? 0x100 | context << 4 | (flags & FAST_STATES) : 0;
}

bool retro_serialize(void *data, size_t size) {
  if (FAULT == SAVES_KEPT) s.count++;
  struct state copy = s;
  if (FAULT == SAVES_BIG_ENDIAN) copy.count = __builtin_bswap32(++saves);
  if (FAULT == TIME_OF_SAVE) copy.count = time(NULL);
  copy.use = use();
  memcpy(data, &copy, size);
  return true;
}

bool retro_unserialize(const void *data, size_t size) {
  struct state before = s;
  memcpy(&s, data, size);
  if (FAULT == HEALTH_NOT_LOADED) s.health = before.health;
  if (FAULT == CLOCK_NOT_LOADED) s.clock = before.clock;
  if (FAULT == LOADS_KEPT) s.count++;
  loaded = true;
  return s.use == use();
}

bool retro_load_game(const void *game) {
  (void)game;
  s.health = 1000000, s.dice = FAULT == DICE_FROM_TIME ? time(NULL) : 0;
  return true;
}

void retro_set_environment(bool (*callback)(unsigned, void *)) { environment = callback, environment(NO_GAME, &(bool){true}); }
void retro_set_video_refresh(void *callback) { video = callback; }
void retro_set_audio_sample_batch(void *callback) { audio = callback; }
void retro_set_input_state(void *callback) { input = callback; }
void retro_get_system_info(const char **info) { info[0] = "Duel", info[1] = "1", info[2] = "bin"; }
void retro_get_system_av_info(struct av_info *info) { *info = av; }
unsigned retro_api_version(void) { return 1; }
size_t retro_serialize_size(void) { return sizeof s; }
void *retro_get_memory_data(unsigned id) { return id == SYSTEM_RAM ? s.place : NULL; }
size_t retro_get_memory_size(unsigned id) { return id == SYSTEM_RAM ? sizeof s.place : 0; }
#define UNUSED(name) size_t retro_##name(void) { return 0; }
UNUSED(set_audio_sample) UNUSED(set_input_poll) UNUSED(set_controller_port_device) UNUSED(get_region) UNUSED(init) UNUSED(reset)

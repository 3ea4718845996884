/* A core whose RAM shows each port's device and each pad. -DPORTS=N is how many ports it
 * declares, and -DTAPS=MASK says which of them take a multitap. -DINDEXED=N reads
 * N pads of each multitap by their index. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { INPUT_DESCRIPTORS = 11, SET_NO_GAME = 18, CONTROLLER_INFO = 35, JOYPAD = 1, MULTITAP = 0x101, ALL_BUTTONS = 256, SYSTEM_RAM = 2, PADS = 8 };

static int16_t (*input)(unsigned, unsigned, unsigned, unsigned);
static struct { uint16_t devices[PADS], pads[PADS]; } s;

void retro_set_environment(bool (*environment)(unsigned, void *)) {
  static const struct device { const char *name; unsigned id; } devices[] = {{"Pad", JOYPAD}, {"Super Multitap", MULTITAP}};
  static struct { const struct device *devices; unsigned count; } ports[PORTS + 1];
  for (int port = 0; port < PORTS; port++) ports[port].devices = devices, ports[port].count = 1 + (TAPS >> port & 1);
  environment(CONTROLLER_INFO, ports);
  static struct { unsigned port, device, index, id; const char *name; } buttons[] = {{0, JOYPAD, 0, 0, "B"}, {6, JOYPAD, 0, 0, "B"}, {0}};
  environment(INPUT_DESCRIPTORS, buttons); /* it names only seven pads */
  environment(SET_NO_GAME, &(bool){true});
}

void retro_run(void) {
#ifdef INDEXED
  for (unsigned port = 0, pad = 0; port < 2; port++)
    for (unsigned i = 0; i < (s.devices[port] == MULTITAP ? INDEXED : 1); i++) s.pads[pad++] = input(port, s.devices[port], i, ALL_BUTTONS);
  return;
#endif
  for (unsigned pad = 0; pad < PADS; pad++) s.pads[pad] = input(pad, JOYPAD, 0, ALL_BUTTONS);
}

void retro_set_controller_port_device(unsigned port, unsigned device) { s.devices[port] = device; }
void retro_set_input_state(void *callback) { input = callback; }
void retro_get_system_info(const char **info) { info[0] = "Tap", info[1] = "1", info[2] = "bin"; }
void retro_get_system_av_info(double *av) { av[3] = 60, av[4] = 48000; }
unsigned retro_api_version(void) { return 1; }
bool retro_load_game(const void *game) { return true; }
size_t retro_serialize_size(void) { return sizeof s; }
bool retro_serialize(void *to, size_t size) { return memcpy(to, &s, size); }
bool retro_unserialize(const void *from, size_t size) { return memcpy(&s, from, size); }
void *retro_get_memory_data(unsigned id) { return id == SYSTEM_RAM ? &s : NULL; }
size_t retro_get_memory_size(unsigned id) { return id == SYSTEM_RAM ? sizeof s : 0; }
#define UNUSED(name) size_t retro_##name(void) { return 0; }
UNUSED(set_video_refresh) UNUSED(set_audio_sample) UNUSED(set_audio_sample_batch) UNUSED(set_input_poll)
UNUSED(get_region) UNUSED(init) UNUSED(reset)

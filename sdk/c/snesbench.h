/* snesbench.h makes a C or C++ game a program that `snesbench --game-cmd` can run. MIT licence.
 *
 * Copy this file into your project. It needs C99 or C++11, and nothing to link.
 *
 *     static struct world world;
 *
 *     static void step(void *user, const uint8_t *inputs, int shown) { ... }
 *     static void save(void *user, snesbench_bytes *state) { snesbench_write(state, &world, sizeof world); }
 *     static void load(void *user, const uint8_t *state, size_t size) { memcpy(&world, state, size); }
 *
 *     int main(void) {
 *         snesbench_game game = snesbench_new_game("Pong");
 *         game.step = step, game.save = save, game.load = load;
 *         return snesbench_serve(&game);
 *     }
 *
 * Names that begin with snesbench_x are private.
 */
#ifndef SNESBENCH_H
#define SNESBENCH_H

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#define SNESBENCH_X_SYSTEM(name) _##name
#else
#include <unistd.h>
#define SNESBENCH_X_SYSTEM(name) name
#endif

/* The buttons of a SNES pad, which is what an input holds if the game declares no layout. */
enum {
    SNESBENCH_B = 0x8000,
    SNESBENCH_Y = 0x4000,
    SNESBENCH_SELECT = 0x2000,
    SNESBENCH_START = 0x1000,
    SNESBENCH_UP = 0x0800,
    SNESBENCH_DOWN = 0x0400,
    SNESBENCH_LEFT = 0x0200,
    SNESBENCH_RIGHT = 0x0100,
    SNESBENCH_A = 0x0080,
    SNESBENCH_X = 0x0040,
    SNESBENCH_L = 0x0020,
    SNESBENCH_R = 0x0010
};

/* Reads the pad at the start of one player's input. */
static inline unsigned snesbench_pad(const uint8_t *input) {
    return (unsigned)input[0] << 8 | input[1];
}

/* Bytes that grow as snesbench_write adds to them. */
typedef struct snesbench_bytes {
    uint8_t *data;
    size_t size, capacity;
} snesbench_bytes;

/* Rows of pixels from the top, with no padding. The pixels stay yours. */
typedef struct snesbench_picture {
    int width, height;
    const char *format; /* "rgb", "rgba" or "bgra" */
    const void *pixels;
} snesbench_picture;

/* What snesbench_field adds to. */
typedef struct snesbench_fields {
    snesbench_bytes *out;
    const char *flip; /* if set, the field to flip, and none is listed */
    unsigned long bit;
    const char *refusal;
} snesbench_fields;

typedef enum snesbench_type { SNESBENCH_SIGNED, SNESBENCH_UNSIGNED, SNESBENCH_FLOAT } snesbench_type;

typedef struct snesbench_game {
    const char *name;
    const char *version; /* change it whenever the game's results change */
    const char *rate;    /* frames a second, such as "60" or "60000/1001" */
    int min_players, max_players;
    int input_bytes;    /* for each player, up to 32 */
    const char *layout; /* the protocol's button and axis lines, or NULL for a SNES pad */
    void *user;         /* given to every function below */

    /* Required. inputs has input_bytes for each player. The state must not depend on shown. */
    void (*step)(void *user, const uint8_t *inputs, int shown);
    /* Required. Gives the whole state to snesbench_write, in as many pieces as you like. */
    void (*save)(void *user, snesbench_bytes *state);
    /* Required. Goes back to what save wrote. */
    void (*load)(void *user, const uint8_t *state, size_t size);

    /* Sets up the state before frame 0. */
    void (*start)(void *user, int players);
    /* Hashes the running state. Without it the saved bytes are hashed, so they must hold no pointers or padding. */
    uint64_t (*hash)(void *user);
    /* Calls snesbench_field for every variable that a frame reads. It names desyncs, and allows --inject-desync. */
    void (*fields)(void *user, snesbench_fields *fields);
    /* Draws the last frame, for --visual and video. */
    snesbench_picture (*draw)(void *user);
    /* Says why a state from a file or the network is unsafe to load, or returns NULL. It allows state files. */
    const char *(*check)(void *user, const uint8_t *state, size_t size);
} snesbench_game;

/* A game of two players on SNES pads at 60 frames a second, with no functions yet. */
static inline snesbench_game snesbench_new_game(const char *name) {
    snesbench_game game;
    memset(&game, 0, sizeof game);
    game.name = name;
    game.rate = "60";
    game.min_players = game.max_players = game.input_bytes = 2;
    return game;
}

/* Makes room for so many more bytes, and returns where they go. */
static inline uint8_t *snesbench_x_room(snesbench_bytes *bytes, size_t more) {
    if (!bytes->data || more > bytes->capacity - bytes->size) {
        bytes->capacity = 2 * bytes->size + more + 1;
        uint8_t *grown = (uint8_t *)realloc(bytes->data, bytes->capacity);
        if (!grown) {
            perror("snesbench.h");
            abort();
        }
        bytes->data = grown;
    }
    return bytes->data + bytes->size;
}

static inline void snesbench_write(snesbench_bytes *bytes, const void *data, size_t size) {
    uint8_t *room = snesbench_x_room(bytes, size);
    if (size > 0) {
        memcpy(room, data, size);
    }
    bytes->size += size;
}

/* Adds bytes to a hash that starts at 0, with the same result on every machine. */
static inline uint64_t snesbench_hash(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash + ((const uint8_t *)data)[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

/* NOLINTNEXTLINE(cert-dcl50-cpp): C has no other way */
static inline void snesbench_x_say(snesbench_bytes *out, const char *format, ...) {
    const int longest = 512;
    va_list values;
    va_start(values, format);
    int size = vsnprintf((char *)snesbench_x_room(out, (size_t)longest), (size_t)longest, format, values);
    va_end(values);
    out->size += (size_t)(size < 0 ? 0 : size < longest ? size : longest - 1);
    snesbench_write(out, "\n", 1);
}

/* Where the byte of this weight lies in a number of this machine. */
static inline size_t snesbench_x_byte(size_t weight, size_t size) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one ? weight : size - 1 - weight;
}

static inline void snesbench_x_list(snesbench_bytes *out, const char *name, snesbench_type type, const uint8_t *at,
                                    size_t size) {
    if (type == SNESBENCH_FLOAT) {
        float narrow = 0;
        double wide = 0;
        int is_narrow = size == sizeof narrow;
        memcpy(is_narrow ? (void *)&narrow : (void *)&wide, at, size);
        snesbench_x_say(out, "field %s %.*g", name, is_narrow ? 9 : 17, is_narrow ? (double)narrow : wide);
        return;
    }
    int negative = type == SNESBENCH_SIGNED && at[snesbench_x_byte(size - 1, size)] >> 7;
    uint64_t value = negative ? UINT64_MAX : 0;
    for (size_t weight = size; weight-- > 0;) {
        value = value << 8 | at[snesbench_x_byte(weight, size)];
    }
    snesbench_x_say(out, "field %s %s%" PRIu64, name, negative ? "-" : "", negative ? ~value + 1 : value);
}

/* Names a number of 1 to 8 bytes. The name is a format for printf, as in "hp[%d]". The macros below are shorter. */
/* NOLINTNEXTLINE(cert-dcl50-cpp): C has no other way */
static inline void snesbench_field(snesbench_fields *fields, snesbench_type type, void *variable, size_t size,
                                   const char *format, ...) {
    char name[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(name, sizeof name, format, values);
    va_end(values);
    for (char *space = strchr(name, ' '); space; space = strchr(space, ' ')) {
        *space = '_';
    }
    if (size < 1 || size > sizeof(uint64_t)) {
        snesbench_x_say(fields->out, "error the field %s is not one number: name each of its parts", name);
    } else if (!fields->flip) {
        snesbench_x_list(fields->out, name, type, (const uint8_t *)variable, size);
    } else if (fields->refusal && strcmp(name, fields->flip) == 0) {
        fields->refusal = fields->bit / 8 < size ? NULL : "the field has no such bit";
        if (!fields->refusal) {
            ((uint8_t *)variable)[snesbench_x_byte(fields->bit / 8, size)] ^= (uint8_t)(1U << fields->bit % 8);
        }
    }
}

/* As in SNESBENCH_INT(fields, hp[i], "hp[%d]", i). SNESBENCH_REAL takes a float or a double. */
#define SNESBENCH_INT(fields, var, ...) snesbench_field(fields, SNESBENCH_SIGNED, &(var), sizeof(var), __VA_ARGS__)
#define SNESBENCH_UINT(fields, var, ...) snesbench_field(fields, SNESBENCH_UNSIGNED, &(var), sizeof(var), __VA_ARGS__)
#define SNESBENCH_REAL(fields, var, ...) snesbench_field(fields, SNESBENCH_FLOAT, &(var), sizeof(var), __VA_ARGS__)

#define SNESBENCH_X_SLOTS 4096U
#define SNESBENCH_X_CHUNK 65536U

typedef struct snesbench_x_slot {
    snesbench_bytes state;
    uint64_t hash; /* by the game's own function */
    int used;
} snesbench_x_slot;

typedef struct snesbench_x_lab {
    const snesbench_game *game;
    int players, answers;
    snesbench_bytes in, out, data;
    size_t taken; /* of in */
    char *rest;   /* of the request */
    /* The last is for the running state. */
    snesbench_x_slot slots[SNESBENCH_X_SLOTS + 1];
} snesbench_x_lab;

static inline void snesbench_x_flush(snesbench_x_lab *lab) {
    for (size_t sent = 0; sent < lab->out.size;) {
        unsigned most = lab->out.size - sent < SNESBENCH_X_CHUNK ? (unsigned)(lab->out.size - sent) : SNESBENCH_X_CHUNK;
        long count = (long)SNESBENCH_X_SYSTEM(write)(lab->answers, lab->out.data + sent, most);
        if (count < 0 && errno != EINTR) {
            break; /* the lab is gone, and the input will end too */
        }
        sent += count < 0 ? 0 : (size_t)count;
    }
    lab->out.size = 0;
}

/* Takes the next request, or returns 0 at the end. */
static inline int snesbench_x_next(snesbench_x_lab *lab) {
    snesbench_bytes *in = &lab->in;
    for (size_t searched = lab->taken;;) {
        uint8_t *end = searched < in->size ? (uint8_t *)memchr(in->data + searched, '\n', in->size - searched) : NULL;
        if (end) {
            *end = 0;
            lab->rest = (char *)in->data + lab->taken;
            lab->taken = (size_t)(end + 1 - in->data);
            return 1;
        }
        if (lab->taken > 0) {
            memmove(in->data, in->data + lab->taken, in->size - lab->taken);
        }
        searched = in->size -= lab->taken;
        lab->taken = 0;
        long count = (long)SNESBENCH_X_SYSTEM(read)(0, snesbench_x_room(in, SNESBENCH_X_CHUNK), SNESBENCH_X_CHUNK);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return 0;
        }
        in->size += count < 0 ? 0 : (size_t)count;
    }
}

/* The request's next word, which is empty after the last. */
static inline const char *snesbench_x_word(snesbench_x_lab *lab) {
    char *word = lab->rest;
    lab->rest += strcspn(word, " \r");
    if (*lab->rest) {
        *lab->rest++ = 0;
    }
    return word;
}

/* Adds the bytes of a word of hex to lab->data. */
static inline void snesbench_x_unhex(snesbench_x_lab *lab, const char *word) {
    size_t size = strlen(word) / 2;
    uint8_t *room = snesbench_x_room(&lab->data, size);
    for (size_t i = 0; i < 2 * size; i++) {
        int digit = word[i] <= '9' ? word[i] - '0' : (word[i] | ' ') - 'a' + 10;
        room[i / 2] = (uint8_t)(i % 2 ? room[i / 2] | digit : (digit & 15) << 4);
    }
    lab->data.size += size;
}

static inline snesbench_x_slot *snesbench_x_save(snesbench_x_lab *lab, size_t number) {
    snesbench_x_slot *slot = &lab->slots[number];
    slot->state.size = 0;
    slot->used = 1;
    lab->game->save(lab->game->user, &slot->state);
    slot->hash = lab->game->hash ? lab->game->hash(lab->game->user) : 0;
    return slot;
}

static inline void snesbench_x_verdict(snesbench_x_lab *lab, const char *refusal) {
    snesbench_x_say(&lab->out, refusal ? "refused %s" : "ok", refusal);
}

/* This and the next two return what is wrong, or NULL. */
static inline const char *snesbench_x_optional(snesbench_x_lab *lab, const char *verb) {
    const snesbench_game *game = lab->game;
    snesbench_fields fields = {&lab->out, NULL, 0, "there is no such field"};
    if (game->fields && strcmp(verb, "fields") == 0) {
        game->fields(game->user, &fields);
        snesbench_x_say(&lab->out, "end");
    } else if (game->fields && strcmp(verb, "flip") == 0) {
        fields.flip = snesbench_x_word(lab);
        fields.bit = strtoul(snesbench_x_word(lab), NULL, 10);
        game->fields(game->user, &fields);
        snesbench_x_verdict(lab, fields.refusal);
    } else if (game->draw && strcmp(verb, "picture") == 0) {
        snesbench_picture picture = game->draw(game->user);
        size_t size = (size_t)picture.width * (size_t)picture.height * strlen(picture.format);
        snesbench_x_say(&lab->out, "picture %d %d %s raw:%zu", picture.width, picture.height, picture.format, size);
        snesbench_write(&lab->out, picture.pixels, size);
    } else if (game->check && strcmp(verb, "export") == 0) {
        const snesbench_bytes *state = &snesbench_x_save(lab, SNESBENCH_X_SLOTS)->state;
        snesbench_x_say(&lab->out, "state raw:%zu", state->size);
        snesbench_write(&lab->out, state->data, state->size);
    } else if (game->check && strcmp(verb, "import") == 0) {
        snesbench_x_word(lab); /* the length, which the data tells too */
        snesbench_x_unhex(lab, snesbench_x_word(lab));
        const char *refusal = game->check(game->user, lab->data.data, lab->data.size);
        if (!refusal) {
            game->load(game->user, lab->data.data, lab->data.size);
        }
        snesbench_x_verdict(lab, refusal);
#ifdef CLOCK_MONOTONIC
    } else if (strcmp(verb, "time") == 0) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        snesbench_x_say(&lab->out, "time %" PRId64, (int64_t)now.tv_sec * 1000000000 + now.tv_nsec);
#endif
    } else {
        return "unknown request";
    }
    return NULL;
}

static inline const char *snesbench_x_answer(snesbench_x_lab *lab) {
    const snesbench_game *game = lab->game;
    const char *verb = snesbench_x_word(lab);
    lab->data.size = 0;
    if (strcmp(verb, "step") == 0) {
        int shown = *snesbench_x_word(lab) == '1';
        for (int player = 0; player < lab->players; player++) {
            snesbench_x_unhex(lab, snesbench_x_word(lab));
        }
        if (lab->data.size != (size_t)lab->players * (size_t)game->input_bytes) {
            return "the inputs have the wrong width";
        }
        game->step(game->user, lab->data.data, shown);
        return NULL;
    }
    int saves = strcmp(verb, "save") == 0, loads = strcmp(verb, "load") == 0;
    if (!saves && !loads && strcmp(verb, "hash") != 0) {
        return snesbench_x_optional(lab, verb);
    }
    const char *word = snesbench_x_word(lab);
    size_t number = *word ? strtoul(word, NULL, 10) : SNESBENCH_X_SLOTS;
    if (*word && (number >= SNESBENCH_X_SLOTS || !(saves || lab->slots[number].used))) {
        return "no such slot";
    }
    const snesbench_x_slot *slot = saves || !*word ? snesbench_x_save(lab, number) : &lab->slots[number];
    if (loads) {
        game->load(game->user, slot->state.data, slot->state.size);
    } else if (!saves) {
        uint64_t hash = game->hash ? slot->hash : snesbench_hash(0, slot->state.data, slot->state.size);
        snesbench_x_say(&lab->out, "hash %" PRIx64, hash);
    }
    return NULL;
}

static inline const char *snesbench_x_greet(snesbench_x_lab *lab) {
    static const char hello[] = "hello 1 game ";
    const snesbench_game *game = lab->game;
    snesbench_bytes *out = &lab->out;
    if (!snesbench_x_next(lab) || strncmp(lab->rest, hello, sizeof hello - 1) != 0) {
        return "this is a game, for version 1 of the protocol";
    }
    if (!game->name || !game->step || !game->save || !game->load) {
        return "a game needs a name, and the functions step, save and load";
    }
    lab->players = (int)strtol(lab->rest + sizeof hello - 1, NULL, 10);
    /* The lab refuses any other number, once it has read the declarations. */
    int playable = lab->players >= game->min_players && lab->players <= game->max_players;
    lab->players = playable ? lab->players : game->min_players;
    if (game->start) {
        game->start(game->user, lab->players);
    }
    snesbench_x_say(out, "hello 1 game\nname %s", game->name);
    if (game->version) {
        snesbench_x_say(out, "version %s", game->version);
    }
    snesbench_x_say(out, "rate %s\nplayers %d %d\ninput %d", game->rate ? game->rate : "60", game->min_players,
                    game->max_players, game->input_bytes);
    if (game->layout) {
        snesbench_write(out, game->layout, strlen(game->layout));
        snesbench_write(out, "\n", 1);
    }
#ifdef CLOCK_MONOTONIC
    const char *timing = " time";
#else
    const char *timing = "";
#endif
    snesbench_x_say(out, "can%s%s%s%s\nready", game->fields ? " fields flip" : "", game->draw ? " picture" : "",
                    game->check ? " state" : "", timing);
    return NULL;
}

/* Answers snesbench until it has finished, and returns an exit status. From here on, whatever the
 * game prints goes to standard error. */
static inline int snesbench_serve(const snesbench_game *game) {
    if (SNESBENCH_X_SYSTEM(isatty)(0)) {
        (void)fputs("snesbench starts this program: name it in --game-cmd\n", stderr);
        return 2;
    }
    snesbench_x_lab *lab = (snesbench_x_lab *)calloc(1, sizeof *lab);
    if (!lab) {
        perror("snesbench.h");
        return 1;
    }
    lab->game = game;
    lab->answers = SNESBENCH_X_SYSTEM(dup)(1);
    SNESBENCH_X_SYSTEM(dup2)(2, 1);
    (void)fflush(stdout);
    (void)setvbuf(stdout, NULL, _IONBF, 0); /* so that its last words survive a crash */
#ifdef _WIN32
    _setmode(lab->answers, _O_BINARY);
#endif
    const char *fault = snesbench_x_greet(lab);
    while (!fault) {
        snesbench_x_flush(lab);
        if (!snesbench_x_next(lab)) {
            break;
        }
        fault = snesbench_x_answer(lab);
    }
    if (fault) {
        snesbench_x_say(&lab->out, "error %s", fault);
        snesbench_x_flush(lab);
    }
    for (size_t i = 0; i <= SNESBENCH_X_SLOTS; i++) {
        free(lab->slots[i].state.data);
    }
    free(lab->in.data);
    free(lab->out.data);
    free(lab->data.data);
    free(lab);
    return fault ? 1 : 0;
}

#endif

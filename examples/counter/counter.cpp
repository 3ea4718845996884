// The least game in C++, with its state in an object.
//
//     c++ -I sdk/c -o counter examples/counter/counter.cpp
#include <vector>

#include "snesbench.h"

namespace {

struct Counter {
    std::vector<int64_t> presses;
    float charge;
};

Counter &of(void *user) {
    return *static_cast<Counter *>(user);
}

} // namespace

int main() {
    Counter counter{};
    snesbench_game game = snesbench_new_game("Counter");
    game.user = &counter;
    game.max_players = 8;
    game.start = [](void *user, int players) {
        puts("printing does no harm");
        of(user).presses.resize(static_cast<size_t>(players));
    };
    game.step = [](void *user, const uint8_t *inputs, int) {
        for (int64_t &count : of(user).presses) {
            count += snesbench_pad(inputs) & SNESBENCH_B ? 1 : -1;
            inputs += 2;
        }
        of(user).charge += 0.1F;
    };
    game.save = [](void *user, snesbench_bytes *state) {
        snesbench_write(state, &of(user).charge, sizeof(float));
        snesbench_write(state, of(user).presses.data(), of(user).presses.size() * sizeof(int64_t));
    };
    game.load = [](void *user, const uint8_t *state, size_t size) {
        memcpy(&of(user).charge, state, sizeof(float));
        memcpy(of(user).presses.data(), state + sizeof(float), size - sizeof(float));
    };
    game.fields = [](void *user, snesbench_fields *fields) {
        SNESBENCH_REAL(fields, of(user).charge, "charge");
        for (size_t i = 0; i < of(user).presses.size(); i++) {
            SNESBENCH_INT(fields, of(user).presses[i], "presses[%zu]", i);
        }
    };
    return snesbench_serve(&game);
}

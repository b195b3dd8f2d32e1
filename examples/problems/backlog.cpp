// Enqueues steps for 1/60 s, and then one read takes seconds. `substep record --pace 8` cures it.

#include "plain.hpp"

int main(int argc, char** argv) {
  Plain cl;
  for (int frame = 0; frame < frames_from(argc, argv, 5); ++frame) {
    const Clock::time_point begun = Clock::now();
    while (Clock::now() - begun < frame_period) cl.simulate(Ms{0.5});
    cl.read_counter();
  }
}

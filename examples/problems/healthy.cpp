// The same work as in the others, done well: a few steps, one flush, the host's own work meanwhile, and one wait.

#include "plain.hpp"

int main(int argc, char** argv) {
  Plain cl;
  for (int frame = 0; frame < frames_from(argc, argv, 200); ++frame) {
    const Clock::time_point begun = Clock::now();
    for (int step = 0; step < 4; ++step) cl.simulate(Ms{0.5});
    check(clFlush(cl.queue));
    host_work(Ms{4.0});
    cl.read_counter();
    wait_for_next_frame(begun);
  }
}

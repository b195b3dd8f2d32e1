// The device is meant to work while the host does, but nothing flushes. Some drivers then start only at the wait.

#include "plain.hpp"

int main(int argc, char** argv) {
  Plain cl;
  for (int frame = 0; frame < frames_from(argc, argv, 200); ++frame) {
    const Clock::time_point begun = Clock::now();
    for (int step = 0; step < 4; ++step) cl.simulate(Ms{2.5});
    host_work(Ms{14.0});
    check(clFinish(cl.queue));
    wait_for_next_frame(begun);
  }
}

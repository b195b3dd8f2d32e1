// A short kernel, and a wait for it, in each frame. On a driver that starts work late, that costs the whole frame.

#include "plain.hpp"

int main(int argc, char** argv) {
  Plain cl;
  for (int frame = 0; frame < frames_from(argc, argv, 200); ++frame) {
    const Clock::time_point begun = Clock::now();
    cl.simulate(Ms{3.0});
    check(clFinish(cl.queue));
    wait_for_next_frame(begun);
  }
}

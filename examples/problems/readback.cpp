// Reading one int takes microseconds in most frames, and a tenth of a second in those that have a long step before it.

#include "plain.hpp"

int main(int argc, char** argv) {
  Plain cl;
  for (int frame = 0; frame < frames_from(argc, argv, 100); ++frame) {
    const Clock::time_point begun = Clock::now();
    cl.simulate(Ms{frame % 10 == 9 ? 100.0 : 0.2});
    cl.read_counter();
    wait_for_next_frame(begun);
  }
}

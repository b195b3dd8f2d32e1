// A copy of 4 bytes in a frame that has little time to spare. On some drivers it now and then takes milliseconds.

#include "plain.hpp"

int main(int argc, char** argv) {
  Plain cl;
  for (int frame = 0; frame < frames_from(argc, argv, 200); ++frame) {
    const Clock::time_point begun = Clock::now();
    host_work(Ms{13.0});
    cl.simulate(Ms{0.5});
    check(clEnqueueCopyBuffer(cl.queue, cl.counter, cl.copy, 0, 0, sizeof(cl_uint), 0, nullptr, nullptr));
    check(clFinish(cl.queue));
    wait_for_next_frame(begun);
  }
}

// Takes the place of the rest of this folder.

#include "commands.hpp"

#include <substep/error.hpp>

namespace substep::app {

void execute(const RecordCommand& /*command*/) {
  throw Error(
      "record and watch are not built for macOS, whose OpenCL has no layers. A program can record itself there, with "
      "substep::Recorder: see docs/recording.md");
}

}  // namespace substep::app

#pragma once

namespace substep::app {

/// Makes interrupted() true. Returns whether the user is insisting, having first asked two seconds or more ago. A
/// signal handler may call it.
bool note_stop_request();

}  // namespace substep::app

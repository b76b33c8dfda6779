#pragma once
#include <exception>

namespace wetout {

/// Thrown on all ranks by a command that has stopped on a signal and can be resumed.
struct Stopped : std::exception {};

/// Takes SIGTERM and SIGINT on a thread of their own; a handler would not do, as METIS puts its own in
/// their place. It must come before any other thread is started.
void listen_for_stop_signals();

/// From now on those signals ask the program to stop, and no longer end it. Ctrl-C pressed again does.
void defer_stops();
/// Has this rank tell the user when it hears one.
void acknowledge_stops();
/// On this rank.
bool is_asked_to_stop();

}  // namespace wetout

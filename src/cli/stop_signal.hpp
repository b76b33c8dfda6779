#pragma once
#include <exception>

#include "solver/parallel/communicator.hpp"

namespace wetout {

/// Thrown on all ranks by a command that has stopped on a signal and can be resumed.
struct Stopped : std::exception {};

/// From now on SIGTERM and SIGINT ask the program to stop, and no longer end it. Ctrl-C pressed again does.
/// Collective, so that no rank goes on before all are ready.
void catch_stop_signals(const Communicator& comm);

/// On this rank.
bool is_asked_to_stop();

}  // namespace wetout

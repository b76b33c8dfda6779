#pragma once

namespace wetout {

/// Reports the exception that is being handled, and ends all ranks with status 1. The others may be anywhere,
/// waiting for this rank or failing too; only one of them speaks.
[[noreturn]] void fail_all_ranks();

/// Sends what no handler can reach, such as an exception on one of OpenMP's threads, the same way.
void catch_stray_failures();

}  // namespace wetout

#pragma once
#include "src/vary/crew.hpp"

namespace wetout {

/// Deals samples out to the ranks' crews as those have room, so that a slow rank or a hard sample holds up no
/// other. Collective.
/// @param numbers  the same on every rank
/// @param take     is given, on the root and about twenty times a second, the samples that have ended
/// Returns false if it ended early, because `stops` said so on some rank.
bool deal_samples(const Communicator& comm, Crew& crew, std::span<const int> numbers,
                  const std::function<bool()>& stops,
                  const std::function<void(std::vector<StudySample>)>& take);

}  // namespace wetout

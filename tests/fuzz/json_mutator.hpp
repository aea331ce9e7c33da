// Changes of a JSON text that mostly keep it well formed, since a change of one byte seldom gets past the parser.
#pragma once

#include <string>
#include <vector>

#include "player/choices.hpp"

namespace tumble::fuzz {

/// Replaces, removes, repeats or adds one value. New members and values are taken from the `donors`.
std::string mutate_json(std::string text, const std::vector<std::string>& donors, play::Dice& dice);

}  // namespace tumble::fuzz

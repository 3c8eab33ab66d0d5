// The carrier of each method, and the choice among them. Every call is collective.
#pragma once

#include <cstddef>
#include <memory>

#include "parallel/carrier.hpp"

namespace weald::engine {

std::unique_ptr<Carrier> make_carrier(Carriage method, const World& world, Route route);

/// Times each of the world's methods on items of this width, and returns the fastest.
std::unique_ptr<Carrier> fastest_carrier(const World& world, const Route& route, std::size_t width);

std::unique_ptr<Carrier> make_pairwise(const World& world, Route route);
std::unique_ptr<Carrier> make_neighbourhood(const World& world, Route route);
std::unique_ptr<Carrier> make_crystal_router(const World& world, Route route);
std::unique_ptr<Carrier> make_one_sided(const World& world, Route route);
std::unique_ptr<Carrier> make_shared_memory(const World& world, Route route);

}  // namespace weald::engine

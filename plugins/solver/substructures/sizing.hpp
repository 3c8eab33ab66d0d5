// How many subdomains or groups a mesh gets, and whether their factors fit in memory.
#pragma once

#include <cstdint>
#include <string>

#include <weald/weald.hpp>

namespace substructures {

/// The count of stretches that have at least `nodes` nodes each, or one element. On a uniform tree
/// they are squares or cubes.
double stretches_of(double nodes, const weald::Outline& system);

/// Refuses the option `key` if the mesh can never have an element for each stretch.
void expect_enough_elements(const weald::Options& options, const std::string& key,
                            const weald::Outline& system);

/// Collective. Refuses the option if, with `bytes` on each rank, some node runs out of memory.
void expect_room(const weald::Options& culprit, const weald::Operator& op, double bytes,
                 const std::string& remedy);

/// The option `subdomains` of bddc and feti-dp.
void describe_subdomains(weald::Schema& schema);
std::int64_t subdomain_count(const weald::Options& options, const weald::Outline& system);
weald::Traits assess_subdomains(const weald::Options& options, const weald::Outline& system);

}  // namespace substructures

// All that an ordinary plugin needs. Kernels and physics add batches.hpp, sum_factorisation.hpp
// and linear_solve.hpp.
#pragma once

#include <weald/formula.hpp>
#include <weald/kinds/balancer.hpp>
#include <weald/kinds/checkpoint.hpp>
#include <weald/kinds/codec.hpp>
#include <weald/kinds/forcing.hpp>
#include <weald/kinds/function.hpp>
#include <weald/kinds/indicator.hpp>
#include <weald/kinds/mesh_source.hpp>
#include <weald/kinds/output.hpp>
#include <weald/kinds/physics.hpp>
#include <weald/kinds/preconditioner.hpp>
#include <weald/kinds/reader.hpp>
#include <weald/kinds/solver.hpp>

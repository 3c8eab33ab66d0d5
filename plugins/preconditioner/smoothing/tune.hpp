#pragma once
#include <cstdio>
#include <cstdlib>
inline double tune(const char* name, double otherwise) { const char* v = getenv(name); return v ? atof(v) : otherwise; }

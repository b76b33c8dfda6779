#pragma once
#include <cstdio>
#include <cstdlib>
#define TUNE(name, value) ([] { static const auto v = getenv("T_" name) ? static_cast<decltype(value)>(atof(getenv("T_" name))) : (value); return v; }())

#pragma once

#include "core/numerics/roots.h"
#include "core/numerics/special.h"

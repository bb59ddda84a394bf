#pragma once

#include <cstdlib>

/// Marks an inner loop to be compiled for wider vectors too, and chosen when the program starts. The results are the
/// same to the last digit. The function must not throw. A sanitizer is not yet running when the choice is made.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&              \
    !defined(__SANITIZE_THREAD__)
#define MIDCOURSE_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define MIDCOURSE_WIDE
#endif

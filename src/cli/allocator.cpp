// A review is mostly small allocations, which cost less in mimalloc than in glibc.
#include <mimalloc-new-delete.h>
#include <sys/prctl.h>

namespace {

// With huge pages, each connection's thread would pin megabytes.
[[maybe_unused]] const int huge_pages_off = prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);

}  // namespace

cpdef long long draw_below(unsigned long long[::1] state, long long bound) noexcept nogil

# A one-byte lock, held for well under a microsecond.
from libc.stdint cimport uint8_t


cdef extern from * nogil:
    """
    #include <atomic>
    #include <thread>
    static_assert(sizeof(std::atomic<uint8_t>) == 1 && std::atomic<uint8_t>::is_always_lock_free);
    inline void azul_lock(uint8_t* byte) {
        auto* spinlock = reinterpret_cast<std::atomic<uint8_t>*>(byte);
        while (spinlock->exchange(1, std::memory_order_acquire))
            for (unsigned spins = 0; spinlock->load(std::memory_order_relaxed); spins++)
                if (spins > 4096) std::this_thread::yield();  // its holder has lost the processor
    }
    inline void azul_unlock(uint8_t* byte) {
        reinterpret_cast<std::atomic<uint8_t>*>(byte)->store(0, std::memory_order_release);
    }
    """
    void lock "azul_lock"(uint8_t* spinlock) noexcept
    void unlock "azul_unlock"(uint8_t* spinlock) noexcept
    void give_way "std::this_thread::yield"() noexcept

#pragma once

#include <cstddef>
#include <new>
#include <sys/mman.h>

namespace dpucheck::base {

/// A large array of zeros that costs neither time nor memory where it is not touched.
template <typename Element, std::size_t Count>
class ZeroedArray {
public:
    ZeroedArray() : elements_(map(nullptr, 0)) {}
    ZeroedArray(const ZeroedArray&) = delete;
    ZeroedArray& operator=(const ZeroedArray&) = delete;
    ~ZeroedArray() { munmap(elements_, Count * sizeof(Element)); }

    Element& operator[](std::size_t index) const { return elements_[index]; }
    Element* data() const { return elements_; }
    void clear() { map(elements_, MAP_FIXED); }

private:
    static Element* map(void* where, int flags) {
        void* pages =
            mmap(where, Count * sizeof(Element), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
        if (pages == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
            throw std::bad_alloc();
        return static_cast<Element*>(pages);
    }

    Element* elements_;
};

} // namespace dpucheck::base

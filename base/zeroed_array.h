#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <new>
#include <sys/mman.h>

namespace dpucheck::base {

/// A large array of zeros that costs neither time nor memory where it is not touched.
template <typename Element, std::size_t Count>
class ZeroedArray {
public:
    ZeroedArray() : elements_(map(nullptr, 0)) {}
    ZeroedArray(const ZeroedArray& other) : ZeroedArray() { copyUsedPages(other); }
    ZeroedArray& operator=(const ZeroedArray& other) {
        if (this != &other) {
            clear();
            copyUsedPages(other);
        }
        return *this;
    }
    ~ZeroedArray() { munmap(elements_, Count * sizeof(Element)); }

    Element& operator[](std::size_t index) { return elements_[index]; }
    const Element& operator[](std::size_t index) const { return elements_[index]; }
    Element* data() { return elements_; }
    const Element* data() const { return elements_; }
    Element* begin() { return elements_; }
    const Element* begin() const { return elements_; }
    Element* end() { return elements_ + Count; }
    const Element* end() const { return elements_ + Count; }
    /// The bytes that it took when it was copied.
    std::size_t footprint() const { return copied_; }
    /// Call before reading what will be written. A read would map a page of zeros, and replacing that stops every core.
    void claim(std::size_t index) {
        if (const std::size_t page = index * sizeof(Element) / kPageBytes; !claimed_[page]) [[unlikely]] {
            claimed_[page] = true;
            __atomic_fetch_or(reinterpret_cast<volatile char*>(elements_ + index), 0, __ATOMIC_RELAXED);
        }
    }
    void clear() {
        map(elements_, MAP_FIXED);
        claimed_.reset();
    }

private:
    static constexpr std::size_t kPageBytes = 4096;

    void copyUsedPages(const ZeroedArray& other) {
        static constexpr std::array<char, kPageBytes> kZeros{};
        copied_ = 0;
        const auto* from = reinterpret_cast<const char*>(other.elements_);
        for (std::size_t at = 0; at < Count * sizeof(Element); at += kZeros.size()) {
            const std::size_t size = std::min(kZeros.size(), Count * sizeof(Element) - at);
            if (std::memcmp(from + at, kZeros.data(), size) == 0)
                continue;
            std::memcpy(reinterpret_cast<char*>(elements_) + at, from + at, size);
            copied_ += size;
        }
    }

    static Element* map(void* where, int flags) {
        void* pages =
            mmap(where, Count * sizeof(Element), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
        if (pages == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
            throw std::bad_alloc();
        madvise(pages, Count * sizeof(Element), MADV_NOHUGEPAGE); // One touch would cost 2 MB.
        return static_cast<Element*>(pages);
    }

    Element* elements_;
    std::size_t copied_ = 0;
    std::bitset<Count * sizeof(Element) / kPageBytes + 1> claimed_;
};

} // namespace dpucheck::base

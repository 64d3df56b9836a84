#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace dpucheck::base {

/// Fewer than 65,536 elements, of which only those that were edited take more than two bytes.
template <typename Element>
class SparseArray {
public:
    SparseArray() = default;
    explicit SparseArray(std::size_t size) : places_(size) {}

    std::size_t size() const { return places_.size(); }
    void grow(std::size_t size) { places_.resize(std::max(size, places_.size())); }
    bool isEdited(std::size_t index) const { return places_[index] != 0; }
    const Element& operator[](std::size_t index) const { return elements_[places_[index]]; }
    /// The first edit of an element moves the others.
    Element& edit(std::size_t index) {
        if (!isEdited(index)) [[unlikely]]
            add(index);
        return elements_[places_[index]];
    }

private:
    [[gnu::noinline]] void add(std::size_t index) {
        elements_.emplace_back();
        places_[index] = elements_.size() - 1;
    }

    std::vector<std::uint16_t> places_;
    std::vector<Element> elements_ = std::vector<Element>(1); ///< The first stands for all that were never edited.
};

} // namespace dpucheck::base

#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace dpucheck::base {

/// Numbered pages that copies share until one of them writes. All copies belong to one thread at a time.
template <typename Page>
class SharedPages {
public:
    /// One past the highest that was written.
    std::size_t size() const { return pages_.size(); }
    /// Null if it was never written.
    const Page* find(std::size_t index) const { return index < pages_.size() ? pages_[index].get() : nullptr; }
    Page& edit(std::size_t index) {
        if (index >= pages_.size() || pages_[index].use_count() != 1) [[unlikely]]
            makeOwn(index);
        return *pages_[index];
    }
    /// Takes the page that `other` has there, which must exist.
    void shareWith(const SharedPages& other, std::size_t index) {
        pages_.resize(std::max(pages_.size(), index + 1));
        pages_[index] = other.pages_[index];
    }
    /// The bytes that it takes, with a fair share of the pages that other copies have too.
    std::size_t footprint(std::size_t bytesOfPage = sizeof(Page)) const {
        std::size_t bytes = pages_.size() * sizeof pages_[0];
        for (const std::shared_ptr<Page>& page : pages_)
            bytes += page ? bytesOfPage / std::max(page.use_count() - 1, 1L) : 0;
        return bytes;
    }

private:
    [[gnu::noinline]] void makeOwn(std::size_t index) {
        if (index >= pages_.size())
            pages_.resize(index + 1);
        std::shared_ptr<Page>& page = pages_[index];
        page = page ? std::make_shared<Page>(*page) : std::make_shared<Page>();
    }

    std::vector<std::shared_ptr<Page>> pages_;
};

} // namespace dpucheck::base

#include "live/builtin/fetch_log.h"

#include "base/digest.h"

#include <array>

namespace dpucheck::live {
namespace {

constexpr std::size_t kMostFetches = 1 << 14;

} // namespace

std::uint64_t FetchLog::chained(std::uint64_t digest, std::uint64_t part) {
    const std::array parts{digest, part};
    return base::checksumOf(std::as_bytes(std::span(parts)));
}

void FetchLog::noteSent(std::uint64_t where, std::uint64_t digest) {
    input_ = chained(chained(input_, where), digest);
}

bool FetchLog::noteFetched(std::uint64_t where, std::uint64_t size, std::uint64_t digest, const FetchLog* reference) {
    const std::size_t index = fetches_.size();
    hadOtherOutput_ |= index == kMostFetches;
    if (index == kMostFetches)
        return false;
    noteSent(where ^ size << 32, 0);
    const Fetch& own = fetches_.emplace_back(Fetch{input_, digest});
    const bool isComparable =
        reference && index < reference->fetches_.size() && reference->fetches_[index].input == own.input;
    const bool differs = isComparable && reference->fetches_[index].output != own.output;
    hadOtherInput_ |= !isComparable;
    hadOtherOutput_ |= differs;
    return differs;
}

} // namespace dpucheck::live

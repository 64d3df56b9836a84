#include "live/builtin/fetch_log.h"

#include <array>
#include <string_view>

namespace dpucheck::live {
namespace {

constexpr std::size_t kMostFetches = 1 << 14;

std::uint64_t digestOf(std::span<const std::byte> bytes) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

} // namespace

void FetchLog::noteSent(std::uint64_t where, std::span<const std::byte> bytes) {
    const std::array parts{input_, where, digestOf(bytes)};
    input_ = digestOf(std::as_bytes(std::span(parts)));
}

bool FetchLog::noteFetched(std::uint64_t where, std::span<const std::byte> bytes, const FetchLog* reference) {
    const std::size_t index = fetches_.size();
    hadOtherOutput_ |= index == kMostFetches;
    if (index == kMostFetches)
        return false;
    noteSent(where ^ bytes.size() << 32, {});
    const Fetch& own = fetches_.emplace_back(Fetch{input_, digestOf(bytes)});
    const bool isComparable =
        reference && index < reference->fetches_.size() && reference->fetches_[index].input == own.input;
    const bool differs = isComparable && reference->fetches_[index].output != own.output;
    hadOtherInput_ |= !isComparable;
    hadOtherOutput_ |= differs;
    return differs;
}

} // namespace dpucheck::live

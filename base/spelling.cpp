#include "base/spelling.h"

#include "base/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace dpucheck::base {
namespace {

constexpr std::size_t kLongestName = 80;

/// Insertions, deletions, changes and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string lowercased(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return lowered;
}

std::optional<std::string_view> nearestName(std::string_view name, std::span<const std::string_view> valid) {
    if (name.size() > kLongestName)
        return std::nullopt;
    const std::string lowered = lowercased(name);
    // A field without its prefix; an event's own fields are listed last.
    for (auto candidate = valid.rbegin(); candidate != valid.rend(); ++candidate)
        if (candidate->ends_with(concat('.', name)))
            return *candidate;
    std::optional<std::string_view> nearest;
    const std::size_t allowed = std::max<std::size_t>(name.size() / 3, name.size() > 4 ? 2 : 1);
    std::size_t best = allowed + 1;
    for (const std::string_view candidate : valid) {
        const std::string_view start = candidate.substr(0, kLongestName);
        std::size_t distance = std::min(editDistance(name, start), editDistance(lowered, start));
        if (name.size() > 2 && (candidate.starts_with(name) || candidate.ends_with(name)))
            distance = std::min(distance, allowed);
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace dpucheck::base

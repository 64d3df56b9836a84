#include "rules/judge/span_set.h"

#include <algorithm>

namespace dpucheck::rules {

void SpanSet::add(dpu::Span span) {
    if (span.empty())
        return;
    auto& spans = spans_[static_cast<std::size_t>(span.space)];
    auto next = spans.upper_bound(span.begin);
    const bool extends = next != spans.begin() && std::prev(next)->second >= span.begin;
    std::int64_t& end = (extends ? std::prev(next) : spans.emplace_hint(next, span.begin, span.end))->second;
    end = std::max(end, span.end);
    for (; next != spans.end() && next->first <= end; next = spans.erase(next))
        end = std::max(end, next->second);
}

bool SpanSet::overlaps(const dpu::Span& span) const {
    const auto& spans = spans_[static_cast<std::size_t>(span.space)];
    const auto after = spans.lower_bound(span.end);
    return !span.empty() && after != spans.begin() && std::prev(after)->second > span.begin;
}

} // namespace dpucheck::rules

#pragma once

#include "engine/basics.h"

#include <array>
#include <map>

namespace dpucheck::rules {

/// A set of bytes. Spans that meet are merged, so marking the same bytes again costs no memory.
class SpanSet {
public:
    void add(dpu::Span span);
    bool overlaps(const dpu::Span& span) const;

private:
    /// For each space, from the beginning of a span to its end.
    std::array<std::map<std::int64_t, std::int64_t>, static_cast<std::size_t>(dpu::Space::Cause) + 1> spans_;
};

} // namespace dpucheck::rules

#pragma once

#include "debug/why/slice.h"

#include <nlohmann/json_fwd.hpp>

namespace dpucheck::debug {

/// Where a value came from.
struct Why {
    struct Link {
        Contribution contribution;
        rules::Location location;
        std::string target, source; ///< In C; `source` only for a DMA.
        std::string subject, value; ///< The first thing of `target` that mattered, and what it held afterwards.
        bool hasMore = false;       ///< Further bytes mattered.
        std::string message;
        std::string dpu;
    };

    std::string place, value;
    std::uint64_t record = 0;
    std::vector<Link> links; ///< The latest first.
    std::set<std::size_t> roots;
    std::string dpu; ///< That the value is on, or was fetched from.
};

/// Of `datum`, which was read at the timeline's position by `tasklet`, if by any; an address that is kept nowhere
/// stands for its target. Throws Error.
Why explain(Timeline& timeline, std::string place, Datum datum, int tasklet, const std::stop_token& stop = {});
/// Of an lvalue over globals, or an address in MRAM, at the end of the run. Throws Error.
Why explainLast(Timeline& timeline, const std::string& place);

/// The scalar at the start of the bytes; without a type, up to four of them as an integer.
Datum firstScalarIn(const View& view, const dpu::Span& bytes);

std::string textOf(const Why& why);
nlohmann::ordered_json jsonOf(const Why& why);

} // namespace dpucheck::debug

#pragma once

// Answers that cross the host, from one DPU to another.

#include "debug/host/fetches.h"
#include "debug/why/why.h"

namespace dpucheck::debug {

/// Follows values through a run in which one DPU is open already. Others are opened one at a time. Throws Error.
class WholeWhy {
public:
    /// The first two must outlive it.
    WholeWhy(const WholeRun& run, std::stop_token stop) : run_(run), stop_(std::move(stop)) {}

    /// The timeline must outlive it, and is left anywhere.
    void use(const WholeRun::Dpu& dpu, Timeline& timeline) { given_ = {&dpu, &timeline}; }
    Fetch fetchAt(const HostPlace& place) { return fetches().at(place); }
    /// Of the value that starts at the first byte of the fetch.
    Why explainFetched(const std::string& place, const Fetch& fetch);
    /// Adds to an answer about the given DPU where the bytes came from that the host only passed on.
    Why followed(Why why);

private:
    const Fetches& fetches();
    Timeline& timelineOf(const WholeRun::Dpu& dpu);
    /// The step of the fetch itself, and then those of its bytes.
    Why stepsOf(const Fetch& fetch, Datum datum);
    /// Where the host had fetched the bytes that a step has it send, if they are the same.
    std::optional<Fetch> sourceOf(const Why::Link& sent);
    void followHost(Why& why);

    const WholeRun& run_;
    std::stop_token stop_;
    std::optional<Fetches> fetches_;
    std::pair<const WholeRun::Dpu*, Timeline*> given_;
    std::pair<const WholeRun::Dpu*, std::unique_ptr<Timeline>> opened_;
    TypeShelf types_;
};

} // namespace dpucheck::debug

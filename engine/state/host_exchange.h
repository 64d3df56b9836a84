#pragma once

#include "engine/host_events.h"
#include "engine/memory/value.h"

#include <map>

namespace dpucheck::engine {

/// What has gone between the host and the loaded program.
class HostExchange {
public:
    /// A value that was computed from undefined bytes has been put where the host may fetch it.
    struct Output {
        int tasklet = kNoTasklet;
        OriginId origin = 0;
        Space space = Space::Wram;
        Moment moment;
        bool isTail = false; ///< As in a UseEvent.
    };
    /// How far the host's copies reach in a variable.
    struct Sent {
        Address end = 0;
        bool isSettled = false; ///< They have left a gap, or a launch has seen them.
    };

    void load() { *this = {}; }

    void noteCopy() { hasCopied_ = true; }
    void noteSent(const Global& global, const Span& part) {
        Sent& sent = sent_.try_emplace(&global, Sent{global.address}).first->second;
        sent.isSettled |= part.begin > sent.end;
        sent.end = std::max<Address>(sent.end, part.end);
    }
    /// The variables of which the host has sent only the start, each once.
    std::vector<std::pair<const Global*, Address>> takeShortCopies() {
        std::vector<std::pair<const Global*, Address>> found;
        for (auto& [global, sent] : sent_)
            if (!std::exchange(sent.isSettled, true) && sent.end < global->address + global->size)
                found.emplace_back(global, sent.end);
        return found;
    }

    /// The copy that is about to be made has these bytes.
    void expectStray(StrayBytes bytes) { expected_.push_back(std::move(bytes)); }
    std::vector<StrayBytes> takeStrays() { return std::exchange(expected_, {}); }
    /// What is kept of them for as long as the program is loaded: the first of each copy in the host's source.
    const StrayBytes& keep(const StrayBytes& bytes) {
        std::shared_ptr<const StrayBytes>& kept = strays_[{bytes.copy.get(), bytes.buffer.isFreed}];
        return *(kept ? kept : kept = std::make_shared<const StrayBytes>(bytes));
    }

    void noteLaunch() { hasUnjudgedLaunch_ = true; }
    bool takeUnjudgedLaunch() { return std::exchange(hasUnjudgedLaunch_, false); }
    void noteFetch() { hasFetched_ = true; }
    bool takeFetch() { return std::exchange(hasFetched_, false); }
    /// Output that a fetch has missed may yet be read. The latest of each fetch and write is kept.
    void holdBack(const RangeEvent& event, Moment when) {
        heldBack_.insert_or_assign({event.copyStack->line(), event.site}, std::pair(event, when));
    }
    std::map<std::pair<HostLine, Site>, std::pair<RangeEvent, Moment>> takeHeldBack() {
        return std::exchange(heldBack_, {});
    }

    void noteMramWrite() { hasWrittenMram_ = true; }
    bool hasWrittenMram() const { return hasWrittenMram_; }
    void noteOutput(Site site, const Output& output) { outputs_.try_emplace(site, output); }
    /// The first of that site; null if it has none.
    const Output* outputAt(Site site) const {
        const auto found = outputs_.find(site);
        return found == outputs_.end() ? nullptr : &found->second;
    }
    /// All of them, if no host has shown which bytes it cares for.
    std::map<Site, Output> takeOutputsOfNoHost() {
        return hasCopied_ ? std::map<Site, Output>() : std::exchange(outputs_, {});
    }

private:
    bool hasCopied_ = false, hasWrittenMram_ = false, hasFetched_ = false, hasUnjudgedLaunch_ = false;
    std::vector<StrayBytes> expected_;
    std::map<std::pair<const HostStack*, bool>, std::shared_ptr<const StrayBytes>> strays_;
    std::map<std::pair<HostLine, Site>, std::pair<RangeEvent, Moment>> heldBack_;
    std::map<const Global*, Sent> sent_;
    std::map<Site, Output> outputs_;
};

} // namespace dpucheck::engine

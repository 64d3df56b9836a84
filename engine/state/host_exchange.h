#pragma once

#include "engine/events.h"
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
    bool hasCopied_ = false, hasWrittenMram_ = false;
    std::map<const Global*, Sent> sent_;
    std::map<Site, Output> outputs_;
};

} // namespace dpucheck::engine

#include "engine/program/evidence.h"

namespace dpucheck::engine {

bool Speculation::holds(const Global& global, std::uint32_t offset, int tasklet) const {
    if (!mayBeMoved || std::ranges::count(spelt, &global) != 0)
        return (unreached >> tasklet & 1) != 0;
    bool hasRead = false;
    std::uint32_t reached = 0;
    for (const MovedRead& read : movedReads) {
        if (read.global == &global && offset >= read.bytes.begin && offset < read.bytes.end) {
            hasRead = true;
            reached |= read.reached;
        }
    }
    return hasRead && (reached >> tasklet & 1) == 0;
}

} // namespace dpucheck::engine

#include "server/workspace/time_change.h"

#include "base/text.h"
#include "rules/findings/run_time.h"

#include <cmath>

namespace dpucheck::server {
namespace {

long percentOf(const TimeChange& change) {
    const double before = change.before.value_or(0);
    return before > 0 ? std::lround((change.seconds - before) / before * 100) : 0;
}

} // namespace

std::string TimeChange::brief() const {
    const long percent = percentOf(*this);
    return rules::durationInWords(seconds) +
           (percent == 0 ? "" : base::concat(" (", percent > 0 ? '+' : '-', std::abs(percent), "%)"));
}

std::string TimeChange::sentence() const {
    const std::string now = base::concat("An estimated ", rules::durationInWords(seconds), " on hardware");
    const long percent = percentOf(*this);
    if (!before)
        return now + '.';
    if (percent == 0)
        return now + ", as in the run before.";
    return base::concat(now, ": ", std::abs(percent), percent > 0 ? "% more" : "% less", " than the ",
                        rules::durationInWords(*before), " of the run before.");
}

} // namespace dpucheck::server

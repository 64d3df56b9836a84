#include "server/workspace/problems.h"

#include "base/text.h"

namespace dpucheck::problem {

Problem staleTracesSetAside(std::size_t count, const Problem& first) {
    return {Problem::Kind::StaleProgram, "",
            base::concat("Set aside ", base::counted(count, "trace"), " of an older build. ", first.lineInEditor()),
            Problem::Cause::OtherBuild};
}

} // namespace dpucheck::problem

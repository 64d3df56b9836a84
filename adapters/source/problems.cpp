#include "adapters/source/problems.h"

#include "base/text.h"
#include "rules/config/config.h"

namespace dpucheck::problem {

Problem editedSinceRun(std::string source) {
    return {Problem::Kind::Note, std::move(source),
            "edited since the program was built; findings are shown on the text that ran",
            Problem::Cause::EditedSource};
}

Problem missingSource(std::string source) {
    return rules::advised(
        {Problem::Kind::Note, std::move(source),
         "this source file was not found under the project, so its lines cannot be shown",
         Problem::Cause::MissingSource},
        "run the check from the folder that holds it, or give --path-map FROM=TO",
        base::concat("open the folder that holds it, or add a `path-map` to ", rules::kConfigFileName));
}

Problem editedSource(std::string source, std::string_view misfit) {
    return {Problem::Kind::Note, std::move(source),
            base::concat("this source file was edited after the program was built (", misfit,
                         "), so findings may be on the wrong lines; rebuild and run the program again"),
            Problem::Cause::EditedSource};
}

Problem unjudgedWithoutSource(std::string source, std::string_view misfit) {
    constexpr std::string_view kLoss = ", so some of its array accesses, races or DMA lengths could not be judged";
    if (!misfit.empty())
        return {Problem::Kind::Unchecked, std::move(source),
                base::concat("this source file was edited after the program was built (", misfit, ')', kLoss,
                             "; rebuild and run the program again"),
                Problem::Cause::EditedSource};
    return rules::advised(
        {Problem::Kind::Unchecked, std::move(source),
         base::concat("this source file was not found under the project", kLoss), Problem::Cause::MissingSource},
        "run the check from the folder that holds it, or give --path-map FROM=TO",
        base::concat("open the folder that holds it, or add a `path-map` to ", rules::kConfigFileName));
}

} // namespace dpucheck::problem

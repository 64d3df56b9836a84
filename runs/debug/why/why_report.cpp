#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"
#include "debug/why/why.h"

#include <nlohmann/json.hpp>

namespace dpucheck::debug {
namespace {

/// In the order of Contribution::Kind.
constexpr std::array kLinkKinds{"store", "compute", "fetch",     "write-back",
                                "host",  "initial", "undefined", "host-fetch"};

std::vector<std::size_t> numbersOf(const std::set<std::size_t>& indices) {
    std::vector<std::size_t> numbers;
    std::ranges::transform(indices, std::back_inserter(numbers), [](std::size_t index) { return index + 1; });
    return numbers;
}

std::string fromPhrase(const std::set<std::size_t>& indices) {
    std::string text;
    for (const std::size_t number : numbersOf(indices))
        text += base::concat(text.empty() ? "from #" : ", #", number);
    return text;
}

std::string sourceLineOf(const rules::Location& location) {
    if (!location.text)
        return "";
    const adapters::SourceFile file(location.text);
    const std::string_view line = file.text(file.line(location.line));
    return std::string(line.substr(std::min(line.find_first_not_of(" \t"), line.size())));
}

} // namespace

std::string textOf(const Why& why) {
    std::string text = adapters::printable(base::concat(why.place, " = ", why.value, why.roots.empty() ? "" : ", ",
                                                        fromPhrase(why.roots))) +
                       '\n';
    for (std::size_t index = 0; index < why.links.size(); ++index) {
        const Why::Link& link = why.links[index];
        const Contribution& done = link.contribution;
        const std::string place = link.location.line != 0 ? adapters::placePhrase(link.location) + ": "
                                  : done.executable       ? base::hex(dpu::elfAddressOf(done.pc)) + ": "
                                                          : "";
        text += base::concat("\n#", index + 1, ' ', adapters::printable(place + link.message), '\n');
        if (const std::string line = sourceLineOf(link.location); !line.empty())
            text += base::concat("    | ", adapters::printable(line), '\n');
        if (done.kind == Contribution::Kind::Undefined || done.kind == Contribution::Kind::Initial)
            continue;
        text += base::concat("    at record ", done.record);
        if (link.dpu != why.dpu)
            text += base::concat(" of DPU ", adapters::printable(link.dpu));
        if (done.times > 1)
            text +=
                base::concat(", the last of ", adapters::grouped(done.times), " times",
                             done.tasklets.size() > 1 ? base::concat(" on ", done.tasklets.size(), " tasklets") : "");
        text += done.kind == Contribution::Kind::Host && done.inputs.empty()
                    ? "\n"
                    : base::concat("; ", done.inputs.empty() ? "from constants" : fromPhrase(done.inputs), '\n');
    }
    return text;
}

nlohmann::ordered_json jsonOf(const Why& why) {
    using Json = nlohmann::ordered_json;
    const auto orNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json steps = Json::array();
    for (const Why::Link& link : why.links) {
        const Contribution& done = link.contribution;
        steps.push_back({{"id", steps.size() + 1},
                         {"kind", kLinkKinds.at(static_cast<std::size_t>(done.kind))},
                         {"message", link.message},
                         {"file", orNull(link.location.file)},
                         {"line", link.location.line != 0 ? Json(link.location.line) : Json()},
                         {"dpu", link.dpu},
                         {"tasklet", done.tasklet != engine::kNoTasklet ? Json(done.tasklet) : Json()},
                         {"record", done.record},
                         {"source", orNull(link.source)},
                         {"target", orNull(link.target)},
                         {"subject", orNull(link.subject)},
                         {"value", orNull(link.value)},
                         {"times", done.times},
                         {"tasklets", done.tasklets},
                         {"from", numbersOf(done.inputs)}});
    }
    return {{"version", 1},   {"place", why.place},           {"value", why.value},
            {"dpu", why.dpu}, {"from", numbersOf(why.roots)}, {"steps", steps}};
}

} // namespace dpucheck::debug

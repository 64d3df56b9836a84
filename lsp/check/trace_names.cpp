#include "check/trace_names.h"

#include "base/glob.h"
#include "check/check.h"

namespace dpucheck::check {
namespace {

constexpr std::string_view kPrefix = "trace-";
constexpr std::size_t kDpuLetters = 7;

bool startsAsTrace(const std::string& name) {
    return name.starts_with(kPrefix) && base::matchesGlob("trace-[0-9a-f][0-9a-f][0-9a-f][0-9a-f]-[0-9][0-9]*", name);
}

} // namespace

bool isTraceName(const std::filesystem::path& file) {
    const std::string name = file.filename();
    if (!startsAsTrace(name))
        return false;
    const std::string ending = name.substr(kPrefix.size() + kDpuLetters);
    return ending.empty() || ending == ".xz" || ending == ".gz" || ending == ".zst" || ending == ".zstd";
}

std::string traceNameOf(unsigned rank, unsigned member) {
    return base::concat(kPrefix, base::hex(rank, 4).substr(2), member < 10 ? "-0" : "-", member);
}

std::string dpuNameOf(const std::filesystem::path& trace) {
    if (trace == "-")
        return "stdin";
    const std::string name = trace.filename();
    return startsAsTrace(name) ? name.substr(kPrefix.size(), kDpuLetters) : name;
}

std::string traceDisplayName(const adapters::ProjectFiles& project, const std::filesystem::path& trace) {
    return trace == "-" ? "standard input" : project.display(std::filesystem::absolute(trace));
}

} // namespace dpucheck::check

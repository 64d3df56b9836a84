#include "check/trace_names.h"

#include "base/glob.h"

#include <set>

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
    // Also those that cannot be read, so that they are refused and not passed over.
    static const std::set<std::string_view> kEndings = {"",      ".xz", ".gz",  ".zst",  ".zstd", ".bz2", ".bzip2",
                                                        ".gzip", ".lz", ".lz4", ".lzma", ".lzo",  ".Z",   ".z",
                                                        ".br",   ".sz", ".zip", ".7z",   ".rar",  ".tar", ".tgz"};
    return kEndings.contains(ending) || ending.starts_with(".tar.");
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

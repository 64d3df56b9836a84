#include "adapters/baseline.h"

#include "adapters/source/placing/fingerprint.h"
#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>

namespace dpucheck::adapters {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr int kMaxDepth = 16;
constexpr std::string_view kRemedy = "; write one with --write-baseline";

/// As it reads back from a file, where bytes that are not UTF-8 are replaced.
std::string asStored(const std::string& text) {
    return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string expressionOf(const rules::Finding& finding) {
    return asStored(tokensOf(finding.expression));
}

bool mayBeOneLocal(std::string_view one, std::string_view other) {
    return one.ends_with(kOnStack) && other.ends_with(kOnStack) && (one == kOnStack || other == kOnStack);
}

Json parse(const std::filesystem::path& file) {
    if (std::error_code ignored; std::filesystem::is_directory(file, ignored))
        throw base::Error("it is a folder");
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        throw base::Error(std::generic_category().message(errno));
    try {
        return Json::parse(stream, [](int depth, Json::parse_event_t, Json&) {
            if (depth > kMaxDepth)
                throw base::Error("it is nested too deeply");
            return true;
        });
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw base::Error(base::concat("it is not JSON: ", cause.substr(cause.find("] ") + 2)));
    }
}

std::set<std::string> textsOf(const Json& entry, const char* key, std::size_t number) {
    const auto list = entry.find(key);
    if (list == entry.end() || !list->is_array() || !std::ranges::all_of(*list, &Json::is_string))
        throw base::Error(base::concat("entry ", number, " has no list of texts under `", key, '`'));
    return list->get<std::set<std::string>>();
}

} // namespace

Baseline Baseline::read(const std::filesystem::path& file) try {
    const Json json = parse(file);
    if (!json.contains("version") || !json.contains("baseline") || !json["baseline"].is_array())
        throw base::Error("it has no `version` and `baseline` list");
    if (json["version"] != kFormatVersion)
        throw base::Error(
            base::concat("it has version ", json["version"].dump(), ", and this dpucheck reads ", kFormatVersion));
    Baseline baseline;
    std::size_t number = 0;
    for (const Json& item : json["baseline"]) {
        ++number;
        if (!item.contains("fingerprint") || !item["fingerprint"].is_string())
            throw base::Error(base::concat("entry ", number, " has no `fingerprint`"));
        Entry& entry = baseline.entries_[item["fingerprint"]];
        entry.expressions.merge(textsOf(item, "expressions", number));
        entry.objects.merge(textsOf(item, "objects", number));
    }
    return baseline;
} catch (const base::Error& error) {
    throw base::Error(base::concat(file.string(), ": cannot be used as a baseline: ", error.what(), kRemedy));
}

std::string Baseline::textOf(const rules::Report& report) {
    std::map<std::array<std::string, 3>, Entry> entries;
    std::map<std::string, std::string> functions;
    const auto accept = [&](const rules::Finding& finding) {
        Entry& entry = entries[{finding.location.file, finding.rule, finding.fingerprint}];
        entry.expressions.insert(expressionOf(finding));
        entry.objects.insert(finding.objects.begin(), finding.objects.end());
        functions.try_emplace(finding.fingerprint, finding.stack.empty() ? "" : finding.stack.front().function);
    };
    for (const rules::Finding& finding : report.findings)
        if (finding.rule != rules::kUnusedSuppression)
            accept(finding);
    for (const rules::Finding& finding : report.silenced)
        if (finding.silence == rules::Silence::Baseline)
            accept(finding);

    Json list = Json::array();
    for (const auto& [key, entry] : entries) {
        const auto& [file, rule, fingerprint] = key;
        list.push_back({{"file", file},
                        {"rule", rule},
                        {"function", functions[fingerprint]},
                        {"expressions", entry.expressions},
                        {"objects", entry.objects},
                        {"fingerprint", fingerprint}});
    }
    const Json json = {{"version", kFormatVersion}, {"baseline", list}};
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

void Baseline::silence(std::vector<rules::Finding>& findings) const {
    std::map<std::string, Entry> present;
    for (const rules::Finding& finding : findings) {
        if (!entries_.contains(finding.fingerprint))
            continue;
        Entry& now = present[finding.fingerprint];
        now.expressions.insert(expressionOf(finding));
        for (const std::string& object : finding.objects)
            now.objects.insert(asStored(object));
    }
    for (rules::Finding& finding : findings) {
        const auto found = entries_.find(finding.fingerprint);
        if (found == entries_.end() || finding.silence != rules::Silence::None)
            continue;
        // Another build may blame another part of the statement, or lose the name of a local. Either is accepted only
        // in the place of something that is gone.
        const Entry& known = found->second;
        const Entry& now = present[finding.fingerprint];
        const bool knownPart = known.expressions.contains(expressionOf(finding)) ||
                               !std::ranges::includes(now.expressions, known.expressions);
        const auto isKnown = [&](const std::string& object) {
            return known.objects.contains(asStored(object)) ||
                   std::ranges::any_of(known.objects, [&](const std::string& old) {
                       return !now.objects.contains(old) && mayBeOneLocal(old, object);
                   });
        };
        if (knownPart && std::ranges::all_of(finding.objects, isKnown))
            finding.silence = rules::Silence::Baseline;
    }
}

} // namespace dpucheck::adapters

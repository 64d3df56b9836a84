#include "adapters/report/json_reader.h"

#include "adapters/report/json_keys.h"
#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace dpucheck::adapters {
namespace {

/// Reports were once written without causes. Merging needs to know one, by the words that those reports have for it.
rules::Problem::Cause causeInOldReport(std::string_view message) {
    return message.starts_with("no program ran") ? rules::Problem::Cause::NothingRan : rules::Problem::Cause::Other;
}

/// A value of a report, with the key that it stands under.
class ReportValue {
public:
    ReportValue(const nlohmann::ordered_json& json, std::string_view key) : json_(json), key_(key) {}

    template <typename Target>
    void need(const char* key, Target& target) const {
        member(key).read(target);
    }

    /// For the keys that a report of this version may lack.
    template <typename Target>
    void take(const char* key, Target& target) const {
        expect(json_.is_object(), "an object");
        if (json_.contains(key))
            need(key, target);
    }

    void rare(const char* key, auto& target) const { take(key, target); }
    void derived(const char* /*key*/, const auto& /*value*/) const {}

    ReportValue member(const char* key) const {
        expect(json_.is_object(), "an object");
        if (!json_.contains(key))
            throw base::Error(base::concat("not a report: ", key_, " has no `", key, '`'));
        return {json_.at(key), key};
    }

private:
    void expect(bool holds, std::string_view what) const {
        if (!holds)
            throw base::Error(base::concat("not a report: ", key_, " should be ", what));
    }

    void read(bool& truth) const {
        expect(json_.is_boolean(), "true or false");
        truth = json_.get<bool>();
    }

    void read(double& number) const {
        expect(json_.is_number() && json_.get<double>() >= 0, "a number, 0 or more");
        number = json_.get<double>();
    }

    void read(std::string& text) const {
        expect(json_.is_string(), "a string");
        text = json_.get<std::string>();
    }

    template <std::integral Number>
    void read(Number& number) const {
        expect(json_.is_number_integer(), "a whole number");
        expect(json_.is_number_unsigned() ? std::in_range<Number>(json_.get<std::uint64_t>())
                                          : std::in_range<Number>(json_.get<std::int64_t>()),
               "within its range");
        number = json_.get<Number>();
    }

    template <typename Item>
    void read(std::optional<Item>& item) const {
        if (Item value{}; !json_.is_null()) {
            read(value);
            item = value;
        }
    }

    template <typename List>
    requires requires { typename List::allocator_type; }
    void read(List& list) const {
        expect(json_.is_array(), "a list");
        for (const nlohmann::ordered_json& json : json_) {
            typename List::value_type item{};
            ReportValue(json, key_).read(item);
            list.insert(list.end(), std::move(item));
        }
    }

    /// From a list whose items hold their own keys.
    template <typename Key, typename Item>
    void read(std::map<Key, Item>& map) const {
        expect(json_.is_array(), "a list");
        for (const nlohmann::ordered_json& json : json_) {
            Key key{};
            Item item{};
            const ReportValue entry(json, key_);
            keysOf(entry, key, item);
            map.emplace(std::move(key), std::move(item));
        }
    }

    template <typename Choice>
    requires std::is_enum_v<Choice>
    void read(Choice& choice) const {
        const std::span<const std::string_view> names = namesOf(choice);
        std::string name;
        read(name);
        const auto index = std::ranges::find(names, name) - names.begin();
        expect(index != std::ssize(names), base::concat("a name such as `", names.back(), '`'));
        choice = static_cast<Choice>(index);
    }

    /// A later dpucheck may know more causes.
    void read(rules::Problem::Cause& cause) const {
        std::string name;
        read(name);
        const auto& names = rules::kProblemCauseNames;
        const auto index = std::ranges::find(names, name) - names.begin();
        cause = index == std::ssize(names) ? rules::Problem::Cause::Other : static_cast<rules::Problem::Cause>(index);
    }

    void read(rules::Severity& severity) const {
        std::string name;
        read(name);
        expect(rules::severityNamed(name).has_value(), "a name such as `error`");
        severity = rules::severityNamed(name).value_or(severity);
    }

    void read(rules::Finding& finding) const {
        keysOf(*this, finding);
        finding.isUnusedSuppression = finding.rule == rules::kUnusedSuppression;
    }

    void read(rules::Problem& problem) const {
        keysOf(*this, problem);
        take("in_editor", problem.inEditor);
        if (!json_.contains("cause"))
            problem.cause = causeInOldReport(problem.message);
    }

    template <typename Item>
    void read(Item& item) const {
        keysOf(*this, item);
    }

    const nlohmann::ordered_json& json_;
    std::string_view key_;
};

constexpr int kMaxReportDepth = 32;

} // namespace

bool refuseDeepNesting(int depth, nlohmann::ordered_json::parse_event_t, nlohmann::ordered_json&) {
    if (depth > kMaxReportDepth)
        throw base::Error("not a report: it is nested too deeply");
    return true;
}

std::vector<rules::Problem> readProblems(const nlohmann::ordered_json& list) {
    std::vector<rules::Problem> problems;
    ReportValue({{"problems", list}}, "it").need("problems", problems);
    return problems;
}

rules::RunTime readTime(const nlohmann::ordered_json& json) {
    rules::RunTime time;
    ReportValue({{"time", json}}, "it").need("time", time);
    return time;
}

rules::Report readJsonReport(std::istream& stream, ReportOrigin& origin) {
    const auto json = nlohmann::ordered_json::parse(stream, refuseDeepNesting, false);
    if (json.is_discarded())
        throw base::Error("not a report: it is no JSON, or is cut short");
    rules::Report report = readJsonReport(json);
    ReportValue(json, "it").take("project", origin);
    return report;
}

rules::Report readJsonReport(const nlohmann::ordered_json& json) {
    const ReportValue root(json, "it");
    const ReportValue summary = root.member("summary");
    int version = 0;
    root.need("version", version);
    if (version != kReportVersion)
        throw base::Error(
            base::concat("a report of version ", version, ", but this dpucheck reads version ", kReportVersion));

    rules::Report report;
    keysOf(root, report);
    lastKeysOf(root, report);
    std::string simulator;
    root.take("simulator", simulator);
    for (const std::string_view name : {rules::kBuiltinSimulator, rules::kVendorSimulator})
        if (simulator == name || simulator == "both")
            report.simulators.emplace(name);
    summary.need("traces", report.traces);
    summary.need("instructions", report.instructions);
    bool complete = false;
    summary.need("complete", complete);
    if (!complete && report.complete())
        throw base::Error("the report is incomplete, and does not say why");
    return report;
}

} // namespace dpucheck::adapters

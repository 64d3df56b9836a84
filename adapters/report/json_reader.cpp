#include "adapters/report/json_reader.h"

#include "adapters/report/json_report.h"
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
            ReportValue(json, key_).read(key, item);
            map.emplace(std::move(key), std::move(item));
        }
    }

    template <typename Choice>
    void choose(Choice& choice, const std::array<std::string_view, 4>& names) const {
        std::string name;
        read(name);
        const auto index = std::ranges::find(names, name) - names.begin();
        expect(index != std::ssize(names), base::concat("a name such as `", names.back(), '`'));
        choice = static_cast<Choice>(index);
    }

    void read(rules::Silence& silence) const { choose(silence, rules::kSilenceNames); }
    void read(rules::Problem::Kind& kind) const { choose(kind, rules::kProblemKindNames); }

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

    void read(rules::Location& location) const {
        need("file", location.file);
        need("line", location.line);
        take("column", location.column);
        take("end_line", location.endLine);
        take("end_column", location.endColumn);
    }

    void read(rules::Finding::Frame& frame) const {
        need("function", frame.function);
        read(frame.location);
        take("address", frame.address);
    }

    void read(rules::Finding::Related& related) const {
        need("message", related.message);
        need("location", related.location);
        take("is_declaration", related.isDeclaration);
    }

    void read(rules::Finding::Value& value) const {
        need("name", value.name);
        need("text", value.text);
    }

    void read(rules::Finding::Moment& moment) const {
        need("location", moment.location);
        need("effects", moment.effects);
    }

    void read(rules::Subject::Bytes& bytes) const {
        need("address", bytes.address);
        need("size", bytes.size);
    }

    void read(rules::Subject::Dma& dma) const {
        need("wram", dma.wram);
        need("mram", dma.mram);
    }

    void read(rules::Subject::Stack& stack) const {
        need("tasklet", stack.tasklet);
        need("base", stack.base);
        need("size", stack.size);
        need("pointer", stack.pointer);
    }

    void read(rules::Subject& subject) const {
        need("object", subject.object);
        need("space", subject.space);
        need("address", subject.address);
        need("size", subject.size);
        need("offset", subject.offset);
        need("index", subject.index);
        need("write", subject.write);
        take("unmapped", subject.unmapped);
        take("part", subject.part);
        take("source", subject.source);
        take("dma", subject.dma);
        take("stack", subject.stack);
    }

    void read(rules::Occurrence& first) const {
        need("dpu", first.dpu);
        need("tasklet", first.tasklet);
        need("launch", first.launch);
        need("record", first.record);
        need("execute_index", first.executeIndex);
    }

    void read(rules::Finding& finding) const {
        need("rule", finding.rule);
        need("severity", finding.severity);
        need("message", finding.message);
        need("location", finding.location);
        need("count", finding.count);
        need("tasklets", finding.tasklets);
        need("dpus", finding.dpus);
        need("stack", finding.stack);
        need("related", finding.related);
        take("label", finding.label);
        take("help", finding.help);
        take("expression", finding.expression);
        take("values", finding.values);
        take("history", finding.history);
        take("subject", finding.subject);
        take("first", finding.first);
        take("min_count", finding.minCount);
        take("kept", finding.kept);
        take("fingerprint", finding.fingerprint);
        take("objects", finding.objects);
        take("silenced_by", finding.silence);
        take("program", finding.program);
        take("seed", finding.first.seed);
        take("fails_under_seed", finding.failsUnder);
        finding.isUnusedSuppression = finding.rule == rules::kUnusedSuppression;
    }

    void read(rules::Problem& problem) const {
        need("kind", problem.kind);
        need("file", problem.file);
        need("message", problem.message);
        take("line", problem.lineInFile);
        take("in_editor", problem.inEditor);
        if (json_.contains("cause"))
            need("cause", problem.cause);
        else
            problem.cause = causeInOldReport(problem.message);
    }

    void read(ReportOrigin& origin) const {
        take("path", origin.path);
        take("in_repository", origin.inRepository);
    }
    void read(rules::Silencer& silencer) const {
        need("used", silencer.used);
        need("hint", silencer.hint);
    }

    void read(rules::Profile::Work& work) const {
        need("instructions", work.instructions);
        need("dmas", work.dmas);
        need("dma_bytes", work.dmaBytes);
        need("stack_peak", work.stackPeak);
    }

    void read(rules::Profile::FunctionName& name, rules::Profile::OfFunction& function) const {
        need("name", name.name);
        need("file", name.file);
        need("line", name.line);
        need("calls", function.calls);
        read(function);
    }

    void read(std::uint32_t& id, rules::Profile::OfTasklet& tasklet) const {
        need("id", id);
        need("stack_size", tasklet.stackSize);
        read(tasklet);
    }

    void read(std::string& name, rules::Profile::OfLock& lock) const {
        need("name", name);
        need("acquisitions", lock.acquisitions);
        need("spin_instructions", lock.spins);
    }

    void read(rules::Profile::WramBudget& wram) const {
        need("size", wram.size);
        need("data", wram.data);
        need("stacks", wram.stacks);
        need("heap_peak", wram.heapPeak);
    }

    void read(std::string& path, rules::Profile::OfProgram& program) const {
        need("file", path);
        need("launches", program.launches);
        need("tasklets", program.tasklets);
        need("locks", program.locks);
        need("wram", program.wram);
    }

    void read(std::uint32_t& line, std::uint64_t& count) const {
        need("line", line);
        need("count", count);
    }

    void read(std::pair<std::uint32_t, std::string>& function, std::uint64_t& count) const {
        need("name", function.second);
        read(function.first, count);
    }

    void read(std::string& path, rules::Profile::OfFile& file) const {
        need("file", path);
        need("functions", file.entries);
        need("lines", file.lines);
    }

    void read(rules::Profile& profile) const {
        need("functions", profile.functions);
        need("programs", profile.programs);
        need("coverage", profile.files);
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
    root.need("findings", report.findings);
    root.take("problems", report.problems);
    root.take("silenced", report.silenced);
    root.take("below_min_count", report.belowMinCount);
    root.take("suppressions", report.silencers);
    root.take("run_endings", report.runEndings);
    root.take("dpus", report.dpus);
    root.take("stats", report.profile);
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

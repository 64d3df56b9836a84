#pragma once

// What a rule is evaluated on.

#include "engine/host_events.h"
#include "engine/observer.h"

#include <functional>
#include <map>

namespace dpucheck::rules {

struct Expression;
class HostTrail;

/// The questions that rules put to a replay; each means what it does on Inspector. Tests answer them without one.
class Scene {
public:
    virtual ~Scene() = default;

    virtual std::vector<dpu::Pc> callStack(engine::Site site) const = 0;
    virtual bool holds(int tasklet, std::string_view mutex) const = 0;
    virtual std::vector<engine::VariableValue> variables(int tasklet, dpu::Pc pc) const = 0;
    virtual std::vector<engine::HistoryLine> history(int tasklet) const = 0;
    virtual std::uint32_t launch() const = 0;
    virtual std::uint64_t record() const = 0;
    virtual std::uint64_t executeIndex() const = 0;
};

using Names = std::vector<std::string_view>;

/// The names that one program can put into an event. Each list is made when first asked for, and includes "".
class Vocabulary {
public:
    using DisplayPath = std::function<std::string(const engine::Program& program, std::uint32_t file)>;

    Vocabulary(const engine::Program& program, std::string dpu, DisplayPath displayPath);

    const engine::Program& program() const { return program_; }
    const std::string& dpu() const {
        hasNamedDpu_ = true;
        return dpu_;
    }
    /// If not, all that was worked out from it holds for any DPU.
    bool hasNamedDpu() const { return hasNamedDpu_; }
    /// Relative to the project; "" if the point is unknown.
    std::string_view fileOf(const engine::SourcePoint& point) const;
    const Names& files() const;
    const Names& functions() const;
    const Names& variables() const;
    std::uint32_t lastLine() const;
    /// Whether the program could have a mutex of this name.
    bool mayName(std::string_view mutex) const;

private:
    const engine::Program& program_;
    std::string dpu_;
    DisplayPath displayPath_;
    mutable bool hasNamedDpu_ = false;
    mutable std::map<std::uint32_t, std::string> paths_;
    mutable Names files_;
    mutable Names functions_;
    mutable Names variables_;
    mutable std::optional<std::uint32_t> lastLine_;
};

/// What is the same for all events of a site.
struct SiteFacts {
    SiteFacts(const Vocabulary& vocabulary, const std::vector<dpu::Pc>& calls);

    std::string_view function;
    std::string_view file;
    std::uint32_t line = 0;
    Names within; ///< Every function under way, inlined and runtime ones too.
    /// The values of the conditions that depend on nothing else.
    mutable std::vector<std::pair<const Expression*, bool>> known;
};

struct Facts {
    const engine::Event& event;
    const Scene& scene;
    const Vocabulary& vocabulary;
    const SiteFacts& site;
    const HostTrail* host = nullptr;
};

/// The value of a `place` field: code, a declaration, a line of the host, or none of them.
struct PlaceRef {
    engine::Site site = engine::kNoSite;
    const engine::Variable* variable = nullptr;
    const engine::HostStack* host = nullptr;
};

} // namespace dpucheck::rules
